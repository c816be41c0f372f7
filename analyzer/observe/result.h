// What the observers have seen of one run.
#pragma once

#include "analyzer/observe/coverage/coverage.h"
#include "analyzer/simulate/outcome.h"
#include "analyzer/target/traffic.h"

namespace smemlint::observe {

/// What a run saw of the tensor copies of one site, from which their size can be inferred.
struct TensorCopies {
  std::set<uint64_t> offsets;  ///< In the block's shared memory.
  uint64_t room = UINT64_MAX;  ///< To the end of the array or, for a copy out, of what has been written.
  uint64_t phaseBytes = 0;     ///< What its mbarrier expects of one phase,
  std::vector<uint32_t> phase; ///< and the sites of all that phase's copies.
};

/// All the overruns of one site.
struct Overruns {
  uint64_t count = 0;
  int64_t farthest = 0;
};

struct RunResult : simulate::Outcome, Coverage {
  using Coverage::Coverage;

  std::vector<Race> races;
  bool excusedRace = false;     ///< Something that is not modelled may have ordered two accesses.
  bool phasesVary = false;      ///< In another order of the warps, an mbarrier might pair other arrivals and waits.
  bool leftOutAccesses = false; ///< Of sites that had raced very often, so a rare pair may be missing.
  /// By the site of an arrival in a loop: whether it has come to an mbarrier after its first phase.
  std::map<uint32_t, bool> hasLapped;

  std::vector<BarrierFault> barrierFaults;

  std::vector<BadAccess> badAccesses;
  std::map<uint32_t, Overruns> overruns; ///< By site.
  bool readsUnwritten = false;

  std::map<uint32_t, AccessCost> costs;  ///< By site; `AccessCost::site` is left empty.
  std::vector<target::Pattern> patterns; ///< If asked for; none if there were too many.

  std::map<uint32_t, SectorCost> sectors; ///< By site; `SectorCost::site` is left empty.
  Digest digest;

  std::map<uint32_t, TensorCopies> tensorCopies;

  // These keep the first of each kind at each site.

  void add(const BadAccess& access) {
    const auto same = [&](const BadAccess& known) {
      return known.kind == access.kind && known.step.site == access.step.site;
    };
    if (std::ranges::none_of(badAccesses, same)) badAccesses.push_back(access);
  }

  void add(const BarrierFault& fault) {
    const auto same = [&](const BarrierFault& known) {
      return known.kind == fault.kind && known.waiting.site == fault.waiting.site;
    };
    if (std::ranges::none_of(barrierFaults, same)) barrierFaults.push_back(fault);
  }
};

} // namespace smemlint::observe
