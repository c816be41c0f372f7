// Asks Z3 under a limit on its own count of resources, so that answers repeat on any machine.
#pragma once

#include "analyzer/prove/problem.h"
#include "analyzer/prove/terms.h"

namespace smemlint::prove {

class Solver {
public:
  Solver(z3::context& context, Effort effort) : context(context), effort(effort) {}

  Verdict check(const Term& formula);
  /// Of the last check that was `Possible`.
  const z3::model& model() const { return *found; }
  bool isSpent() const { return effort.total == 0; }
  /// How many questions have been too hard.
  unsigned undecided() const { return tooHard; }

private:
  /// The units are those of the limit where that was reached.
  Answer ask(const Term& formula, uint64_t limit);

  /// The same, from the known answers where it can be.
  Answer recall(const Term& formula, uint64_t limit);

  z3::context& context;
  Effort effort;
  uint64_t counted = 0;
  unsigned tooHard = 0;
  std::optional<z3::solver> solver;
  std::optional<z3::model> found;
  std::unordered_map<unsigned, Term> refuted; ///< By number. Accesses with the same address ask the same question.
};

} // namespace smemlint::prove
