#include "analyzer/fix/attempts.h"

#include "analyzer/input/sources/project.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <atomic>

namespace smemlint::fix {
namespace {

using llvm::StringRef;

struct Budget {
  unsigned analyses;
  uint64_t steps;
};

constexpr Budget Quick{.analyses = 10, .steps = 6'000'000};
constexpr Budget Thorough{.analyses = 500, .steps = 2'000'000'000};
/// Lowering a kernel takes about as long as this many steps.
constexpr uint64_t StepsForKernel = 50'000;
constexpr uint64_t StepsForProof = 250'000;
constexpr unsigned SolverLimitForEdit = 1'000'000;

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

/// `edited` is a finding on the text of `drafts`.
bool hasPairOf(const Finding& edited, const Finding& original, const Drafts& drafts) {
  const auto linesOf = [](const RacePlaces& pair, const Drafts& text) {
    return std::tuple(originOf(pair.first.at, text), originOf(pair.second.at, text), pair.loop.has_value());
  };
  return concerns(original, edited.kernel) && llvm::any_of(edited.pairs, [&](const RacePlaces& pair) {
           return llvm::any_of(original.pairs,
                               [&](const RacePlaces& own) { return linesOf(own, {}) == linesOf(pair, drafts); });
         });
}

/// Whether no change touches a launch, and each comes before the end of a statement that `holds` its line.
bool areAllChangesIn(const Drafts& drafts, const Outline& outline,
                     llvm::function_ref<bool(const Statement&, unsigned line)> holds) {
  for (const auto& [path, draft] : drafts)
    for (const Draft::Change& change : draft.changes()) {
      const auto holdsIt = [&](const Statement& each) {
        return each.function.file == path && change.line <= each.end.line && holds(each, change.line);
      };
      if (StringRef(change.before).contains("<<<") ||
          llvm::none_of(llvm::make_second_range(outline.statements), holdsIt))
        return false;
    }
  return true;
}

/// A function that a comment has analysed as a kernel may be called by others.
bool isKernel(const KernelReport& entry) { return entry.launch || entry.kernel.annotations.empty(); }

const Budget& budgetOf(const Settings& settings) { return settings.fixes == FixEffort::Quick ? Quick : Thorough; }

} // namespace

bool isOpen(const Finding& finding) { return finding.severity != Severity::Note && finding.fixes.empty(); }

bool concerns(const Finding& finding, const std::string& kernel) {
  return finding.kernel == kernel || llvm::is_contained(finding.alsoIn, kernel);
}

bool removes(const Attempt& attempt, const Finding& finding) {
  const auto remains = [&](const Finding& other) {
    // A race that only drops to a note is still there.
    if (hasPairOf(other, finding, attempt.drafts)) return true;
    return concerns(finding, other.kernel) && other.rule == finding.rule && other.severity != Severity::Note &&
           originOf(other.location, attempt.drafts) == originOf(finding.location, {}) &&
           (!other.conflict ||
            (other.conflict->writes == finding.conflict->writes && other.conflict->array == finding.conflict->array));
  };
  const auto own = llvm::make_filter_range(
      attempt.report.kernels, [&](const KernelReport& each) { return concerns(finding, each.kernel.name); });
  return !own.empty() && llvm::all_of(own, [](const KernelReport& each) { return each.status == Status::Analysed; }) &&
         llvm::none_of(attempt.report.findings, remains);
}

Attempts::Attempts(const Analysed& file)
    : file(file), source{file.outline, file.lines}, analysesLeft(budgetOf(file.settings).analyses),
      stepsLeft(budgetOf(file.settings).steps) {}

Attempts::Owner Attempts::ownerOf(const Location& at) const {
  const auto next = source.outline.statements.upper_bound(at);
  const Statement* around = nullptr;
  for (const auto& entry : llvm::make_range(source.outline.statements.lower_bound({at.file}), next))
    if (at < entry.second.end) around = &entry.second;
  for (const KernelReport& entry : file.report.kernels)
    if (around && entry.kernel.location == around->function && isKernel(entry)) return entry.kernel.plainName;
  return std::nullopt;
}

// Then the launches stay as they are. That goes without saying for a barrier or a wait.
bool Attempts::areOfDeviceCode(const Drafts& drafts) const {
  return areAllChangesIn(drafts, source.outline, [](const Statement& each, unsigned line) {
    return !each.runsOnHost && each.function.line <= line;
  });
}

bool Attempts::stayInKernels(const Drafts& drafts) const {
  std::set<Location> kernels;
  for (const KernelReport& entry : file.report.kernels)
    if (isKernel(entry)) kernels.insert(entry.kernel.location);
  return areAllChangesIn(drafts, source.outline, [&](const Statement& each, unsigned line) {
    return kernels.contains(each.function) && each.function.line < line;
  });
}

bool Attempts::affords(const KernelFilter& wanted, uint64_t stepsForKernel) {
  uint64_t steps = 0;
  for (const KernelReport& entry : file.report.kernels)
    if (wanted(entry.kernel.plainName)) steps += entry.steps + stepsForKernel;
  if (analysesLeft == 0 || steps > stepsLeft) {
    exhausted = true;
    return false;
  }
  stepsLeft -= steps;
  --analysesLeft;
  return true;
}

Attempt Attempts::analyse(const Drafts& drafts, const KernelFilter& wanted, Aim aim, FindingFilter objects) const {
  Settings edited = file.settings;
  if (aim != Aim::Proof || !std::exchange(edited.prove, true))
    edited.solverLimit = std::min(edited.solverLimit, SolverLimitForEdit);
  const bool orders = aim == Aim::Ordering || aim == Aim::Proof;
  edited.recheck = orders ? Recheck::Order : Recheck::Layout;
  edited.fixes = FixEffort::None;
  for (const auto& [path, draft] : drafts) edited.unsaved[sources::realPathOf(path)] = draft.text();
  auto [outline, report] =
      file.analyse({std::move(edited), wanted, orders || areOfDeviceCode(drafts) ? &drafts : nullptr,
                    stayInKernels(drafts), std::move(objects)});
  restoreNames(report, file.report);
  return {drafts, std::move(outline), std::move(report)};
}

std::optional<Attempt> Attempts::attempt(const std::vector<Edit>& edits, const Owner& owner, Aim aim, Drafts drafts,
                                         const Finding* toRemove) {
  const auto inLibrary = [&](const Edit& edit) { return file.index.isLibrary(edit.at.file); };
  if (llvm::any_of(edits, inLibrary) || !applyEdits(drafts, edits, file.lines)) return std::nullopt;
  const KernelFilter wanted = [&](const std::string& name) { return !owner || name == *owner; };
  if (!affords(wanted, StepsForKernel)) return std::nullopt;
  // The kernels that --kernel leaves out must not suffer either.
  if (!owner && file.settings.kernels != "*" && !everyKernel) everyKernel = analyse({}, wanted, Aim::Ordering).report;
  std::atomic<bool> isCutShort = false;
  const auto objects = [&](const Finding& finding) {
    if (!(toRemove && hasPairOf(finding, *toRemove, drafts)) && !isNewDivergence(finding, before(), drafts))
      return false;
    isCutShort = true;
    return true;
  };
  Attempt result = analyse(drafts, wanted, aim, aim == Aim::Ordering ? FindingFilter(objects) : nullptr);
  Change change = aim == Aim::Layout ? Change::Layout : Change::Other;
  if (aim == Aim::SmallerLayout) change = Change::SmallerLayout;
  result.regression = regressionIn(result.report, before(), result.drafts, change);
  if (isCutShort && !result.regression) result.regression = {"the race remains"};
  return result;
}

bool Attempts::provesFree(const Drafts& drafts, const std::set<std::string>& kernels) {
  const KernelFilter wanted = [&](const std::string& name) { return kernels.contains(name); };
  return affords(wanted, StepsForProof) &&
         llvm::all_of(analyse(drafts, wanted, Aim::Proof).report.kernels,
                      [](const KernelReport& each) { return each.races == Races::NoneProved; });
}

Fix Attempts::verified(Fix fix) const {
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

} // namespace smemlint::fix
