// Answers questions about all inputs of a kernel at once, with two symbolic threads. docs/proofs.md has its
// assumptions.
#pragma once

#include "analyzer/prove/problem.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <memory>

namespace smemlint::prove {

class Prover {
public:
  /// Lends a prover to `use`. Fails if the solver does, as when it runs out of memory; `use` then ends early.
  static llvm::Error with(Problem problem, Effort effort, llvm::function_ref<void(Prover&)> use);
  ~Prover();

  /// A quick estimate of whether the effort is enough to encode the program.
  static bool mayFit(const ir::Program& program, Effort effort);

  /// Why there can be no proof, whatever the answers are, and at which site.
  const std::optional<std::pair<uint32_t, std::string>>& obstacle() const;
  bool isSpent() const;

  /// There is no race if every `Diverge` and `Race` is impossible and there is no obstacle.
  std::vector<Question> questions(Question::Kind kind);
  Verdict ask(const Question& question);

  /// Inputs of moderate size under which the answer is `Possible`.
  std::optional<Inputs> inputsFor(const Question& question);
  /// The same, with each input in turn as small as it can be.
  std::optional<Inputs> smallestInputsFor(const Question& question);
  /// A bound on one input, among those with `unknowns`, that makes all the questions impossible.
  std::optional<std::string> precondition(const std::vector<Question>& questions, Unknowns unknowns);

  /// The blocks that the host's code allows, if there are at most `most`.
  std::optional<std::vector<Dim3>> blocks(size_t most);

private:
  Prover(Problem problem, Effort effort);

  struct State;
  std::unique_ptr<State> state;
};

} // namespace smemlint::prove
