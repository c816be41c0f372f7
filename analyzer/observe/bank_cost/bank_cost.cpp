// Charges each access with its wavefronts, and keeps the warp that fared worst.
#include "analyzer/observe/observers.h"
#include "analyzer/simulate/addresses.h"
#include "analyzer/target/banks.h"

#include <unordered_map>
#include <utility>

namespace smemlint::observe {

using namespace ir;

namespace {

using target::Instruction;
using target::WarpAccess;

constexpr size_t MaxPatterns = 16'384;
/// The longest row of banks that any GPU has.
constexpr uint32_t RowBytes = 256;

std::optional<Instruction> instructionFor(const Op& op, Service service) {
  switch (op.code) {
  case Opcode::Load: return Instruction::Load;
  case Opcode::Store: return Instruction::Store;
  case Opcode::AsyncCopy: return op.mode.has(flag::Bypass) ? Instruction::BypassingCopy : Instruction::Copy;
  case Opcode::Atomic:
    if (service == Service::Looped) return Instruction::LoopedAtomic;
    if (op.mode.variant == variantOf(Combine::CompareExchange)) return Instruction::CompareAndSwap;
    return service == Service::Counted ? Instruction::CountingAtomic : Instruction::Atomic;
  case Opcode::BulkWrite:
  case Opcode::BulkRead:
  case Opcode::MmaRead:
  CASES_OF(MBARRIER)
  CASES_OF(PURE)
  CASES_OF(COLLECTIVE)
  CASES_OF(SYNC)
  CASES_OF(CONTROL) break;
  }
  return std::nullopt;
}

bool isEstimated(Instruction instruction) {
  return instruction == Instruction::LoopedAtomic || instruction == Instruction::Copy ||
         instruction == Instruction::BypassingCopy;
}

class BankCost : Observation {
public:
  explicit BankCost(const Observation& run)
      : Observation(run), periods(machine.warps.size()), lasts(machine.program.sites.size()) {}

  void on(const event::Located& event) {
    const auto& [at, where, whole] = event;
    for (const Issue& issue : whole.issues) {
      const auto instruction = instructionFor(at.op, issue.service);
      if (!instruction || at.warp.rank != 0) return;
      WarpAccess access{.instruction = *instruction,
                        .bytes = issue.bytes,
                        .lanes = issue.oneLane ? laneBit(firstLane(where.shared)) : where.shared};
      for (const unsigned lane : EachLane(access.lanes)) access.address[lane] = where.position[lane] + issue.offset;
      if (at.op.code == Opcode::AsyncCopy) access.source = at.warp.registers.lanes(at.op.in[1]).data();
      charge(at, where, access);
    }
  }

  void on(const event::PeriodStart& event) { periods[event.warp.id] = {}; }

  void on(const event::PeriodsSkipped& event) {
    const uint64_t count = event.periods;
    const Period& period = periods[event.warp.id];
    for (const auto& [total, cost] : period.charges) *total += cost * count;
    for (const size_t pattern : period.patterns)
      if (pattern < result.patterns.size()) result.patterns[pattern].count += count;
  }

private:
  /// What a warp has added in one period of a loop.
  struct Period {
    std::vector<std::pair<Wavefronts*, Wavefronts>> charges;
    std::vector<size_t> patterns;
  };

  /// What a site's last access has cost. The next is mostly the same, moved by whole rows of banks.
  struct Last {
    AccessCost* total = nullptr;
    WarpAccess access{};
    target::Cost cost;
    std::tuple<LaneMask, unsigned, uint64_t> ranged; ///< The lanes, the bytes and the size of the array.
    std::pair<unsigned, unsigned> range;
  };

  target::Cost costOf(uint32_t site, const WarpAccess& access) {
    Last& last = lasts[site];
    const unsigned first = firstLane(access.lanes);
    const uint32_t move = access.address[first] - last.access.address[first];
    bool isSame = !access.source && move % RowBytes == 0 && access.lanes == last.access.lanes &&
                  access.bytes == last.access.bytes && access.instruction == last.access.instruction;
    for (const unsigned lane : EachLane(isSame ? access.lanes : 0))
      isSame &= access.address[lane] - last.access.address[lane] == move;
    if (isSame) return last.cost;
    last.access = access;
    return last.cost = target::costOf(machine.sample.bankModel, access);
  }

  std::pair<unsigned, unsigned> rangeOf(uint32_t site, const WarpAccess& access, uint64_t arrayBytes) {
    Last& last = lasts[site];
    if (const std::tuple key(access.lanes, access.bytes, arrayBytes);
        std::exchange(last.ranged, key) != key || access.source)
      last.range = target::rangeOf(machine.sample.bankModel, access, arrayBytes);
    return last.range;
  }

  void charge(const At& at, const Footprint& where, const WarpAccess& access) {
    const Unknowns address = at.unknownsOf(0);
    AccessCost*& known = lasts[at.op.site].total;
    if (!known) known = &result.costs[at.op.site];
    AccessCost& total = *known;
    total.evidence.address |= address;
    total.evidence.control |= at.split.control;
    const uint32_t array = where.array[firstLane(where.shared)];
    const auto add = [&](Wavefronts taken) {
      total.wavefronts += taken;
      if (at.warp.mayBeRepeated()) periods[at.warp.id].charges.emplace_back(&total.wavefronts, taken);
    };
    if (total.wavefronts.ideal == 0) total.witness.elements[0].array = array;
    const target::Cost cost = costOf(at.op.site, access);
    if ((address & unknown::LaneData) != 0 && std::popcount(access.lanes) > 1) {
      const auto [best, worst] = rangeOf(at.op.site, access, sizeOfArray(machine, array));
      add({best, best, std::max(worst, cost.wavefronts), std::max(best, cost.wavefronts)});
      total.precision = Precision::Range;
      return;
    }
    add({cost.wavefronts, cost.ideal, cost.wavefronts, cost.wavefronts});
    if (isEstimated(access.instruction) || ((address | at.split.control) & (unknown::Data | unknown::Schedule)) != 0)
      total.precision = std::max(total.precision, Precision::Estimate);
    if (machine.sample.recordsPatterns && where.valid == where.shared) recordPattern(at, array, access);
    if (cost.ways > total.witness.ways || !total.witness.map) keepWitness(total.witness, at, where, access, cost);
  }

  void keepWitness(BankWitness& witness, const At& at, const Footprint& where, const WarpAccess& access,
                   const target::Cost& cost) const {
    BankMap map = target::mapOf(machine.sample.bankModel, access);
    map.warp = at.warp.id;
    witness.map = map;
    if (cost.ways <= 1) return;
    const unsigned first = firstLane(cost.crowd);
    unsigned second = first;
    for (const unsigned lane : EachLane(cost.crowd))
      if (second == first && access.address[lane] / 4 != access.address[first] / 4) second = lane;
    witness = {.ways = cost.ways,
               .warp = at.warp.id,
               .lanes = cost.crowd,
               .bank = cost.bank,
               .oneWord = second == first,
               .elements = {elementAt(machine, where.array[first], access.address[first]),
                            elementAt(machine, where.array[second], access.address[second])},
               .map = map};
  }

  void recordPattern(const At& at, uint32_t array, WarpAccess access) {
    if (patternIndex.size() > MaxPatterns) return result.patterns.clear();
    uint64_t hash = (uint64_t{at.op.site} << 32) | access.lanes;
    for (const unsigned lane : EachLane(access.lanes))
      hash = std::rotl(hash * 0x9E3779B97F4A7C15, 29) + access.address[lane];
    const auto [entry, added] = patternIndex.try_emplace(hash + access.bytes, result.patterns.size());
    // No layout changes what a copy's source costs.
    if (std::exchange(access.source, nullptr)) access.instruction = Instruction::Store;
    if (added) result.patterns.push_back({at.op.site, array, at.warp.id, access});
    ++result.patterns[entry->second].count;
    if (at.warp.mayBeRepeated()) periods[at.warp.id].patterns.push_back(entry->second);
  }

  std::vector<Period> periods;                       ///< For each warp.
  std::vector<Last> lasts;                           ///< For each site.
  std::unordered_map<uint64_t, size_t> patternIndex; ///< By a hash of the pattern.
};

} // namespace

void observeBankCost(event::Bus& bus, const Observation& run) {
  if (run.purpose == Purpose::Cost) bus.add<BankCost>(run);
}

} // namespace smemlint::observe
