// Follows, beside one period of a loop, how each value of a warp would differ in the periods after it.
#pragma once

#include "analyzer/execute/registers.h"

namespace smemlint {

constexpr uint64_t MaxPeriod = 4096;

struct Drift {
  enum class Kind : uint8_t {
    Steady, ///< The same in every period.
    Linear, ///< It grows by `step` in each, modulo 2 to the `bits`.
    Unknown,
  };

  Kind kind = Kind::Steady;
  uint8_t bits = 64;
  int64_t step = 0;
  uint64_t wish = 1; ///< For `Unknown`: a period this many times as long might make it steady.

  bool operator==(const Drift&) const = default;
  bool isSteady() const { return kind == Kind::Steady; }
  static Drift linear(uint64_t step, unsigned bits);
  static Drift unknown(uint64_t wish = 1) { return {.kind = Kind::Unknown, .wish = wish <= MaxPeriod ? wish : 1}; }
};

class Drifts {
public:
  static constexpr uint64_t Endless = ~uint64_t{0};

  explicit Drifts(uint32_t slots) : entries(slots) {}

  Drift of(Slot slot, LaneMask lanes) const;
  /// As `of`, for a use that is `bits` wide.
  Drift widened(const Registers& registers, Slot slot, LaneMask lanes, unsigned bits);
  /// Steady if all the op's operands are, and otherwise unknown.
  Drift ofOperands(const Op& op, LaneMask lanes) const;
  void set(Slot slot, LaneMask lanes, Drift drift);
  /// Call it before the pure op is computed.
  void follow(const Op& op, const Registers& registers, LaneMask lanes);

  /// For how many further periods no comparison changes its answer, and no value wraps where that matters.
  uint64_t horizon() const { return periods; }

private:
  class Rule;

  struct Entry {
    Drift drift;
    LaneMask drifting = 0; ///< The other lanes are steady,
    LaneMask lost = 0;     ///< but for these, whose own drift has been overwritten.
  };

  std::vector<Entry> entries;
  uint64_t periods = Endless;
};

} // namespace smemlint
