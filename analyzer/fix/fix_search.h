// Tries the rules' proposals in memory, and keeps those that a new analysis confirms.
#pragma once

#include "analyzer/model/dependencies.h"
#include "analyzer/model/draft.h"
#include "analyzer/model/outline.h"
#include "analyzer/model/report.h"
#include "analyzer/model/source_index.h"
#include "analyzer/model/source_lines.h"

namespace smemlint::fix {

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
  /// Parses and analyses the file again, with the edited text that the settings have. The drafts are given if they
  /// change only device code.
  std::function<Reanalysis(const Settings&, const KernelFilter&, const Drafts*)> analyse;
};

/// Gives false if the budget ended the search early.
bool addFixes(std::vector<Finding>& findings, const Analysed& file);

} // namespace smemlint::fix
