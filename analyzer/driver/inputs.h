// Turns the files and folders that the user named into a list of source files.
#pragma once

#include "analyzer/model/report.h"

namespace smemlint {

/// Each file once, in the order given. An input that cannot be read is failed, with the reason as its error.
std::vector<FileReport> findSources(const std::vector<std::string>& inputs);

} // namespace smemlint
