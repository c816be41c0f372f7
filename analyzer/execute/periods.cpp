// Skips the rounds of a loop that are shown to repeat the ones before them.
#include "analyzer/execute/machine.h"
#include "analyzer/lower/address.h"

#include <numeric>

namespace smemlint {
namespace {

using State = Strand::State;

/// Rings of up to eight stages repeat within one of these.
constexpr std::array GuessedPeriods{12U, 120U, 840U};
/// An inner loop with this many rounds ends the try of a loop around it.
constexpr uint32_t LongInnerLoop = 1024;
/// Hours of a GPU's time.
constexpr uint64_t MaxSkippedSteps = uint64_t{1} << 46;
/// Only where it lies in a line of the cache decides what a copy's source costs.
constexpr int64_t CacheLineBytes = 128;

} // namespace

void Machine::watchLoop(Warp& warp, Strand& strand, const Edge& edge) {
  const uint32_t round = strand.rounds[edge.repeats];
  LoopWatch* watch = warp.watch.get();
  if (watch && watch->edge == &edge) {
    if (watch->version != schedules[edge.loop].version) return warp.watch.reset();
    if (strand.lanes != watch->lanes) return abandonWatch(warp);
    if (round == watch->endRound) endPeriod(warp, strand);
    return;
  }
  if (round % LoopSchedule::FirstSpacing != 0 || (watch && round < LongInnerLoop)) return;
  const LoopSchedule& schedule = schedules[edge.loop];
  if (round % schedule.spacing != 0 || edge.polling != Polling::No || !scenario.skipsRounds) return;
  warp.watch = std::make_unique<LoopWatch>(
      LoopWatch{&edge, strand.lanes, schedule.period, schedule.version, round + schedule.period});
  for (const Move& move : edge.moves) warp.watch->variables.push_back({warp.registers.lanes(move.to)});
}

void Machine::endPeriod(Warp& warp, Strand& strand) {
  LoopWatch& watch = *warp.watch;
  const bool proves = watch.drifts.has_value();
  if (!proves) watch.drifts.emplace(program.slots);
  for (size_t index = 0; index < watch.variables.size(); ++index) {
    const Move& move = watch.edge->moves[index];
    LoopWatch::Variable& variable = watch.variables[index];
    const PerLane<uint64_t>& values = warp.registers.lanes(move.to);
    const auto changeIn = [&](unsigned lane) { return Drift::linear(values[lane] - variable.start[lane], move.bits); };
    Drift change = changeIn(firstLane(watch.lanes));
    for (const unsigned lane : EachLane(watch.lanes))
      if (changeIn(lane) != change) change = Drift::unknown();
    if (!proves) {
      variable = {values, change};
      watch.drifts->set(move.to, watch.lanes, change);
      continue;
    }
    const Drift next = watch.drifts->widened(warp.registers, move.to, watch.lanes, move.bits);
    if (next == variable.drift && change == next && next.kind != Drift::Kind::Unknown) continue;
    if (!mayLoseValues(watch)) return abandonWatch(warp, next.wish);
    variable.drift = Drift::unknown();
  }
  watch.endRound += watch.period;
  if (!proves) return;
  if (watch.meetsBlock)
    strand.state = State::AtPeriodEnd;
  else
    skipPeriods({{{&warp, &strand}}});
}

bool Machine::mayLoseValues(const LoopWatch& watch) const { return scenario.periodicLoops.contains(watch.edge->loop); }

// Warps that meet at a barrier skip together or not at all.
bool Machine::releaseWatchers() {
  std::vector<Watcher> watchers;
  for (Warp& warp : warps)
    for (Strand& strand : warp.strands)
      if (strand.state == State::AtPeriodEnd) {
        strand.state = State::Ready;
        watchers.push_back({&warp, &strand});
      }
  if (watchers.empty()) return false;
  const LoopWatch* first = watchers.front().warp->watch.get();
  const auto agrees = [&](const Watcher& each) {
    const LoopWatch* own = each.warp->watch.get();
    return own && own->edge == first->edge && own->period == first->period && own->lanes == each.warp->live;
  };
  if (std::ranges::all_of(watchers, agrees) && std::ssize(watchers) == std::ranges::count_if(warps, &Warp::live))
    skipPeriods(watchers);
  else
    for (const Watcher& each : watchers) abandonWatch(*each.warp);
  return true;
}

void Machine::skipPeriods(std::span<const Watcher> watchers) {
  uint64_t periods = Drifts::Endless;
  uint64_t steps = 0;
  bool loads = false;
  bool stores = false;
  for (const auto& [warp, strand] : watchers) {
    periods = std::min(periods, warp->watch->drifts->horizon());
    steps += warp->watch->steps;
    loads |= warp->watch->loadsValues;
    stores |= warp->watch->storesValues;
  }
  if (periods < 2 || (loads && stores)) {
    for (const Watcher& each : watchers) abandonWatch(*each.warp);
    return;
  }
  // The last period is run, so that the values which the loop leaves behind are its own.
  --periods;
  if (periods > (MaxSkippedSteps - result.skippedSteps) / steps) {
    result.ending = Ending::OutOfSteps;
    result.endless = true;
    result.endSite = watchers.front().warp->watch->site;
    return;
  }
  result.skippedSteps += periods * steps;
  for (const auto& [warp, strand] : watchers) advance(*warp, *strand, periods);
}

void Machine::advance(Warp& warp, Strand& strand, uint64_t periods) {
  const auto watch = std::move(warp.watch);
  const Edge& edge = *watch->edge;
  for (size_t index = 0; index < edge.moves.size(); ++index) {
    const Move& move = edge.moves[index];
    const int64_t step = watch->variables[index].drift.step;
    if (step == 0) continue;
    PerLane<uint64_t> values = warp.registers.lanes(move.to);
    for (uint64_t& value : values) value = (value + (periods * step)) & maskOf(move.bits);
    warp.registers.setMaybeUniform(move.to, watch->lanes, values);
  }
  for (const auto& [total, cost] : watch->charges)
    *total += {cost.taken * periods, cost.ideal * periods, cost.worst * periods};
  for (const size_t pattern : watch->patterns)
    if (pattern < result.patterns.size()) result.patterns[pattern].count += periods;
  strand.rounds[edge.repeats] += periods * watch->period;
  result.periodicLoops[edge.loop] = watch->period;
  LoopSchedule& schedule = schedules[edge.loop];
  schedule.succeeded = true;
  schedule.spacing = LoopSchedule::FirstSpacing;
  warp.skippedLast = &edge;
}

void Machine::abandonWatch(Warp& warp, uint64_t wish) {
  const auto watch = std::move(warp.watch);
  // After a skip the loop is near a change, such as its end, which says nothing about the other warps.
  if (!watch || std::exchange(warp.skippedLast, nullptr) == watch->edge) return;
  LoopSchedule& schedule = schedules[watch->edge->loop];
  if (watch->version != schedule.version) return;
  ++schedule.version;
  if (wish > 1 && schedule.period * wish <= MaxPeriod) {
    schedule.period *= wish;
    return;
  }
  schedule.spacing *= 2;
  if (schedule.succeeded || schedule.guesses == GuessedPeriods.size()) return;
  if (const uint32_t longer = std::lcm(schedule.period, GuessedPeriods[schedule.guesses++]); longer <= MaxPeriod)
    schedule.period = longer;
}

void Machine::watchEdge(Warp& warp, const Strand& strand, const Edge& edge) {
  LoopWatch& watch = *warp.watch;
  const int8_t depth = watch.edge->repeats;
  if (edge.leaves == depth || (edge.enters >= 0 && edge.enters <= depth) ||
      (edge.repeats >= 0 && edge.repeats <= depth && &edge != watch.edge))
    return warp.watch.reset();
  if (!watch.drifts) return;
  for (const Move& move : edge.moves)
    watch.drifts->set(move.to, strand.lanes, watch.drifts->of(move.from, strand.lanes));
}

void Machine::watchOp(const At& at) {
  LoopWatch& watch = *at.warp.watch;
  if ((at.strand.lanes & ~watch.lanes) != 0) return abandonWatch(at.warp);
  if (!watch.drifts) return;
  ++watch.steps;
  if (isPure(at.op.code)) return watch.drifts->follow(at.op, at.warp.registers, at.strand.lanes);
  if (watch.site == 0) watch.site = at.op.site;
  if (const Drift decider = deciderOf(at, watch, *watch.drifts); !decider.isSteady())
    abandonWatch(at.warp, decider.wish);
}

Drift Machine::deciderOf(const At& at, LoopWatch& watch, Drifts& drifts) const {
  const Op& op = at.op;
  const Drift operands = drifts.ofOperands(op, at.strand.lanes);
  if (isCollective(op.code)) {
    drifts.set(op.result, at.strand.lanes, operands);
    return drifts.of(op.in[op.code == Opcode::Shuffle ? 2 : 1], at.strand.lanes);
  }
  switch (op.code) {
  case Opcode::Load:
  case Opcode::Store:
  case Opcode::Atomic:
  case Opcode::AsyncCopy: return deciderOfAccess(at, watch, drifts);
  case Opcode::Branch: {
    // Data that is only sampled may not keep a loop going for long.
    const bool leaves = program.edges[op.detail].leaves >= 0 || program.edges[op.detail + 1].leaves >= 0;
    return leaves && (at.unknowns() & unknown::Data) != 0 ? Drift::unknown() : operands;
  }
  case Opcode::Barrier:
    watch.meetsBlock = true;
    drifts.set(op.result, at.strand.lanes, {});
    return op.mode.variant == variantOf(BarrierForm::Arrive) || at.firstOperand(1) != 0 ? Drift::unknown() : operands;
  case Opcode::WarpBarrier:
  case Opcode::Fence:
  case Opcode::Commit:
  case Opcode::Wait:
  case Opcode::Assume:
  case Opcode::Jump: return operands;
  default: return Drift::unknown();
  }
}

Drift Machine::deciderOfAccess(const At& at, LoopWatch& watch, Drifts& drifts) const {
  const LaneMask lanes = at.strand.lanes;
  const Access& access = program.accesses[at.op.detail];
  const Drift address = drifts.of(at.op.in[0], lanes);
  bool shared = access.space == Space::Shared;
  bool writable = shared || (address.kind == Drift::Kind::Unknown && access.mayBeLocal);
  for (const unsigned lane : EachLane(lanes)) {
    shared |= access.space == Space::Either &&
              (address.kind == Drift::Kind::Unknown || address::isIn(address::Shared, at.operand(0, lane)));
    writable |= shared || address::isIn(address::Local, at.operand(0, lane));
  }
  if (shared && !address.isSteady()) return address;
  const bool strict = writable && !mayLoseValues(watch);
  if (at.op.code == Opcode::AsyncCopy) {
    watch.storesValues |= strict;
    const Drift source = drifts.of(at.op.in[1], lanes);
    if (checksOrder() || source.kind == Drift::Kind::Unknown) return checksOrder() ? Drift() : source;
    return source.step % CacheLineBytes == 0
               ? Drift()
               : Drift::unknown(CacheLineBytes / std::gcd(source.step % CacheLineBytes, CacheLineBytes));
  }
  for (const Part& part : access.parts) {
    if (at.op.code == Opcode::Store) {
      watch.storesValues |= strict;
      if (strict && !(address.isSteady() && drifts.of(part.slot, lanes).isSteady())) return Drift::unknown();
      continue;
    }
    if (at.op.code == Opcode::Atomic && strict) return Drift::unknown();
    watch.loadsValues |= strict;
    const bool repeats = at.op.code == Opcode::Load && address.isSteady() && (strict || !writable);
    drifts.set(part.slot, lanes, repeats ? Drift() : Drift::unknown(address.wish));
  }
  return {};
}

} // namespace smemlint
