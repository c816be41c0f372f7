// The registers of one warp. A value that is the same in all active lanes is held, and computed, once.
#pragma once

#include "analyzer/ir/program.h"
#include "analyzer/simulate/lane_loops.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace smemlint::simulate {

class Registers {
public:
  Registers(const ir::Program& program, LaneMask live)
      : headers(program.slots), vectors(std::make_unique_for_overwrite<Vector[]>(program.slots)), live(live) {
    for (const auto& [slot, value] : program.constants) headers[slot].scalar = value;
  }

  void retire(LaneMask lanes) { live &= ~lanes; }

  bool isUniform(ir::Slot slot, LaneMask lanes) const { return (lanes & ~headers[slot].uniform) == 0; }
  uint64_t scalar(ir::Slot slot) const { return headers[slot].scalar; }
  uint64_t at(ir::Slot slot, unsigned lane) const {
    return hasLane(headers[slot].uniform, lane) ? headers[slot].scalar : vectors[slot][lane];
  }

  IN_LANE_LOOP const PerLane<uint64_t>& lanes(ir::Slot slot) {
    spread(slot, AllLanes);
    return vectors[slot];
  }

  void set(ir::Slot slot, LaneMask lanes, uint64_t value) {
    Header& header = headers[slot];
    LaneMask others = header.uniform & live & ~lanes;
    if (others != 0 && header.scalar != value) spread(slot, std::exchange(others, 0));
    header.scalar = value;
    header.uniform = header.stale = lanes | others;
  }

  IN_LANE_LOOP void set(ir::Slot slot, LaneMask lanes, const PerLane<uint64_t>& values) {
    if ((live & ~lanes) == 0) {
      static_cast<PerLane<uint64_t>&>(vectors[slot]) = values;
      lanes = AllLanes;
    } else {
      blend(vectors[slot], lanes, [&](unsigned lane) { return values[lane]; });
    }
    headers[slot].uniform &= ~lanes;
    headers[slot].stale &= ~lanes;
  }

  /// Where to write a value for every lane. Null if some live lane must keep its own.
  uint64_t* whole(ir::Slot slot, LaneMask lanes) {
    if ((live & ~lanes) != 0) return nullptr;
    headers[slot].uniform = headers[slot].stale = 0;
    return vectors[slot].data();
  }

  /// For results that are often the same in all lanes although their operands are not.
  IN_LANE_LOOP void setMaybeUniform(ir::Slot slot, LaneMask lanes, const PerLane<uint64_t>& values) {
    const uint64_t first = values[firstLane(lanes)];
    if ((lanes & lanesWhere([&](unsigned lane) { return values[lane] != first; })) != 0)
      return set(slot, lanes, values);
    set(slot, lanes, first);
  }

  Unknowns& unknowns(ir::Slot slot) { return headers[slot].unknowns; }

private:
  /// A load or store across two lines of the cache takes twice as long.
  struct alignas(64) Vector : PerLane<uint64_t> {};

  struct Header {
    uint64_t scalar = 0;
    LaneMask uniform = AllLanes; ///< The lanes whose value is `scalar`.
    LaneMask stale = AllLanes;   ///< Those of them that the vector does not show yet.
    Unknowns unknowns = 0;
  };

  IN_LANE_LOOP static void blend(PerLane<uint64_t>& into, LaneMask lanes, const auto& valueOf) {
    if (std::has_single_bit(lanes)) {
      into[firstLane(lanes)] = valueOf(firstLane(lanes));
      return;
    }
#pragma clang loop unroll(disable) vectorize(assume_safety)
    for (unsigned lane = 0; lane < WarpSize; ++lane) {
      const uint64_t chosen = -static_cast<uint64_t>((lanes & LaneBits[lane]) != 0);
      into[lane] = (valueOf(lane) & chosen) | (into[lane] & ~chosen);
    }
  }

  IN_LANE_LOOP void spread(ir::Slot slot, LaneMask lanes) {
    Header& header = headers[slot];
    const LaneMask missing = header.stale & lanes;
    if (missing == 0) return;
    if ((live & ~missing) == 0)
      vectors[slot].fill(header.scalar);
    else
      blend(vectors[slot], missing, [value = header.scalar](unsigned /*lane*/) { return value; });
    header.stale &= ~missing;
  }

  std::vector<Header> headers;
  std::unique_ptr<Vector[]> vectors; // NOLINT(modernize-avoid-c-arrays): most are never touched.
  LaneMask live;
};

} // namespace smemlint::simulate
