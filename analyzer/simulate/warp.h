// One warp: its registers, and where each of its lanes is in the program.
#pragma once

#include "analyzer/simulate/loops/loop_watch.h"
#include "analyzer/simulate/registers.h"
#include "analyzer/simulate/storage.h"

namespace smemlint::simulate {

/// Lanes of one warp that are at the same instruction.
struct Split {
  enum class State : uint8_t {
    Ready,
    Polling,
    AtBarrier,
    AtWarpBarrier,
    AtClusterBarrier,
    AtCollective,
    AtWarpgroup,
    AtPeriodEnd,
    Done
  };

  /// The lanes are under a branch on unknowns until they reach `join`.
  struct Guard {
    uint32_t join;
    Unknowns unknowns;
  };

  uint32_t pc = 0;
  LaneMask lanes = 0;
  State state = State::Ready;
  Unknowns control = 0; ///< The union of the guards.
  Rounds rounds{};
  std::vector<Guard> guards;
  uint32_t awaited = 0; ///< The barrier's id, the lanes that a warp barrier needs, or a count of wgmma groups.
  const ir::Edge* pollEdge = nullptr;
  uint64_t changesSeen = 0;
  unsigned idleRounds = 0;
  bool stopsWaiting = false; ///< It goes through the next collective with whichever lanes are there.

  void add(Guard guard) {
    control |= guard.unknowns;
    const auto same = std::ranges::find(guards, guard.join, &Guard::join);
    if (same == guards.end())
      guards.push_back(guard);
    else
      same->unknowns |= guard.unknowns;
  }
};

struct Warp {
  uint32_t id = 0;          ///< Warps are numbered through the whole cluster.
  uint32_t rank = 0;        ///< Of its block in the cluster.
  uint32_t firstThread = 0; ///< In its block.
  LaneMask present = 0;
  LaneMask live = 0;
  Registers registers;
  Storage local;
  std::vector<Split> splits;
  std::array<std::optional<PerLane<uint64_t>>, 3> threadIndices; ///< By axis, from their first use.
  PerLane<uint32_t> clusterPhase{};
  uint32_t operandsIssued = 0; ///< Those of wgmma.
  uint32_t operandsRead = 0;   ///< By the warpgroup, if this is its first warp.
  uint32_t groupsCommitted = 0;
  std::optional<Step> exit; ///< Of the first of its threads to leave.

  std::unique_ptr<LoopWatch> watch;
  const ir::Edge* skippedLast = nullptr; ///< If its last try of a loop led to a skip.

  LaneMask exited() const { return present & ~live; }
  /// The id of the first of the four warps that issue a wgmma together.
  uint32_t warpgroup() const { return id - (firstThread / WarpSize % 4); }
  /// What it does now may turn out to stand for many later periods of a loop too.
  bool mayBeRepeated() const { return watch && watch->strides; }
};

/// One split at one op.
struct At {
  Warp& warp;
  Split& split;
  const ir::Op& op;

  uint64_t operand(unsigned index, unsigned lane) const { return warp.registers.at(op.in[index], lane); }
  uint64_t firstOperand(unsigned index) const { return operand(index, firstLane(split.lanes)); }
  Unknowns unknownsOf(unsigned index) const { return warp.registers.unknowns(op.in[index]); }
  Unknowns unknowns() const { return unknownsOf(0) | unknownsOf(1) | unknownsOf(2) | unknownsOf(3); }
  Step step(unsigned lane) const { return {op.site, warp.firstThread + lane, warp.rank, split.rounds}; }
};

} // namespace smemlint::simulate
