// Remembers the barriers, waits and fences on either side of a race, for its timeline.
#include "analyzer/execute/machine.h"

namespace smemlint {
namespace {

constexpr size_t Remembered = 32;
constexpr size_t OnEachSide = 2;

const char* nameOf(const Op& op) {
  switch (op.code) {
  case Opcode::Barrier:
    if (op.mode.variant == variantOf(BarrierForm::Arrive)) return "arrival at a barrier";
    return op.in[1] == 0 ? "block barrier" : "named barrier";
  case Opcode::WarpBarrier: return "warp barrier";
  case Opcode::ClusterArrive: return "arrival at the cluster barrier";
  case Opcode::ClusterWait: return "cluster barrier";
  case Opcode::Fence: return "fence";
  case Opcode::ProxyFence: return "proxy fence";
  case Opcode::Commit: return "commit";
  case Opcode::Wait: return "wait for asynchronous work";
  case Opcode::MbarrierArrive: return "arrival at an mbarrier";
  case Opcode::MbarrierTest: return "wait on an mbarrier";
  default: return "set-up of an mbarrier";
  }
}

/// A wait that spins, or a library's barrier of several instructions, counts once.
void append(std::vector<Passage>& passages, const Warp::Passed& passed, Step step) {
  const Op& op = *passed.op;
  if (op.code == Opcode::MbarrierTest && !passages.empty() && passages.back().step.site == op.site) return;
  step.site = op.site;
  step.rounds = passed.rounds;
  const bool meets = op.code == Opcode::Barrier || op.code == Opcode::WarpBarrier || op.code == Opcode::ClusterWait;
  passages.push_back({step, nameOf(op), meets});
}

} // namespace

void Machine::notePassage(const At& at) {
  Warp& warp = at.warp;
  if (warp.passed.size() == Remembered) warp.passed.pop_front();
  warp.passed.push_back({order.tick(), &at.op, at.strand.lanes, at.strand.rounds});
  std::erase_if(warp.openWitnesses, [&](size_t open) {
    Collision& collision = result.collisions[open / 2];
    const Step& step = open % 2 == 0 ? collision.first : collision.second;
    std::vector<Passage>& after = collision.around[open % 2].after;
    if (step.rank != warp.rank || step.thread - warp.firstThread >= WarpSize || after.size() >= OnEachSide) return true;
    if (hasLane(at.strand.lanes, step.thread % WarpSize)) append(after, warp.passed.back(), step);
    return false;
  });
}

void Machine::surround(size_t collision, size_t side, const Record& record, unsigned lane) {
  Warp& warp = warps[record.warp];
  auto& [before, after] = result.collisions[collision].around[side];
  for (const Warp::Passed& passed : warp.passed)
    if (hasLane(passed.lanes, lane)) append(passed.time < record.time ? before : after, passed, stepOf(record, lane));
  if (before.size() > OnEachSide) before.erase(before.begin(), before.end() - OnEachSide);
  if (after.size() > 2 * OnEachSide) after.resize(2 * OnEachSide);
  if (std::ranges::count(warp.openWitnesses, (2 * collision) + side) == 0)
    warp.openWitnesses.push_back((2 * collision) + side);
}

} // namespace smemlint
