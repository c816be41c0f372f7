#include "analyzer/fix/fix_search.h"

#include "analyzer/fix/regressions.h"
#include "analyzer/input/sources/project.h"
#include "analyzer/model/phases.h"
#include "analyzer/target/traffic.h"
#include "rules/proposals.h"

#include <fmt/format.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace smemlint::fix {
namespace {

using llvm::StringRef;

struct Budget {
  unsigned analyses;
  uint64_t steps;
};

constexpr Budget Quick{.analyses = 10, .steps = 4'000'000};
constexpr Budget Thorough{.analyses = 500, .steps = 2'000'000'000};
/// Lowering a kernel takes about as long as this many steps.
constexpr uint64_t StepsForKernel = 50'000;
constexpr uint64_t StepsForProof = 250'000;
constexpr unsigned SolverLimitForEdit = 1'000'000;
/// Of an array's waste: what a layout must save if it leaves the finding.
constexpr uint64_t LesseningPercent = 50;
/// For the further barriers that one fix may need.
constexpr unsigned MaxFollowUps = 2;
constexpr size_t ProposalsForFollowUp = 4;

/// What an analysis of edited text is for. A probe keeps the layout, and checks the subscripts.
enum class Aim : uint8_t { Ordering, Proof, Layout, SmallerLayout, Probe };

struct Attempt {
  Drafts drafts;
  Outline outline;
  Report report;
  std::optional<Regression> regression;
};

bool isOpen(const Finding& finding) { return finding.severity != Severity::Note && finding.fixes.empty(); }

bool concerns(const Finding& finding, const std::string& kernel) {
  return finding.kernel == kernel || llvm::is_contained(finding.alsoIn, kernel);
}

/// A lambda among a template's arguments is named by its line, which an edit may move.
void restoreNames(Report& edited, const Report& original) {
  std::map<std::string, std::string> byMangled;
  for (const KernelReport& entry : original.kernels) byMangled[entry.kernel.mangled] = entry.kernel.name;
  std::map<std::string, std::string> earlier;
  for (KernelReport& entry : edited.kernels)
    if (!entry.kernel.mangled.empty() && byMangled.contains(entry.kernel.mangled))
      entry.kernel.name = earlier[entry.kernel.name] = byMangled.at(entry.kernel.mangled);
  for (Finding& finding : edited.findings)
    if (earlier.contains(finding.kernel)) finding.kernel = earlier.at(finding.kernel);
}

class FixSearch {
public:
  FixSearch(std::vector<Finding>& findings, const Analysed& file)
      : findings(findings), file(file), source{file.outline, file.lines},
        budget(file.settings.fixes == FixEffort::Quick ? Quick : Thorough) {}

  bool run() {
    const InPhase phase(Phase::Fix);
    for (Finding& finding : findings)
      if (isOpen(finding) && finding.rule == "smem-missing-barrier" && isUnderstood(finding)) order(finding);
    for (Finding& finding : findings)
      if (isOpen(finding) && finding.traffic) rules::narrowToMember(finding, source.outline);
    for (Finding& finding : findings)
      if (isOpen(finding) && finding.conflict && finding.traffic && isUnderstood(finding)) layOut(finding);
    return !exhausted;
  }

private:
  /// The plain name of the kernel whose own text holds this place. Any kernel may reach other text.
  std::optional<std::string> ownerOf(const Location& at) const {
    const auto next = source.outline.statements.upper_bound(at);
    const Statement* around = nullptr;
    for (const auto& entry : llvm::make_range(source.outline.statements.lower_bound({at.file}), next))
      if (at < entry.second.end) around = &entry.second;
    for (const KernelReport& entry : file.report.kernels)
      if (around && entry.kernel.location == around->function && (entry.launch || entry.kernel.annotations.empty()))
        return entry.kernel.plainName;
    return std::nullopt;
  }

  /// Then the launches stay as they are. That goes without saying for a barrier or a wait.
  bool areOfDeviceCode(const Drafts& drafts) const {
    for (const auto& [path, draft] : drafts)
      for (const Draft::Change& change : draft.changes()) {
        const auto holdsIt = [&](const Statement& each) {
          return !each.runsOnHost && each.function.file == path && each.function.line <= change.line &&
                 change.line <= each.end.line;
        };
        if (StringRef(change.before).contains("<<<") ||
            llvm::none_of(llvm::make_second_range(source.outline.statements), holdsIt))
          return false;
      }
    return true;
  }

  bool affords(const KernelFilter& wanted, uint64_t stepsForKernel = StepsForKernel) {
    uint64_t steps = 0;
    for (const KernelReport& entry : file.report.kernels)
      if (wanted(entry.kernel.plainName)) steps += entry.steps + stepsForKernel;
    if (analyses == budget.analyses || steps > budget.steps) {
      exhausted = true;
      return false;
    }
    budget.steps -= steps;
    ++analyses;
    return true;
  }

  Attempt analyse(const Drafts& drafts, const KernelFilter& wanted, Aim aim) const {
    Settings edited = file.settings;
    if (aim != Aim::Proof || !std::exchange(edited.prove, true))
      edited.solverLimit = std::min(edited.solverLimit, SolverLimitForEdit);
    edited.digestsValues = aim != Aim::Ordering && aim != Aim::Proof;
    edited.fixes = FixEffort::None;
    edited.verifiesEdit = true;
    for (const auto& [path, draft] : drafts) edited.unsaved[sources::realPathOf(path)] = draft.text();
    auto [outline, report] =
        file.analyse(edited, wanted, !edited.digestsValues || areOfDeviceCode(drafts) ? &drafts : nullptr);
    restoreNames(report, file.report);
    return {drafts, std::move(outline), std::move(report)};
  }

  /// `edits` come on top of `drafts`.
  std::optional<Attempt> attempt(const std::vector<Edit>& edits, const std::optional<std::string>& owner, Aim aim,
                                 Drafts drafts = {}) {
    const auto inLibrary = [&](const Edit& edit) { return file.index.isLibrary(edit.at.file); };
    if (llvm::any_of(edits, inLibrary) || !applyEdits(drafts, edits, file.lines)) return std::nullopt;
    const KernelFilter wanted = [&](const std::string& name) { return !owner || name == *owner; };
    if (!affords(wanted)) return std::nullopt;
    // The kernels that --kernel leaves out must not suffer either.
    if (!owner && file.settings.kernels != "*" && !everyKernel) everyKernel = analyse({}, wanted, Aim::Ordering).report;
    Attempt result = analyse(drafts, wanted, aim);
    Change change = aim == Aim::Layout ? Change::Layout : Change::Other;
    if (aim == Aim::SmallerLayout) change = Change::SmallerLayout;
    result.regression = regressionIn(result.report, everyKernel ? *everyKernel : file.report, result.drafts, change);
    return result;
  }

  /// Whether the kernels that had the finding were analysed in full, and none has it now.
  static bool removes(const Attempt& attempt, const Finding& finding) {
    const auto linesOf = [](const RacePlaces& pair, const Drafts& drafts) {
      return std::tuple(originOf(pair.first.at, drafts), originOf(pair.second.at, drafts), pair.loop.has_value());
    };
    const auto isOwnPair = [&](const RacePlaces& pair) {
      return llvm::any_of(finding.pairs,
                          [&](const RacePlaces& own) { return linesOf(own, {}) == linesOf(pair, attempt.drafts); });
    };
    const auto remains = [&](const Finding& other) {
      if (!concerns(finding, other.kernel)) return false;
      // A race that only drops to a note is still there.
      if (llvm::any_of(other.pairs, isOwnPair)) return true;
      return other.rule == finding.rule && other.severity != Severity::Note &&
             originOf(other.location, attempt.drafts) == originOf(finding.location, {}) &&
             (!other.conflict ||
              (other.conflict->writes == finding.conflict->writes && other.conflict->array == finding.conflict->array));
    };
    const auto own = llvm::make_filter_range(
        attempt.report.kernels, [&](const KernelReport& each) { return concerns(finding, each.kernel.name); });
    return !own.empty() &&
           llvm::all_of(own, [](const KernelReport& each) { return each.status == Status::Analysed; }) &&
           llvm::none_of(attempt.report.findings, remains);
  }

  Fix verified(Fix fix) const {
    fix.source = file.path;
    std::set<std::string> edited;
    for (const Edit& edit : fix.edits) edited.insert(edit.at.file);
    for (const std::string& own : edited)
      for (const auto& [path, hash] : file.dependencies.contents)
        if (path == own || (StringRef(path).ends_with(llvm::sys::path::filename(own)) &&
                            sources::realPathOf(path) == sources::realPathOf(own)))
          fix.basis[own] = hash;
    return fix;
  }

  /// Adds barriers for the races that the first one has brought to light.
  std::optional<Attempt> followUp(Attempt last, const std::optional<std::string>& owner, unsigned left) {
    if (!last.regression) return last;
    if (!last.regression->revealed || left == 0) return std::nullopt;
    const SourceLines lines([&](const std::string& path) {
      return last.drafts.contains(path) ? last.drafts.at(path).text() : file.lines.textOf(path);
    });
    const Finding& revealed = *last.regression->revealed;
    const std::vector<rules::Proposal> proposals = rules::proposeOrderings(revealed, {last.outline, lines});
    for (const rules::Proposal& proposal : llvm::ArrayRef(proposals).take_front(ProposalsForFollowUp)) {
      const auto [path, line] = originOf(proposal.location, last.drafts);
      const bool sameOwner = ownerOf({path, line, proposal.location.column}) == owner;
      auto next = attempt(proposal.edits, sameOwner ? owner : std::nullopt, Aim::Ordering, last.drafts);
      if (!next || (next->regression && next->regression->reason == last.regression->reason)) continue;
      return followUp(std::move(*next), sameOwner ? owner : std::nullopt, left - 1);
    }
    return std::nullopt;
  }

  /// What was not run cannot vouch for an edit.
  bool isUnderstood(const Finding& finding) const {
    return llvm::none_of(file.report.kernels, [&](const KernelReport& each) {
      return each.status != Status::Analysed && concerns(finding, each.kernel.name);
    });
  }

  /// Samples cannot show that all threads always come to a barrier, or that two always share a warp. Where unknowns
  /// decide the first, the edit is refused, and where they decide the second, it needs a proof.
  bool holdsForAllInputs(const Attempt& attempt, const Finding& finding) {
    std::set<std::string> own;
    for (const KernelReport& entry : attempt.report.kernels) {
      if (entry.unsureBarriers.size() > unsureBarriersOf(entry.kernel.name)) return false;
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
    const KernelFilter wanted = [&](const std::string& name) { return own.contains(name); };
    return affords(wanted, StepsForProof) &&
           llvm::all_of(analyse(attempt.drafts, wanted, Aim::Proof).report.kernels,
                        [](const KernelReport& each) { return each.races == Races::NoneProved; });
  }

  /// A race that a proof has found may need all of its effort to be found again. Only an edit that has passed the other
  /// tests gets that, and the attempt then has the new report.
  bool withstandsProof(Attempt& attempt, const Finding& finding, const std::optional<std::string>& owner) {
    if (!file.settings.prove) return true;
    const KernelFilter wanted = [&](const std::string& name) { return !owner || name == *owner; };
    if (!affords(wanted)) return false;
    attempt = analyse(attempt.drafts, wanted, Aim::Proof);
    return removes(attempt, finding) &&
           !regressionIn(attempt.report, everyKernel ? *everyKernel : file.report, attempt.drafts, Change::Other);
  }

  size_t unsureBarriersOf(const std::string& kernel) const {
    size_t most = 0;
    for (const KernelReport& entry : (everyKernel ? *everyKernel : file.report).kernels)
      if (entry.kernel.name == kernel) most = std::max(most, entry.unsureBarriers.size());
    return most;
  }

  void order(const Finding& finding) {
    for (rules::Proposal& proposal : rules::proposeOrderings(finding, source)) {
      const auto owner = ownerOf(proposal.location);
      auto result = attempt(proposal.edits, owner, Aim::Ordering);
      if (!result || !removes(*result, finding)) continue;
      const bool needsMore = result->regression.has_value();
      result = followUp(std::move(*result), owner, MaxFollowUps);
      if (!result || !holdsForAllInputs(*result, finding) ||
          !withstandsProof(*result, finding, needsMore ? std::nullopt : owner))
        continue;
      proposal.message += " orders them";
      if (needsMore) {
        proposal.message += "; the fix also orders the accesses that then turn out to race";
        proposal.edits.clear();
        for (const auto& [path, draft] : result->drafts)
          for (const Draft::Change& change : draft.changes()) proposal.edits.push_back(editFor(path, change));
      }
      const Fix fix = verified(std::move(proposal));
      for (Finding& other : findings)
        if (isOpen(other) && other.rule == finding.rule && removes(*result, other)) other.fixes = {fix};
      return;
    }
  }

  /// The entries of one kernel keep their order, so the one that had the finding has the same place afterwards.
  std::pair<const KernelReport*, const KernelReport*> entriesOf(const Finding& finding, const Attempt& attempt) const {
    const auto isOwn = [&](const KernelReport& each) { return each.kernel.name == finding.kernel; };
    for (const auto& [before, after] : llvm::zip(llvm::make_filter_range(file.report.kernels, isOwn),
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
    return verified(std::move(proposal));
  }

  /// Predictions only choose what to try. Gives why the best of them is no fix, if none is.
  std::string tryLayouts(const rules::LayoutProposals& proposals, const std::vector<Finding*>& group) {
    const Finding& worst = *group.front();
    std::optional<std::pair<const rules::Proposal*, Attempt>> best;
    uint64_t least = worst.traffic->wavefronts;
    std::string reason;
    std::map<std::vector<Edit>, std::optional<Attempt>> probes;
    for (const auto& [proposal, probe, shrinks, changesOtherKernels] : proposals.layouts) {
      if (proposal.edits.empty() || proposal.saving->after >= least) continue;
      if (const auto known = probes.find(probe); known != probes.end() && (!known->second || known->second->regression))
        continue;
      const auto owner = changesOtherKernels ? std::nullopt : ownerOf(proposal.location);
      auto result = attempt(proposal.edits, owner, shrinks ? Aim::SmallerLayout : Aim::Layout);
      if (!result) continue;
      const KernelReport* after = entriesOf(worst, *result).second;
      if (!result->regression && (!after || after->wavefronts.taken >= least))
        result->regression = {"the compiler then merges fewer accesses, and nothing is gained"};
      const auto isMended = [&](const Finding* each) { return mends(*result, *each); };
      if (!result->regression && llvm::none_of(group, isMended))
        result->regression = {"most of the conflict would remain"};
      if (!result->regression) {
        const auto [known, added] = probes.try_emplace(probe);
        auto& probed = known->second;
        if (added) probed = attempt(probe, owner, Aim::Probe);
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

  void layOut(const Finding& worst) {
    const Location& declared = worst.traffic->arrays[worst.element.array].declared;
    if (!laidOut.insert(declared).second) return;
    std::vector<Finding*> group;
    for (Finding& each : findings)
      if (isOpen(each) && each.traffic && each.traffic->arrays[each.element.array].declared == declared)
        group.push_back(&each);

    const rules::LayoutProposals proposals = rules::proposeLayouts(worst, source);
    std::string reason = tryLayouts(proposals, group);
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

  std::vector<Finding>& findings;
  const Analysed& file;
  rules::SourceText source;
  Budget budget;
  unsigned analyses = 0;
  bool exhausted = false;
  std::optional<Report> everyKernel;
  std::set<Location> laidOut;
};

} // namespace

bool addFixes(std::vector<Finding>& findings, const Analysed& file) { return FixSearch(findings, file).run(); }

} // namespace smemlint::fix
