// Finds the barriers or waits that remove a race.
#pragma once

#include "analyzer/fix/attempts.h"

namespace smemlint::fix {

/// The other findings that the fix removes get it too.
void order(const Finding& finding, std::vector<Finding>& findings, Attempts& attempts);

} // namespace smemlint::fix
