// Takes one file through every stage.
#pragma once

#include "analyzer/driver/parser.h"

namespace smemlint {

struct FileResult {
  Report report; ///< With its notes.
  Dependencies dependencies;
};

FileResult analyseFile(const Job& job, Parser& parser, const Project& project);

} // namespace smemlint
