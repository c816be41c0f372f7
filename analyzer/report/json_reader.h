// Reads back what `jsonReport` wrote.
#pragma once

#include "analyzer/model/report.h"

#include <variant>

namespace smemlint {

/// Gives the reason when the text is no such report.
std::variant<Report, std::string> readJsonReport(std::string_view text);

} // namespace smemlint
