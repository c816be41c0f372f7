#include "analyzer/explore/run_cache.h"

#include <algorithm>

namespace smemlint::explore {

using namespace ir;

namespace {

constexpr uint64_t LongRunSteps = 5'000;
constexpr size_t MaxKnown = 256;

/// `influence` is that of a run on `left`.
bool runsAlike(const simulate::Sample& left, const simulate::Sample& right, Unknowns influence) {
  const auto alike = [&](const simulate::Sampled& one, const simulate::Sampled& other) {
    return one.unknowns == other.unknowns &&
           (one.value == other.value || (one.unknowns != 0 && (one.unknowns & influence) == 0));
  };
  const auto rest = [](const simulate::Sample& each) {
    return std::tie(each.block, each.grid, each.cluster, each.blockIndex, each.gridUnknowns, each.sharedLimit,
                    each.data, each.everyDatum, each.onlySomeData, each.everyReal, each.chosen, each.copied,
                    each.racingReads, each.lastWarpFirst, each.takesTurns, each.onlyFirstWarp, each.recordsPatterns,
                    each.maxSteps, each.maxDataRounds, each.maxStepsOnData, each.tensorBytes, each.periodicLoops);
  };
  const auto size = [](const simulate::Sample& each) {
    return each.dynamicBytes ? std::optional(std::pair(each.dynamicBytes->value, each.dynamicBytes->unknowns))
                             : std::nullopt;
  };
  return rest(left) == rest(right) && size(left) == size(right) &&
         std::ranges::equal(left.arguments, right.arguments, alike);
}

} // namespace

observe::RunResult RunCache::run(const Program& program, const simulate::Sample& sample, observe::Purpose purpose) {
  for (const Known& each : known) {
    // Stored values and zero divisors depend on arguments that decide nothing else.
    const Unknowns influence = purpose == observe::Purpose::Values || each.result.ending == simulate::Ending::Rejected
                                   ? ~0U
                                   : each.result.influence;
    if (each.program == &program && each.purpose == purpose && runsAlike(each.sample, sample, influence))
      return each.result;
  }
  observe::RunResult result = observe::run(program, kernel.arrays, sample, purpose);
  if (observe::seeksFaults(purpose)) checked += result.steps;
  if (result.steps >= LongRunSteps && known.size() < MaxKnown) known.push_back({&program, purpose, sample, result});
  return result;
}

} // namespace smemlint::explore
