#include "analyzer/simulate/values.h"

#include "analyzer/simulate/addresses.h"
#include "analyzer/simulate/arithmetic.h"

namespace smemlint::simulate {

using namespace ir;

namespace {

bool restsOnLaunchAlone(Unknowns unknowns) {
  return (unknowns & (unknown::Data | unknown::Schedule | unknown::Opaque)) == 0;
}

/// Gives each active lane `valueIn(lane)`.
void setEachLane(const At& at, Unknowns unknowns, auto valueIn) {
  PerLane<uint64_t> values{};
  for (const unsigned lane : EachLane(at.split.lanes)) values[lane] = valueIn(lane);
  at.warp.registers.setMaybeUniform(at.op.result, at.split.lanes, values);
  at.warp.registers.unknowns(at.op.result) = unknowns;
}

void setAllLanes(const At& at, uint64_t value, Unknowns unknowns = 0) {
  at.warp.registers.set(at.op.result, at.split.lanes, value);
  at.warp.registers.unknowns(at.op.result) = unknowns;
}

void readThreadIndex(const Machine& machine, const At& at, unsigned axis) {
  std::optional<PerLane<uint64_t>>& indices = at.warp.threadIndices[axis];
  if (!indices) {
    indices.emplace();
    for (unsigned lane = 0; lane < WarpSize; ++lane)
      (*indices)[lane] = coordinates(at.warp.firstThread + lane, machine.sample.block)[axis];
  }
  vectorised([&]() IN_LANE_LOOP { at.warp.registers.setMaybeUniform(at.op.result, at.split.lanes, *indices); });
  at.warp.registers.unknowns(at.op.result) = 0;
}

} // namespace

void evaluateArithmetic(Machine& machine, const At& at) {
  const Op& op = at.op;
  Unknowns unknowns = at.unknowns();
  if (op.mode.has(flag::SetsRange) && (op.code == Opcode::And || (at.unknownsOf(1) & unknown::RawData) == 0))
    unknowns &= ~unknown::RawData;
  if (op.code == Opcode::Opaque) {
    if ((unknowns & (unknown::Data | unknown::Opaque)) == 0) machine.opaqueSite = op.site;
    unknowns |= unknown::Opaque;
  }
  if (has(op.code, property::Divides) && machine.options.rejectsZeroDivisors &&
      (at.unknownsOf(1) & unknown::Arguments) != 0 && restsOnLaunchAlone(at.unknownsOf(1)) && at.firstOperand(1) == 0)
    machine.outcome.ending = Ending::Rejected;
  if (has(op.code, property::Compares)) machine.bus.emit(event::Comparing{at, unknowns});
  compute(op, at.warp.registers, at.split.lanes);
  at.warp.registers.unknowns(op.result) = unknowns;
}

void readSpecial(Machine& machine, const At& at) {
  const Sample& sample = machine.sample;
  const Warp& warp = at.warp;
  const auto special = static_cast<Special>(at.op.mode.variant);
  const unsigned axis = axisOf(special);
  if (withoutAxis(special) == Special::ThreadIndex) return readThreadIndex(machine, at, axis);
  const uint32_t inCluster = coordinates(warp.rank, sample.cluster)[axis];
  const uint32_t cluster = sample.blockIndex[axis] / sample.cluster[axis];
  const Unknowns ofGrid = sample.gridUnknowns[axis];
  const Unknowns ofBlock = ofGrid != 0 || sample.grid[axis] > sample.cluster[axis] ? unknown::BlockIndex : 0;
  switch (withoutAxis(special)) {
  case Special::ThreadIndex: break;
  case Special::Lane: return setEachLane(at, 0, std::identity());
  case Special::BlockShape: return setAllLanes(at, sample.block[axis]);
  case Special::BlockIndex: return setAllLanes(at, (cluster * sample.cluster[axis]) + inCluster, ofBlock);
  case Special::GridShape: return setAllLanes(at, sample.grid[axis], ofGrid);
  case Special::IndexInCluster: return setAllLanes(at, inCluster);
  case Special::ClusterShape: return setAllLanes(at, sample.cluster[axis]);
  case Special::ClusterIndex: return setAllLanes(at, cluster, ofBlock);
  case Special::ClusterCount: return setAllLanes(at, sample.grid[axis] / sample.cluster[axis], ofGrid);
  case Special::Warp:
    // `%warpid` is a slot of the multiprocessor. In the other order of the warps, another block has the first ones.
    machine.outcome.waited = true;
    return setAllLanes(at, (warp.firstThread / WarpSize) + (sample.lastWarpFirst ? machine.warpsPerBlock : 0),
                       unknown::Schedule);
  case Special::ClusterRank: return setAllLanes(at, warp.rank);
  case Special::ClusterSize: return setAllLanes(at, machine.blocks);
  case Special::DynamicBytes: {
    const Sampled bytes = sample.dynamicBytes.value_or(Sampled{sample.sharedLimit / 2, unknown::SharedBytes});
    return setAllLanes(at, bytes.value, bytes.unknowns);
  }
  case Special::ActiveMask: return setAllLanes(at, at.split.lanes, unknown::Schedule | at.split.control);
  case Special::Clock: return setAllLanes(at, static_cast<uint32_t>(machine.now()), unknown::Data | unknown::RawData);
  }
}

void readArgument(const Machine& machine, const At& at) {
  const Sampled& argument = machine.sample.arguments[at.warp.registers.scalar(at.op.in[0])];
  setAllLanes(at, argument.value & maskOf(at.op.bits), argument.unknowns);
}

void readExternal(const Machine& machine, const At& at) {
  const Part part{.bits = at.op.bits, .type = static_cast<Part::Type>(at.op.mode.variant)};
  setEachLane(at, unknown::Data | unknown::RawData, [&](unsigned lane) {
    const auto pair = [&](unsigned first) { return mix(at.operand(first, lane), at.operand(first + 1, lane)); };
    return sampleOf(machine.sample.data, mix(pair(0), pair(2)), part);
  });
  Registers& registers = at.warp.registers;
  if (!registers.isUniform(at.op.result, at.split.lanes)) registers.unknowns(at.op.result) |= unknown::LaneData;
}

void mapToRank(const Machine& machine, const At& at) {
  setEachLane(at, at.unknowns(),
              [&](unsigned lane) { return inRank(machine, at.warp, at.operand(0, lane), at.operand(1, lane)); });
}

void readRank(const Machine& machine, const At& at) {
  setEachLane(at, at.unknowns(), [&](unsigned lane) { return rankOf(machine, at.warp, at.operand(0, lane)); });
}

// Sampled data cannot be expected to meet the kernel's assertions, so only those on the launch count.
void assume(Machine& machine, const At& at) {
  const Unknowns unknowns = at.unknownsOf(0) | at.split.control;
  if (!restsOnLaunchAlone(unknowns)) return;
  for (const unsigned lane : EachLane(at.split.lanes)) {
    if (at.operand(0, lane) != 0) continue;
    machine.outcome.ending = Ending::Rejected;
    machine.outcome.endSite = at.op.site;
    machine.outcome.influence |= unknowns;
  }
}

Unknowns decideWith(Machine& machine, const At& at, unsigned operand) {
  const Unknowns unknowns = at.unknownsOf(operand);
  machine.outcome.influence |= unknowns;
  machine.outcome.onlyWaitsVary &= unknowns == 0;
  if (const auto site = machine.opaqueSite; (unknowns & (unknown::Opaque | unknown::Data)) == unknown::Opaque && site)
    machine.outcome.gaps.try_emplace(*site, "the result of '" + machine.program.sites[*site].what +
                                                "' is not modelled, and it decides a shared address or a branch");
  machine.bus.emit(event::Deciding{at, operand});
  return unknowns;
}

} // namespace smemlint::simulate
