// What Z3 has said of formulas that differ only in the names of their symbols.
//
// Verifying a fix asks most of the search's questions again.
#pragma once

#include "analyzer/prove/problem.h"
#include "analyzer/prove/terms.h"

namespace smemlint::prove {

struct Shape {
  explicit Shape(const Term& formula);

  uint64_t hash = 0;
  std::vector<z3::expr> uses; ///< Of the symbols, with their arguments if they are functions.
};

struct Answer {
  Verdict verdict = Verdict::Unknown;
  uint64_t units = 0;           ///< That it has cost.
  std::vector<uint64_t> values; ///< In a model: of the arguments of each use, and then of the use.

  auto operator<=>(const Answer&) const = default;
};

/// Nothing for a model that numbers of 64 bits cannot describe.
std::optional<std::vector<uint64_t>> valuesIn(const z3::model& model, const Shape& shape);
z3::model modelOf(z3::context& context, const Shape& shape, const std::vector<uint64_t>& values);

/// One solver's own answers, and those that were shared by `shareAnswers` before it started.
class Answers {
public:
  const Answer* find(const Shape& shape) const;
  void add(const Shape& shape, const Answer& answer);

private:
  std::unordered_map<uint64_t, Answer> own;
};

} // namespace smemlint::prove
