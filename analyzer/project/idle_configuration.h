// Finds configuration that had no effect, and so is probably mistyped.
#pragma once

#include "analyzer/model/report.h"

namespace smemlint::project {

/// A message for each misnamed file, and for each glob or argument under `kernels` that applied to nothing.
std::set<std::string> findIdleConfiguration(const Report& report, const Settings& settings);

} // namespace smemlint::project
