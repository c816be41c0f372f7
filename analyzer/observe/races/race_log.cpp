#include "analyzer/observe/races/race_log.h"

#include "analyzer/observe/races/missing.h"
#include "analyzer/observe/races/same_value.h"
#include "analyzer/simulate/addresses.h"

#include <utility>

namespace smemlint::observe {

using namespace ir;

namespace {

/// A pair is left out once both of its sites have this many, so that pairs grow no faster than the source.
constexpr unsigned MaxPartners = 8;
/// A site that has been in this many racing pairs has shown nearly all its partners.
constexpr uint64_t ManyRacesOfSite = 2'000;
/// With each of these in a run, the stretches lie further apart.
constexpr uint64_t ManyRacesOfRun = 400'000;
/// In accesses. Those that race are mostly near each other.
constexpr Time StretchOfTime = 2048;

/// `write` follows the loop of `read`, so only the last round's read can meet it.
bool isUnusedPrefetch(const Site& read, const Site& write) {
  return read.onlyFeedsNextRound && read.roundsMeetBlock && write.kind == SiteKind::Store &&
         std::ranges::count(write.loops, read.loops.back().id, &SiteLoop::id) == 0;
}

bool inSameRound(const Site& first, const Rounds& firstRounds, const Site& second, const Rounds& secondRounds) {
  for (size_t depth = 0; depth < std::min(first.loops.size(), second.loops.size()); ++depth) {
    if (first.loops[depth].id != second.loops[depth].id) break;
    if (firstRounds[depth] != secondRounds[depth]) return false;
  }
  return true;
}

// An exchange whose result nothing needs is only a store.
bool overwrites(const Site& site) {
  return site.kind == SiteKind::Store || site.kind == SiteKind::MatrixStore || site.kind == SiteKind::AsyncCopy ||
         site.discardsOldValue;
}

// Without repeating a loop.
bool leadsTo(const Program& program, uint32_t fromSite, uint32_t toSite) {
  bool running = false;
  std::vector<bool> entered(program.ops.size() + 1);
  for (uint32_t pc = 0; pc < program.ops.size(); ++pc) {
    const Op& op = program.ops[pc];
    running |= entered[pc] || op.site == fromSite;
    if (running && op.site == toSite) return true;
    if (!running || !endsBlock(op.code)) continue;
    for (const Edge& edge : program.edgesOf(op)) {
      entered[edge.target] = true;
      // Whatever leaves a loop that is repeated can also follow.
      for (uint32_t inner = edge.target; edge.repeats && inner < pc; ++inner)
        if (program.ops[inner].code == Opcode::Branch)
          for (const Edge& arm : program.edgesOf(program.ops[inner])) entered[arm.target] = true;
    }
    running = false;
  }
  return false;
}

} // namespace

bool RaceLog::isExcused(const RacingPair& pair) {
  // Only the toolkit's own code reaches the driver's part, and it relies on how its compiler orders a warp.
  if (pair.position % simulate::BlockWindow < address::ReservedBytes) return true;
  // What is not modelled may have been the very barrier that orders them.
  if (!machine.sawUnmodelled) return false;
  const Time unmodelled =
      std::max(history.attempts[pair.earlier.warp].unmodelled, history.attempts[pair.later.warp].unmodelled);
  if (pair.earlier.time == pair.later.time || unmodelled <= history.shadow.lastFullBarrier()) return false;
  result.excusedRace = true;
  return true;
}

bool RaceLog::hasRoomFor(uint32_t low, uint32_t high, bool sameRound) {
  unsigned& ofLow = partners[{low, false, sameRound}];
  unsigned& ofHigh = partners[{high, true, sameRound}];
  if (std::min(ofLow, ofHigh) >= MaxPartners) return false;
  ++ofLow;
  ++ofHigh;
  return true;
}

RaceLog::Meeting RaceLog::meetingOf(const Record& earlier, const Record& later) {
  const Program& program = machine.program;
  const Site& first = program.sites[earlier.site];
  const Site& second = program.sites[later.site];
  const bool sameRound = inSameRound(first, earlier.rounds, second, later.rounds);
  Meeting meeting{earlier.time, later.time, earlier.site, sameRound, overwrites(first) && overwrites(second)};
  const auto [low, high] = std::minmax(earlier.site, later.site);
  if (isUnusedPrefetch(program.sites[low], program.sites[high]) && sameRound) return meeting;
  const auto [entry, added] = indices.try_emplace((uint64_t{low} << 33) | (uint64_t{high} << 1) | (sameRound ? 1 : 0));
  if (added && hasRoomFor(low, high, sameRound)) entry->second = result.races.size();
  meeting.race = entry->second;
  return meeting;
}

// One lane's store meets many earlier ones in a row, and is compared with what memory holds.
bool RaceLog::agrees(const RacingPair& pair, const event::Access& access) {
  const Comparison wanted{pair.later.time, pair.laterLane, pair.position, pair.earlier.site == pair.later.site};
  if (std::exchange(compared, wanted) != wanted) agreed = storesSameValue(machine, pair, access);
  return agreed;
}

bool RaceLog::leavesOut(uint32_t site, Time time) {
  // Code that runs for the first time may race with any site.
  if (!std::exchange(ofSites[site].hasRun, true)) watchedUntil = time + StretchOfTime;
  if (ofSites[site].races < ManyRacesOfSite || time < watchedUntil) return false;
  if (time / StretchOfTime % std::bit_ceil(1 + (races / ManyRacesOfRun)) == 0) return false;
  return result.leftOutAccesses = true;
}

void RaceLog::add(const RacingPair& pair, const event::Access& access) {
  if (isExcused(pair)) return;
  const Program& program = machine.program;
  const Record& earlier = pair.earlier;
  const Record& later = pair.later;
  Meeting& meeting = recent[earlier.time % recent.size()];
  if (meeting.earlier != earlier.time || meeting.later != later.time || meeting.earlierSite != earlier.site)
    meeting = meetingOf(earlier, later);
  ++races;
  ++ofSites[earlier.site].races;
  ++ofSites[later.site].races;
  if (!meeting.race) return;
  const size_t index = *meeting.race;
  const bool sameRound = meeting.sameRound;
  const bool bothOverwrite = meeting.bothOverwrite;
  const bool added = index == result.races.size();
  if (added)
    result.races.push_back({.exclusive = sameRound && !leadsTo(program, earlier.site, later.site) &&
                                         !leadsTo(program, later.site, earlier.site),
                            .valuesAgree = true});
  Race& known = result.races[index];
  const bool initialiseAlike = earlier.site == later.site && program.sites[earlier.site].kind == SiteKind::BarrierInit;
  // Without values, stores are taken to agree until a run has them.
  const bool agree =
      known.valuesAgree && (initialiseAlike || (bothOverwrite && (purpose != Purpose::Values || agrees(pair, access))));
  const Missing missing = missingFor(machine, history, pair);
  // The witness that needs most is kept, because what orders it orders the others too.
  if (!added && missing <= known.missing && agree == known.valuesAgree) return;
  known = {.first = stepOf(machine, earlier, pair.earlierLane),
           .second = stepOf(machine, later, pair.laterLane),
           .element = elementAt(machine, access.where.array[pair.laterLane], pair.position),
           .missing = added ? missing : std::max(missing, known.missing),
           .sameRound = sameRound,
           .exclusive = known.exclusive,
           .valuesAgree = agree,
           .bothFollowData = (earlier.address & later.address & unknown::Data) != 0,
           .evidence = {.address = earlier.address | later.address,
                        .control = earlier.control | later.control | machine.syncControl}};
  timeline.surround(index, 0, earlier, pair.earlierLane);
  timeline.surround(index, 1, later, pair.laterLane);
}

} // namespace smemlint::observe
