#include "analyzer/fix/orderings.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace smemlint::fix {
namespace {

using llvm::StringRef;

/// For the further barriers that one fix may need.
constexpr unsigned MaxFollowUps = 2;
constexpr size_t ProposalsForFollowUp = 4;

/// Adds barriers for the races that the first one has brought to light.
std::optional<Attempt> followUp(Attempt last, const Attempts::Owner& owner, unsigned left, Attempts& attempts) {
  if (!last.regression) return last;
  if (!last.regression->revealed || left == 0) return std::nullopt;
  const SourceLines lines([&](const std::string& path) {
    return last.drafts.contains(path) ? last.drafts.at(path).text() : attempts.file.lines.textOf(path);
  });
  const Finding& revealed = *last.regression->revealed;
  const std::vector<rules::Proposal> proposals = rules::proposeOrderings(revealed, {last.outline, lines});
  for (const rules::Proposal& proposal : llvm::ArrayRef(proposals).take_front(ProposalsForFollowUp)) {
    const auto [path, line] = originOf(proposal.location, last.drafts);
    const bool sameOwner = attempts.ownerOf({path, line, proposal.location.column}) == owner;
    auto next = attempts.attempt(proposal.edits, sameOwner ? owner : std::nullopt, Aim::Ordering, last.drafts);
    if (!next || (next->regression && next->regression->reason == last.regression->reason)) continue;
    return followUp(std::move(*next), sameOwner ? owner : std::nullopt, left - 1, attempts);
  }
  return std::nullopt;
}

size_t unsureBarriersOf(const std::string& kernel, const Report& report) {
  size_t most = 0;
  for (const KernelReport& entry : report.kernels)
    if (entry.kernel.name == kernel) most = std::max(most, entry.unsureBarriers.size());
  return most;
}

/// Samples cannot show that all threads always come to a barrier, or that two always share a warp. Where unknowns
/// decide the first, the edit is refused, and where they decide the second, it needs a proof.
bool holdsForAllInputs(const Attempt& attempt, const Finding& finding, Attempts& attempts) {
  std::set<std::string> own;
  for (const KernelReport& entry : attempt.report.kernels) {
    if (entry.unsureBarriers.size() > unsureBarriersOf(entry.kernel.name, attempts.before())) return false;
    if (concerns(finding, entry.kernel.name)) own.insert(entry.kernel.plainName);
  }
  const auto addsWarpBarrier = [](const auto& entry) {
    return llvm::any_of(entry.second.changes(), [](const Draft::Change& change) {
      return StringRef(change.after).count("__syncwarp") > StringRef(change.before).count("__syncwarp");
    });
  };
  if (llvm::none_of(attempt.drafts, addsWarpBarrier) ||
      llvm::all_of(finding.pairs, std::mem_fn(&RacePlaces::staysInWarp)))
    return true;
  return attempts.provesFree(attempt.drafts, own);
}

} // namespace

void order(const Finding& finding, std::vector<Finding>& findings, Attempts& attempts) {
  for (rules::Proposal& proposal : rules::proposeOrderings(finding, attempts.source)) {
    const auto owner = attempts.ownerOf(proposal.location);
    auto result = attempts.attempt(proposal.edits, owner, Aim::Ordering, {}, &finding);
    if (!result || !removes(*result, finding)) continue;
    const bool needsMore = result->regression.has_value();
    result = followUp(std::move(*result), owner, MaxFollowUps, attempts);
    if (!result || !holdsForAllInputs(*result, finding, attempts)) continue;
    // A race that a proof has found may need all of its effort to be found again. Only an edit that has passed the
    // other tests gets that.
    if (attempts.file.settings.prove) {
      result = attempts.attempt({}, needsMore ? std::nullopt : owner, Aim::Proof, result->drafts);
      if (!result || result->regression || !removes(*result, finding)) continue;
    }
    proposal.message += " orders them";
    if (needsMore) {
      proposal.message += "; the fix also orders the accesses that then turn out to race";
      proposal.edits.clear();
      for (const auto& [path, draft] : result->drafts)
        for (const Draft::Change& change : draft.changes()) proposal.edits.push_back(editFor(path, change));
    }
    const Fix fix = attempts.verified(std::move(proposal));
    for (Finding& other : findings)
      if (isOpen(other) && other.rule == finding.rule && removes(*result, other)) other.fixes = {fix};
    return;
  }
}

} // namespace smemlint::fix
