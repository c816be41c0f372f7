#include "analyzer/explore/solver_search.h"

#include "analyzer/explore/evidence.h"
#include "analyzer/model/phases.h"

#include <algorithm>

namespace smemlint::explore {

using namespace ir;

namespace {

using Kind = prove::Question::Kind;

constexpr Unknowns OfLaunch = unknown::Arguments | unknown::BlockIndex | unknown::Grid | unknown::Pointers;
constexpr uint64_t ReplaySteps = 2'000'000;
constexpr size_t MaxBlocksProvedInTurn = 11;
constexpr size_t MaxPreconditions = 3;
/// After this many questions that stay open, a proof stops looking for a witness.
constexpr size_t MaxDoubts = 12;

bool isPair(const prove::Question& question, uint32_t site, uint32_t otherSite) {
  return std::minmax(question.site, question.otherSite) == std::minmax(site, otherSite);
}

bool shows(const Run& run, const prove::Question& question) {
  const observe::RunResult& result = run.result;
  switch (question.kind) {
  case Kind::Reach: return result.visits[question.site] != 0;
  case Kind::Repeat: return (result.visits[question.site] & (1U << question.otherSite)) != 0;
  case Kind::Overrun:
    return std::ranges::any_of(result.badAccesses, [&](const BadAccess& access) {
      return access.kind == BadAccess::Kind::OutOfBounds && access.step.site == question.site;
    });
  case Kind::Race:
    return std::ranges::any_of(result.races,
                               [&](const Race& each) { return isPair(question, each.first.site, each.second.site); });
  case Kind::Diverge: return !result.barrierFaults.empty();
  }
  return false;
}

bool hasShown(const Campaign& campaign, const prove::Question& question) {
  return std::ranges::any_of(campaign.runs(), [&](const Run& run) { return shows(run, question); });
}

/// Whole warps read words that steer them, which the solver can choose as it does arguments.
bool hasChosenData(const Campaign& campaign) {
  return std::ranges::any_of(campaign.runs().front().result.reads,
                             [](const auto& each) { return !each.second.words.empty(); });
}

bool endsLoop(const Program& program, const Op& branch) {
  return std::ranges::any_of(program.edgesOf(branch), [](const Edge& edge) { return edge.leaves.has_value(); });
}

/// It has gone only one way, and a later round of its loop may go the other.
bool mayTurnLater(const Program& program, const Op& op, const Campaign& campaign) {
  const auto isTaken = [&](uint32_t edge) {
    return std::ranges::any_of(campaign.runs(), [&](const Run& run) { return run.result.edgesTaken[edge]; });
  };
  return op.code == Opcode::Branch && !program.sites[op.site].loops.empty() &&
         isTaken(op.detail) != isTaken(op.detail + 1);
}

/// Samples try loops with no, one and many rounds, but not every combination of the other branches.
bool inputsSteerSync(const Program& program, const Campaign& campaign) {
  return std::ranges::any_of(program.ops, [&](const Op& op) {
    if (op.code != Opcode::Branch || !op.mode.has(flag::SteersSync) || endsLoop(program, op)) return false;
    return mayTurnLater(program, op, campaign) || std::ranges::any_of(campaign.runs(), [&](const Run& run) {
             return (run.result.edgeUnknowns[op.detail] & OfLaunch) != 0;
           });
  });
}

template <class Fault>
KernelFacts withOnly(const Fault& fault, std::vector<Fault> KernelFacts::* list, const KernelFacts& facts) {
  KernelFacts alone{.kernel = facts.kernel, .block = facts.block, .arrays = facts.arrays, .sites = facts.sites};
  alone.*list = {fault};
  return alone;
}

} // namespace

bool SolverSearch::mayUseSolver() {
  if (!prove::Prover::mayFit(subject.lowered.asWritten, subject.effort())) return false;
  hasSearch = hasSearch || grantsSearch();
  return hasSearch;
}

bool SolverSearch::isWorthSolving() const {
  const Program& program = subject.lowered.asWritten;
  const auto& runs = campaign.runs();
  if (!campaign.canWiden() || volume(runs.front().sample.cluster) > 1) return false;
  if (goals.hasOpenRequired()) return true;
  const auto reachesAll = [&](const Run& run) {
    return std::ranges::all_of(runs, [&](const Run& other) {
      return std::ranges::equal(run.result.reached, other.result.reached, std::greater_equal());
    });
  };
  if ((campaign.influence() & OfLaunch) == 0) return hasChosenData(campaign) && std::ranges::none_of(runs, reachesAll);
  return subject.settings.prove || (campaign.unexplored() & OfLaunch) != 0 || std::ranges::none_of(runs, reachesAll) ||
         std::ranges::any_of(runs, [](const Run& run) { return (run.result.addressInfluence & OfLaunch) != 0; }) ||
         inputsSteerSync(program, campaign) ||
         std::ranges::any_of(program.ops, [&](const Op& op) { return mayTurnLater(program, op, campaign); });
}

bool SolverSearch::isWorthAsking(const prove::Question& question) const {
  Unknowns inputs = (question.address | question.control) & OfLaunch;
  if (question.kind == Kind::Race && (question.address & unknown::Data) == 0 && hasChosenData(campaign))
    inputs |= question.control & unknown::Data;
  if (question.kind == Kind::Race && inputsSteerSync(subject.lowered.asWritten, campaign) &&
      question.site != question.otherSite)
    return !hasShown(campaign, question);
  if (inputs == 0 || hasShown(campaign, question) || campaign.possible().visits[question.site] == 0) return false;
  if (question.kind == Kind::Overrun) return subject.settings.prove || (inputs & ~subject.sampler.unseen()) != 0;
  if (question.kind != Kind::Race || (question.address & OfLaunch) != 0) return true;
  return std::ranges::none_of(campaign.runs(), [&](const Run& run) {
    return run.result.reached[question.site] && run.result.reached[question.otherSite];
  });
}

Campaign& SolverSearch::campaignOf(const Dim3& block) {
  if (block == campaign.block()) return campaign;
  return otherShapes
      .try_emplace(block, subject.kernel, subject.cache, subject.sampler, block, subject.settings.maxSteps)
      .first->second;
}

bool SolverSearch::confirm(prove::Prover& prover, const prove::Question& question) {
  const Checks checks = question.kind == Kind::Reach || question.kind == Kind::Repeat ? Checks::None : Checks::All;
  bool isTooLong = false;
  const auto replay = [&](const std::optional<prove::Inputs>& inputs) {
    // The replays of a proof share the steps of one long run.
    const uint64_t left = subject.settings.maxSteps - std::min(replayedSteps, subject.settings.maxSteps);
    auto run = inputs ? campaign.replay(*inputs, std::max(subject.settings.prove ? left : 0, ReplaySteps), checks)
                      : std::nullopt;
    replayedSteps += run ? run->result.steps : 0;
    isTooLong = run && run->result.ending == simulate::Ending::OutOfSteps;
    return run && shows(*run, question) ? run : std::nullopt;
  };
  auto run = replay(prover.smallestInputsFor(question));
  // The prover's view of a loop can allow inputs that are too small.
  if (!run && !isTooLong) run = replay(prover.inputsFor(question));
  if (run) campaignOf(run->sample.block).keep(std::move(*run));
  return run.has_value();
}

// False once a question has been too hard.
bool SolverSearch::settleGoals(prove::Prover& prover) {
  const std::vector<prove::Question> questions = prover.questions(Kind::Reach);
  for (Goal& goal : goals.all()) {
    if (!goal.isRequired() || !goal.isOpen()) continue;
    bool isDead = !prover.obstacle();
    for (prove::Question question : questions) {
      if (!std::ranges::binary_search(goal.sites, question.site)) continue;
      if (goal.needsLaterRound()) question = {Kind::Repeat, question.site, goal.depth, 0, 0, question.first};
      const prove::Verdict verdict = prover.ask(question);
      if (verdict == prove::Verdict::Unknown) return false;
      if (verdict == prove::Verdict::Impossible) continue;
      isDead = false;
      if (confirm(prover, question)) goals.update();
      break;
    }
    goal.isDead = isDead;
  }
  return true;
}

llvm::Error SolverSearch::findInputs() {
  const InPhase phase(Phase::Solve);
  if (!isWorthSolving() || !mayUseSolver()) return llvm::Error::success();
  return prove::Prover::with(subject.problem(campaign.block()), subject.effort(!campaign.isQuiet()),
                             [&](prove::Prover& prover) { askForInputs(prover); });
}

void SolverSearch::askForInputs(prove::Prover& prover) {
  if (!settleGoals(prover) || ((campaign.influence() & OfLaunch) == 0 && !hasChosenData(campaign))) return;
  for (const Kind kind : {Kind::Reach, Kind::Race, Kind::Diverge, Kind::Overrun}) {
    // A proof asks all of those, and a layout that keeps elements apart changes none of their answers.
    const bool isOfOrder = kind == Kind::Race || kind == Kind::Diverge;
    if (prover.isSpent() ||
        (isOfOrder && ((subject.settings.prove && campaign.isQuiet()) || subject.settings.recheck == Recheck::Layout)))
      continue;
    std::set<std::pair<uint32_t, uint32_t>> failed;
    for (const prove::Question& question : prover.questions(kind)) {
      if (prover.isSpent() || failed.contains({question.site, question.otherSite}) || !isWorthAsking(question))
        continue;
      const prove::Verdict verdict = prover.ask(question);
      // The other questions about a hard kernel are seldom easier.
      if (verdict == prove::Verdict::Unknown) return;
      if (verdict == prove::Verdict::Possible && !confirm(prover, question))
        failed.emplace(question.site, question.otherSite);
    }
  }
}

std::vector<Gap> SolverSearch::doubtsOf(prove::Prover& prover) {
  const auto& sites = subject.lowered.asWritten.sites;
  std::vector<Gap> doubts;
  if (const auto& obstacle = prover.obstacle()) doubts.push_back({sites[obstacle->first].place, obstacle->second});
  size_t open = 0;
  for (const Kind kind : {Kind::Diverge, Kind::Race})
    for (const prove::Question& question : prover.questions(kind)) {
      const prove::Verdict verdict = open < MaxDoubts ? prover.ask(question) : prove::Verdict::Impossible;
      if (verdict == prove::Verdict::Impossible) continue;
      const bool confirmed = verdict == prove::Verdict::Possible && confirm(prover, question);
      open += confirmed && kind == Kind::Race ? MaxDoubts : 1;
      if (confirmed && kind == Kind::Diverge)
        doubts.push_back({sites[question.otherSite].place, "not all threads come to this barrier"});
      if (doubts.empty()) doubts = doubtsAbout(question, verdict, sites);
    }
  return doubts;
}

llvm::Error SolverSearch::proveBlocks(std::vector<Gap>& doubts) {
  const InPhase phase(Phase::Solve);
  const bool fixed = subject.sampler.fixesBlock();
  std::optional<std::vector<Dim3>> blocks;
  // Each of a few blocks is easier than an open one, as its loops can be unrolled.
  const auto proveOrList = [&](prove::Prover& prover) {
    if (!fixed) blocks = prover.blocks(MaxBlocksProvedInTurn);
    if (!blocks) doubts = doubtsOf(prover);
  };
  if (auto error = prove::Prover::with(subject.problem(fixed ? std::optional(campaign.block()) : std::nullopt),
                                       subject.effort(), proveOrList))
    return error;
  for (const Dim3& block : blocks.value_or(std::vector<Dim3>())) {
    if (!doubts.empty()) break;
    if (auto error = prove::Prover::with(subject.problem(block), subject.effort(),
                                         [&](prove::Prover& prover) { doubts = doubtsOf(prover); }))
      return error;
  }
  return llvm::Error::success();
}

void SolverSearch::prove(KernelFacts& facts) {
  const Place start{.at = subject.kernel.location};
  if (!facts.gaps.empty() || !facts.assumptions.empty() || volume(subject.sampler.clusterShape()) > 1) {
    facts.unproved = {
        {start, facts.gaps.empty() ? "proofs do not cover clusters and tensor copies" : "it was not fully analysed"}};
    return;
  }
  for (const BarrierFault& fault : facts.barrierFaults)
    if (fault.kind == BarrierFault::Kind::Illegal) {
      facts.unproved = {{facts.sites[fault.waiting.site].place, "what the GPU does here is not defined"}};
      return;
    }
  if (auto error = proveBlocks(facts.unproved)) facts.unproved = {{start, llvm::toString(std::move(error))}};
  facts.raceFree = facts.unproved.empty();
  if (facts.raceFree) return;
  gatherNewFaults(campaign, subject.sampler, facts);
  for (const auto& entry : otherShapes) gatherNewFaults(entry.second, subject.sampler, facts);
  if (!facts.races.empty()) facts.unproved.clear();
  for (Gap& doubt : facts.unproved)
    if (doubt.place.at.line == 0) doubt.place = start;
}

llvm::Error SolverSearch::addPreconditions(KernelFacts& facts, const std::function<bool(const KernelFacts&)>& isShown) {
  const InPhase phase(Phase::Solve);
  std::vector<std::pair<Evidence*, prove::Question>> faults;
  size_t tried = 0;
  const auto add = [&](auto& fault, auto list, const prove::Question& question) {
    Evidence& evidence = fault.evidence;
    const bool conditional =
        evidence.avoidedByBlock || evidence.unseenAddress || (question.kind == Kind::Overrun && evidence.unseenControl);
    if (conditional && (evidence.address & unknown::Data) == 0 && tried++ < MaxPreconditions && mayUseSolver() &&
        (!isShown || isShown(withOnly(fault, list, facts))))
      faults.emplace_back(&evidence, question);
  };
  for (Race& each : facts.races) add(each, &KernelFacts::races, {Kind::Race, each.first.site, each.second.site});
  for (BadAccess& each : facts.badAccesses)
    if (each.kind == BadAccess::Kind::OutOfBounds)
      add(each, &KernelFacts::badAccesses, {Kind::Overrun, each.step.site});
  if (faults.empty()) return llvm::Error::success();

  const auto block = subject.sampler.fixesBlock() ? std::optional(campaign.block()) : std::nullopt;
  const Unknowns inputs = prove::OpenBlock | (subject.sampler.unseen() & unknown::Arguments);
  return prove::Prover::with(subject.problem(block), subject.effort(), [&](prove::Prover& prover) {
    if (prover.obstacle()) return;
    for (const auto& [evidence, fault] : faults) {
      auto questions = prover.questions(fault.kind);
      std::erase_if(questions, [&](const prove::Question& each) { return !isPair(each, fault.site, fault.otherSite); });
      evidence->precondition = prover.precondition(questions, inputs).value_or("");
    }
  });
}

} // namespace smemlint::explore
