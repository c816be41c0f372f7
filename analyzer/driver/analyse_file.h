// Takes one file through every stage.
#pragma once

#include "analyzer/compile/flags.h"
#include "analyzer/driver/selection.h"
#include "analyzer/model/report.h"

namespace smemlint {

struct FileResult {
  FileReport file;
  std::vector<KernelReport> kernels;
  std::vector<Finding> findings;
};

FileResult analyseFile(const std::string& path, const CompileCommand& command, const Selection& selection,
                       const Settings& settings);

} // namespace smemlint
