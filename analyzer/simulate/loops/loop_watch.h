// What a warp learns while it tries to show that a loop is periodic.
#pragma once

#include "analyzer/simulate/loops/steady_locals.h"
#include "analyzer/simulate/loops/strides.h"

#include <set>

namespace smemlint::simulate {

struct Warp;

/// When the warps try a loop, and with which period.
struct LoopSchedule {
  static constexpr uint32_t FirstSpacing = 8;

  uint64_t spacing = FirstSpacing; ///< A power of two. Tries start in the rounds that it divides.
  uint32_t period = 1;
  uint32_t version = 0; ///< Counts its changes, each of which ends the tries under way.
  unsigned guesses = 0;
  bool succeeded = false;
  bool samplesRounds = false; ///< The run is long, so rounds that differ only by sampled data count as alike.
  /// The warps whose last try failed without `SteadyLocals`. In the others, its assumptions could only do harm.
  std::set<const Warp*> followLocals;
};

/// One period shows by how much the loop's variables change. The next follows that stride through every op, and is a
/// proof by induction if it ends with the same stride and nothing on the way was decided by one.
struct LoopWatch {
  struct Variable {
    PerLane<uint64_t> start;
    Stride stride;
  };

  const ir::Edge* edge;
  uint8_t depth; ///< Of the loop.
  LaneMask lanes;
  uint32_t period;
  uint32_t version;
  uint32_t endRound;
  std::vector<Variable> variables; ///< For each of the edge's moves.

  // The rest is filled in the second period.
  std::optional<Strides> strides;
  std::optional<SteadyLocals> locals; ///< Where the values in memory may be lost.
  uint64_t steps = 0;
  uint32_t site = 0; ///< Some place in the loop.
  bool meetsBlock = false;
  bool loadsValues = false; ///< From memory that the kernel can write.
  bool storesValues = false;
  bool storesNewData = false;
  bool samplesRounds = false; ///< As in its schedule.
  bool losesRounds = false;   ///< They do differ.
};

} // namespace smemlint::simulate
