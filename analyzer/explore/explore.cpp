#include "analyzer/explore/explore.h"

#include "analyzer/explore/barrier_uses.h"
#include "analyzer/explore/coalescing.h"
#include "analyzer/explore/evidence.h"
#include "analyzer/explore/goals/goal_search.h"
#include "analyzer/explore/settled.h"
#include "analyzer/explore/solver_search.h"
#include "analyzer/ir/address.h"
#include "analyzer/target/architecture.h"

#include <fmt/format.h>

#include <algorithm>

namespace smemlint::explore {

using namespace ir;

namespace {

constexpr size_t MaxOtherShapes = 3;
constexpr const char* RoomiestArchitecture = "sm_90";

SharedBudget budgetOf(const LoweredKernel& lowered, const std::string& architecture) {
  SharedBudget budget{.staticLimit = target::maxStaticBytes(architecture),
                      .totalLimit = target::maxSharedBytes(architecture),
                      .architecture = architecture};
  for (const auto& array : lowered.arrays)
    if (!array.dynamic && array.offset >= address::ReservedBytes)
      budget.staticBytes = std::max(budget.staticBytes, array.offset + array.bytes - address::ReservedBytes);
  return budget;
}

/// How badly a guessed shape fits the kernel; 0 is well.
unsigned misfitOf(const Campaign& campaign) {
  if (campaign.runs().empty() || campaign.runs().front().result.ending == simulate::Ending::Rejected) return 4;
  const observe::RunResult& result = campaign.runs().front().result;
  if (result.ending != simulate::Ending::Finished) return 3;
  const auto has = [&](BadAccess::Kind kind) {
    return std::ranges::count(result.badAccesses, kind, &BadAccess::kind) > 0;
  };
  if (has(BadAccess::Kind::OutOfBounds)) return 2;
  return has(BadAccess::Kind::Uninitialized) ? 1 : 0;
}

void noteGaps(const Campaign& campaign, const LoweredKernel& lowered, const Settings& settings, KernelFacts& facts) {
  const auto& sites = lowered.asWritten.sites;
  const auto isReached = [&](size_t site) {
    return std::ranges::any_of(campaign.runs(), [&](const Run& run) { return run.result.reached[site]; });
  };
  const auto mayBeReached = [&, isOpen = campaign.unexplored() != 0](size_t site) {
    return isReached(site) || facts.blockVaries || (isOpen && campaign.possible().visits[site] != 0);
  };
  std::map<uint32_t, std::string> gaps;
  for (const auto& op : lowered.asWritten.ops)
    if (op.code == Opcode::Unmodelled && mayBeReached(op.site))
      gaps[op.site] = sites[op.site].what + " is not modelled, and may touch shared memory or synchronise";
  for (const auto& run : campaign.runs()) gaps.insert(run.result.gaps.begin(), run.result.gaps.end());

  const Run& first = campaign.runs().front();
  if (first.result.ending == simulate::Ending::OutOfSteps)
    gaps[first.result.endSite] =
        first.result.endless ? "this loop never ends, or only after hours, so the code after it was not run"
                             : fmt::format("one block was still running after {} steps; --max-steps raises the limit",
                                           settings.maxSteps);
  if (first.result.ending == simulate::Ending::Rejected)
    gaps[first.result.endSite] =
        "every sample traps, fails an assertion or divides by zero; give valid values with --arg and --block";
  // A fault that is certain explains a hang. One that may be only a note must not hide it.
  const auto mayBeNote = [](const BarrierFault& fault) { return fault.evidence.onlyWithOverrun; };
  const auto isCertain = [](const auto& fault) { return (fault.evidence.address & ~unknown::BlockIndex) == 0; };
  if (first.result.ending == simulate::Ending::Stuck && std::ranges::all_of(facts.barrierFaults, mayBeNote) &&
      std::ranges::none_of(first.result.races, [&](const Race& each) { return isCertain(each) && !each.valuesAgree; }))
    gaps.try_emplace(first.result.endSite, "a wait never ended, so the code after it was not run");
  if (std::ranges::all_of(campaign.runs(), [](const Run& run) { return run.result.exceedsSharedLimit; }))
    gaps.try_emplace(0, "every sample needs more dynamic shared memory than exists; give realistic sizes with --arg");

  bool reachedAny = false;
  for (size_t site = 0; site < sites.size(); ++site)
    reachedAny |= sites[site].kind != SiteKind::Control && isReached(site);
  if (!reachedAny && facts.unreached != facts.dead && campaign.canWiden())
    gaps.try_emplace(0, "no sample reached its shared memory; give values that do with --arg");
  for (const auto& [site, reason] : gaps) facts.gaps.push_back({sites[site].place, reason});
  for (const auto& [site, bytes] : first.sample.tensorBytes)
    facts.assumptions.push_back(
        {sites[site].place,
         fmt::format("the tensor map is not visible, so this copy is taken to move {} bytes", bytes)});
}

/// The runs show that all threads come to a barrier only where no unknown decides which of them do.
void noteUnsureBarriers(const Campaign& campaign, const Program& program, KernelFacts& facts) {
  std::map<uint32_t, Unknowns> ofBranch;
  for (const Op& op : program.ops)
    for (const Run& run : campaign.runs())
      if (op.code == Opcode::Branch) ofBranch[op.site] |= run.result.edgeUnknowns[op.detail];
  for (const Op& op : program.ops) {
    const auto isUnsure = [&](uint32_t branch) {
      return ofBranch[branch] != 0 || (facts.blockVaries && op.code == Opcode::Barrier);
    };
    if (std::ranges::any_of(program.sites[op.site].splitBy, isUnsure))
      facts.unsureBarriers.push_back(program.sites[op.site].place.at);
  }
}

KernelFacts factsOf(Campaign& campaign, const Sampler& sampler, RunCache& cache, const Settings& settings,
                    KernelFacts facts) {
  facts.block = campaign.block();
  facts.isIdle = sampler.isDormant() && campaign.runs().front().result.ending == simulate::Ending::Rejected;
  if (campaign.runs().front().result.ending == simulate::Ending::Rejected) return facts;
  facts.cutShort = campaign.cutShort() || std::ranges::any_of(campaign.runs(), [](const Run& run) {
                     return run.result.leftOutAccesses || run.result.sampledRounds;
                   });
  gatherFaults(campaign, sampler, facts);
  // An edit that orders accesses is not judged by their cost.
  if (settings.recheck != Recheck::Order) gatherCosts(campaign, sampler, cache, settings, facts);
  for (const Run& run : campaign.runs()) facts.steps += run.result.steps;
  return facts;
}

bool hasUnchallengedFact(const KernelFacts& facts) {
  const auto some = [](const auto& list) {
    return std::ranges::any_of(list, [](const auto& fact) { return !fact.evidence.avoidedByBlock; });
  };
  return some(facts.races) || some(facts.barrierFaults) || some(facts.badAccesses) || some(facts.conflicts);
}

std::optional<std::string> obstacleTo(const KernelFacts& facts, const Sampler& sampler) {
  if (!isLaunchable(facts.block))
    return fmt::format("a block of {}x{}x{} threads cannot be launched", facts.block[0], facts.block[1],
                       facts.block[2]);
  if (volume(sampler.clusterShape()) > address::MaxRanks)
    return fmt::format("clusters of more than {} blocks are not modelled", address::MaxRanks);
  if (facts.budget.staticBytes > target::maxSharedBytes(RoomiestArchitecture))
    return "its shared variables fit on no GPU, so it was not run";
  return std::nullopt;
}

} // namespace

KernelFacts explore(const Kernel& kernel, const Launch* launch, const Annotation* annotation, RunCache& cache,
                    const Settings& settings, const std::optional<std::string>& architecture,
                    const Steering& steering) {
  const LoweredKernel& lowered = cache.lowered();
  KernelFacts facts{.kernel = kernel,
                    .arrays = lowered.arrays,
                    .budget = budgetOf(lowered, architecture.value_or(RoomiestArchitecture)),
                    .sites = lowered.asWritten.sites,
                    .gaps = lowered.gaps};
  if (launch) facts.launch = launch->location;
  const uint64_t dynamicLimit = facts.budget.totalLimit - std::min(facts.budget.totalLimit, facts.budget.staticBytes);
  const Sampler sampler(kernel, launch, annotation, lowered, settings, dynamicLimit);
  facts.block = sampler.blocks().front();
  facts.blockSource = sampler.blockSource();
  facts.budget.dynamicBytes = sampler.fixedDynamicBytes();
  facts.blockVaries = sampler.choosesBlock() || (launch && !launch->example.empty());
  facts.budget.acceptedBytes = sampler.acceptedExcess(hostConstant(dynamicLimit));
  facts.budget.refused = sampler.refusedSize(facts.budget.staticBytes);
  facts.raceFree = lowered.trivial;
  if (lowered.trivial) {
    if (!obstacleTo(facts, sampler)) facts.uncoalesced = findUncoalesced(lowered, sampler, facts.block);
    return facts;
  }
  const Place start{.at = facts.launch.value_or(kernel.location)};
  if (const auto obstacle = obstacleTo(facts, sampler)) {
    facts.gaps.push_back({start, *obstacle});
    return facts;
  }

  const uint64_t checkedBefore = cache.checkedSteps();
  // Shapes are tried until one fits. Those after it are run only to challenge what it finds.
  const bool triesShapes = sampler.choosesBlock() && facts.blockSource != BlockSource::LaunchBounds;
  std::vector<Campaign> campaigns;
  const auto campaignNext = [&]() -> Campaign& {
    return campaigns.emplace_back(kernel, cache, sampler, sampler.blocks()[campaigns.size()], settings.maxSteps);
  };
  campaigns.reserve(sampler.blocks().size());
  while (misfitOf(campaignNext()) > 0 && campaigns.size() < sampler.blocks().size() && triesShapes) {
  }
  Campaign& chosen = *std::ranges::min_element(campaigns, {}, misfitOf);
  if (chosen.runs().empty()) {
    facts.gaps.push_back({start, "no values were found that pass the host's guards; give some with --arg"});
    return facts;
  }
  const auto isEnough = [&] {
    if (!steering.hasSeenEnough) return false;
    facts.block = chosen.block();
    gatherFaults(chosen, sampler, facts);
    return steering.hasSeenEnough(facts);
  };
  if (isEnough()) return facts;
  chosen.widen();
  chosen.challengeLaps();
  if (isEnough()) return facts;
  const Subject subject{kernel, lowered, cache, sampler, settings, steering.answers};
  Goals goals(lowered.asWritten, chosen);
  GoalSearch climbing(lowered.asWritten, sampler, chosen, goals);
  climbing.pursue(true);
  SolverSearch search(subject, chosen, goals, steering.grantsSolver);
  llvm::Error failures = search.findInputs();
  climbing.pursue(false);
  chosen.challengeData();
  chosen.challengeSizes();
  chosen.challengeOrder();
  facts = factsOf(chosen, sampler, cache, settings, std::move(facts));
  facts.uncoalesced = findUncoalesced(lowered, sampler, facts.block);
  goals.report(sampler, facts);
  noteGaps(chosen, lowered, settings, facts);
  noteUnsureBarriers(chosen, lowered.asWritten, facts);
  if (sampler.guessesCluster())
    facts.assumptions.push_back({start, fmt::format("no cluster shape is visible, so a cluster of {} was run",
                                                    lowered.hints.needsCluster ? "2 blocks" : "1 block")});

  size_t compared = 0;
  for (size_t index = 0; triesShapes && index < sampler.blocks().size(); ++index) {
    if (compared == MaxOtherShapes || !hasUnchallengedFact(facts)) break;
    Campaign& other = index < campaigns.size() ? campaigns[index] : campaignNext();
    // Where no shape fits, one that overruns on the sampled sizes may be the true one.
    const unsigned tolerated = misfitOf(chosen) == 0 ? 0 : std::max(misfitOf(chosen), 2U);
    if (&other == &chosen || misfitOf(other) > tolerated) continue;
    other.widen();
    compareWithShape(facts, factsOf(other, sampler, cache, settings, {}), other);
    ++compared;
  }
  facts.checkedSteps = cache.checkedSteps() - checkedBefore;
  facts.raceFree = sampler.fixesBlock() && isSettledByRuns(chosen) && facts.gaps.empty() && facts.assumptions.empty() &&
                   facts.badAccesses.empty() && facts.barrierFaults.empty() &&
                   chosen.runs().front().sample.dynamicBytes.value_or(simulate::Sampled{}).unknowns == 0;
  if (settings.prove && !facts.raceFree && facts.races.empty()) search.prove(facts);
  llvm::handleAllErrors(llvm::joinErrors(std::move(failures), search.addPreconditions(facts, steering.shows)),
                        [&](const llvm::ErrorInfoBase& error) {
                          facts.gaps.push_back({{kernel.location}, error.message()});
                          facts.raceFree = false;
                        });
  if (settings.prove) facts.barriers = barrierUsesOf(subject, chosen, facts);
  return facts;
}

} // namespace smemlint::explore
