#include "analyzer/explore/checked_run.h"

#include <algorithm>

namespace smemlint::explore {

using namespace ir;

namespace {

/// Computing every value may take this many times the steps of the sliced run.
constexpr uint64_t ValueRunFactor = 50;
constexpr uint64_t MinValueRunSteps = 20'000'000;
constexpr uint64_t CutRunFactor = 4;
constexpr uint64_t ShortRunSteps = 20'000;
/// The part of a long run that is repeated to learn more about its faults.
constexpr uint64_t StartSteps = 1'000'000;
constexpr size_t MaxMarkedRuns = 8;

/// A tensor map is built at run time, so a copy is taken to reach the next copy's start, within what its mbarrier
/// expects.
std::map<uint32_t, uint32_t> inferTensorBytes(const std::map<uint32_t, observe::TensorCopies>& copies,
                                              const std::vector<Site>& sites,
                                              const std::map<uint32_t, uint32_t>& atMost) {
  std::vector<std::pair<uint64_t, uint32_t>> bounds;
  for (const auto& [site, own] : copies) {
    uint64_t bound = atMost.contains(site) ? std::min<uint64_t>(own.room, atMost.at(site)) : own.room;
    for (const auto& [otherSite, other] : copies)
      for (const uint64_t offset : own.offsets)
        if (const auto next = other.offsets.upper_bound(offset);
            next != other.offsets.end() && sites[site].kind == sites[otherSite].kind)
          bound = std::min(bound, *next - offset);
    bounds.emplace_back(bound, site);
  }
  std::ranges::sort(bounds);
  std::map<uint32_t, uint32_t> bytes;
  for (auto [bound, site] : bounds) {
    const observe::TensorCopies& own = copies.at(site);
    uint64_t left = own.phaseBytes;
    for (const uint32_t other : own.phase) left -= std::min<uint64_t>(left, bytes.contains(other) ? bytes[other] : 0);
    if (left > 0) bound = std::min<uint64_t>(bound, left / std::ranges::count(own.phase, site));
    bytes[site] = std::max<uint64_t>(16, bound / 16 * 16);
  }
  return bytes;
}

observe::RunResult runAsWritten(RunCache& cache, simulate::Sample& sample, observe::Purpose purpose) {
  const Program& program = cache.lowered().asWritten;
  const auto earlierBytes = std::exchange(sample.tensorBytes, {});
  // A kernel whose copies were guessed before will need a second run again.
  const observe::Purpose first = earlierBytes.empty() ? purpose : observe::Purpose::Paths;
  observe::RunResult result = cache.run(program, sample, first);
  if (result.tensorCopies.empty() && first == purpose) return result;
  sample.tensorBytes = inferTensorBytes(result.tensorCopies, program.sites, earlierBytes);
  return cache.run(program, sample, purpose);
}

bool samePair(const Race& left, const Race& right) {
  return std::minmax(left.first.site, left.second.site) == std::minmax(right.first.site, right.second.site) &&
         left.sameRound == right.sameRound;
}

bool isShort(const observe::RunResult& result) { return result.steps + result.skippedSteps < ShortRunSteps; }

/// A long run is not repeated with every value when earlier ones took all of its paths.
bool isWorthFollowing(const observe::RunResult& result, std::vector<bool>& followedEdges) {
  bool fresh = followedEdges.empty() || isShort(result);
  followedEdges.resize(result.edgesTaken.size());
  for (size_t edge = 0; edge < followedEdges.size(); ++edge) {
    fresh |= result.edgesTaken[edge] && !followedEdges[edge];
    followedEdges[edge] = followedEdges[edge] || result.edgesTaken[edge];
  }
  return fresh;
}

/// What follows from a read is much the same in every sample, so only a new fault is worth another run.
const observe::RunResult& markedRun(RunCache& cache, simulate::Sample sample, const observe::RunResult& plain) {
  RunCache::Faults faults;
  for (const Race& each : plain.races)
    faults.insert(
        {0, std::min(each.first.site, each.second.site), std::max(each.first.site, each.second.site), each.sameRound});
  for (const BadAccess& each : plain.badAccesses) faults.insert({1, each.step.site, 0, variantOf(each.kind)});
  for (const BarrierFault& each : plain.barrierFaults) faults.insert({2, each.waiting.site, 0, variantOf(each.kind)});
  auto& earlier = cache.marked[sample.racingReads];
  for (const auto& [examined, result] : earlier)
    if (!isShort(plain) && std::ranges::includes(examined, faults)) return result;
  sample.maxSteps = std::min(sample.maxSteps, StartSteps);
  if (earlier.size() == MaxMarkedRuns) earlier.erase(earlier.begin());
  return earlier.emplace_back(std::move(faults), cache.run(cache.lowered().asWritten, sample, observe::Purpose::Order))
      .second;
}

/// An index or a condition that a racing read gave may be anything, so the faults that it leads to say nothing new.
void dropWhatFollowsFromRaces(RunCache& cache, simulate::Sample& sample, observe::RunResult& result) {
  const Program& program = cache.lowered().asWritten;
  std::set<uint32_t> racing;
  for (const Race& race : result.races)
    if ((race.evidence.address & unknown::Data) == 0) racing.insert({race.first.site, race.second.site});
  for (const Op& op : program.ops)
    if ((op.code == Opcode::Load || op.code == Opcode::Atomic) && racing.contains(op.site) &&
        !program.accesses[op.detail].parts.empty())
      sample.racingReads.insert(op.site);
  if (sample.racingReads.empty()) return;
  const observe::RunResult& marked = markedRun(cache, sample, result);
  const auto isRaced = [](Unknowns unknowns) { return (unknowns & unknown::Raced) != 0; };
  if (std::ranges::all_of(marked.races, [&](const Race& each) { return isRaced(each.evidence.address); }))
    return sample.racingReads.clear();
  for (const Race& each : marked.races)
    if (isRaced(each.evidence.address))
      std::erase_if(result.races, [&](const Race& own) { return samePair(own, each); });
  for (const BadAccess& each : marked.badAccesses)
    if (isRaced(each.evidence.address))
      std::erase_if(result.badAccesses,
                    [&](const BadAccess& own) { return own.kind == each.kind && own.step.site == each.step.site; });
  for (const BarrierFault& each : marked.barrierFaults)
    if (isRaced(each.evidence.control))
      std::erase_if(result.barrierFaults, [&](const BarrierFault& own) {
        return own.kind == each.kind && own.waiting.site == each.waiting.site;
      });
}

} // namespace

void followValues(RunCache& cache, simulate::Sample sample, observe::RunResult& result, Followed& followed,
                  bool mustFinish) {
  const auto someAgree = [&] { return std::ranges::any_of(result.races, &Race::valuesAgree); };
  // Where a tensor copy really ends is not known, so neither is what it leaves unwritten.
  const bool followsUnwritten =
      result.readsUnwritten && result.tensorCopies.empty() && isWorthFollowing(result, followed.edges);
  bool compares = false;
  for (const Race& race : result.races) {
    const bool fresh = std::ranges::none_of(followed.pairs, [&](const Race& other) { return samePair(race, other); });
    compares |= race.valuesAgree && (fresh || isShort(result));
    if (fresh) followed.pairs.push_back(race);
  }
  if (!followsUnwritten && !compares) return;
  const LoweredKernel& kernel = cache.lowered();
  const bool wasLong = simulate::isLong(result, sample);
  const bool isCut =
      result.ending == simulate::Ending::OutOfSteps || (wasLong && (!mustFinish || result.sampledRounds));
  if (wasLong) sample.periodicLoops = result.periodicLoops;
  // Of a run that was cut short, only about as much is run again.
  const uint64_t steps = result.steps + (wasLong ? 0 : result.skippedSteps);
  sample.maxSteps = isCut ? CutRunFactor * std::clamp(steps, ShortRunSteps, StartSteps)
                          : std::max(MinValueRunSteps, ValueRunFactor * steps);
  const auto compare = [&](const observe::RunResult& valued, bool mustRecur) {
    for (Race& race : result.races) {
      const auto same = std::ranges::find_if(valued.races, [&](const Race& other) { return samePair(race, other); });
      if (!race.valuesAgree || (same == valued.races.end() ? !mustRecur : same->valuesAgree)) continue;
      race.valuesAgree = false;
      if (mustRecur && same != valued.races.end()) race = *same;
    }
  };
  const observe::RunResult valued =
      cache.run(followsUnwritten ? kernel.unsliced() : kernel.withSharedValues(), sample, observe::Purpose::Values);
  compare(valued, !isCut);
  if (valued.ending == simulate::Ending::OutOfSteps && followsUnwritten &&
      (!isCut || (mustFinish && result.ending == simulate::Ending::Finished)))
    result.gaps.try_emplace(0, "it reads unwritten shared memory, and following those values took too many steps");
  for (BadAccess read : valued.badAccesses) {
    // A read that races with the first write lacks a barrier, and nothing more.
    const auto races = [&](const Race& race) {
      return race.first.site == read.step.site || race.second.site == read.step.site;
    };
    if (read.kind != BadAccess::Kind::Uninitialized || !followsUnwritten || result.excusedRace ||
        (read.evidence.address & unknown::Raced) != 0 || std::ranges::any_of(result.races, races))
      continue;
    read.evidence.control = result.influence;
    result.badAccesses.push_back(std::move(read));
  }
  sample.data = sample.data == simulate::DataKind::Wide ? simulate::DataKind::Varied : simulate::DataKind::Wide;
  // Other data may keep a loop going for far longer.
  sample.maxSteps = std::clamp(valued.steps, ShortRunSteps, StartSteps) * 2;
  if (compares && someAgree()) compare(cache.run(kernel.withSharedValues(), sample, observe::Purpose::Values), false);
}

observe::RunResult uncheckedRun(RunCache& cache, simulate::Sample& sample) {
  return runAsWritten(cache, sample, observe::Purpose::Paths);
}

observe::RunResult checkedRun(RunCache& cache, simulate::Sample& sample) {
  const auto& sites = cache.lowered().asWritten.sites;
  observe::RunResult result = runAsWritten(cache, sample, observe::Purpose::Order);
  dropWhatFollowsFromRaces(cache, sample, result);

  // Arrivals that race with an mbarrier's initialisation are lost, and the wait that then hangs is no second fault.
  const auto initialises = [&](const Race& race) {
    return sites[race.first.site].kind == SiteKind::BarrierInit ||
           sites[race.second.site].kind == SiteKind::BarrierInit;
  };
  if (std::ranges::any_of(result.races, initialises))
    std::erase_if(result.barrierFaults,
                  [](const BarrierFault& fault) { return fault.kind == BarrierFault::Kind::NeverEnds; });
  return result;
}

} // namespace smemlint::explore
