// The findings that a project has accepted, so that only new and worse ones are reported.
#pragma once

#include "analyzer/model/report.h"

#include <llvm/Support/Error.h>

namespace smemlint::findings {

struct KnownFinding {
  std::string fingerprint;
  Severity severity = Severity::Warning;
  unsigned ways = 0;
  int64_t waste = 0;
  std::string codeFingerprint;  ///< Version 1 has none.
  std::string path;             ///< In its project.
  std::set<std::string> faults; ///< Version 1 has none.
};

using Baseline = std::vector<KnownFinding>;

Baseline baselineOf(const Report& report);
std::string baselineText(const Report& report);
llvm::Expected<Baseline> parseBaseline(llvm::StringRef text);
llvm::Expected<Baseline> readBaseline(const std::string& path);

/// Each entry hides one finding that is no worse than it.
void hideKnown(Report& report, const Baseline& baseline);

} // namespace smemlint::findings
