// Writes a report as JSON. docs/json.md describes the fields.
#pragma once

#include "analyzer/model/report.h"

namespace smemlint::report {

std::string jsonReport(const Report& report);

} // namespace smemlint::report
