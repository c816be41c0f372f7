// Marks on registers and bytes whose values come from a read of unwritten shared memory.
#pragma once

#include "analyzer/ir/program.h"
#include "analyzer/model/lanes.h"

namespace smemlint::observe {

/// Names such a read. Where two meet in one value, the later and so the greater one is kept.
enum class Taint : uint16_t { None }; // NOLINT(performance-enum-size): all its values are used.

class RegisterTaints {
public:
  explicit RegisterTaints(uint32_t slots) : masks(slots) {}

  bool isEmpty() const { return taints.empty(); }
  LaneMask tainted(ir::Slot slot) const { return masks[slot]; }
  Taint at(ir::Slot slot, unsigned lane) const { return hasLane(masks[slot], lane) ? taints[slot][lane] : Taint::None; }
  void clear(ir::Slot slot, LaneMask lanes) { masks[slot] &= ~lanes; }

  void set(ir::Slot slot, unsigned lane, Taint taint) {
    if (taint == Taint::None) return clear(slot, laneBit(lane));
    taints.resize(masks.size());
    masks[slot] |= laneBit(lane);
    taints[slot][lane] = taint;
  }

  /// `from` is tainted in all of `lanes`, and `to` in none but those.
  void copy(ir::Slot to, ir::Slot from, LaneMask lanes) {
    taints[to] = taints[from];
    masks[to] = lanes;
  }

private:
  std::vector<LaneMask> masks;
  std::vector<PerLane<Taint>> taints; ///< Empty until there is one.
};

class MemoryTaints {
public:
  bool isEmpty() const { return taints.empty(); }

  Taint at(uint64_t position, unsigned bytes) const {
    Taint taint = Taint::None;
    for (uint64_t byte = position; byte < std::min<uint64_t>(position + bytes, taints.size()); ++byte)
      taint = std::max(taint, taints[byte]);
    return taint;
  }

  void set(uint64_t position, unsigned bytes, Taint taint) {
    if (taint != Taint::None && position + bytes > taints.size()) taints.resize(position + bytes);
    for (uint64_t byte = position; byte < std::min<uint64_t>(position + bytes, taints.size()); ++byte)
      taints[byte] = taint;
  }

private:
  std::vector<Taint> taints; ///< Up to the last byte that has had one.
};

} // namespace smemlint::observe
