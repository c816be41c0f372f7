#include "analyzer/fix/layouts.h"

#include "analyzer/target/traffic.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace smemlint::fix {
namespace {

/// Of an array's waste: what a layout must save if it leaves the finding.
constexpr uint64_t LesseningPercent = 50;

class LayoutSearch {
public:
  explicit LayoutSearch(Attempts& attempts) : attempts(attempts) {}

  /// Predictions only choose what to try. Gives why the best of them is no fix, if none is.
  std::string tryLayouts(const rules::LayoutProposals& proposals, const std::vector<Finding*>& group) {
    const Finding& worst = *group.front();
    std::optional<std::pair<const rules::Proposal*, Attempt>> best;
    uint64_t least = worst.traffic->wavefronts;
    uint64_t tooLittle = least; // The best prediction of a layout that turned out to save too little.
    std::string reason;
    std::map<std::vector<Edit>, std::optional<Attempt>> probes;
    for (const auto& [proposal, probe, shrinks, changesOtherKernels] : proposals.layouts) {
      if (proposal.edits.empty() || proposal.saving->after >= std::min(least, tooLittle)) continue;
      if (const auto known = probes.find(probe); known != probes.end() && (!known->second || known->second->regression))
        continue;
      const auto owner = changesOtherKernels ? std::nullopt : attempts.ownerOf(proposal.location);
      auto result = attempts.attempt(proposal.edits, owner, shrinks ? Aim::SmallerLayout : Aim::Layout);
      if (!result) continue;
      const KernelReport* after = entriesOf(worst, *result).second;
      if (!result->regression && (!after || after->wavefronts.taken >= least))
        result->regression = {"the compiler then merges fewer accesses, and nothing is gained"};
      const auto isMended = [&](const Finding* each) { return mends(*result, *each); };
      if (!result->regression && llvm::none_of(group, isMended)) {
        result->regression = {"most of the conflict would remain"};
        tooLittle = std::min(tooLittle, proposal.saving->after);
      }
      if (!result->regression) {
        const auto [known, added] = probes.try_emplace(probe);
        auto& probed = known->second;
        if (added) probed = attempts.attempt(probe, owner, Aim::Probe);
        if (!probed) continue;
        if (probed->regression)
          result->regression = {"a subscript may leave its row"};
        else if (!computesTheSame(result->report, probed->report))
          result->regression = {"the kernel would then compute other values"};
      }
      if (reason.empty()) reason = result->regression.value_or(Regression()).reason;
      if (result->regression) continue;
      least = after->wavefronts.taken;
      best = {&proposal, std::move(*result)};
    }
    if (!best) return reason;
    for (Finding* each : group)
      if (mends(best->second, *each) && entriesOf(*each, best->second).second)
        each->fixes = {describe(*best->first, *each, best->second)};
    return "";
  }

private:
  /// The entries of one kernel keep their order, so the one that had the finding has the same place afterwards.
  std::pair<const KernelReport*, const KernelReport*> entriesOf(const Finding& finding, const Attempt& attempt) const {
    const auto isOwn = [&](const KernelReport& each) { return each.kernel.name == finding.kernel; };
    for (const auto& [before, after] : llvm::zip(llvm::make_filter_range(attempts.file.report.kernels, isOwn),
                                                 llvm::make_filter_range(attempt.report.kernels, isOwn)))
      if (before.wavefronts.taken == finding.traffic->wavefronts) return {&before, &after};
    return {};
  }

  /// The strides of a scan or a butterfly leave every simple layout some conflict, and most of it can still go.
  bool mends(const Attempt& attempt, const Finding& finding) const {
    if (removes(attempt, finding)) return true;
    const KernelReport* after = entriesOf(finding, attempt).second;
    const uint64_t waste = target::wasteIn(*finding.traffic, finding.element.array);
    return after && after->status == Status::Analysed &&
           after->wavefronts.taken + (waste * LesseningPercent / 100) < finding.traffic->wavefronts;
  }

  Fix describe(rules::Proposal proposal, const Finding& finding, const Attempt& attempt) const {
    const KernelReport& after = *entriesOf(finding, attempt).second;
    proposal.saving->before = finding.traffic->wavefronts;
    proposal.saving->after = after.wavefronts.taken;
    for (const AccessCost& access : after.accesses)
      if (originOf(access.site.place.at, attempt.drafts) == originOf(finding.location, {}) && access.witness.map &&
          writes(access.site.kind) == finding.conflict->writes &&
          after.arrays[access.witness.elements[0].array].name == finding.conflict->array &&
          (!proposal.banks || access.witness.map->turns() > proposal.banks->turns()))
        proposal.banks = access.witness.map;
    proposal.message += (removes(attempt, finding) ? " removes the conflict: " : " removes most of the conflict: ") +
                        rules::savingText(*proposal.saving, true);
    return attempts.verified(std::move(proposal));
  }

  Attempts& attempts;
};

} // namespace

void layOut(const Finding& worst, std::vector<Finding>& findings, Attempts& attempts) {
  const Location& declared = worst.traffic->arrays[worst.element.array].declared;
  std::vector<Finding*> group;
  for (Finding& each : findings)
    if (isOpen(each) && each.traffic && each.traffic->arrays[each.element.array].declared == declared)
      group.push_back(&each);

  const rules::LayoutProposals proposals = rules::proposeLayouts(worst, attempts.source);
  std::string reason = LayoutSearch(attempts).tryLayouts(proposals, group);
  if (reason.empty()) reason = proposals.obstacle;
  if (llvm::any_of(group, [](const Finding* each) { return each->editingFix(); })) return;
  if (!proposals.layouts.empty()) {
    Fix advice = proposals.layouts.front().fix;
    advice.edits.clear();
    advice.message = fmt::format("after {}, {}{}{}", advice.message, rules::savingText(*advice.saving, false),
                                 reason.empty() ? "" : "; no edit is offered, as ", reason);
    group.front()->fixes.push_back(std::move(advice));
  }
  for (Finding* each : group)
    if (auto advice = rules::adviseOnRuns(*each)) each->fixes.push_back(std::move(*advice));
}

} // namespace smemlint::fix
