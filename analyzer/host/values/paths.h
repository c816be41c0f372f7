// The conditions under which the host comes to a point of its code.
#pragma once

#include "analyzer/host/values/terms.h"

#include <llvm/ADT/DenseMap.h>

#include <deque>

namespace smemlint::host {

struct Guard;
/// The newest guard, or null.
using Path = const Guard*;

struct Guard {
  Term exact = nullptr;
  Term essential = nullptr; ///< Follows from `exact`, and leaves out what rests on incidental unknowns.
  Path earlier = nullptr;
  unsigned length = 0;
  size_t serial = 0;              ///< Its place in the order of creation, from 1.
  std::array<Term, 4> subjects{}; ///< The terms whose range it may narrow.
};

class Paths {
public:
  explicit Paths(Terms& terms) : terms(terms) {}

  Path assume(Path path, Term condition);
  /// Nothing unless the path plainly settles it.
  std::optional<bool> decide(Path path, Term condition) const;
  Range rangeOf(Path path, Term term) const;
  /// Replaces the parts that the path leaves one value for.
  Term settle(Path path, Term term);

  struct Join {
    Path path;
    Term isFirst;
  };
  /// The two must exclude each other.
  Join join(Path first, Path second);

private:
  Path extend(Path path, Term exact, Term essential);
  Range rangeOf(Path path, Term term, unsigned depth) const;

  Terms& terms;
  std::deque<Guard> guards;
  llvm::DenseMap<Term, size_t> firstGuards; ///< For each subject, the serial of the oldest guard that has it.
};

Path sharedStart(Path first, Path second);

inline unsigned lengthOf(Path path) { return path ? path->length : 0; }

} // namespace smemlint::host
