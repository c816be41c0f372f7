// Writes a report in the shape of Clang's diagnostics.
#pragma once

#include "analyzer/model/report.h"

namespace smemlint {

/// Reads the source files again for the excerpts.
std::string textReport(const Report& report, bool colour);

} // namespace smemlint
