// The closing lines of a text report: what was analysed, and what was not.
#pragma once

#include "analyzer/model/report.h"

namespace smemlint {

std::string summaryOf(const Report& report);

/// For front ends that show nothing but findings: those of the report, after one for each file that failed.
std::vector<Finding> withFailedFiles(const Report& report);

} // namespace smemlint
