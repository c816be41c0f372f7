#include "rules/common/races.h"
#include "rules/common/tensor_memory.h"
#include "rules/common/witness.h"
#include "rules/common/wording.h"
#include "rules/registry.h"

#include <fmt/format.h>

#include <algorithm>

namespace smemlint::rules {
namespace {

struct Primitive {
  Missing missing;
  std::string_view name;
  std::string_view remedy;
};

constexpr Primitive Primitives[] = {
    {Missing::FormalProxyFence, "proxy fence",
     "widely used kernels do without it here, but the ISA asks for fence.proxy.async"},
    {Missing::ProxyFenceToRefill, "proxy fence",
     "a barrier does not order ordinary accesses before a bulk copy: put fence.proxy.async, in the earlier thread and "
     "before its barrier,"},
    {Missing::ClusterScope, "cluster scope",
     "an mbarrier operation has block scope unless it says otherwise: give .cluster to both the arrival and the wait"},
    {Missing::ProductCommit, "wait for the tensor core",
     "tcgen05 reads its operands until it ends: wait on the mbarrier of a tcgen05.commit"},
    {Missing::StoreWait, "wait on the mbarrier", "wait for the mbarrier phase that the asynchronous store completes"},
    {Missing::WarpBarrier, "warp barrier", "lanes of a warp do not run in lock step: put __syncwarp()"},
    {Missing::BlockBarrier, "block barrier", "put __syncthreads()"},
    {Missing::ClusterBarrier, "cluster barrier", "a block barrier does not reach other blocks: put cluster.sync()"},
    {Missing::WarpBarrierBeforeArrival, "warp barrier before the arrival",
     "one lane's arrival publishes only what is ordered before it: put __syncwarp() before the arrival"},
    {Missing::Fence, "fence",
     "a flag orders nothing by itself: use a release store and an acquire load, or __threadfence_block() in both "
     "threads,"},
    {Missing::ProxyFence, "proxy fence",
     "the async proxy does not see ordinary stores: put fence.proxy.async, in the writing thread and before its "
     "barrier,"},
    {Missing::CopyWait, "wait for the copy",
     "a barrier does not wait for a copy: let the copying thread wait for it (cp.async.wait_group), before any "
     "barrier,"},
    {Missing::BarrierWait, "wait on the mbarrier", "wait for the mbarrier phase that the copy completes"},
    {Missing::BulkWait, "wait for the bulk copy",
     "let the issuing thread wait for the copy (cp.async.bulk.wait_group.read), before any barrier,"},
    {Missing::MmaWait, "wait for the wgmma", "wgmma reads its operands until it is waited for: put wgmma.wait_group"},
};

/// Where the two accesses' chains of calls part, which is where something can be put between them.
std::pair<Location, Location> partingOf(const Place& first, const Place& second) {
  auto one = first.callers.rbegin();
  auto other = second.callers.rbegin();
  std::tie(one, other) = std::mismatch(one, first.callers.rend(), other, second.callers.rend());
  return {one == first.callers.rend() ? first.at : *one, other == second.callers.rend() ? second.at : *other};
}

std::string gapText(const KernelFacts& facts, const Race& race) {
  const Place& place = facts.sites[race.second.site].place;
  const Place& earlier = facts.sites[race.first.site].place;
  auto [from, to] = partingOf(earlier, place);
  if (from.line == to.line && earlier.ptx.line != 0 && place.ptx.line != 0)
    std::tie(from, to) = std::tie(earlier.ptx, place.ptx);
  if (race.sameRound) return fmt::format("between {} and {}", lineText(from, place.at), lineText(to, place.at));
  return fmt::format("between {} and {} of a later iteration", lineText(from, place.at), lineText(to, place.at));
}

Wording word(const KernelFacts& facts, const Race& race) {
  const Primitive& primitive = *std::ranges::find(Primitives, race.missing, &Primitive::missing);
  Wording wording{fmt::format("missing {}: {}", primitive.name, pairText(facts, race)),
                  fmt::format("{} {}", primitive.remedy, gapText(facts, race))};
  if (race.exclusive && race.missing == Missing::BlockBarrier)
    wording.advice = "they lie on different arms of a branch: split it around a __syncthreads(), or hand the data over "
                     "with a named barrier or an mbarrier";
  return wording;
}

/// Another block's shared memory exists only while that block runs.
Finding reportAbsentBlock(const KernelFacts& facts, const BadAccess& access) {
  const Site& site = facts.sites[access.step.site];
  const bool early = access.kind == BadAccess::Kind::BlockNotStarted;
  Finding finding{.severity = severityOf(access.evidence),
                  .location = site.place.at,
                  .message = fmt::format("missing cluster barrier: {} {} {} of block {}, which may {}",
                                         threadText(access.step, access.evidence.block, true), verbFor(site.kind),
                                         elementText(facts, access.element), access.limit,
                                         early ? "not have started" : "have exited")};
  addCallers(finding, site.place);
  addAdvice(finding, finding.location,
            early ? "put cluster.sync() before this access" : "put cluster.sync() between this access and the exit");
  addWitness(finding, facts, access.evidence);
  return finding;
}

Finding reportUnfinishedCopy(const KernelFacts& facts, const BadAccess& access) {
  const Place& place = facts.sites[access.step.site].place;
  Finding finding{.severity = severityOf(access.evidence),
                  .location = place.at,
                  .message = fmt::format(
                      "missing wait for the bulk copy: the block exits while the copy of {} may still be reading {}",
                      threadText(access.step, access.evidence.block), elementText(facts, access.element))};
  addCallers(finding, place);
  addAdvice(finding, place.at, access.remedy);
  addWitness(finding, facts, access.evidence);
  return finding;
}

} // namespace

std::vector<Finding> findMissingBarriers(const KernelFacts& facts, const Settings& /*settings*/) {
  std::vector<Finding> findings = reportRaces(facts, Remedy::Synchronise, word);
  for (const BadAccess& access : facts.badAccesses)
    if (access.kind == BadAccess::Kind::BlockNotStarted || access.kind == BadAccess::Kind::BlockHasExited)
      findings.push_back(reportAbsentBlock(facts, access));
    else if (access.kind == BadAccess::Kind::OutlivesBlock)
      findings.push_back(reportUnfinishedCopy(facts, access));
    else if (access.kind == BadAccess::Kind::TensorRace)
      findings.push_back(reportTensorMemory(facts, access, "missing order: "));
  return oneForEachPlace(std::move(findings));
}

} // namespace smemlint::rules
