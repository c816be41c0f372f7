// The registers of one warp. A value that is the same in all active lanes is held, and computed, once.
#pragma once

#include "analyzer/lower/program.h"
#include "analyzer/model/lanes.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace smemlint {

/// Names the read of unwritten bytes that a value comes from; 0 is none.
using Taint = uint16_t;

class Registers {
public:
  Registers(const Program& program, LaneMask live, bool tracksTaint)
      : headers(program.slots), vectors(std::make_unique_for_overwrite<PerLane<uint64_t>[]>(program.slots)),
        taints(tracksTaint ? program.slots : 0), live(live) {
    for (const auto& [slot, value] : program.constants) headers[slot].scalar = value;
  }

  void retire(LaneMask lanes) { live &= ~lanes; }

  bool isUniform(Slot slot, LaneMask lanes) const { return (lanes & ~headers[slot].uniform) == 0; }
  uint64_t scalar(Slot slot) const { return headers[slot].scalar; }
  uint64_t at(Slot slot, unsigned lane) const {
    return hasLane(headers[slot].uniform, lane) ? headers[slot].scalar : vectors[slot][lane];
  }

  const PerLane<uint64_t>& lanes(Slot slot) {
    spread(slot, AllLanes);
    return vectors[slot];
  }

  void set(Slot slot, LaneMask lanes, uint64_t value) {
    Header& header = headers[slot];
    LaneMask others = header.uniform & live & ~lanes;
    if (others != 0 && header.scalar != value) spread(slot, std::exchange(others, 0));
    header.scalar = value;
    header.uniform = header.stale = lanes | others;
  }

  void set(Slot slot, LaneMask lanes, const PerLane<uint64_t>& values) {
    if ((live & ~lanes) == 0) {
      vectors[slot] = values;
      lanes = AllLanes;
    } else {
      for (const unsigned lane : EachLane(lanes)) vectors[slot][lane] = values[lane];
    }
    headers[slot].uniform &= ~lanes;
    headers[slot].stale &= ~lanes;
  }

  /// For results that are often the same in all lanes although their operands are not.
  void setMaybeUniform(Slot slot, LaneMask lanes, const PerLane<uint64_t>& values) {
    const uint64_t first = values[firstLane(lanes)];
    for (const unsigned lane : EachLane(lanes))
      if (values[lane] != first) return set(slot, lanes, values);
    set(slot, lanes, first);
  }

  Unknowns& unknowns(Slot slot) { return headers[slot].unknowns; }
  LaneMask tainted(Slot slot) const { return headers[slot].tainted; }
  Taint taint(Slot slot, unsigned lane) const { return hasLane(tainted(slot), lane) ? taints[slot][lane] : 0; }
  void clearTaint(Slot slot, LaneMask lanes) { headers[slot].tainted &= ~lanes; }
  /// `from` is tainted in all of `lanes`, and `to` in none but those.
  void copyTaint(Slot to, Slot from, LaneMask lanes) {
    taints[to] = taints[from];
    headers[to].tainted = lanes;
  }
  void setTaint(Slot slot, unsigned lane, Taint taint) {
    if (taint == 0) return clearTaint(slot, laneBit(lane));
    headers[slot].tainted |= laneBit(lane);
    taints[slot][lane] = taint;
  }

private:
  struct Header {
    uint64_t scalar = 0;
    LaneMask uniform = AllLanes; ///< The lanes whose value is `scalar`.
    LaneMask stale = AllLanes;   ///< Those of them that the vector does not show yet.
    Unknowns unknowns = 0;
    LaneMask tainted = 0;
  };

  void spread(Slot slot, LaneMask lanes) {
    Header& header = headers[slot];
    const LaneMask missing = header.stale & lanes;
    if (missing == 0) return;
    if ((live & ~missing) == 0)
      vectors[slot].fill(header.scalar);
    else
      for (const unsigned lane : EachLane(missing)) vectors[slot][lane] = header.scalar;
    header.stale &= ~missing;
  }

  std::vector<Header> headers;
  std::unique_ptr<PerLane<uint64_t>[]> vectors; // NOLINT(modernize-avoid-c-arrays): most are never touched.
  std::vector<PerLane<Taint>> taints;
  LaneMask live;
};

} // namespace smemlint
