// The closing lines of a text report: what was analysed, and what was not.
#pragma once

#include "analyzer/model/report.h"

namespace smemlint {

std::string summaryOf(const Report& report);

} // namespace smemlint
