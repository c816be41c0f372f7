#include "analyzer/observe/races/shadow.h"

#include <algorithm>
#include <memory_resource>
#include <span>
#include <unordered_map>
#include <utility>

namespace smemlint::observe {
namespace {

/// An asynchronous access outlives barriers, so it counts as later than all of them.
constexpr Time Pending = ~Time{0};
constexpr size_t MaxRecentReads = 1 << 16;
constexpr size_t MaxInFlight = 2048;
constexpr Stretch Everywhere{0, UINT32_MAX};
constexpr size_t ShortList = 16;
/// When an access races with more records of one word, the older ones are forgotten. Later ones will meet the rest.
constexpr size_t MaxRacingRecords = 40;
/// A run in which this many pairs have raced has shown most of its sites, and keeps only the last few records.
constexpr uint64_t ManyRaces = 30'000;
constexpr size_t FewRacingRecords = 2;

Time lifeOf(const Record& record) { return record.isAsynchronous() ? Pending : record.time; }

bool haveSamePlaces(const Touch& one, const Touch& other) {
  if (one.words != other.words || one.who.lanes != other.who.lanes || one.bytes != other.bytes) return false;
  for (const unsigned lane : EachLane(one.who.lanes))
    if (one.position[lane] != other.position[lane]) return false;
  return true;
}

/// Whatever races with a thread's access also races with its next one from the same site.
void keepNewest(std::vector<Record>& records) {
  std::array<std::byte, 1 << 13> room;
  std::pmr::monotonic_buffer_resource memory(room.data(), room.size());
  std::pmr::unordered_map<uint64_t, LaneMask> newer(records.size(), &memory);
  for (size_t index = records.size(); index-- > 0;) {
    Record* record = &records[index];
    LaneMask& covered = newer[(uint64_t{record->site} << 32) | (record->warp << 8) | record->bytes];
    record->lanes &= ~std::exchange(covered, covered | record->lanes);
  }
  std::erase_if(records, [](const Record& record) { return record.lanes == 0; });
}

void enter(std::vector<Record>& records, Record record, unsigned lane) {
  if (!records.empty() && records.back().time == record.time && records.back().bytes == record.bytes) {
    records.back().lanes |= laneBit(lane);
    return;
  }
  if (records.size() >= ShortList && records.size() == records.capacity()) {
    keepNewest(records);
    records.reserve(2 * records.size());
  }
  record.lanes = laneBit(lane);
  records.push_back(record);
}

} // namespace

template <class Visit> void Shadow::forEachWord(const Touch& touch, unsigned lane, Visit visit) {
  const uint32_t begin = touch.position[lane];
  const uint32_t end = begin + touch.bytes;
  for (uint32_t at = begin; at < end; at = (at | 3) + 1)
    visit(at / 4, static_cast<uint8_t>((firstLanes(std::min(end - at, 4U)) << (at % 4)) & 15));
}

void Shadow::reach(const Touch& touch) {
  if (touch.words.end > latest.size()) latest.resize(touch.words.end + 1024);
}

Shadow::Cell& Shadow::cellOf(uint32_t word) {
  if (cells.size() < latest.size()) cells.resize(latest.size());
  return cells[word];
}

bool Shadow::isWhollyBefore(const Record& record, const Touch& later, bool executionSuffices) const {
  const Clock* known = order.knownToAll({later.who.warp, later.who.lanes});
  const LaneMask own = std::has_single_bit(later.who.lanes) ? later.who.lanes : 0;
  return known && unordered(record, *known, {later.who.warp, own}, executionSuffices) == 0;
}

void Shadow::indexInFlight(const Touch& touch, bool writes) {
  Record access = touch.who;
  if (writes) writtenAsynchronously.cover(touch.words);
  for (const unsigned lane : EachLane(access.lanes))
    forEachWord(touch, lane, [&](uint32_t word, uint8_t bytes) {
      access.bytes = bytes;
      Latest& times = latest[word];
      Cell& cell = cellOf(word);
      if (writes && times.write <= floor) cell.writes.clear();
      enter(writes ? cell.writes : cell.reads, access, lane);
      (writes ? times.write : times.read) = Pending;
      if (writes) times.weakWrite = Pending;
    });
}

void Shadow::keepInFlight(const Touch& touch, bool writes) {
  InFlight& list = writes ? writesInFlight : readsInFlight;
  if (list.size() == MaxInFlight)
    list.settle(Everywhere, [&](const Touch& each) { return indexInFlight(each, writes), true; });
  // Whatever races with a thread's read also races with its next one from the same site.
  const auto repeats = [&](const Touch& earlier) {
    return earlier.who.site == touch.who.site && earlier.who.warp == touch.who.warp && haveSamePlaces(earlier, touch);
  };
  if (writes || !list.replace(touch, repeats)) list.add(touch);
}

// Of the lanes that know the same and come to one place, a third races with nothing that the first two do not.
LaneMask Shadow::tellingLanes(const Touch& touch) const {
  LaneMask lanes = touch.who.lanes;
  if (!order.knownToAll({touch.who.warp, lanes})) return lanes;
  uint32_t last = UINT32_MAX;
  unsigned repeats = 0;
  for (const unsigned lane : EachLane(lanes)) {
    repeats = std::exchange(last, touch.position[lane]) == touch.position[lane] ? repeats + 1 : 0;
    if (repeats > 1) lanes &= ~laneBit(lane);
  }
  return lanes;
}

void Shadow::read(const Touch& touch, const Report& report) {
  if (touch.who.lanes == 0) return;
  reach(touch);
  writesInFlight.settle(touch.words, [&](const Touch& earlier) {
    if (isWhollyBefore(earlier.who, touch, touch.isInAsyncProxy)) return false;
    indexInFlight(earlier, true);
    return true;
  });
  Record access = touch.who;
  const bool mayMeetWrite = touch.words.meets(written) || touch.words.meets(writtenAsynchronously);
  for (const unsigned lane : EachLane(mayMeetWrite ? tellingLanes(touch) : 0)) {
    forEachWord(touch, lane, [&](uint32_t word, uint8_t bytes) {
      if (latest[word].write <= floor) return;
      access.bytes = bytes;
      indexWrites();
      check(cellOf(word).writes, latest[word].write, access, lane, word, false, touch.isInAsyncProxy, report);
    });
  }
  if (access.isAsynchronous()) return keepInFlight(touch, false);
  recentReads.push_back(touch);
  ofUnstampedReads.cover(touch.words);
  if (recentReads.size() >= MaxRecentReads) indexReads();
}

bool Shadow::isUntouched(const Touch& touch) {
  for (const unsigned lane : EachLane(touch.who.lanes)) {
    const uint32_t position = touch.position[lane];
    for (Latest& times : std::span(&latest[position / 4], ((position % 4) + touch.bytes + 3) / 4))
      if (std::max(times.read, times.write) > floor || std::exchange(times.visit, touch.who.time) == touch.who.time)
        return false;
  }
  return true;
}

// One lane's write has no gaps, and so can replace another access as a whole.
void Shadow::settleBeforeWrite(const Touch& touch, bool supersedes) {
  const uint32_t start = touch.position[firstLane(touch.who.lanes)];
  const bool isSolid = std::has_single_bit(touch.who.lanes);
  const Stretch covered{(start + 3) / 4, (start + touch.bytes) / 4};
  for (const bool writes : {false, true})
    (writes ? writesInFlight : readsInFlight).settle(touch.words, [&](const Touch& earlier) {
      const bool isBefore = isWhollyBefore(earlier.who, touch, !writes || touch.isInAsyncProxy);
      if (isBefore && supersedes && ((isSolid && covered.holds(earlier.words)) || haveSamePlaces(earlier, touch)))
        return true;
      // The next product or copy will replace it.
      if (isBefore && touch.who.isAsynchronous()) return false;
      indexInFlight(earlier, writes);
      return true;
    });
}

// Gives the lanes that are left, from the first that meets an access.
LaneMask Shadow::stampFreshWrites(const Touch& touch) {
  LaneMask rest = touch.who.lanes;
  for (; rest != 0; rest &= rest - 1) {
    const uint32_t position = touch.position[firstLane(rest)];
    const std::span words(&latest[position / 4], ((position % 4) + touch.bytes + 3) / 4);
    if (std::ranges::any_of(words, [&](const Latest& times) { return std::max(times.read, times.write) > floor; }))
      break;
    for (Latest& times : words) times.write = times.weakWrite = touch.who.time;
  }
  if (rest != touch.who.lanes) recentWrites.emplace_back(touch).who.lanes &= ~rest;
  return rest;
}

void Shadow::write(const Touch& touch, const Report& report) {
  if (touch.who.lanes == 0) return;
  reach(touch);
  Record access = touch.who;
  const bool atomic = access.strength.isStrong && !access.strength.onlyInBlock;
  // Later accesses do not race with an atomic or a flag in all the ways that they would with what it replaces.
  const bool supersedes = !access.strength.isStrong && !access.strength.isVolatile;
  settleBeforeWrite(touch, supersedes);
  if (touch.words.meets(ofUnstampedReads)) stampReads();
  const bool mayFly = access.isAsynchronous() && supersedes;
  if (mayFly && isUntouched(touch)) return keepInFlight(touch, true);
  const bool flies = mayFly && std::has_single_bit(access.lanes);
  if (!flies) (access.isAsynchronous() ? writtenAsynchronously : written).cover(touch.words);
  const LaneMask lanes = atomic || access.isAsynchronous() ? access.lanes : stampFreshWrites(touch);
  const LaneMask telling = lanes != 0 ? tellingLanes(touch) : 0;
  for (const unsigned lane : EachLane(lanes)) {
    forEachWord(touch, lane, [&](uint32_t word, uint8_t bytes) {
      access.bytes = bytes;
      Cell& cell = cellOf(word);
      if (latest[word].read > floor && hasLane(telling, lane)) {
        indexReads();
        check(cell.reads, latest[word].read, access, lane, word, supersedes, true, report);
      }
      if (latest[word].write <= floor) {
        cell.writes.clear();
      } else {
        indexWrites();
        if (!atomic || (latest[word].weakWrite > floor && hasLane(telling, lane)))
          check(cell.writes, latest[word].write, access, lane, word, supersedes, touch.isInAsyncProxy, report);
      }
      if (flies) return;
      if (!atomic) latest[word].weakWrite = std::max(latest[word].weakWrite, lifeOf(access));
      enter(cell.writes, access, lane);
      latest[word].write = std::max(latest[word].write, lifeOf(access));
    });
  }
  if (flies) keepInFlight(touch, true);
}

void Shadow::allSynchronised(SharedClock clock) {
  floor = order.now();
  common = std::move(clock);
  recentReads.clear();
  recentWrites.clear();
  stampedReads = 0;
  ofUnstampedReads = written = {};
  for (InFlight* list : {&readsInFlight, &writesInFlight})
    list->settle(Everywhere, [&](const Touch& each) { return unordered(each.who, *common, {}, false) == 0; });
}

Ticket Shadow::newTicket() {
  tickets.emplace_back();
  return static_cast<Ticket>(tickets.size() - 1);
}

LaneMask Shadow::unordered(const Record& record, const Clock& known, Threads observer, bool executionSuffices) const {
  const LaneMask own = record.warp == observer.warp ? observer.lanes : 0;
  const auto knownByIssuer = [&](LaneMask lanes, Time time) {
    LaneMask ordered = lanes & own;
    for (const unsigned lane : EachLane(lanes & ~own))
      if (const uint32_t thread = threadOf(record.warp, lane);
          known[thread] >= time || (executionSuffices && known[order.executed(thread)] >= time) ||
          (record.strength.initialises && order.initialisationsOf(thread, known) >= time))
        ordered |= laneBit(lane);
    return ordered;
  };
  if (!record.isAsynchronous())
    return record.lanes & ~(known.latest() < record.time ? own : knownByIssuer(record.lanes, record.time));
  LaneMask rest = record.lanes;
  for (const Completion& completion : completionsOf(record.ticket)) {
    if (!completion.agent)
      rest &= ~knownByIssuer(rest & completion.lanes, completion.time);
    else if (known[*completion.agent] >= completion.time)
      rest &= ~completion.lanes;
  }
  return rest;
}

bool Shadow::areAtomicTogether(const Record& left, const Record& right) const {
  if (!left.strength.isStrong && !right.strength.isStrong) return false;
  return ir::areAtomicTogether(left.strength, right.strength, left.warp / warpsPerBlock == right.warp / warpsPerBlock);
}

void Shadow::check(std::vector<Record>& records, Time& latestTime, const Record& access, unsigned lane, uint32_t word,
                   bool supersedes, bool executionSuffices, const Report& report) {
  const Clock& known = order.knownTo(access.warp, lane);
  latestTime = 0;
  const size_t kept = racingPairs < ManyRaces ? MaxRacingRecords : FewRacingRecords;
  racers.clear();
  for (Record& record : records) {
    if (!record.isAsynchronous() ? record.time <= floor : unordered(record, *common, {}, false) == 0) record.lanes = 0;
    const unsigned overlap = record.bytes & access.bytes;
    if (record.lanes != 0 && overlap != 0 && !areAtomicTogether(record, access)) {
      const LaneMask racing = unordered(record, known, {access.warp, laneBit(lane)}, executionSuffices);
      if (racing != 0) report({record, firstLane(racing), access, lane, (word * 4) + std::countr_zero(overlap)});
      racingPairs += racing != 0 ? 1 : 0;
      if (racing != 0 && records.size() > kept) racers.push_back(&record);
      if (supersedes && overlap == record.bytes) record.lanes = racing;
    }
    if (record.lanes != 0) latestTime = std::max(latestTime, lifeOf(record));
  }
  for (size_t index = 0; index + kept < racers.size(); ++index) racers[index]->lanes = 0;
  std::erase_if(records, [](const Record& record) { return record.lanes == 0; });
}

void Shadow::stampReads() {
  for (const Touch& touch : std::span(recentReads).subspan(stampedReads))
    for (const unsigned lane : EachLane(touch.who.lanes))
      forEachWord(touch, lane, [&](uint32_t word, uint8_t /*bytes*/) {
        latest[word].read = std::max(latest[word].read, touch.who.time);
      });
  stampedReads = recentReads.size();
  ofUnstampedReads = {};
}

void Shadow::indexReads() {
  if (recentReads.empty()) return;
  stampReads();
  for (Touch& touch : recentReads)
    for (const unsigned lane : EachLane(touch.who.lanes))
      forEachWord(touch, lane, [&](uint32_t word, uint8_t bytes) {
        auto& reads = cellOf(word).reads;
        if (!reads.empty() && reads.front().time <= floor)
          std::erase_if(reads, [&](const Record& record) { return lifeOf(record) <= floor; });
        touch.who.bytes = bytes;
        enter(reads, touch.who, lane);
      });
  recentReads.clear();
  stampedReads = 0;
}

// Each is the first write of its words since the barrier.
void Shadow::indexWrites() {
  for (Touch& touch : recentWrites)
    for (const unsigned lane : EachLane(touch.who.lanes))
      forEachWord(touch, lane, [&](uint32_t word, uint8_t bytes) {
        auto& writes = cellOf(word).writes;
        writes.clear();
        touch.who.bytes = bytes;
        enter(writes, touch.who, lane);
      });
  recentWrites.clear();
}

} // namespace smemlint::observe
