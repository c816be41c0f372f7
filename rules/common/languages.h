// Fits a finding's advice to a source that is not CUDA C++.
#pragma once

#include "analyzer/model/finding.h"

namespace smemlint::rules {

void fitToLanguage(Finding& finding, Language language);

} // namespace smemlint::rules
