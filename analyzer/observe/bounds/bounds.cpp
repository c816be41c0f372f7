// Finds accesses that leave their array or their member of a struct, and those that are misaligned.
#include "analyzer/observe/observers.h"
#include "analyzer/simulate/addresses.h"

#include <list>

namespace smemlint::observe {

namespace {

/// A block gets its shared memory in such pieces.
constexpr uint64_t AllocationUnit = 128;

class Bounds : Observation {
public:
  explicit Bounds(const Observation& run) : Observation(run) {}

  void on(const event::Located& event) {
    const auto& [at, where, access] = event;
    if (!prefetches.empty())
      settlePrefetches(at.warp, at.split.lanes, [&](Prefetch& each) { return each.fault.step.site == at.op.site; });
    // A matrix row is 16 bytes, of which only the first lane's word need be aligned to that.
    const bool isMatrix = at.op.mode.kind == SiteKind::MatrixLoad || at.op.mode.kind == SiteKind::MatrixStore;
    const unsigned alignment = isMatrix ? 16 : access.alignment;
    const auto misalignmentOf = [&](unsigned lane) {
      return (where.position[lane] - (isMatrix ? lane % 4 * 4 : 0)) & (alignment - 1);
    };
    uint32_t misaligned = 0;
    for (const unsigned lane : EachLane(isMatrix || (where.anyBits & (alignment - 1)) != 0 ? where.shared : 0))
      misaligned |= misalignmentOf(lane);
    if (misaligned == 0 && (at.op.code == ir::Opcode::Load || at.op.code == ir::Opcode::Store)) checkFragment(event);
    if (misaligned == 0 && where.outside == 0 && !access.member) return;

    Overruns* all = where.outside != 0 ? &result.overruns[at.op.site] : nullptr;
    for (const unsigned lane : EachLane(where.shared)) {
      const int64_t offset = where.offset[lane];
      if (all && hasLane(where.outside, lane)) {
        // The result keeps the first of each site.
        if (all->count == 0 || machine.program.sites[at.op.site].onlyFeedsNextRound)
          overrun(event, lane, sizeOfArray(machine, where.array[lane]));
        *all = {all->count + 1, std::max(all->farthest, std::abs(offset))};
      } else if (const auto& member = access.member;
                 member && hasLane(where.valid, lane) &&
                 (static_cast<uint64_t>(offset) % member->stride) - member->offset >= member->bytes) {
        overrun(event, lane, member->bytes, member->offset);
      }
      if (misalignmentOf(lane) != 0) result.add(faultOf(event, lane, BadAccess::Kind::Misaligned, alignment));
    }
  }

  // A loop that tests at its head repeats once more than it has rounds.
  void on(const event::Following& event) {
    if (prefetches.empty()) return;
    const ir::Edge& edge = event.edge;
    settlePrefetches(event.warp, event.lanes,
                     [&](Prefetch& each) { return edge.repeats == each.depth && ++each.repeats == 2; });
    std::erase_if(prefetches, [&](const Prefetch& each) {
      const bool ends = each.warp == event.warp.id && hasLane(event.lanes, each.lane) && edge.leaves == each.depth;
      if (ends && isBeyondMemory(each.fault.element)) {
        BadAccess fault = each.fault;
        fault.kind = BadAccess::Kind::FarPrefetch;
        result.add(fault);
      }
      return ends;
    });
  }

private:
  /// An overrun that is a fault only if the loop goes on to use the value.
  struct Prefetch {
    BadAccess fault;
    uint32_t warp;
    unsigned lane;
    uint8_t depth;
    unsigned repeats = 0;
  };

  void settlePrefetches(const Warp& warp, LaneMask lanes, auto isUsed) {
    for (auto each = prefetches.begin(); each != prefetches.end();) {
      const bool used = each->warp == warp.id && hasLane(lanes, each->lane) && isUsed(*each);
      if (used) result.add(each->fault);
      each = used ? prefetches.erase(each) : std::next(each);
    }
  }

  void overrun(const event::Located& event, unsigned lane, uint64_t limit,
               std::optional<uint64_t> member = std::nullopt) {
    BadAccess fault = faultOf(event, lane, BadAccess::Kind::OutOfBounds, limit);
    fault.member = member;
    if (event.at.op.code == ir::Opcode::BulkWrite || event.at.op.code == ir::Opcode::BulkRead)
      fault.detail = std::to_string(event.access.bytes) + " bytes from ";
    const Site& site = machine.program.sites[event.at.op.site];
    if (site.onlyFeedsNextRound)
      prefetches.push_back({std::move(fault), event.at.warp.id, lane, static_cast<uint8_t>(site.loops.size() - 1)});
    else
      result.add(fault);
  }

  bool isBeyondMemory(const Element& element) const {
    uint64_t end = 0;
    for (uint32_t array = 0; array < machine.arrays.size(); ++array)
      end = std::max(end, machine.arrays[array].offset + sizeOfArray(machine, array));
    return machine.arrays[element.array].offset + element.offset >=
           (end + AllocationUnit - 1) / AllocationUnit * AllocationUnit;
  }

  void checkFragment(const event::Located& event) {
    const auto check = [&](LaneMask lanes, unsigned alignment) {
      for (const unsigned lane : EachLane(lanes & event.where.shared)) {
        if (event.where.position[lane] % alignment == 0) continue;
        BadAccess fault = faultOf(event, lane, BadAccess::Kind::Misaligned, alignment);
        fault.mayWork = true;
        return result.add(fault);
      }
    };
    const ir::Mode mode = event.at.op.mode;
    if (mode.has(ir::flag::StartsFragment)) check(1, 32);
    if (mode.variant != variantOf(ir::Lines::None))
      check(mode.variant == variantOf(ir::Lines::OfGroups) ? 0x11111111 : 0xF, 16);
  }

  BadAccess faultOf(const event::Located& event, unsigned lane, BadAccess::Kind kind, uint64_t limit) const {
    const Element element{event.where.array[lane], event.where.offset[lane]};
    const auto& dynamicBytes = machine.sample.dynamicBytes;
    const Unknowns size = machine.arrays[element.array].dynamic && dynamicBytes ? dynamicBytes->unknowns : 0;
    return {.kind = kind,
            .step = event.at.step(lane),
            .element = element,
            .limit = limit,
            .evidence = {.address = event.at.unknownsOf(0), .control = event.at.split.control | size}};
  }

  std::list<Prefetch> prefetches;
};

} // namespace

void observeBounds(event::Bus& bus, const Observation& run) {
  if (seeksFaults(run.purpose)) bus.add<Bounds>(run);
}

} // namespace smemlint::observe
