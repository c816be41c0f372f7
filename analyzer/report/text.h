// Writes a report in the shape of Clang's diagnostics.
#pragma once

#include "analyzer/model/report.h"

namespace smemlint {

/// Gives a file's text for the excerpts, or nothing when it cannot be read.
using SourceReader = std::string (*)(const std::string& path);

std::string textReport(const Report& report, bool colour, SourceReader readSource);

} // namespace smemlint
