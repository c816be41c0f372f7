// The library's entry point: from files and folders to a report.
#pragma once

#include "analyzer/model/report.h"
#include "analyzer/model/settings.h"

#include <llvm/Support/Error.h>

namespace smemlint {

/// Fails only on settings that make no sense. A file that cannot be read or compiled is part of the report.
llvm::Expected<Report> analyse(const std::vector<std::string>& inputs, const Settings& settings);

} // namespace smemlint
