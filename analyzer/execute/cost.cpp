// Charges accesses with their wavefronts.
#include "analyzer/execute/machine.h"
#include "analyzer/hardware/banks.h"

#include <utility>

namespace smemlint {
namespace {

using hardware::Instruction;

constexpr size_t MaxPatterns = 16'384;

std::optional<Instruction> instructionFor(const Op& op, Service service) {
  switch (op.code) {
  case Opcode::Load: return Instruction::Load;
  case Opcode::Store: return Instruction::Store;
  case Opcode::AsyncCopy: return op.mode.has(flag::Bypass) ? Instruction::BypassingCopy : Instruction::Copy;
  case Opcode::Atomic:
    if (service == Service::Looped) return Instruction::LoopedAtomic;
    if (op.mode.variant == variantOf(Combine::CompareExchange)) return Instruction::CompareAndSwap;
    return service == Service::Counted ? Instruction::CountingAtomic : Instruction::Atomic;
  default: return std::nullopt;
  }
}

bool isEstimated(Instruction instruction) {
  return instruction == Instruction::LoopedAtomic || instruction == Instruction::Copy ||
         instruction == Instruction::BypassingCopy;
}

} // namespace

void Machine::charge(const At& at, const Target& target, Unknowns address) {
  for (const Issue& issue : program.accesses[at.op.detail].issues) {
    const auto instruction = instructionFor(at.op, issue.service);
    if (!instruction || at.warp.rank != 0 || target.shared == 0) return;
    hardware::WarpAccess access{.instruction = *instruction,
                                .bytes = issue.bytes,
                                .lanes = issue.oneLane ? laneBit(firstLane(target.shared)) : target.shared};
    for (const unsigned lane : EachLane(access.lanes)) access.address[lane] = target.position[lane] + issue.offset;
    if (at.op.code == Opcode::AsyncCopy) access.source = at.warp.registers.lanes(at.op.in[1]).data();
    const hardware::Cost cost = hardware::costOf(scenario.bankModel, access);

    AccessCost& total = result.costs[at.op.site];
    total.evidence.address |= address;
    total.evidence.control |= at.strand.control;
    const uint32_t array = target.array[firstLane(target.shared)];
    const auto add = [&](Wavefronts taken) {
      total.wavefronts += taken;
      if (at.warp.watch && at.warp.watch->drifts) at.warp.watch->charges.push_back({&total.wavefronts, taken});
    };
    if (total.wavefronts.ideal == 0) total.witness.elements[0].array = array;
    if ((address & unknown::LaneData) != 0 && std::popcount(access.lanes) > 1) {
      const auto [best, worst] = hardware::rangeOf(scenario.bankModel, access, sizeOf(array));
      add({best, best, worst});
      total.precision = Precision::Range;
      continue;
    }
    add({cost.wavefronts, cost.ideal, cost.wavefronts});
    if (isEstimated(*instruction) || ((address | at.strand.control) & (unknown::Data | unknown::Schedule)) != 0)
      total.precision = std::max(total.precision, Precision::Estimate);
    if (scenario.recordsPatterns && target.valid == target.shared) recordPattern(at, array, access);
    if (cost.ways <= total.witness.ways && total.witness.map) continue;
    BankMap map = hardware::mapOf(scenario.bankModel, access);
    map.warp = at.warp.id;
    total.witness.map = map;
    if (cost.ways <= 1) continue;

    const unsigned first = firstLane(cost.crowd);
    unsigned second = first;
    for (const unsigned lane : EachLane(cost.crowd))
      if (second == first && access.address[lane] / 4 != access.address[first] / 4) second = lane;
    total.witness = {.ways = cost.ways,
                     .warp = at.warp.id,
                     .lanes = cost.crowd,
                     .bank = cost.bank,
                     .oneWord = second == first,
                     .elements = {elementOf(target.array[first], access.address[first]),
                                  elementOf(target.array[second], access.address[second])},
                     .map = map};
  }
}

void Machine::recordPattern(const At& at, uint32_t array, hardware::WarpAccess access) {
  if (patternIndex.size() > MaxPatterns) return result.patterns.clear();
  uint64_t hash = (uint64_t{at.op.site} << 32) | access.lanes;
  for (const unsigned lane : EachLane(access.lanes))
    hash = std::rotl(hash * 0x9E3779B97F4A7C15, 29) + access.address[lane];
  const auto [entry, added] = patternIndex.try_emplace(hash + access.bytes, result.patterns.size());
  // No layout changes what a copy's source costs.
  if (std::exchange(access.source, nullptr)) access.instruction = Instruction::Store;
  if (added) result.patterns.push_back({at.op.site, array, at.warp.id, access});
  ++result.patterns[entry->second].count;
  if (at.warp.watch && at.warp.watch->drifts) at.warp.watch->patterns.push_back(entry->second);
}

} // namespace smemlint
