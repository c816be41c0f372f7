// Tries the rules' proposals in memory, and keeps those that a new analysis confirms.
#pragma once

#include "analyzer/model/dependencies.h"
#include "analyzer/model/draft.h"
#include "analyzer/model/outline.h"
#include "analyzer/model/report.h"
#include "analyzer/model/source_index.h"
#include "analyzer/model/source_lines.h"

namespace smemlint::fix {

struct Request {
  Settings settings; ///< They have the edited text.
  KernelFilter kernels;
  const Drafts* ofDeviceCode = nullptr; ///< Given if they change nothing else.
  bool staysInKernels = false;          ///< They change only the bodies of kernels, which no host code can depend on.
  FindingFilter objects;                ///< If set, the analysis ends at the first finding that it gives true for.
};

/// The findings are those of every rule and every launch, not yet merged.
struct Reanalysis {
  Outline outline;
  Report report;
};

/// One file whose findings are to get fixes.
struct Analysed {
  const std::string& path;
  const Settings& settings;
  const Outline& outline;
  const SourceIndex& index;
  const Dependencies& dependencies;
  const Report& report; ///< Its findings are not yet merged either.
  const SourceLines& lines;
  /// Parses and analyses the file again.
  std::function<Reanalysis(const Request&)> analyse;
};

/// Gives false if the budget ended the search early.
bool addFixes(std::vector<Finding>& findings, const Analysed& file);

} // namespace smemlint::fix
