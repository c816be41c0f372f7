#include "analyzer/observe/races/synchronisation.h"

namespace smemlint::observe {

using namespace ir;

Synchronisation::Synchronisation(const Machine& machine, History& history)
    : machine(machine), history(history), order(history.order), arrivals(machine.blocks),
      barrierMasks(machine.warps.size()), fencedInBlock(machine.blocks), completedInBlock(machine.blocks),
      hasHandoffs(std::ranges::any_of(machine.program.ops,
                                      [](const Op& op) {
                                        return op.code == Opcode::Fence ||
                                               (isIn(op.code, Family::Access) && acquires(op.mode.order));
                                      })),
      fencesExecution(std::ranges::any_of(machine.program.ops, [](const Op& op) {
        return op.code == Opcode::Fence && op.mode.variant == variantOf(Fenced::Execution);
      })) {}

void Synchronisation::on(const event::BarrierArrival& event) {
  order.release(threadsOf(event.at), arrivals[event.at.warp.rank][event.id]);
}

void Synchronisation::on(const event::BarrierRelease& event) {
  ClockJoin& joined = arrivals[event.rank][event.id];
  const auto warps = machine.warpsOf(event.rank);
  // Threads that have exited count as having arrived.
  for (const Warp& warp : warps)
    if (!event.barrier.expectedThreads && warp.exit) order.release({warp.id, warp.exited()}, joined);
  const SharedClock clock = joined.share();
  for (size_t index = 0; index < warps.size(); ++index)
    if (event.released[index] != 0) order.adopt({warps[index].id, event.released[index]}, clock);
  if (event.meetsAll) history.shadow.allSynchronised(clock);
  if (!event.othersAreComing) joined = {};
}

// Lanes that only happen to be together might each have come alone.
void Synchronisation::on(const event::WarpBarrierArrival& event) {
  for (const unsigned lane : EachLane(event.at.split.lanes))
    barrierMasks[event.at.warp.id][lane] =
        (event.at.op.mode.has(flag::OfActiveLanes) ? 0 : event.at.operand(0, lane)) | laneBit(lane);
}

void Synchronisation::on(const event::WarpBarrierRelease& event) {
  const auto& [warp, waiting, released] = event;
  for (LaneMask rest = released; rest != 0;) {
    const LaneMask mask = barrierMasks[warp.id][firstLane(rest)];
    ClockJoin joined;
    order.release({warp.id, mask & (waiting | warp.exited())}, joined);
    order.adopt({warp.id, mask & waiting}, joined.share());
    rest &= ~mask;
  }
}

void Synchronisation::on(const event::ClusterArrival& event) {
  const At& at = event.at;
  releaseToCluster(at.op, threadsOf(at), clusterArrivals);
  if (!releases(at.op.mode.order)) release(at.op, threadsOf(at), fencedInBlock[at.warp.rank]);
  // Even a relaxed arrival shows that the block has started.
  clusterArrivals.raise(threadOf(event.at.warp.rank * machine.warpsPerBlock, 0), 1);
}

void Synchronisation::on(const event::ClusterPhaseEnd& /*event*/) {
  for (const Warp& warp : machine.warps) order.release({warp.id, warp.exited()}, clusterArrivals);
  clusterCompleted = clusterArrivals.share();
  std::ranges::transform(fencedInBlock, completedInBlock.begin(), &ClockJoin::share);
}

void Synchronisation::on(const event::ClusterRelease& event) {
  order.acquire({event.warp.id, event.lanes}, clusterCompleted);
  order.acquire({event.warp.id, event.lanes}, completedInBlock[event.warp.rank]);
}

void Synchronisation::on(const event::Fence& event) {
  const Mode mode = event.at.op.mode;
  if (mode.variant == variantOf(Fenced::Initialisations)) order.fenceInitialisations(threadsOf(event.at));
  if (mode.variant == variantOf(Fenced::Accesses))
    order.fence(threadsOf(event.at), acquires(mode.order), releases(mode.order), mode.has(flag::BlockScope));
}

void Synchronisation::on(const event::ProxyFence& event) { order.proxyFence(threadsOf(event.at)); }

void Synchronisation::on(const event::Unmodelled& event) {
  history.attempts[event.at.warp.id].unmodelled = order.tick();
}

void Synchronisation::on(const event::MbarrierAccess& event) {
  if (event.at.op.code != Opcode::MbarrierInit) return;
  for (const unsigned lane : EachLane(event.where.valid)) {
    history.mbarriers[event.where.position[lane]] = {.agent = order.newAgent()};
    order.noteInitialisation(threadOf(event.at.warp.id, lane));
  }
}

void Synchronisation::on(const event::MbarrierArrival& event) {
  const auto& [at, lane, mbarrier] = event;
  const auto arrival = static_cast<Arrival>(at.op.mode.variant);
  if (arrival == Arrival::AfterCopies || arrival == Arrival::AfterStore || arrival == Arrival::BytesOnly) return;
  history.attempts[at.warp.id].arrived[lane] = history.attempts[at.warp.id].lastArrival = order.now();
  const Threads thread{at.warp.id, laneBit(lane)};
  History::MbarrierClocks& clocks = history.mbarriers[mbarrier.position];
  if (mbarrier.position / simulate::BlockWindow == at.warp.rank) return release(at.op, thread, clocks.arrivals);
  // Every pipeline with multicast frees its stages by an arrival of block scope, which shows that the reads are over.
  if (releases(at.op.mode.order) || fencesExecution) order.releaseExecution(thread, clocks.arrivals);
  releaseToCluster(at.op, thread, clocks.fromOtherBlocks);
}

void Synchronisation::on(const event::MbarrierPhaseEnd& event) {
  const simulate::Mbarrier& mbarrier = event.mbarrier;
  History::MbarrierClocks& clocks = history.mbarriers[mbarrier.position];
  // When more was copied than the phase expected, it can end before the copies have.
  if (mbarrier.bytes == 0 || (!mbarrier.tensorSites.empty() && mbarrier.bytesExpected > 0))
    clocks.arrivals.raise(clocks.agent, order.now());
  clocks.completed = clocks.arrivals.share();
  if (!clocks.fromOtherBlocks.isEmpty()) clocks.completedByOthers = clocks.fromOtherBlocks.share();
}

void Synchronisation::on(const event::MbarrierRelease& event) {
  const History::MbarrierClocks& clocks = history.mbarriers[event.mbarrier.position];
  acquire(event.at.op, {event.at.warp.id, event.lanes}, clocks.completed);
  acquireFromCluster(event.at.op, {event.at.warp.id, event.lanes}, clocks.completedByOthers);
}

void Synchronisation::on(const event::Load& event) {
  if (event.at.op.mode.order == Order::Plain) return;
  for (const unsigned lane : EachLane(event.where.valid)) readFlag(event.at, lane, event.where.position[lane]);
}

void Synchronisation::on(const event::Store& event) {
  if (event.at.op.mode.order == Order::Plain) return;
  for (const unsigned lane : EachLane(event.where.valid)) writeFlag(event.at, lane, event.where.position[lane], false);
}

void Synchronisation::on(const event::Atomic& event) {
  for (const unsigned lane : EachLane(event.where.valid)) {
    readFlag(event.at, lane, event.where.position[lane]);
    writeFlag(event.at, lane, event.where.position[lane], true);
  }
}

// A release hands on all that the thread knows; anything weaker only what its last fence covered.
void Synchronisation::release(const Op& op, Threads who, ClockJoin& into) const {
  if (releases(op.mode.order)) return order.release(who, into);
  order.releaseFenced(who, into);
  if (fencesExecution) order.releaseExecution(who, into);
}

void Synchronisation::releaseToCluster(const Op& op, Threads who, ClockJoin& into) const {
  if (releases(op.mode.order) && !op.mode.has(flag::BlockScope)) return order.release(who, into);
  order.releaseFenced(who, into, machine.blocks > 1);
  if (fencesExecution && op.code == Opcode::ClusterArrive) order.releaseExecution(who, into);
}

void Synchronisation::acquire(const Op& op, Threads who, const SharedClock& clock) {
  if (acquires(op.mode.order)) return order.acquire(who, clock);
  order.acquireAtNextFence(who, clock);
  if (fencesExecution) order.acquireExecution(who, clock);
}

void Synchronisation::acquireFromCluster(const Op& op, Threads who, const SharedClock& clock) {
  if (acquires(op.mode.order) && !op.mode.has(flag::BlockScope)) return order.acquire(who, clock);
  order.acquireAtNextFence(who, clock, true);
}

// An atomic `continues` the sequence, keeping what earlier writers handed on.
void Synchronisation::writeFlag(const At& at, unsigned lane, uint32_t position, bool continues) {
  history.attempts[at.warp.id].signalled[lane] = order.now();
  if (!hasHandoffs) return;
  Handoff& handoff = handoffs[position];
  handoff.rank = at.warp.rank;
  for (const bool beyondBlock : {false, true}) {
    if (beyondBlock && machine.blocks == 1) continue;
    SharedClock& clock = beyondBlock ? handoff.beyondBlock : handoff.withinBlock;
    ClockJoin joined;
    if (continues) joined.add(clock);
    const Threads thread{at.warp.id, laneBit(lane)};
    if (beyondBlock)
      releaseToCluster(at.op, thread, joined);
    else
      release(at.op, thread, joined);
    clock = joined.share();
  }
}

void Synchronisation::readFlag(const At& at, unsigned lane, uint32_t position) {
  if (at.op.mode.has(flag::Polled)) history.attempts[at.warp.id].polled[lane] = order.now();
  const auto found = handoffs.find(position);
  if (found == handoffs.end()) return;
  const Handoff& handoff = found->second;
  if (handoff.rank == at.warp.rank)
    acquire(at.op, {at.warp.id, laneBit(lane)}, handoff.withinBlock);
  else
    acquireFromCluster(at.op, {at.warp.id, laneBit(lane)}, handoff.beyondBlock);
}

} // namespace smemlint::observe
