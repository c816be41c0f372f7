#include "tools/cli/status.h"

#include "analyzer/report/summary.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

namespace smemlint::cli {
namespace {

constexpr size_t MaxErrorsShown = 5;

/// Names each cause of exit status 2 on standard error, whatever the report's format and rules are.
bool complainOfTrouble(const Report& report) {
  bool trouble = !report.unmatchedOptions.empty();
  for (const FileReport& file : report.files) {
    if (file.status != Status::Failed) continue;
    trouble = true;
    if (!file.read) {
      complain("cannot read '" + file.path + "': " + (file.errors.empty() ? "" : file.errors.front().message));
      continue;
    }
    complain("no kernel could be recovered from '" + file.path + "'");
    for (const std::string& header : file.missing) llvm::errs() << file.path << ": '" << header << "' was not found\n";
    for (const auto& [at, message] : llvm::ArrayRef(file.errors).take_front(MaxErrorsShown))
      llvm::errs() << (at.line == 0 ? file.path : at.file + ":" + llvm::utostr(at.line) + ":" + llvm::utostr(at.column))
                   << ": error: " << message << "\n";
  }
  for (const KernelReport& entry : report.kernels) {
    if (entry.status != Status::Failed) continue;
    trouble = true;
    complain("'" + entry.kernel.name + "' was not analysed: " + (entry.gaps.empty() ? "" : entry.gaps.front().message));
  }
  for (const std::string& message : report.unmatchedOptions) complain(message);
  return trouble;
}

bool complainOfMissingProofs(const Report& report) {
  llvm::MapVector<llvm::StringRef, std::string> reasons;
  for (const KernelReport& entry : report.kernels) {
    if (entry.races != Races::NoneProved) reasons.try_emplace(entry.kernel.name);
    if (const auto gap = report::unseenLaunchText(entry)) reasons[entry.kernel.name] = ": " + *gap;
  }
  for (const auto& [name, reason] : reasons)
    complain("--require-proof: '" + name + "' was not proved free of races" + reason);
  return !reasons.empty();
}

bool complainOfOpenGoals(const Report& report) {
  llvm::MapVector<llvm::StringRef, std::string> reasons;
  for (const KernelReport& entry : report.kernels) {
    if (isFullyAnalysed(entry)) continue;
    std::string reason = "'" + entry.kernel.name + "' was only partly analysed";
    for (const OpenGoal& goal : llvm::ArrayRef(entry.openGoals).take_front())
      reason = goal.location.file + ":" + llvm::utostr(goal.location.line) + ": " + report::openGoalText(entry, goal);
    reasons.try_emplace(entry.kernel.name, reason);
  }
  for (const auto& [name, reason] : reasons) complain("--require-coverage: " + reason);
  return !reasons.empty();
}

} // namespace

int complain(const llvm::Twine& message) {
  llvm::errs() << "smemlint: error: " << message << "\n";
  return Trouble;
}

int complain(llvm::Error error) {
  llvm::handleAllErrors(std::move(error), [](const llvm::ErrorInfoBase& each) { complain(each.message()); });
  return Trouble;
}

void warn(const llvm::Twine& message) { llvm::errs() << "smemlint: warning: " << message << "\n"; }

int statusOf(const Report& report, const CommandLine& line) {
  if (complainOfTrouble(report)) return Trouble;
  const bool lacksCoverage = line.requiresCoverage && complainOfOpenGoals(report);
  if ((line.requiresProof && complainOfMissingProofs(report)) || lacksCoverage) return Findings;
  const auto fails = [&](const Finding& finding) { return line.failOn && finding.severity >= *line.failOn; };
  return llvm::any_of(report.findings, fails) ? Findings : Clean;
}

} // namespace smemlint::cli
