// What the race observer keeps of an access.
#pragma once

#include "analyzer/ir/ordering.h"
#include "analyzer/observe/races/happens_before.h"

namespace smemlint::observe {

/// Names an asynchronous operation.
enum class Ticket : uint32_t { None }; // NOLINT(performance-enum-size): all its values are used.

/// One way to know that lanes of an asynchronous operation have completed.
struct Completion {
  LaneMask lanes = 0;
  std::optional<uint32_t> agent; ///< Whose entry in a clock must have reached `time`; otherwise the issuer's.
  Time time = 0;
};

/// An access of some lanes of one warp.
struct Record {
  uint32_t site = 0;
  Time time = 0;
  Ticket ticket = Ticket::None;
  LaneMask lanes = 0;
  uint16_t warp = 0;
  uint8_t bytes = 0; ///< Which of the word's four.
  ir::Strength strength;
  Unknowns address = 0;
  Unknowns control = 0;
  Rounds rounds{};

  bool isAsynchronous() const { return ticket != Ticket::None; }
};

/// Words of the whole cluster's shared memory.
struct Stretch {
  uint32_t begin = UINT32_MAX;
  uint32_t end = 0;

  bool operator==(const Stretch&) const = default;
  bool meets(const Stretch& other) const { return begin < other.end && other.begin < end; }
  bool holds(const Stretch& other) const { return begin <= other.begin && other.end <= end; }
  void cover(const Stretch& other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
};

struct Touch {
  Record who;
  unsigned bytes = 0;
  bool isInAsyncProxy = false;
  Stretch words;              ///< It has all that any lane touches.
  PerLane<uint32_t> position; ///< In the shared memory of the whole cluster.
};

} // namespace smemlint::observe
