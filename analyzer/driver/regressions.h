// Compares the analysis of edited text with that of the text before.
#pragma once

#include "analyzer/model/draft.h"
#include "analyzer/model/report.h"

namespace smemlint {

/// The line that this place had before the edits.
std::pair<std::string, unsigned> originOf(const Location& at, const Drafts& drafts);

/// What the edits made worse, as in "it raises the cost of 'k'". Only the kernels of `after` are compared.
/// A barrier may make the compiler load again, so cost counts only for a change of layout.
std::optional<std::string> regressionIn(const Report& after, const Report& before, const Drafts& drafts,
                                        bool changesLayout);

} // namespace smemlint
