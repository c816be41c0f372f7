// Compares the analysis of edited text with that of the text before.
#pragma once

#include "analyzer/model/draft.h"
#include "analyzer/model/report.h"

namespace smemlint::fix {

/// The line that this place had before the edits.
std::pair<std::string, unsigned> originOf(const Location& at, const Drafts& drafts);

enum class Change : uint8_t { Other, Layout, SmallerLayout };

struct Regression {
  std::string reason; ///< "it raises the cost of 'k'"
  /// Set if nothing is worse but for missing barriers. A new barrier causes none, though it can bring one to light.
  const Finding* revealed = nullptr;
};

/// What the edits made worse. Only the kernels of `after` are compared.
/// A barrier may make the compiler load again, so cost counts only for a change of layout.
std::optional<Regression> regressionIn(const Report& after, const Report& before, const Drafts& drafts, Change change);

/// Such a finding is a regression at any severity, so no further run can excuse it.
bool isNewDivergence(const Finding& finding, const Report& before, const Drafts& drafts);

/// Whether each kernel of `after` has the digests that it has in `before`.
bool computesTheSame(const Report& after, const Report& before);

} // namespace smemlint::fix
