// Writes a report in the shape of Clang's diagnostics.
#pragma once

#include "analyzer/model/report.h"

namespace smemlint::report {

/// Gives a file's text for the excerpts, or nothing when it cannot be read.
using SourceReader = std::string (*)(const std::string& path);

/// A line whose findings and accesses are drawn. An empty file, or line 0, stands for any.
struct Shown {
  std::string file; ///< Or the end of its path.
  unsigned line = 0;

  bool covers(const Location& at) const {
    return (line == 0 || line == at.line) && (file.empty() || at.file == file || at.file.ends_with("/" + file));
  }
};

/// What went to a terminal before the run ended.
struct Printed {
  std::set<std::string> findings;
  std::set<std::string> advice;
};

std::string textOfFinding(const Finding& finding, bool colour, SourceReader readSource, Printed& printed);

/// What has been printed already is left out.
std::string textReport(const Report& report, bool colour, SourceReader readSource, const std::vector<Shown>& shown = {},
                       const Printed& printed = {});

} // namespace smemlint::report
