// Asks the prover for inputs that the samples missed, and for proofs. Only what a run confirms becomes a fact.
#pragma once

#include "analyzer/explore/goals/goals.h"
#include "analyzer/explore/subject.h"

namespace smemlint::explore {

class SolverSearch {
public:
  /// A launch that needs the solver asks `grantsSearch`, and goes without if that says no.
  SolverSearch(const Subject& subject, Campaign& campaign, Goals& goals, const std::function<bool()>& grantsSearch)
      : subject(subject), campaign(campaign), goals(goals), grantsSearch(grantsSearch) {}

  /// Adds runs to the campaign that reach new code or show new faults, and marks the goals that are dead.
  llvm::Error findInputs();
  /// Sets `raceFree`, or adds the fault that another block shape has, or says in `unproved` what stood in the way.
  void prove(KernelFacts& facts);
  /// For the faults that only unseen callers or a guessed block bring about.
  llvm::Error addPreconditions(KernelFacts& facts, const std::function<bool(const KernelFacts&)>& isShown);

private:
  bool mayUseSolver();
  bool isWorthSolving() const;
  bool isWorthAsking(const prove::Question& question) const;
  void askForInputs(prove::Prover& prover);
  bool settleGoals(prove::Prover& prover);
  bool confirm(prove::Prover& prover, const prove::Question& question);
  std::vector<Gap> doubtsOf(prove::Prover& prover);
  llvm::Error proveBlocks(std::vector<Gap>& doubts);
  Campaign& campaignOf(const Dim3& block);

  const Subject& subject;
  Campaign& campaign;
  Goals& goals;
  const std::function<bool()>& grantsSearch;
  bool hasSearch = false;
  uint64_t replayedSteps = 0;
  std::map<Dim3, Campaign> otherShapes;
};

} // namespace smemlint::explore
