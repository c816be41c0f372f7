#include "analyzer/simulate/loops/loop_skipper.h"

#include "analyzer/ir/address.h"
#include "analyzer/ir/ordering.h"

#include <numeric>

namespace smemlint::simulate {

using namespace ir;

namespace {

using State = Split::State;

/// Rings of up to eight stages repeat within one of these.
constexpr std::array GuessedPeriods{12U, 120U, 840U};
/// An inner loop with this many rounds ends the try of a loop around it.
constexpr uint32_t LongInnerLoop = 1024;
/// Hours of a GPU's time.
constexpr uint64_t MaxSkippedSteps = uint64_t{1} << 46;
/// Only where it lies in a line of the cache decides what a copy's source costs.
constexpr int64_t CacheLineBytes = 128;

/// From here on, rounds that differ only by sampled data are skipped too.
constexpr uint64_t StepsBeforeSamplingRounds = 400'000;

struct Watcher {
  Warp* warp;
  Split* split;
};

bool mayLoseValues(const Machine& machine, const LoopWatch& watch) {
  return watch.samplesRounds || machine.sample.periodicLoops.contains(watch.edge->loop);
}

/// The rounds that were run are then as good a sample of the data as those that are left would be.
bool isOnlySampled(const LoopWatch& watch, Unknowns unknowns) {
  return watch.samplesRounds && (unknowns & unknown::Data) != 0;
}

void abandonWatch(Machine& machine, Warp& warp, uint64_t wish = 1) {
  const auto watch = std::move(warp.watch);
  // After a skip the loop is near a change, such as its end, which says nothing about the other machine.warps.
  if (!watch || std::exchange(warp.skippedLast, nullptr) == watch->edge) return;
  LoopSchedule& schedule = machine.schedules[watch->edge->loop];
  if (schedule.followLocals.erase(&warp) == 0 && mayLoseValues(machine, *watch)) schedule.followLocals.insert(&warp);
  if (watch->version != schedule.version) return;
  ++schedule.version;
  if (wish > 1 && schedule.period * wish <= MaxPeriod) {
    schedule.period *= wish;
    return;
  }
  schedule.spacing *= 2;
  // No period is long enough for data to repeat.
  if (schedule.succeeded || watch->storesNewData || schedule.guesses == GuessedPeriods.size()) return;
  if (const uint32_t longer = std::lcm(schedule.period, GuessedPeriods[schedule.guesses++]); longer <= MaxPeriod)
    schedule.period = longer;
}

void advance(Machine& machine, Warp& warp, Split& split, uint64_t periods) {
  const auto watch = std::move(warp.watch);
  const Edge& edge = *watch->edge;
  for (size_t index = 0; index < edge.moves.size(); ++index) {
    const Move& move = edge.moves[index];
    const int64_t step = watch->variables[index].stride.step;
    if (step == 0) continue;
    PerLane<uint64_t> values = warp.registers.lanes(move.to);
    for (uint64_t& value : values) value = (value + (periods * step)) & maskOf(move.bits);
    warp.registers.setMaybeUniform(move.to, watch->lanes, values);
  }
  machine.bus.emit(event::PeriodsSkipped{warp, periods});
  split.rounds[watch->depth] += periods * watch->period;
  machine.outcome.periodicLoops[edge.loop] = watch->period;
  machine.outcome.sampledRounds |= watch->samplesRounds && watch->losesRounds;
  LoopSchedule& schedule = machine.schedules[edge.loop];
  schedule.succeeded = true;
  schedule.spacing = LoopSchedule::FirstSpacing;
  warp.skippedLast = &edge;
}

void skipPeriods(Machine& machine, std::span<const Watcher> watchers) {
  uint64_t periods = Strides::Endless;
  uint64_t steps = 0;
  bool loads = false;
  bool stores = false;
  for (const auto& [warp, split] : watchers) {
    periods = std::min(periods, warp->watch->strides->horizon());
    steps += warp->watch->steps;
    loads |= warp->watch->loadsValues;
    stores |= warp->watch->storesValues;
  }
  if (periods < 2 || (loads && stores)) {
    for (const Watcher& each : watchers) abandonWatch(machine, *each.warp);
    return;
  }
  // The last period is run, so that the values which the loop leaves behind are its own.
  --periods;
  if (periods > (MaxSkippedSteps - machine.outcome.skippedSteps) / steps) {
    machine.outcome.ending = Ending::OutOfSteps;
    machine.outcome.endless = true;
    machine.outcome.endSite = watchers.front().warp->watch->site;
    return;
  }
  machine.outcome.skippedSteps += periods * steps;
  for (const auto& [warp, split] : watchers) advance(machine, *warp, *split, periods);
}

void endPeriod(Machine& machine, Warp& warp, Split& split) {
  LoopWatch& watch = *warp.watch;
  const bool proves = watch.strides.has_value();
  if (watch.locals && watch.locals->isRefuted()) return abandonWatch(machine, warp);
  if (!proves) {
    watch.strides.emplace(machine.program.slots);
    if (machine.schedules[watch.edge->loop].followLocals.contains(&warp)) watch.locals.emplace();
    machine.bus.emit(event::PeriodStart{warp});
  }
  for (size_t index = 0; index < watch.variables.size(); ++index) {
    const Move& move = watch.edge->moves[index];
    LoopWatch::Variable& variable = watch.variables[index];
    const PerLane<uint64_t>& values = warp.registers.lanes(move.to);
    const auto changeIn = [&](unsigned lane) { return Stride::linear(values[lane] - variable.start[lane], move.bits); };
    Stride change = changeIn(firstLane(watch.lanes));
    for (const unsigned lane : EachLane(watch.lanes))
      if (changeIn(lane) != change) change = Stride::unknown();
    if (!proves) {
      variable = {values, change};
      watch.strides->set(move.to, watch.lanes, change);
      continue;
    }
    const Stride next = watch.strides->widened(warp.registers, move.to, watch.lanes, move.bits);
    if (next == variable.stride && change == next && next.kind != Stride::Kind::Unknown) continue;
    if (!machine.sample.periodicLoops.contains(watch.edge->loop) &&
        !isOnlySampled(watch, warp.registers.unknowns(move.to)))
      return abandonWatch(machine, warp, next.wish);
    watch.losesRounds = true;
    variable.stride = Stride::unknown();
  }
  watch.endRound += watch.period;
  if (!proves) return;
  if (watch.meetsBlock)
    split.state = State::AtPeriodEnd;
  else
    skipPeriods(machine, {{{&warp, &split}}});
}

Stride deciderOfAccess(const Machine& machine, const At& at, LoopWatch& watch, Strides& strides) {
  const LaneMask lanes = at.split.lanes;
  const Access& access = machine.program.accesses[at.op.detail];
  const Stride address = strides.of(at.op.in[0], lanes);
  bool shared = access.space == Space::Shared;
  bool writable = shared || (address.kind == Stride::Kind::Unknown && access.mayBeLocal);
  for (const unsigned lane : EachLane(lanes)) {
    shared |= access.space == Space::Either &&
              (address.kind == Stride::Kind::Unknown || address::isIn(address::Shared, at.operand(0, lane)));
    writable |= shared || address::isIn(address::Local, at.operand(0, lane));
  }
  if (shared && !address.isInvariant()) {
    // An address that moves steadily will leave its array, whatever the data adds.
    if (address.kind != Stride::Kind::Unknown || !isOnlySampled(watch, at.unknownsOf(0))) return address;
    watch.losesRounds = true;
  }
  const bool strict = writable && !mayLoseValues(machine, watch);
  if (at.op.code == Opcode::AsyncCopy) {
    watch.storesValues |= strict;
    const Stride source = strides.of(at.op.in[1], lanes);
    if (!machine.options.exactCopySources) return {};
    if (source.kind == Stride::Kind::Unknown) return source;
    return source.step % CacheLineBytes == 0
               ? Stride()
               : Stride::unknown(CacheLineBytes / std::gcd(source.step % CacheLineBytes, CacheLineBytes));
  }
  SteadyLocals* locals = access.mayBeLocal && watch.locals ? &*watch.locals : nullptr;
  for (const Part& part : access.parts) {
    if (at.op.code == Opcode::Store) {
      const bool isInvariant = strides.of(part.slot, lanes).isInvariant();
      watch.storesValues |= strict;
      if (strict && !(address.isInvariant() && isInvariant)) {
        watch.storesNewData = !isInvariant && (at.warp.registers.unknowns(part.slot) & unknown::Data) != 0;
        return Stride::unknown();
      }
      if (locals && address.isInvariant())
        locals->store(machine.program, at, part, isInvariant);
      else if (locals)
        locals->storeAnywhere();
      continue;
    }
    if (at.op.code == Opcode::Atomic && strict) return Stride::unknown();
    watch.loadsValues |= strict;
    const bool repeats = at.op.code == Opcode::Load && address.isInvariant() &&
                         (strict || !writable || (!shared && locals && locals->load(machine.program, at, part)));
    strides.set(part.slot, lanes, repeats ? Stride() : Stride::unknown(address.wish));
  }
  return {};
}

/// Not invariant if the op might do something else in a later period.
Stride deciderOf(const Machine& machine, const At& at, LoopWatch& watch, Strides& strides) {
  const Op& op = at.op;
  const Stride operands = strides.ofOperands(op, at.split.lanes);
  switch (op.code) {
  CASES_OF(COLLECTIVE)
    strides.set(op.result, at.split.lanes, operands);
    return strides.of(op.in[maskOperandOf(op.code)], at.split.lanes);
  CASES_OF(ACCESS)
  case Opcode::AsyncCopy: return deciderOfAccess(machine, at, watch, strides);
  case Opcode::Branch: {
    // Data that is only sampled may not keep a loop going for long.
    const auto leaves = std::max(machine.program.edges[op.detail].leaves, machine.program.edges[op.detail + 1].leaves);
    if (isOnlySampled(watch, at.unknowns()) && (!leaves || *leaves > watch.depth)) {
      watch.losesRounds = true;
      if (watch.locals) watch.locals->storeAnywhere();
      return {};
    }
    return leaves && (at.unknowns() & unknown::Data) != 0 ? Stride::unknown() : operands;
  }
  case Opcode::Barrier:
    watch.meetsBlock = true;
    strides.set(op.result, at.split.lanes, {});
    return !waitsAtBarrier(op) || at.firstOperand(1) != 0 ? Stride::unknown() : operands;
  case Opcode::WarpBarrier:
  case Opcode::Fence:
  case Opcode::Commit:
  case Opcode::Wait:
  case Opcode::Assume:
  case Opcode::Jump: return operands;
  case Opcode::BulkWrite:
  case Opcode::BulkRead:
  case Opcode::MmaRead:
  case Opcode::ClusterArrive:
  case Opcode::ClusterWait:
  case Opcode::ProxyFence:
  case Opcode::Unmodelled:
  case Opcode::Exit:
  CASES_OF(TENSOR_MEMORY)
  CASES_OF(MBARRIER)
  CASES_OF(PURE) break;
  }
  return Stride::unknown();
}

} // namespace

void watchLoop(Machine& machine, Warp& warp, Split& split, const Edge& edge, uint8_t depth) {
  const uint32_t round = split.rounds[depth];
  LoopWatch* watch = warp.watch.get();
  if (watch && watch->edge == &edge) {
    if (watch->version != machine.schedules[edge.loop].version) return warp.watch.reset();
    if (split.lanes != watch->lanes) return abandonWatch(machine, warp);
    if (round == watch->endRound) endPeriod(machine, warp, split);
    return;
  }
  if (round % LoopSchedule::FirstSpacing != 0 || (watch && round < LongInnerLoop)) return;
  LoopSchedule& schedule = machine.schedules[edge.loop];
  // The tries that have failed say nothing about those that may sample.
  const bool samplesRounds = machine.options.samplesRounds && machine.outcome.steps > StepsBeforeSamplingRounds;
  if (samplesRounds && !std::exchange(schedule.samplesRounds, true) && !schedule.succeeded)
    // A longer period would keep the loops inside it from being tried.
    schedule = {.version = schedule.version + 1, .guesses = GuessedPeriods.size(), .samplesRounds = true};
  if (round % schedule.spacing != 0 || edge.polling != Polling::No || !machine.sample.skipsRounds) return;
  warp.watch = std::make_unique<LoopWatch>(
      LoopWatch{&edge, depth, split.lanes, schedule.period, schedule.version, round + schedule.period});
  warp.watch->samplesRounds = schedule.samplesRounds;
  for (const Move& move : edge.moves) warp.watch->variables.push_back({warp.registers.lanes(move.to)});
}

void watchEdge(Warp& warp, const Split& split, const Edge& edge) {
  LoopWatch& watch = *warp.watch;
  const auto isNoDeeper = [&](std::optional<uint8_t> depth) { return depth && *depth <= watch.depth; };
  if (edge.leaves == watch.depth || isNoDeeper(edge.enters) || (isNoDeeper(edge.repeats) && &edge != watch.edge))
    return warp.watch.reset();
  if (!watch.strides) return;
  for (const Move& move : edge.moves)
    watch.strides->set(move.to, split.lanes, watch.strides->of(move.from, split.lanes));
}

void watchOp(Machine& machine, const At& at) {
  LoopWatch& watch = *at.warp.watch;
  if ((at.split.lanes & ~watch.lanes) != 0) return abandonWatch(machine, at.warp);
  if (!watch.strides) return;
  ++watch.steps;
  // Data may have moved steadily by chance, and when that would change an answer says nothing about the loop.
  if (has(at.op.code, property::Compares) && isOnlySampled(watch, at.unknowns()))
    return watch.strides->set(at.op.result, at.split.lanes, watch.strides->ofOperands(at.op, at.split.lanes));
  if (isPure(at.op.code)) return watch.strides->follow(at.op, at.warp.registers, at.split.lanes);
  if (watch.site == 0) watch.site = at.op.site;
  if (const Stride decider = deciderOf(machine, at, watch, *watch.strides); !decider.isInvariant())
    abandonWatch(machine, at.warp, decider.wish);
}

// Warps that meet at a barrier skip together or not at all.
bool releaseWatchers(Machine& machine) {
  std::vector<Watcher> watchers;
  for (Warp& warp : machine.warps)
    for (Split& split : warp.splits)
      if (split.state == State::AtPeriodEnd) {
        split.state = State::Ready;
        watchers.push_back({&warp, &split});
      }
  if (watchers.empty()) return false;
  const LoopWatch* first = watchers.front().warp->watch.get();
  const auto agrees = [&](const Watcher& each) {
    const LoopWatch* own = each.warp->watch.get();
    return own && own->edge == first->edge && own->period == first->period && own->lanes == each.warp->live;
  };
  if (std::ranges::all_of(watchers, agrees) &&
      std::ssize(watchers) == std::ranges::count_if(machine.warps, &Warp::live))
    skipPeriods(machine, watchers);
  else
    for (const Watcher& each : watchers) abandonWatch(machine, *each.warp);
  return true;
}

} // namespace smemlint::simulate
