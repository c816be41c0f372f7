// mbarrier objects: their counts, phases and transaction bytes.
#include "analyzer/execute/machine.h"

namespace smemlint {

Target Machine::touchMbarrier(const At& at) {
  const Unknowns address = at.warp.registers.unknowns(at.op.in[0]);
  const Target target = resolve(at, at.warp.registers.lanes(at.op.in[0]), program.accesses[at.op.detail]);
  decideWith(at, 1);
  if (target.shared != at.strand.lanes) result.gaps.try_emplace(at.op.site, "an mbarrier lies outside shared memory");
  if (!checksOrder()) return target;
  // Its operations race only with plain writes, of which the initialisation is one.
  if (at.op.code == Opcode::MbarrierInit)
    shadow.write(touchOf(at, target, 8, address));
  else
    shadow.read(touchOf(at, target, 8, address));
  return target;
}

void Machine::initialiseMbarrier(const At& at) {
  const Target target = touchMbarrier(at);
  for (const unsigned lane : EachLane(target.valid)) {
    const auto count = static_cast<int64_t>(at.operand(1, lane));
    mbarriers[target.position[lane]] = {.expected = count, .pending = count, .agent = order.newAgent()};
    memory.markWritten(target.position[lane], 8);
  }
  ++changes;
}

void Machine::arriveAtMbarrier(const At& at) {
  const Target target = touchMbarrier(at);
  const auto arrival = static_cast<Arrival>(at.op.mode.variant);
  PerLane<uint64_t> states{};
  for (const unsigned lane : EachLane(target.valid)) {
    const auto found = mbarriers.find(target.position[lane]);
    if (found == mbarriers.end()) continue;
    Mbarrier& barrier = found->second;
    if (barrier.pending <= 0 && arrival != Arrival::BytesOnly) settleMbarrier(barrier, true);
    states[lane] = barrier.phase | (static_cast<uint64_t>(barrier.pending) << 32);
    const Threads thread{at.warp.id, laneBit(lane)};
    if (arrival == Arrival::AfterCopies) {
      auto& copies = at.warp.queues[variantOf(Queue::Copy)].entries;
      for (auto entry = copies.rbegin(); entry != copies.rend() && entry->unsignalled != 0; ++entry) {
        if (hasLane(entry->unsignalled, lane))
          shadow.complete(entry->ticket, {laneBit(lane), barrier.agent, order.now()});
        entry->unsignalled &= ~laneBit(lane);
      }
    } else if (arrival != Arrival::BytesOnly && checksOrder()) {
      at.warp.arrived[lane] = order.now();
      if (releases(at.op.mode.order))
        order.release(thread, barrier.gathering);
      else
        order.releaseFenced(thread, barrier.gathering);
    }
    const auto count = static_cast<int64_t>(at.operand(1, lane));
    const auto bytes = static_cast<int32_t>(at.operand(2, lane));
    if (arrival == Arrival::ArriveAndDrop) barrier.expected -= count;
    barrier.pending -= count;
    barrier.bytes += bytes;
    barrier.bytesExpected += std::max(bytes, 0);
    settleMbarrier(barrier, false);
  }
  ++changes;
  at.warp.registers.setMaybeUniform(at.op.result, at.strand.lanes, states);
  at.warp.registers.unknowns(at.op.result) = 0;
}

void Machine::testMbarrier(const At& at) {
  const Target target = touchMbarrier(at);
  PerLane<uint64_t> passed{};
  for (LaneMask rest = target.valid; rest != 0;) {
    const uint32_t position = target.position[firstLane(rest)];
    const auto found = mbarriers.find(position);
    if (found != mbarriers.end()) settleMbarrier(found->second, true);
    LaneMask through = 0;
    for (const unsigned lane : EachLane(rest)) {
      if (target.position[lane] != position) continue;
      rest &= ~laneBit(lane);
      at.warp.lastTested[lane] = position;
      const uint32_t compared = at.op.mode.has(flag::Parity) ? 1 : ~0U;
      passed[lane] = found != mbarriers.end() && ((found->second.phase ^ at.operand(1, lane)) & compared) != 0 ? 1 : 0;
      through |= passed[lane] << lane;
    }
    if (through == 0 || !checksOrder()) continue;
    if (acquires(at.op.mode.order))
      order.acquire({at.warp.id, through}, found->second.completed);
    else
      order.acquireAtNextFence({at.warp.id, through}, found->second.completed);
  }
  result.influence |= unknown::Schedule;
  at.warp.registers.setMaybeUniform(at.op.result, at.strand.lanes, passed);
  at.warp.registers.unknowns(at.op.result) = 0;
}

// The size of a tensor copy may be overestimated, so a phase with one ends only when somebody needs it to.
void Machine::settleMbarrier(Mbarrier& barrier, bool needed) {
  const bool hasTensors = !barrier.tensorSites.empty();
  if (barrier.pending > 0 || barrier.bytes > 0 || (hasTensors && !needed)) return;
  // When more was copied than the phase expected, it can end before the copies have.
  if (barrier.bytes == 0 || (hasTensors && barrier.bytesExpected > 0))
    barrier.gathering.raise(barrier.agent, order.now());
  for (const uint32_t site : barrier.tensorSites) {
    result.tensorCopies[site].phaseBytes = barrier.bytesExpected;
    result.tensorCopies[site].phase = barrier.tensorSites;
  }
  barrier.tensorSites.clear();
  if (checksOrder()) barrier.completed = barrier.gathering.share();
  barrier.pending += barrier.expected;
  barrier.bytes = 0;
  barrier.bytesExpected = 0;
  ++barrier.phase;
  ++changes;
}

// Tensor copies are taken to bring whatever their barrier still expects.
bool Machine::finishTensorCopies() {
  const uint64_t before = changes;
  for (auto& [position, barrier] : mbarriers) {
    if (barrier.pending > 0 || barrier.tensorSites.empty()) continue;
    barrier.bytes = 0;
    settleMbarrier(barrier, true);
  }
  return changes != before;
}

} // namespace smemlint
