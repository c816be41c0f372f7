#include "analyzer/simulate/branches.h"

#include "analyzer/simulate/loops/loop_skipper.h"
#include "analyzer/simulate/values.h"

#include <utility>

namespace smemlint::simulate {

using namespace ir;

namespace {

constexpr uint16_t MaxRoundsWithoutYield = 64;

/// Returns the unknowns of the branches whose arms end here.
Unknowns dropGuards(Split& split) {
  Unknowns dropped = 0;
  split.control = 0;
  std::erase_if(split.guards, [&](const Split::Guard& guard) {
    (guard.join <= split.pc ? dropped : split.control) |= guard.unknowns;
    return guard.join <= split.pc;
  });
  return dropped;
}

// A generic pointer may turn out to be global, and then the loop waits for another block.
bool waitsOnSharedMemory(const Machine& machine, const Edge& edge) {
  return edge.polling != Polling::No && machine.outcome.reached[edge.pollSite];
}

void follow(Machine& machine, Warp& warp, Split& split, const Edge& edge, Unknowns condition) {
  split.pc = edge.target;
  machine.bus.emit(event::Following{warp, split.lanes, edge});
  if (warp.watch) watchEdge(warp, split, edge);
  // A value that is chosen by the path taken depends on whatever chose the path.
  const Unknowns chosenBy = (split.guards.empty() ? 0 : dropGuards(split)) | (edge.leaves ? condition : 0);
  auto& registers = warp.registers;
  for (const auto& [to, from, bits] : edge.moves) {
    if (registers.isUniform(from, split.lanes))
      registers.set(to, split.lanes, registers.scalar(from));
    else
      registers.set(to, split.lanes, registers.lanes(from));
    const bool whole = split.lanes == warp.live || edge.enters;
    registers.unknowns(to) =
        registers.unknowns(from) | (chosenBy & ~unknown::RawData) | (whole ? 0 : registers.unknowns(to));
  }
  if (edge.enters) split.rounds[*edge.enters] = 0;
  if (!edge.repeats) return;
  const uint8_t depth = *edge.repeats;
  const uint32_t round = ++split.rounds[depth];
  if (warp.watch || round % LoopSchedule::FirstSpacing == 0) watchLoop(machine, warp, split, edge, depth);
  if (!waitsOnSharedMemory(machine, edge)) return;
  machine.outcome.influence |= unknown::Schedule;
  machine.outcome.onlyWaitsVary &= machine.program.sites[edge.pollSite].kind == SiteKind::BarrierUse;
  const bool progressed = std::exchange(split.changesSeen, machine.changes) != machine.changes;
  if (progressed || round == 1) split.idleRounds = 0;
  if (progressed && round % MaxRoundsWithoutYield != 0) return;
  split.state = Split::State::Polling;
  split.pollEdge = &edge;
}

LaneMask lanesThatTake(const At& at) {
  Registers& registers = at.warp.registers;
  if (registers.isUniform(at.op.in[0], at.split.lanes)) return registers.scalar(at.op.in[0]) != 0 ? at.split.lanes : 0;
  const auto& values = registers.lanes(at.op.in[0]);
  return at.split.lanes &
         vectorised([&]() IN_LANE_LOOP { return lanesWhere([&](unsigned lane) { return values[lane] & 1; }); });
}

/// Whether all must leave a loop that only data keeps going.
bool endsDataLoop(Machine& machine, uint32_t rounds, LaneMask leaving, LaneMask all) {
  Outcome& outcome = machine.outcome;
  if (rounds < FewDataRounds) return rounds >= machine.sample.maxDataRounds;
  const bool isLate = outcome.steps > machine.sample.maxStepsOnData;
  // Up to here, a run with few rounds would have been the same.
  if (isLate && !machine.hadManyDataRounds && leaving != all) outcome.hasFewDataRounds = true;
  if (outcome.hasFewDataRounds) return true;
  machine.hadManyDataRounds |= leaving != all;
  if (isLate && rounds > FewDataRounds) outcome.ending = Ending::OutOfSteps;
  return rounds >= machine.sample.maxDataRounds;
}

} // namespace

void jump(Machine& machine, const At& at) {
  if (machine.outcome.steps > machine.sample.maxSteps) machine.outcome.ending = Ending::OutOfSteps;
  follow(machine, at.warp, at.split, machine.program.edges[at.op.detail], 0);
}

void branch(Machine& machine, const At& at) {
  Split& split = at.split;
  const Unknowns condition = decideWith(machine, at, 0);
  if (at.op.mode.has(flag::SteersSync)) machine.syncControl |= condition;
  const Edge* arms = &machine.program.edges[at.op.detail];
  if (condition != 0) split.add({arms[0].join, condition});

  LaneMask taken = lanesThatTake(at);
  for (unsigned arm = 0; arm < 2 && (condition & unknown::Data) != 0; ++arm) {
    const auto depth = arms[arm].leaves;
    if (!depth || waitsOnSharedMemory(machine, arms[arm])) continue;
    if (endsDataLoop(machine, split.rounds[*depth], arm == 0 ? taken : split.lanes & ~taken, split.lanes))
      taken = arm == 0 ? split.lanes : 0;
  }

  machine.bus.emit(event::Branching{at, taken, condition});
  if (taken != 0 && taken != split.lanes) {
    Split& other = machine.forked.emplace_back(split);
    other.lanes &= ~taken;
    split.lanes = taken;
    follow(machine, at.warp, other, arms[1], condition);
  }
  follow(machine, at.warp, split, arms[taken != 0 ? 0 : 1], condition);
}

} // namespace smemlint::simulate
