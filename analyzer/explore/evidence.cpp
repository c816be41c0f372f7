#include "analyzer/explore/evidence.h"

#include "analyzer/explore/argument_dependence.h"
#include "analyzer/model/sorting.h"

#include <algorithm>
#include <span>

namespace smemlint::explore {

using namespace ir;

namespace {

constexpr uint32_t LargestUsualBlockIndex = 1 << 20;

/// No ring of buffers reaches further than this.
constexpr int64_t NearBytes = 1 << 18;

auto keyOf(const Race& race) {
  return std::tuple(std::min(race.first.site, race.second.site), std::max(race.first.site, race.second.site),
                    race.sameRound);
}
auto keyOf(const BarrierFault& fault) { return std::pair(fault.kind, fault.waiting.site); }
auto keyOf(const BadAccess& access) { return std::pair(access.kind, access.step.site); }
auto keyOf(const AccessCost& cost) {
  return std::tuple(cost.site.place.at, cost.site.place.callers, cost.site.kind, cost.site.bytes);
}

bool reaches(const Run& run, const Race& race) {
  return run.result.reached[race.first.site] && run.result.reached[race.second.site];
}
bool reaches(const Run& run, const BarrierFault& fault) { return run.result.reached[fault.waiting.site]; }
bool reaches(const Run& run, const BadAccess& access) { return run.result.reached[access.step.site]; }

bool leavesPartner(const Race& /*race*/) { return false; }
bool leavesPartner(const BarrierFault& fault) { return fault.kind == BarrierFault::Kind::NeverEnds; }
bool leavesPartner(const BadAccess& access) { return access.kind == BadAccess::Kind::BlockHasExited; }

template <class Fact> const Fact* findSame(const std::vector<Fact>& facts, const Fact& wanted) {
  const auto key = keyOf(wanted);
  const auto found = std::ranges::find_if(facts, [&](const Fact& fact) { return keyOf(fact) == key; });
  return found == facts.end() ? nullptr : &*found;
}

/// A sample that runs off an array through values that no caller was seen to pass has left the kernel's contract.
bool breaksContract(const Run& run, const Sampler& sampler) {
  return run.result.exceedsSharedLimit || std::ranges::any_of(run.result.badAccesses, [&](const BadAccess& access) {
           return access.kind == BadAccess::Kind::OutOfBounds &&
                  ((access.evidence.address | access.evidence.control) & (sampler.unseen() | unknown::RawData)) != 0;
         });
}

void describe(Evidence& evidence, const Run& run, const Sampler& sampler) {
  const Unknowns all = evidence.address | evidence.control;
  const bool guessed = sampler.choosesBlock() || sampler.guessesCluster() || sampler.isUncertain();
  evidence.block = run.sample.block;
  if (run.recipe.found) evidence.options = sampler.optionsFor(run.sample, *run.recipe.found);
  if (!run.recipe.inputs.empty()) evidence.options = sampler.optionsFor(run.sample, run.result.influence);
  evidence.values = sampler.describe(run.sample, all);
  evidence.sampled =
      guessed || !run.sample.tensorBytes.empty() ||
      (all & (sampler.unseen() | sampler.accepted() | unknown::Data | unknown::Schedule | unknown::Opaque)) != 0;
  evidence.unseenAddress = (evidence.address & sampler.unseen()) != 0;
  evidence.unseenControl = (evidence.control & sampler.unseen()) != 0;
  // The solver goes that far only to make an index overflow, which callers that are not seen may well avoid.
  evidence.unseenAddress |= (all & sampler.unseen() & unknown::BlockIndex) != 0 && run.recipe.found &&
                            std::ranges::max(run.sample.blockIndex) > LargestUsualBlockIndex;
}

/// Where data that seldom repeats avoids it, the kernel may count on its keys being distinct.
bool needsEqualData(const Campaign& campaign, const Race& race) {
  const auto isDistinct = [](const Run& run) { return run.recipe.data == simulate::DataKind::Distinct; };
  return mayNeedEqualData(race) && std::ranges::any_of(campaign.runs(), isDistinct) &&
         std::ranges::none_of(campaign.runs(),
                              [&](const Run& run) { return isDistinct(run) && findSame(run.result.races, race); });
}

bool differOnlyInData(const simulate::Sample& one, const simulate::Sample& other) {
  return one.blockIndex == other.blockIndex && one.grid == other.grid &&
         std::ranges::equal(one.arguments, other.arguments, {}, &simulate::Sampled::value, &simulate::Sampled::value);
}

/// Where mild data avoids it, the kernel takes on trust that lengths fit and offsets ascend. If no mild data comes to
/// the place, any other integers that avoid it say the same.
bool needsBadData(const Campaign& campaign, const Run& witness, const BadAccess& access) {
  if (!mayNeedBadData(access) || witness.recipe.copiedData) return false;
  const auto avoids = [&](const Run& run) { return reaches(run, access) && !findSame(run.result.badAccesses, access); };
  bool mildReaches = false;
  for (const Run& run : campaign.runs()) {
    if (!run.recipe.challenges || !findSame(campaign.runs()[*run.recipe.challenges].result.badAccesses, access))
      continue;
    if (avoids(run)) return true;
    mildReaches |= reaches(run, access);
  }
  return !mildReaches && std::ranges::any_of(campaign.runs(), [&](const Run& run) {
    return avoids(run) && differOnlyInData(run.sample, witness.sample);
  });
}

/// Once data has led a run out of an array, what else that data leads to is no fault of the kernel's.
bool restsOnBadData(const Campaign& campaign, const Run& witness, const BadAccess& access) {
  const auto isBadOverrun = [&](const BadAccess& other) {
    return other.kind == BadAccess::Kind::OutOfBounds && needsBadData(campaign, witness, other);
  };
  return needsBadData(campaign, witness, access) ||
         (mayNeedBadData(access) && std::ranges::any_of(witness.result.badAccesses, isBadOverrun));
}

/// The mild data are a permutation and a constant, one of which avoids what any other data could.
bool holdsForEveryDatum(const Campaign& campaign, const Race& race) {
  const auto challenges = [&](const Run& run) {
    return run.recipe.challenges && findSame(campaign.runs()[*run.recipe.challenges].result.races, race);
  };
  return mayHoldForEveryDatum(race.evidence) && race.evidence.inEveryTypicalSample && race.evidence.inEverySample &&
         std::ranges::any_of(campaign.runs(), challenges) && std::ranges::all_of(campaign.runs(), [&](const Run& run) {
           return !challenges(run) || findSame(run.result.races, race);
         });
}

/// Without atomics, the schedule only decides which lanes of a warp are active.
bool hasFixedPartners(const Campaign& campaign, const Evidence& evidence) {
  const bool hasAtomics = std::ranges::count(campaign.program().sites, SiteKind::Atomic, &Site::kind) > 0;
  return (evidence.address & ~(hasAtomics ? 0 : unknown::Schedule)) == 0 || volume(evidence.block) <= WarpSize;
}

/// Larger sizes repeat the overrun and take it no further, as with a ring of buffers. Then no size is to blame.
bool comesRound(const Campaign& campaign, const BadAccess& access) {
  const auto& first = campaign.runs().front().result.overruns;
  const auto usual = first.find(access.step.site);
  return access.step.rounds != Rounds{} && usual != first.end() && usual->second.farthest < NearBytes &&
         std::ranges::any_of(
             campaign.runs(),
             [&](const Run& run) {
               const auto large = run.result.overruns.find(access.step.site);
               return run.recipe.magnifies && large != run.result.overruns.end() &&
                      large->second.farthest == usual->second.farthest &&
                      (large->second.count > usual->second.count ||
                       run.result.skippedSteps > campaign.runs().front().result.skippedSteps);
             });
}

template <class Fact>
std::vector<Fact> merge(const Campaign& campaign, const Sampler& sampler,
                        std::vector<Fact> observe::RunResult::* list) {
  std::vector<Fact> merged;
  // The host's own data makes the best witness.
  std::vector<const Run*> witnesses;
  for (const Run& run : campaign.runs()) witnesses.push_back(&run);
  sortStably(witnesses, [](const Run* run) { return !run->recipe.copiedData; });
  for (const bool broken : {false, true})
    for (const Run* each : witnesses) {
      const Run& witness = *each;
      if (breaksContract(witness, sampler) != broken) continue;
      for (Fact fact : witness.result.*list) {
        if (findSame(merged, fact)) continue;
        Evidence& evidence = fact.evidence;
        describe(evidence, witness, sampler);
        // A remainder is negative only for negative data, which many inputs never are.
        if constexpr (std::is_same_v<Fact, BadAccess>)
          if (witness.recipe.data == simulate::DataKind::SomeNegative && (evidence.address & unknown::Data) != 0 &&
              fact.element.offset < 0)
            evidence.address |= unknown::RawData;
        if constexpr (std::is_same_v<Fact, Race>)
          fact.staysInWarp = !sampler.choosesBlock() && hasFixedPartners(campaign, evidence);
        // The blocks of a cluster count on arguments that give them all the same work.
        evidence.unseenAddress |= evidence.unseenControl && volume(witness.sample.cluster) > 1 && leavesPartner(fact);
        evidence.onlyWithOverrun = broken;
        evidence.inEverySample = evidence.inEveryTypicalSample = true;
        for (const Run& run : campaign.runs()) {
          const Fact* same = findSame(run.result.*list, fact);
          if constexpr (std::is_same_v<Fact, Race>) {
            fact.valuesAgree &= !same || same->valuesAgree;
            fact.staysInWarp &= !same || same->missing != Missing::BlockBarrier;
          }
          evidence.inSomeTypicalSample |= same && run.recipe.typical;
          if (same || !reaches(run, fact)) continue;
          evidence.inEverySample = false;
          evidence.inEveryTypicalSample &= !run.recipe.typical;
        }
        evidence.inEveryTypicalSample &= evidence.inSomeTypicalSample;
        if constexpr (std::is_same_v<Fact, Race>) evidence.forEveryDatum = holdsForEveryDatum(campaign, fact);
        if constexpr (std::is_same_v<Fact, BadAccess>) {
          if (fact.kind == BadAccess::Kind::OutOfBounds && comesRound(campaign, fact)) evidence.unseenControl = false;
          // Nothing says which sizes go with a launch that the program never makes.
          if (sampler.isDormant()) evidence.inEveryTypicalSample &= !evidence.unseenControl;
          if (sampler.ignoresGuards() && evidence.unseenAddress) evidence.inEverySample = false;
          if (restsOnBadData(campaign, witness, fact)) evidence.address |= unknown::Data | unknown::RawData;
          if (sampler.trustsSharedBytes() && (evidence.control & unknown::SharedBytes) != 0)
            evidence.inEverySample = false;
        }
        if constexpr (std::is_same_v<Fact, Race>)
          if (needsEqualData(campaign, fact)) {
            evidence.address |= unknown::Data | unknown::LaneData;
            fact.bothFollowData = true;
          }
        merged.push_back(std::move(fact));
      }
    }
  return merged;
}

/// The unrolled copies of an access are one access to the user.
std::vector<AccessCost> sumByPlace(const Program& program, const observe::RunResult& result) {
  std::map<decltype(keyOf(AccessCost{})), AccessCost> sums;
  for (auto [site, cost] : result.costs) {
    cost.site = program.sites[site];
    const auto [entry, added] = sums.try_emplace(keyOf(cost), cost);
    if (added) continue;
    AccessCost& sum = entry->second;
    sum.wavefronts += cost.wavefronts;
    sum.precision = std::max(sum.precision, cost.precision);
    sum.site.merges = std::max(sum.site.merges, cost.site.merges);
    sum.evidence.address |= cost.evidence.address;
    sum.evidence.control |= cost.evidence.control;
    if (cost.witness.ways > sum.witness.ways || !sum.witness.map) sum.witness = cost.witness;
  }
  std::vector<AccessCost> costs;
  costs.reserve(sums.size());
  for (auto& entry : sums) costs.push_back(std::move(entry.second));
  return costs;
}

bool conflicts(const AccessCost& cost) { return cost.wavefronts.worst > cost.wavefronts.ideal; }

/// For data that a whole warp shares. An odd and an even value tell a stride, which can avoid it, from an offset.
class UniformData {
public:
  UniformData(RunCache& cache, simulate::Sample sample) : cache(cache), sample(std::move(sample)) {}

  bool alwaysGives(const AccessCost& conflict) {
    if ((conflict.evidence.address & (unknown::Data | unknown::LaneData | unknown::Schedule)) != unknown::Data)
      return false;
    const Program& program = cache.lowered().asCompiled;
    sample.chosen.clear();
    for (const uint64_t value : std::span(Values).subspan(costs.size())) {
      sample.everyDatum = value;
      sample.everyReal = static_cast<double>(value);
      costs.push_back(sumByPlace(program, cache.run(program, sample, observe::Purpose::Cost)));
    }
    const auto has = [&](const std::vector<AccessCost>& run) { return findSame(run, conflict) != nullptr; };
    return std::ranges::count_if(costs, has) > 1 && std::ranges::all_of(costs, [&](const auto& run) {
             return !has(run) || conflicts(*findSame(run, conflict));
           });
  }

private:
  static constexpr std::array<uint64_t, 3> Values{1, 32, 33};

  RunCache& cache;
  simulate::Sample sample;
  std::vector<std::vector<AccessCost>> costs;
};

std::shared_ptr<const target::Traffic> trafficOf(observe::RunResult result, const simulate::Sample& sample,
                                                 const LoweredKernel& lowered, const KernelFacts& facts) {
  target::Traffic traffic{.patterns = std::move(result.patterns),
                          .arrays = lowered.arrays,
                          .model = sample.bankModel,
                          .threads = volume(sample.block),
                          .sharedBytes =
                              facts.budget.staticBytes + sample.dynamicBytes.value_or(simulate::Sampled{}).value,
                          .architecture = facts.budget.architecture};
  std::map<std::pair<Location, SiteKind>, unsigned> widths;
  for (const Site& site : lowered.asWritten.sites) {
    unsigned& widest = widths[{site.place.at, site.kind}];
    widest = std::max(widest, site.bytes);
  }
  for (const auto& [index, cost] : result.costs) {
    const Site& site = traffic.sites[index] = lowered.asCompiled.sites[index];
    traffic.wavefronts += cost.wavefronts.taken;
    traffic.writtenBytes[index] =
        std::max({1U, site.bytes / site.merges, std::min(site.bytes, widths[{site.place.at, site.kind}])});
  }
  traffic.hasFixedLayouts = std::ranges::any_of(lowered.asWritten.sites, [](const Site& site) {
    return site.kind >= SiteKind::BulkWrite && site.kind <= SiteKind::MmaRead;
  });
  return std::make_shared<const target::Traffic>(std::move(traffic));
}

Digest digestOf(const LoweredKernel& lowered, simulate::Sample sample) {
  constexpr uint64_t Steps = 1'000'000;
  sample.maxSteps = Steps;
  sample.skipsRounds = false;
  return observe::run(lowered.unsliced(), lowered.arrays, sample, observe::Purpose::Digest).digest;
}

} // namespace

void gatherFaults(const Campaign& campaign, const Sampler& sampler, KernelFacts& facts) {
  facts.races = merge(campaign, sampler, &observe::RunResult::races);
  facts.barrierFaults = merge(campaign, sampler, &observe::RunResult::barrierFaults);
  facts.badAccesses = merge(campaign, sampler, &observe::RunResult::badAccesses);
}

void gatherNewFaults(const Campaign& campaign, const Sampler& sampler, KernelFacts& facts) {
  const auto add = [&](auto& known, auto list) {
    for (auto& fact : merge(campaign, sampler, list)) {
      if (campaign.block() != facts.block) fact.evidence.avoidedByBlock = facts.block;
      if (!findSame(known, fact)) known.push_back(std::move(fact));
    }
  };
  add(facts.races, &observe::RunResult::races);
  add(facts.barrierFaults, &observe::RunResult::barrierFaults);
  add(facts.badAccesses, &observe::RunResult::badAccesses);
}

void gatherCosts(const Campaign& campaign, const Sampler& sampler, RunCache& cache, const Settings& settings,
                 KernelFacts& facts) {
  const LoweredKernel& lowered = cache.lowered();
  std::vector<std::pair<const Run*, std::vector<AccessCost>>> costRuns;
  std::vector<bool> covered(lowered.asWritten.sites.size());
  bool addressesVary = false;
  for (const Run& run : campaign.runs()) {
    bool coversMore = false;
    for (size_t site = 0; site < covered.size(); ++site) {
      coversMore |=
          run.result.reached[site] && !covered[site] && lowered.asWritten.sites[site].kind != SiteKind::Control;
      covered[site] = covered[site] || run.result.reached[site];
    }
    if (!costRuns.empty() && !coversMore && !(addressesVary && run.recipe.typical)) continue;
    // A run that has no shared access says nothing of the cost.
    if (costRuns.size() == 1 && costRuns.front().second.empty()) costRuns.clear();
    simulate::Sample sample = run.sample;
    if (!simulate::isLong(run.result, sample) ||
        (costRuns.empty() && run.result.ending != simulate::Ending::OutOfSteps))
      sample.maxSteps = settings.maxSteps;
    sample.recordsPatterns = costRuns.empty() && settings.fixes != FixEffort::None;
    const observe::RunResult result = cache.run(lowered.asCompiled, sample, observe::Purpose::Cost);
    if (costRuns.empty()) facts.values = sampler.describe(sample, result.influence & ~unknown::BlockIndex);
    costRuns.emplace_back(&run, sumByPlace(lowered.asCompiled, result));
    if (!result.patterns.empty() && result.ending == simulate::Ending::Finished &&
        std::ranges::any_of(costRuns.back().second, conflicts))
      facts.traffic = trafficOf(result, sample, lowered, facts);
    for (AccessCost& cost : costRuns.back().second) {
      addressesVary |= cost.evidence.address != 0 && cost.precision != Precision::Range;
      if (result.ending != simulate::Ending::Finished) cost.precision = std::max(cost.precision, Precision::Estimate);
    }
  }
  if (!costRuns.empty()) facts.costs = costRuns.front().second;
  if (!costRuns.empty() && settings.recheck == Recheck::Layout)
    facts.digest = digestOf(lowered, costRuns.front().first->sample);

  ArgumentDependence dependence(sampler, lowered);
  for (const auto& [run, costs] : costRuns) {
    UniformData uniformData(cache, run->sample);
    Wavefronts total;
    for (const AccessCost& cost : costs) total += cost.wavefronts;
    for (AccessCost cost : costs) {
      if (!conflicts(cost) || findSame(facts.conflicts, cost)) continue;
      describe(cost.evidence, *run, sampler);
      cost.share =
          static_cast<double>(cost.wavefronts.typical - cost.wavefronts.ideal) / static_cast<double>(total.typical);
      if (settings.recheck == Recheck::None) cost.evidence.dependence = dependence.of(cost, *run);
      const auto avoids = [&](const auto& other) {
        const AccessCost* same = findSame(other.second, cost);
        return other.first->recipe.typical && same && !conflicts(*same);
      };
      cost.evidence.inEveryTypicalSample = cost.evidence.address == 0 || std::ranges::none_of(costRuns, avoids);
      if (cost.evidence.unseenAddress && breaksContract(*run, sampler)) cost.evidence.inEveryTypicalSample = false;
      cost.evidence.forEveryDatum = uniformData.alwaysGives(cost);
      facts.conflicts.push_back(std::move(cost));
    }
  }
}

void compareWithShape(KernelFacts& facts, const KernelFacts& other, const Campaign& otherCampaign) {
  const auto mark = [&](auto& own, const auto& theirs, auto isReached) {
    for (auto& fact : own)
      if (!fact.evidence.avoidedByBlock && !findSame(theirs, fact) && isReached(fact))
        fact.evidence.avoidedByBlock = otherCampaign.block();
  };
  const auto inSomeRun = [&](const auto& fact) {
    return std::ranges::any_of(otherCampaign.runs(), [&](const Run& run) { return reaches(run, fact); });
  };
  mark(facts.races, other.races, inSomeRun);
  mark(facts.barrierFaults, other.barrierFaults, inSomeRun);
  mark(facts.badAccesses, other.badAccesses, inSomeRun);
  mark(facts.conflicts, other.conflicts,
       [&](const AccessCost& cost) { return findSame(other.costs, cost) != nullptr; });
}

} // namespace smemlint::explore
