// What the parts of the race observer share: the clocks, the accesses so far, and what completes asynchronous ones.
#pragma once

#include "analyzer/observe/observers.h"
#include "analyzer/observe/races/shadow.h"

namespace smemlint::observe {

struct History {
  explicit History(const Machine& machine)
      : order(machine.warps.size()), shadow(order, machine.warpsPerBlock), attempts(machine.warps.size()),
        productsAwaited(machine.warps.size()) {}

  /// When each lane last did these. They tell a message which primitive is missing.
  struct Attempts {
    PerLane<Time> signalled{};
    PerLane<Time> polled{};
    PerLane<Time> arrived{};
    Time lastArrival = 0; ///< Of any lane.
    Time unmodelled = 0;
  };

  struct MbarrierClocks {
    uint32_t agent = 0;
    ClockJoin arrivals;
    SharedClock completed;
    ClockJoin fromOtherBlocks; ///< What only a wait of cluster scope learns.
    SharedClock completedByOthers;
  };

  struct Warpgroup {
    uint32_t agent = 0;
    uint32_t finished = 0; ///< The groups that some warp has waited for.
  };

  /// The agent that completes a thread's `tcgen05` work.
  uint32_t tensorCoreOf(uint32_t thread) {
    const auto [entry, added] = tensorCores.try_emplace(thread);
    if (added) entry->second = order.newAgent();
    return entry->second;
  }

  HappensBefore order;
  Shadow shadow;
  std::vector<Attempts> attempts;               ///< For each warp.
  std::map<uint32_t, MbarrierClocks> mbarriers; ///< By position.
  std::map<uint32_t, Warpgroup> warpgroups;     ///< By their first warp.
  std::map<uint32_t, uint32_t> tensorCores;
  std::vector<Time> productsAwaited; ///< For each warp, when it issued the last wgmma that is known to have ended.
};

inline Threads threadsOf(const At& at) { return {at.warp.id, at.split.lanes}; }

inline Step stepOf(const Machine& machine, const Record& record, unsigned lane) {
  const Warp& warp = machine.warps[record.warp];
  return {record.site, warp.firstThread + lane, warp.rank, record.rounds};
}

} // namespace smemlint::observe
