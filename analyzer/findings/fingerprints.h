// Names findings in a way that outlasts moved lines, reformatting and another checkout folder.
#pragma once

#include "analyzer/findings/statement_text.h"
#include "analyzer/input/sources/project.h"
#include "analyzer/model/finding.h"
#include "analyzer/model/source_index.h"
#include "analyzer/model/source_lines.h"

namespace smemlint::findings {

/// A hash of the rule, the path in the project, the kernel's name and the line's code. Stored baselines hold these, so
/// any change needs a new version of their format.
std::string fingerprintOf(const Finding& finding, const sources::Project& project, const SourceLines& sources);

/// A hash of the rule, the name of the function that holds the code, and its statement. Baselines hold these too.
std::string codeFingerprintOf(const Finding& finding, const SourceIndex& index, StatementTexts& statements);

/// For a race, a hash of each pair of statements and of whether a warp barrier would do. For another fault in a
/// kernel's own body, a hash of the instantiation. Conflicts have their sizes for this. Baselines hold these too.
std::set<std::string> faultsOf(const Finding& finding, const SourceIndex& index, StatementTexts& statements);

/// Those that the finding would have at its `vendoredLines`, in one kernel or in several.
std::set<std::string> vendoredFingerprintsOf(const Finding& finding, const sources::Project& project,
                                             const SourceLines& sources);

/// Appends ":1", ":2" and so on, in the order of the text, to tell equal lines apart.
void numberFingerprints(std::vector<Finding>& findings);

inline std::string withoutNumber(const std::string& fingerprint) {
  return fingerprint.substr(0, fingerprint.find(':'));
}

} // namespace smemlint::findings
