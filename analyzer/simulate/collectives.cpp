#include "analyzer/simulate/collectives.h"

#include "analyzer/simulate/arithmetic.h"

#include <utility>

namespace smemlint::simulate {

using namespace ir;

namespace {

/// The ops that can follow `pc` before a loop repeats.
std::vector<bool> opsAfter(const Program& program, uint32_t pc) {
  std::vector<bool> reached(program.ops.size() + 1);
  for (reached[pc] = true; pc < program.ops.size(); ++pc) {
    if (!reached[pc]) continue;
    if (!endsBlock(program.ops[pc].code)) reached[pc + 1] = true;
    for (const Edge& edge : program.edgesOf(program.ops[pc]))
      if (edge.target > pc) reached[edge.target] = true;
  }
  return reached;
}

/// Whether lanes at `other` can come to a collective like that at `own`, on an arm of their own.
bool mayExchangeApart(Machine& machine, uint32_t own, uint32_t other) {
  const auto [entry, added] = machine.exchangesApart.try_emplace({own, other});
  if (!added) return entry->second;
  const std::vector<Op>& ops = machine.program.ops;
  const auto ours = opsAfter(machine.program, own);
  const auto theirs = opsAfter(machine.program, other);
  for (uint32_t pc = other; pc < ops.size(); ++pc)
    entry->second |= theirs[pc] && !ours[pc] && ops[pc].code == ops[own].code;
  return entry->second;
}

/// The other splits that the mask names and that wait at such a collective. Nothing while more may come: those that are
/// held up further back, and from sm_70 on those on another arm of a branch.
std::optional<std::vector<Split*>> partnersOf(Machine& machine, const At& at) {
  std::vector<Split*> partners;
  const bool goesAlone = std::exchange(at.split.stopsWaiting, false);
  if (at.split.lanes == at.warp.live) return partners;
  LaneMask named = 0;
  for (const unsigned lane : EachLane(at.split.lanes)) named |= at.operand(maskOperandOf(at.op.code), lane);
  const uint32_t own = at.split.pc - 1;
  for (Split& other : at.warp.splits) {
    if (&other == &at.split || other.state == Split::State::Done || (other.lanes & named) == 0) continue;
    if (other.state == Split::State::AtCollective && machine.program.ops[other.pc].code == at.op.code &&
        (other.pc == own || mayExchangeApart(machine, std::min(own, other.pc), std::max(own, other.pc))))
      partners.push_back(&other);
    else if (!goesAlone && (other.pc <= own || mayExchangeApart(machine, own, other.pc)))
      return std::nullopt;
  }
  return partners;
}

/// `second` is a shuffle's source lane, or the mask of any other collective.
LaneMask sourcesOf(Opcode code, LaneMask active, unsigned lane, uint64_t second) {
  if (code != Opcode::Shuffle) return (active & second) | laneBit(lane);
  return laneBit(hasLane(active, second % WarpSize) ? second % WarpSize : lane);
}

uint64_t resultOf(const Op& op, const PerLane<uint64_t>& values, unsigned lane, LaneMask sources) {
  const auto lanesWith = [&](auto wanted) {
    LaneMask found = 0;
    for (const unsigned source : EachLane(sources)) found |= wanted(values[source]) ? laneBit(source) : 0;
    return found;
  };
  uint64_t result = values[firstLane(sources)];
  switch (op.code) {
  case Opcode::Shuffle: return result;
  case Opcode::Ballot: return lanesWith([](uint64_t value) { return value != 0; });
  case Opcode::Match: return lanesWith([&](uint64_t value) { return value == values[lane]; });
  case Opcode::Reduce:
    for (const unsigned source : EachLane(sources & (sources - 1)))
      result = combine(static_cast<Combine>(op.mode.variant), 32, result, values[source], 0);
    return result;
  CASES_OF(PURE)
  CASES_OF(ACCESS)
  CASES_OF(ASYNC)
  CASES_OF(SYNC)
  CASES_OF(MBARRIER)
  CASES_OF(CONTROL) break;
  }
  std::abort();
}

/// `values` are those of all the `lanes` that take part, and `ofOthers` their unknowns.
void deliver(const Machine& machine, const At& at, const PerLane<uint64_t>& values, LaneMask lanes, Unknowns ofOthers) {
  const Op& op = at.op;
  auto& registers = at.warp.registers;
  const LaneMask own = at.split.lanes;
  const auto& second = registers.lanes(op.in[1]);
  PerLane<LaneMask> sources{};
  PerLane<uint64_t> results{};
  LaneMask lastSources = 0;
  uint64_t result = 0;
  for (const unsigned lane : EachLane(own)) {
    const LaneMask all = sourcesOf(op.code, lanes, lane, second[lane]);
    if (std::exchange(lastSources, all) != all || op.code == Opcode::Match) result = resultOf(op, values, lane, all);
    results[lane] = result;
    sources[lane] = all & own;
  }
  machine.bus.emit(event::Exchanging{at, sources});
  // A set of lanes has a range of its own, whatever the data was.
  const bool givesLanes = op.code == Opcode::Ballot || op.code == Opcode::Match;
  const Unknowns unknowns = (at.unknowns() | ofOthers) & ~(givesLanes ? unknown::RawData : 0);
  registers.setMaybeUniform(op.result, own, results);
  const bool broadcast = op.code == Opcode::Shuffle && registers.isUniform(op.in[1], own);
  registers.unknowns(op.result) = broadcast ? unknowns & ~unknown::LaneData : unknowns;
}

} // namespace

void exchange(Machine& machine, const At& at) {
  const auto partners = partnersOf(machine, at);
  if (!partners) {
    --at.split.pc;
    at.split.state = Split::State::AtCollective;
    return;
  }
  if (partners->empty()) return deliver(machine, at, at.warp.registers.lanes(at.op.in[0]), at.split.lanes, 0);

  std::vector<At> all{at};
  for (Split* partner : *partners) {
    partner->state = Split::State::Ready;
    all.push_back({at.warp, *partner, machine.program.ops[partner->pc++]});
  }
  PerLane<uint64_t> values{};
  LaneMask lanes = 0;
  Unknowns unknowns = 0;
  for (const At& each : all) {
    for (const unsigned lane : EachLane(each.split.lanes)) values[lane] = each.operand(0, lane);
    lanes |= each.split.lanes;
    unknowns |= each.unknownsOf(0);
  }
  for (const At& each : all) deliver(machine, each, values, lanes, unknowns);
  at.warp.watch.reset();
  // The lanes that are furthest behind must go first again.
  machine.restartsRound = true;
}

} // namespace smemlint::simulate
