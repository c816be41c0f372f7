#include "analyzer/observe/races/happens_before.h"

#include <algorithm>
#include <utility>

namespace smemlint::observe {

void Clock::raise(size_t index, Time time) {
  if (index >= times.size()) times.resize((index / WarpSize + 1) * WarpSize);
  times[index] = std::max(times[index], time);
  greatest = std::max(greatest, time);
}

void Clock::join(const Clock& other) {
  greatest = std::max(greatest, other.greatest);
  if (other.times.size() > times.size()) times.resize(other.times.size());
  std::transform(other.times.begin(), other.times.end(), times.begin(), times.begin(),
                 [](Time a, Time b) { return std::max(a, b); });
}

void Clock::joinExecution(const Clock& other, uint32_t threads) {
  greatest = std::max(greatest, other.greatest);
  times.resize(std::max({times.size(), other.times.size(), size_t{3} * threads}));
  const size_t own = std::min<size_t>(threads, other.times.size());
  const auto raiseFrom = [&](size_t begin, size_t end, size_t to) {
    std::transform(other.times.data() + begin, other.times.data() + end, times.data() + to, times.data() + to,
                   [](Time a, Time b) { return std::max(a, b); });
  };
  raiseFrom(0, own, size_t{2} * threads);
  raiseFrom(own, other.times.size(), own);
}

void ClockJoin::add(const SharedClock& clock) {
  if (!clock || clock == last) return;
  joined.join(*clock);
  last = clock;
}

HappensBefore::HappensBefore(uint32_t warps)
    : threads(warps * WarpSize), agents(3 * threads), groups(warps, {{AllLanes, std::make_shared<const Clock>()}}),
      fences(threads) {}

const Clock* HappensBefore::knownToAll(Threads who) const {
  for (const Group& group : groups[who.warp])
    if ((who.lanes & ~group.lanes) == 0) return group.clock.get();
  return nullptr;
}

const SharedClock& HappensBefore::clockOf(uint32_t warp, unsigned lane) const {
  return std::ranges::find_if(groups[warp], [&](const Group& group) { return hasLane(group.lanes, lane); })->clock;
}

void HappensBefore::release(Threads who, ClockJoin& into) const {
  for (const auto& group : groups[who.warp])
    if ((group.lanes & who.lanes) != 0) into.add(group.clock);
  for (const unsigned lane : EachLane(who.lanes)) into.raise(threadOf(who.warp, lane), time);
}

void HappensBefore::releaseExecution(Threads who, ClockJoin& into) const {
  for (const auto& group : groups[who.warp])
    if ((group.lanes & who.lanes) != 0) into.addExecution(*group.clock, threads);
  for (const unsigned lane : EachLane(who.lanes)) into.raise(executed(threadOf(who.warp, lane)), time);
}

Time HappensBefore::progressOfWarp(uint32_t warp, const Clock& known) const {
  Time latest = 0;
  for (unsigned lane = 0; lane < WarpSize; ++lane) latest = std::max(latest, progressOf(threadOf(warp, lane), known));
  return latest;
}

Time HappensBefore::initialisationsOf(uint32_t thread, const Clock& known) const {
  const auto agent = initialisers.find(thread);
  return agent == initialisers.end() ? 0 : known[agent->second];
}

void HappensBefore::releaseFenced(Threads who, ClockJoin& into, bool beyondBlock) const {
  for (const unsigned lane : EachLane(who.lanes)) {
    const auto& own = fences[threadOf(who.warp, lane)];
    const Fenced& last = beyondBlock ? own.beyondBlock : own.anyScope;
    into.add(last.clock);
    if (last.clock) into.raise(threadOf(who.warp, lane), last.time);
  }
}

void HappensBefore::adopt(Threads who, const SharedClock& clock) {
  auto& own = groups[who.warp];
  for (auto& group : own) {
    if (group.clock == clock) who.lanes |= group.lanes;
  }
  for (auto& group : own) group.lanes &= ~who.lanes;
  own.push_back({who.lanes, clock});
  std::erase_if(own, [](const Group& group) { return group.lanes == 0; });
}

template <class Change> void HappensBefore::update(Threads who, Change change) {
  for (const Group& group : std::vector(groups[who.warp])) {
    if ((group.lanes & who.lanes) == 0) continue;
    auto changed = std::make_shared<Clock>(*group.clock);
    change(*changed, group.lanes & who.lanes);
    adopt({who.warp, group.lanes & who.lanes}, changed);
  }
}

void HappensBefore::acquire(Threads who, const SharedClock& clock) {
  if (clock) update(who, [&](Clock& own, LaneMask /*lanes*/) { own.join(*clock); });
}

void HappensBefore::acquireExecution(Threads who, const SharedClock& clock) {
  if (clock) update(who, [&](Clock& own, LaneMask /*lanes*/) { own.joinExecution(*clock, threads); });
}

void HappensBefore::acquireAtNextFence(Threads who, const SharedClock& clock, bool beyondBlock) {
  SharedClock before;
  SharedClock after = clock;
  for (const unsigned lane : EachLane(clock ? who.lanes : 0)) {
    Fences& own = fences[threadOf(who.warp, lane)];
    SharedClock& awaited = beyondBlock ? own.awaitedBeyondBlock : own.awaited;
    if (awaited == clock) continue;
    if (awaited != before) {
      before = awaited;
      ClockJoin both;
      both.add(before);
      both.add(clock);
      after = both.share();
    }
    awaited = after;
  }
}

void HappensBefore::fence(Threads who, bool acquires, bool releases, bool blockScope) {
  for (const unsigned lane : EachLane(who.lanes)) {
    auto& own = fences[threadOf(who.warp, lane)];
    if (acquires) acquire({who.warp, laneBit(lane)}, std::exchange(own.awaited, nullptr));
    if (acquires && !blockScope) acquire({who.warp, laneBit(lane)}, std::exchange(own.awaitedBeyondBlock, nullptr));
    if (releases) own.anyScope = {clockOf(who.warp, lane), time};
    if (releases && !blockScope) own.beyondBlock = own.anyScope;
  }
}

void HappensBefore::proxyFence(Threads who) {
  update(who, [&](Clock& own, LaneMask lanes) {
    for (uint32_t thread = threads; thread-- > 0;) own.raise(fenced(thread), progressOf(thread, own));
    for (uint32_t agent = 3 * threads; agent < agents; agent += 2) own.raise(fenced(agent), own[agent]);
    for (const unsigned lane : EachLane(lanes)) own.raise(fenced(threadOf(who.warp, lane)), time);
  });
}

void HappensBefore::noteInitialisation(uint32_t thread) {
  if (!initialisers.contains(thread)) initialisers[thread] = newAgent();
}

void HappensBefore::fenceInitialisations(Threads who) {
  for (const unsigned lane : EachLane(who.lanes)) {
    const auto agent = initialisers.find(threadOf(who.warp, lane));
    if (agent == initialisers.end()) continue;
    for (Fenced* last : {&fences[agent->first].anyScope, &fences[agent->first].beyondBlock}) {
      ClockJoin joined;
      joined.add(last->clock);
      joined.raise(agent->second, time);
      last->clock = joined.share();
    }
  }
}

} // namespace smemlint::observe
