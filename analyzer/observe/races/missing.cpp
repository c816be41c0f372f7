#include "analyzer/observe/races/missing.h"

namespace smemlint::observe {

namespace {

/// For a pair whose earlier access is asynchronous.
std::optional<Missing> missingWait(const History& history, const RacingPair& pair, SiteKind kind) {
  bool canComplete = false;
  bool wasAwaited = false;
  for (const Completion& each : history.shadow.completionsOf(pair.earlier.ticket)) {
    if (!hasLane(each.lanes, pair.earlierLane)) continue;
    canComplete = true;
    wasAwaited |= !each.agent || std::ranges::any_of(history.warpgroups, [&](const auto& entry) {
      return entry.second.agent == each.agent && entry.second.finished >= each.time;
    });
  }
  if (!wasAwaited) {
    if (kind == SiteKind::MmaRead) return history.tensorCores.empty() ? Missing::MmaWait : Missing::ProductCommit;
    if (kind == SiteKind::Store || kind == SiteKind::Atomic) return Missing::StoreWait;
    if (kind == SiteKind::BulkWrite || canComplete) return Missing::BarrierWait;
    return kind == SiteKind::AsyncCopy ? Missing::CopyWait : Missing::BulkWait;
  }
  // A wait that comes after the barrier is too late for every thread but the issuer.
  if (kind == SiteKind::AsyncCopy && pair.earlier.time <= history.shadow.lastFullBarrier()) return Missing::CopyWait;
  return std::nullopt;
}

} // namespace

Missing missingFor(const Machine& machine, const History& history, const RacingPair& pair) {
  if (pair.proxyFence) return *pair.proxyFence;
  const Record& earlier = pair.earlier;
  const Record& later = pair.later;
  const SiteKind kind = machine.program.sites[earlier.site].kind;
  if (earlier.isAsynchronous() && earlier.time != later.time)
    if (const auto wait = missingWait(history, pair, kind)) return *wait;
  const bool acrossBlocks = machine.warps[earlier.warp].rank != machine.warps[later.warp].rank;
  const Clock& known = history.order.knownTo(later.warp, pair.laterLane);
  if (acrossBlocks && known[history.order.executed(threadOf(earlier.warp, pair.earlierLane))] >= earlier.time)
    return Missing::ClusterScope;
  const History::Attempts& from = history.attempts[earlier.warp];
  const History::Attempts& to = history.attempts[later.warp];
  if (!earlier.isAsynchronous() && from.signalled[pair.earlierLane] > earlier.time &&
      to.polled[pair.laterLane] > earlier.time)
    return Missing::Fence;
  const bool inOneWarp = earlier.warp == later.warp;
  if (!inOneWarp && from.lastArrival > earlier.time && from.arrived[pair.earlierLane] < earlier.time)
    return Missing::WarpBarrierBeforeArrival;
  if (acrossBlocks) return Missing::ClusterBarrier;
  return inOneWarp && kind != SiteKind::MmaRead ? Missing::WarpBarrier : Missing::BlockBarrier;
}

} // namespace smemlint::observe
