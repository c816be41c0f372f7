// Barriers of warps, blocks and clusters.
#include "analyzer/execute/machine.h"

namespace smemlint {
namespace {

using State = Strand::State;

uint64_t outcomeOf(BarrierForm form, const BlockBarrier& barrier) {
  if (form == BarrierForm::Count) return barrier.votes;
  return (form == BarrierForm::All ? barrier.votes == barrier.threads : barrier.votes > 0) ? 1 : 0;
}

} // namespace

void Machine::arriveAtBarrier(const At& at) {
  const auto id = static_cast<uint32_t>(at.firstOperand(0));
  BlockBarrier& barrier = blocks[at.warp.rank].barriers[id];
  barrier.partial.resize(warpsPerBlock);
  barrier.control |= decideWith(at, 0) | decideWith(at, 1) | at.strand.control;
  barrier.expectedThreads = at.firstOperand(1);
  const Step step = stepOf(at, firstLane(at.strand.lanes));
  const bool sameSite = at.op.mode.has(flag::SameSite);
  if (!barrier.first) {
    barrier.first = step;
    barrier.sameSite = sameSite;
  } else if (sameSite && barrier.sameSite && barrier.first->site != step.site) {
    reportBarrier({.kind = BarrierFault::Kind::DifferentSites, .waiting = *barrier.first, .other = step},
                  barrier.control);
  }
  barrier.partial[at.warp.id % warpsPerBlock] |= at.strand.lanes;
  barrier.threads += std::popcount(at.strand.lanes);
  if (at.op.result != 0) {
    for (const unsigned lane : EachLane(at.strand.lanes)) barrier.votes += at.operand(2, lane) & 1;
    barrier.voteUnknowns |= at.warp.registers.unknowns(at.op.in[2]);
  }
  if (checksOrder()) order.release(at.threads(), barrier.gathering);
  if (at.op.mode.variant != variantOf(BarrierForm::Arrive)) {
    at.strand.state = State::AtBarrier;
    at.strand.awaited = id;
  }
  settleBarrier(at.warp.rank, id);
}

// The hardware counts whole warps: one has arrived when all its threads that have not exited have.
void Machine::settleBarrier(uint32_t rank, uint32_t id) {
  BlockBarrier& barrier = blocks[rank].barriers[id];
  if (!barrier.first) return;
  const Step first = *barrier.first;
  const auto own = warpsOf(rank);
  uint32_t liveWarps = 0;
  for (uint32_t index = 0; index < warpsPerBlock; ++index) {
    liveWarps += own[index].live != 0 ? 1 : 0;
    if (barrier.partial[index] == 0 || (own[index].live & ~barrier.partial[index]) != 0) continue;
    barrier.partial[index] = 0;
    ++barrier.arrivedWarps;
  }
  const bool everyone = barrier.expectedThreads == 0;
  if (barrier.arrivedWarps < (everyone ? liveWarps : (barrier.expectedThreads + WarpSize - 1) / WarpSize)) return;

  // Threads that have exited count as having arrived.
  for (const Warp& warp : own) {
    if (!everyone || !warp.exit || !checksOrder()) continue;
    order.release({warp.id, warp.present & ~warp.live}, barrier.gathering);
    reportBarrier({.kind = BarrierFault::Kind::OthersExited, .waiting = first, .other = warp.exit}, barrier.control);
  }
  const SharedClock clock = barrier.gathering.share();
  bool allWaited = true;
  for (Warp& warp : own) {
    LaneMask released = 0;
    for (Strand& strand : warp.strands) {
      if (strand.state != State::AtBarrier || strand.awaited != id || barrier.partial[warp.id % warpsPerBlock] != 0)
        continue;
      strand.state = State::Ready;
      released |= strand.lanes;
      const Op& op = program.ops[strand.pc - 1];
      if (op.result == 0) continue;
      warp.registers.set(op.result, strand.lanes, outcomeOf(static_cast<BarrierForm>(op.mode.variant), barrier));
      warp.registers.unknowns(op.result) = barrier.voteUnknowns & ~(unknown::LaneData | unknown::RawData);
    }
    if (released != 0 && checksOrder()) order.adopt({warp.id, released}, clock);
    allWaited &= released == warp.live && (everyone || released == warp.present);
  }
  if (allWaited && blocks.size() == 1) {
    shadow.allSynchronised(clock);
    syncControl = 0;
    restartsRound = true;
  }
  const bool othersAreComing = std::ranges::any_of(barrier.partial, std::identity());
  barrier = {.partial = std::move(barrier.partial),
             .expectedThreads = barrier.expectedThreads,
             .gathering = othersAreComing ? barrier.gathering : Gathering(),
             .first = othersAreComing ? barrier.first : std::nullopt};
  ++changes;
}

void Machine::arriveAtWarpBarrier(const At& at) {
  decideWith(at, 0);
  at.strand.awaited = 0;
  for (const unsigned lane : EachLane(at.strand.lanes)) {
    at.warp.barrierMasks[lane] = at.operand(0, lane) | laneBit(lane);
    at.strand.awaited |= at.warp.barrierMasks[lane];
  }
  at.strand.state = State::AtWarpBarrier;
  settleWarpBarriers(at.warp, false);
}

// Lanes may meet from different places in the code. With `forced`, they go on without those that are missing.
bool Machine::settleWarpBarriers(Warp& warp, bool forced) {
  LaneMask waiting = 0;
  for (const Strand& strand : warp.strands)
    if (strand.state == State::AtWarpBarrier) waiting |= strand.lanes;
  LaneMask released = 0;
  for (Strand& strand : warp.strands) {
    if (strand.state != State::AtWarpBarrier || (!forced && (strand.awaited & warp.live & ~waiting) != 0)) continue;
    strand.state = State::Ready;
    released |= strand.lanes;
  }
  for (LaneMask rest = checksOrder() ? released : 0; rest != 0;) {
    const LaneMask mask = warp.barrierMasks[firstLane(rest)];
    Gathering gathering;
    order.release({warp.id, mask & (waiting | (warp.present & ~warp.live))}, gathering);
    order.adopt({warp.id, mask & waiting}, gathering.share());
    rest &= ~mask;
  }
  return released != 0;
}

void Machine::arriveAtCluster(const At& at) {
  for (const unsigned lane : EachLane(at.strand.lanes)) at.warp.clusterPhase[lane] = clusterPhase + 1;
  if (releases(at.op.mode.order))
    order.release(at.threads(), clusterGathering);
  else
    order.releaseFenced(at.threads(), clusterGathering);
  // Even a relaxed arrival shows that the block has started.
  clusterGathering.raise(threadOf(at.warp.rank * warpsPerBlock, 0), 1);
  settleCluster();
}

void Machine::waitForCluster(const At& at) {
  at.strand.state = State::AtClusterBarrier;
  settleCluster();
}

void Machine::settleCluster() {
  const auto hasArrived = [&](const Warp& warp) {
    for (const unsigned lane : EachLane(warp.live))
      if (warp.clusterPhase[lane] <= clusterPhase) return false;
    return true;
  };
  if (std::ranges::all_of(warps, hasArrived)) {
    for (const Warp& warp : warps) order.release({warp.id, warp.present & ~warp.live}, clusterGathering);
    clusterCompleted = clusterGathering.share();
    ++clusterPhase;
    ++changes;
  }
  for (Warp& warp : warps)
    for (Strand& strand : warp.strands) {
      if (strand.state != State::AtClusterBarrier || warp.clusterPhase[firstLane(strand.lanes)] > clusterPhase)
        continue;
      strand.state = State::Ready;
      order.acquire({warp.id, strand.lanes}, clusterCompleted);
    }
}

} // namespace smemlint
