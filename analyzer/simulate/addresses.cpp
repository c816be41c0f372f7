#include "analyzer/simulate/addresses.h"

#include "analyzer/simulate/lane_loops.h"
#include "analyzer/simulate/values.h"

namespace smemlint::simulate {

using namespace ir;

namespace {

uint32_t arrayAt(const std::vector<SharedArray>& arrays, uint32_t shared) {
  if (const unsigned tag = address::arrayTag(shared); tag != 0 && tag <= arrays.size()) return tag - 1;
  // Arithmetic has cleared the tag, so the array is the last one that starts at or before the offset.
  const uint32_t offset = shared % BlockWindow;
  uint32_t found = 0;
  for (uint32_t array = 0; array < arrays.size(); ++array)
    if (arrays[array].offset <= offset &&
        (arrays[found].offset > offset || arrays[array].offset > arrays[found].offset))
      found = array;
  return found;
}

/// Where a pointer into the thread's own block takes its array to start.
uint32_t baseOf(const Machine& machine, const Access& access, uint32_t shared, uint32_t array) {
  const bool untagged = !machine.program.tagsArrays || (!access.array && shared < BlockWindow);
  return untagged ? machine.arrays[array].offset : address::ofArray(array, machine.arrays[array].offset);
}

/// Nearly always, all lanes are inside one array of their own block. This places them as if they were, and gives those
/// that are.
IN_LANE_LOOP inline LaneMask locateTogether(const Machine& machine, const At& at, const PerLane<uint64_t>& pointers,
                                            const Access& access, Footprint& where) {
  const auto shared = static_cast<uint32_t>(pointers[firstLane(where.shared)]);
  const uint32_t array = access.array ? *access.array : arrayAt(machine.arrays, shared);
  const uint64_t start = machine.arrays[array].offset;
  const uint32_t base = baseOf(machine, access, shared, array);
  const uint32_t origin = (at.warp.rank * BlockWindow) + start;
  where.array.fill(array);
  for (unsigned lane = 0; lane < WarpSize; ++lane) {
    const uint32_t offset = static_cast<uint32_t>(pointers[lane]) - base;
    where.offset[lane] = static_cast<int32_t>(offset);
    where.position[lane] = origin + offset;
  }
  const uint64_t size = std::min(sizeOfArray(machine, array), BlockWindow - std::min<uint64_t>(start, BlockWindow));
  if (size < access.bytes) return 0;
  return where.shared & lanesWhere([&, most = static_cast<uint32_t>(size - access.bytes)](unsigned lane) {
           return static_cast<uint32_t>(where.offset[lane]) <= most;
         });
}

/// An index from data sends whole warps astray. These lanes have the first one's tags, so `locateTogether` has placed
/// them rightly, outside a static array of their own block.
IN_LANE_LOOP inline LaneMask outsideTogether(const Machine& machine, const PerLane<uint64_t>& pointers,
                                             const Footprint& where) {
  if (where.valid == where.shared) return 0;
  const unsigned first = firstLane(where.shared);
  const SharedArray& array = machine.arrays[where.array[first]];
  const unsigned tag = address::arrayTag(pointers[first]);
  if (tag == 0 || tag > machine.arrays.size() || array.dynamic || array.offset + array.bytes > BlockWindow) return 0;
  return where.shared & ~where.valid & lanesWhere([&](unsigned lane) {
           return ((address::arrayTag(pointers[lane]) ^ tag) | address::rankTag(pointers[lane])) == 0;
         });
}

void locateLane(Machine& machine, const At& at, uint32_t shared, const Access& access, unsigned lane,
                Footprint& where) {
  uint32_t rank = at.warp.rank;
  if (const unsigned tag = address::rankTag(shared); tag != 0 && tag <= machine.blocks) {
    rank = rankOf(machine, at.warp, shared);
    shared -= tag << address::RankShift;
  }
  const uint32_t array = access.array ? *access.array : arrayAt(machine.arrays, shared);
  const uint64_t start = machine.arrays[array].offset;
  const auto offset = static_cast<int32_t>(shared - baseOf(machine, access, shared, array));
  where.array[lane] = array;
  where.offset[lane] = offset;
  where.position[lane] = (rank * BlockWindow) + start + offset;
  if (offset >= 0 && static_cast<uint64_t>(offset) + access.bytes <= sizeOfArray(machine, array)) {
    if (start + offset + access.bytes <= BlockWindow) where.valid |= laneBit(lane);
  } else if (offset >= 0 && machine.arrays[array].dynamic && !machine.sample.dynamicBytes) {
    machine.outcome.exceedsSharedLimit = true;
  } else {
    where.outside |= laneBit(lane);
  }
}

} // namespace

// There is no tag for a sixteenth block, so it gets the one that the thread's own block has no need of.
uint64_t inRank(const Machine& machine, const Warp& warp, uint64_t shared, uint64_t rank) {
  if (machine.blocks < address::MaxRanks) return address::inRank(shared, rank);
  if (rank == warp.rank) return shared & address::WithinBlock;
  return address::inRank(shared, rank == address::MaxRanks - 1 ? warp.rank : rank);
}

uint32_t rankOf(const Machine& machine, const Warp& warp, uint32_t shared) {
  const unsigned tag = address::rankTag(shared);
  if (tag == 0) return warp.rank;
  return machine.blocks == address::MaxRanks && tag == warp.rank + 1 ? address::MaxRanks - 1 : tag - 1;
}

uint64_t sizeOfArray(const Machine& machine, uint32_t array) {
  if (!machine.arrays[array].dynamic) return machine.arrays[array].bytes;
  return machine.sample.dynamicBytes ? machine.sample.dynamicBytes->value : machine.sample.sharedLimit;
}

Footprint locate(Machine& machine, const At& at, const PerLane<uint64_t>& pointers, const Access& access) {
  Footprint where;
  if (access.space == Space::NotShared) return where;
  where.shared = at.split.lanes;
  if (access.space == Space::Either)
    where.shared &= vectorised([&]() IN_LANE_LOOP {
      return lanesWhere([&](unsigned lane) { return address::isIn(address::Shared, pointers[lane]); });
    });
  if (where.shared == 0) return where;
  Outcome& outcome = machine.outcome;
  outcome.reached[at.op.site] = true;
  outcome.addressInfluence |= decideWith(machine, at, 0);
  outcome.waited |= at.op.code == Opcode::MbarrierTest || at.op.mode.has(flag::Polled);
  if (machine.arrays.empty()) {
    outcome.gaps.try_emplace(at.op.site, "a shared address belongs to no variable that the kernel declares");
    where.shared = 0;
    return where;
  }
  vectorised([&]() IN_LANE_LOOP {
    where.valid = locateTogether(machine, at, pointers, access, where);
    where.outside = outsideTogether(machine, pointers, where);
    for (const unsigned lane : EachLane(where.shared & ~where.valid & ~where.outside))
      locateLane(machine, at, pointers[lane], access, lane, where);
    if (where.valid != 0) std::tie(where.first, where.last) = extremesOf(where.position, where.valid);
    uint32_t bits = 0;
    for (unsigned lane = 0; lane < WarpSize; ++lane)
      bits |= where.position[lane] & -static_cast<uint32_t>((where.shared & LaneBits[lane]) != 0);
    where.anyBits = bits;
  });
  machine.memory.reach(where.last + access.bytes);
  machine.bus.emit(event::Located{at, where, access});
  return where;
}

} // namespace smemlint::simulate
