// A text under edit, which remembers what each of its lines came from.
#pragma once

#include "analyzer/model/fix.h"
#include "analyzer/model/source_lines.h"

namespace smemlint::inline model {

class Draft {
public:
  /// One line of the original, and the lines that it has become.
  struct Change {
    unsigned line = 0;
    std::string before;
    std::string after;
  };

  explicit Draft(std::string_view text) : original(linesOf(text)), current(original) {}

  /// The edits' places are in the text as it is now. Changes nothing and fails if they overlap or lie outside it.
  bool apply(std::vector<Edit> edits);

  std::string text() const;
  const std::vector<std::string>& originalLines() const { return original; }
  unsigned originalLineOf(unsigned line) const;
  /// The last of those that an original line has become.
  unsigned currentLineOf(unsigned line) const;
  std::vector<Change> changes() const;

private:
  /// The original line that holds this line now, and the offset there.
  std::optional<std::pair<size_t, size_t>> find(unsigned line) const;

  std::vector<std::string> original;
  std::vector<std::string> current;
};

/// By path.
using Drafts = std::map<std::string, Draft>;

/// A file that has no draft yet starts as in `sources`. Changes nothing and fails if any edit does not fit.
bool applyEdits(Drafts& drafts, const std::vector<Edit>& edits, const SourceLines& sources);

/// The one edit that makes a change, without what its two texts share at either end.
Edit editFor(const std::string& file, const Draft::Change& change);

} // namespace smemlint::inline model
