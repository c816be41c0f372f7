// The state of one block, or of one cluster, while it runs a program. Observers may read all of it.
#pragma once

#include "analyzer/simulate/events.h"
#include "analyzer/simulate/outcome.h"

namespace smemlint::simulate {

/// The few things that a run does or leaves out for the sake of its observers.
struct Options {
  bool exactCopySources = false; ///< Rounds are skipped only if each copy's source repeats its place in a cache line.
  bool locatesMatrixOperands = true;
  bool marksRacingReads = true; ///< `Sample::racingReads` names sites of this program.
  bool rejectsZeroDivisors = true;
  bool stepsPassTime = true;  ///< Otherwise more arithmetic changes neither the clock nor what global atomics give.
  bool samplesRounds = false; ///< A long run may skip rounds that differ only by sampled data.
};

struct Machine {
  Machine(const ir::Program& program, const std::vector<SharedArray>& arrays, const Sample& sample, Options options);

  const ir::Program& program;
  const std::vector<SharedArray>& arrays;
  const Sample& sample;
  Options options;
  event::Bus bus;
  Outcome outcome;

  uint32_t blocks;
  uint32_t warpsPerBlock;
  std::vector<Warp> warps;
  Storage memory;                                         ///< Shared, by position.
  std::vector<std::map<uint32_t, BlockBarrier>> barriers; ///< For each block, by id.
  std::map<uint32_t, Mbarrier> mbarriers;                 ///< By position.
  uint32_t clusterPhase = 0;
  std::vector<std::map<uint32_t, uint32_t>>
      tensorColumns; ///< For each block, the length of each allocation by its start.
  std::map<std::pair<uint32_t, uint32_t>, bool> exchangesApart; ///< What collectives.cpp has worked out, by two ops.

  std::vector<Split> forked;  ///< Split off by the running split, and not yet in its warp's list.
  bool restartsRound = false; ///< The whole block has met, so the warps run in their order again.
  bool endsTurn = false;      ///< The running warp gives way to the next.
  uint64_t changes = 0;       ///< Counts what a waiting thread might notice.
  std::map<uint32_t, LoopSchedule> schedules;

  Unknowns syncControl = 0; ///< The unknowns that have decided whether something synchronises, since the last barrier.
  std::optional<uint32_t> opaqueSite;
  bool hadManyDataRounds = false;
  bool sawUnmodelled = false;

  uint64_t looksAtTime = 0;

  uint64_t now() { return options.stepsPassTime ? outcome.steps : ++looksAtTime; }
  auto warpsOf(uint32_t rank) { return std::span(warps).subspan(size_t{rank} * warpsPerBlock, warpsPerBlock); }
  auto warpsOf(uint32_t rank) const { return std::span(warps).subspan(size_t{rank} * warpsPerBlock, warpsPerBlock); }
};

} // namespace smemlint::simulate
