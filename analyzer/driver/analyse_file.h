// Takes one file through every stage.
#pragma once

#include "analyzer/compile/flags.h"
#include "analyzer/compile/project.h"
#include "analyzer/driver/selection.h"
#include "analyzer/model/dependencies.h"
#include "analyzer/model/report.h"

namespace smemlint {

struct FileResult {
  Report report; ///< With its notes.
  Dependencies dependencies;
};

FileResult analyseFile(const std::string& path, const CompileCommand& command, const Project& project,
                       const Selection& selection, const Settings& settings);

} // namespace smemlint
