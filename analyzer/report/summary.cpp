#include "analyzer/report/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace smemlint::report {
namespace {

constexpr size_t MaxListed = 8;

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void addList(std::string& text, std::string_view heading, const std::set<std::string>& items,
             std::string_view separator = ", ") {
  if (items.empty()) return;
  const auto end = std::next(items.begin(), static_cast<ptrdiff_t>(std::min(items.size(), MaxListed)));
  text += fmt::format("{}{}{}\n", heading, fmt::join(items.begin(), end, separator),
                      end == items.end() ? "" : fmt::format("{}and {} more", separator, items.size() - MaxListed));
}

std::string lineOf(const Location& location) { return fmt::format("{}:{}", location.file, location.line); }

std::string findingsLine(const Report& report) {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note})
    if (const size_t count = std::ranges::count(report.findings, severity, &Finding::severity); count > 0)
      parts.push_back(counted(count, nameOf(severity)));
  if (parts.empty())
    parts.emplace_back(std::ranges::count(report.files, Status::Failed, &FileReport::status) > 0
                           ? "No findings in what was analysed"
                           : "No findings");
  if (report.hiddenNotes > 0) parts.push_back(counted(report.hiddenNotes, "note") + " hidden (--notes shows them)");
  if (report.knownFindings > 0) parts.push_back(counted(report.knownFindings, "known finding") + " hidden");
  std::string text = fmt::format("{}.\n", fmt::join(parts, ", "));
  if (const size_t count = std::ranges::count_if(report.findings, &Finding::editingFix); count > 0)
    text += fmt::format("--fix mends {}; --diff shows how.\n", counted(count, "finding"));
  if (std::ranges::any_of(report.files, &FileReport::fixesCutShort))
    text += "The search for fixes was cut short; --fixes=thorough searches further.\n";
  return text;
}

std::string kernelLines(const Report& report) {
  std::map<std::pair<Location, std::string>, Status> worst;
  std::set<std::string> guessed;
  std::set<std::string> assumed;
  std::set<std::string> goals;
  std::set<std::pair<Location, std::string>> open;
  std::set<std::string> cutShort;
  for (const KernelReport& entry : report.kernels) {
    Status& status = worst[{entry.kernel.location, entry.kernel.name}];
    status = std::max(status, entry.status);
    if (entry.usesSharedMemory && entry.blockSource == BlockSource::Guess)
      guessed.insert(fmt::format("{} ({}x{}x{})", entry.kernel.name, entry.block[0], entry.block[1], entry.block[2]));
    if (entry.cutShort) cutShort.insert(entry.kernel.name);
    for (const Related& each : entry.assumptions) assumed.insert(lineOf(each.location) + ": " + each.message);
    for (const OpenGoal& goal : entry.openGoals) goals.insert(lineOf(goal.location) + ": " + openGoalText(entry, goal));
    if (!entry.openGoals.empty()) open.emplace(entry.kernel.location, entry.kernel.name);
  }
  std::map<Status, std::set<std::string>> names;
  size_t whole = 0;
  for (const auto& [kernel, status] : worst) {
    names[status].insert(kernel.second);
    whole += status == Status::Analysed && !open.contains(kernel) ? 1 : 0;
  }
  std::set<std::string> architectures;
  std::set<std::string> chosen;
  for (const FileReport& file : report.files) {
    architectures.insert(file.architecture);
    for (const Variant& variant : file.variants) {
      architectures.insert(variant.architecture);
      if (!variant.chosen.empty()) chosen.insert(fmt::format("{}: {}", file.path, fmt::join(variant.chosen, " ")));
    }
  }
  architectures.erase("");
  const size_t ptxFiles = std::ranges::count_if(report.files, &FileReport::isPtx);
  std::string text = fmt::format(
      "Fully analysed {} of {} in {}{}{}{}.\n", whole, counted(worst.size(), "kernel"),
      counted(report.files.size(), "file"), architectures.empty() ? "" : ", for ", fmt::join(architectures, ", "),
      report.toolkit || (ptxFiles > 0 && ptxFiles == report.files.size()) ? "" : " with the bundled CUDA headers");
  if (ptxFiles > 0) text += "A compiler has already optimised the PTX, which can hide a race that its source has.\n";
  addList(text, "Flags chosen to fit the source (your own go after --):\n  ", chosen, "\n  ");
  addList(text, "Partly analysed: ", names[Status::Partial]);
  addList(text, "Not analysed: ", names[Status::Failed]);
  addList(text, "Guessed blocks (--block sets one): ", guessed);
  addList(text,
          fmt::format("Neither run nor shown to be dead, in {} (--arg NAME=VALUE or a '// smemlint: arg(...)' comment "
                      "gives a value):\n  ",
                      counted(open.size(), "kernel")),
          goals, "\n  ");
  addList(text, "Long kernels that were run to the end on fewer samples: ", cutShort);
  addList(text, "Assumed:\n  ", assumed, "\n  ");
  return text;
}

std::string shapeOf(const Dim3& block) { return fmt::format("{}", fmt::join(block, "x")); }

/// What the proofs of one kernel cover together.
std::string scopeText(const std::vector<const KernelReport*>& entries) {
  std::set<std::string> launches;
  std::set<std::string> stated;
  for (const KernelReport* entry : entries) {
    if (scopeOf(*entry) == ProofScope::AnyBlock) return "for any block";
    if (scopeOf(*entry) == ProofScope::StatedBlock) stated.insert(shapeOf(entry->block));
    if (entry->launch)
      launches.insert(fmt::format("{} ({})", lineOf(*entry->launch),
                                  entry->blockVaries ? "any block that the host allows" : shapeOf(entry->block)));
  }
  std::string text = stated.empty() ? ""
                                    : fmt::format("for any launch with a block of {}{}", fmt::join(stated, " or "),
                                                  launches.empty() ? "" : ", and ");
  addList(text, launches.size() == 1 ? "for this launch: " : fmt::format("for these {} launches: ", launches.size()),
          launches);
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::string proofLines(const Report& report) {
  if (!report.triedProofs) return "";
  std::set<std::string> reasons;
  std::map<std::pair<Location, std::string>, std::vector<const KernelReport*>> kernels;
  for (const KernelReport& entry : report.kernels) {
    if (entry.usesSharedMemory) kernels[{entry.kernel.location, entry.kernel.name}].push_back(&entry);
    if (!entry.unproved.empty())
      reasons.insert(fmt::format("{}: '{}': {}", lineOf(entry.unproved.front().location), entry.kernel.name,
                                 entry.unproved.front().message));
    if (const auto gap = unseenLaunchText(entry))
      reasons.insert(
          fmt::format("{}: '{}': {}", lineOf(entry.unseenLaunches.front().location), entry.kernel.name, *gap));
  }
  std::set<std::string> proved;
  for (const auto& [kernel, entries] : kernels)
    if (std::ranges::all_of(entries, [](const KernelReport* each) { return each->races == Races::NoneProved; }))
      proved.insert(fmt::format("{}: '{}' {}", lineOf(kernel.first), kernel.second, scopeText(entries)));
  std::string text = fmt::format("Proved free of races: {} of {} with shared memory.\n", proved.size(),
                                 counted(kernels.size(), "kernel"));
  addList(text, "  ", proved, "\n  ");
  addList(text, "Not proved:\n  ", reasons, "\n  ");
  return text;
}

std::string fileLines(const Report& report) {
  std::set<std::string> missing;
  std::set<std::string> skipped;
  std::set<std::string> errors;
  std::set<std::string> failed;
  std::set<std::string> removed;
  std::set<std::string> standIns;
  std::set<std::string> refused;
  for (const FileReport& file : report.files) {
    standIns.insert(file.standIns.begin(), file.standIns.end());
    for (const Related& each : file.removed) removed.insert(lineOf(each.location) + ": " + each.message);
    for (const Related& each : file.refused) refused.insert(file.path + ": " + each.message);
    missing.insert(file.missing.begin(), file.missing.end());
    for (const Skipped& code : file.skipped)
      skipped.insert(fmt::format("{}: {} '{}'; add {}", lineOf(code.location),
                                 code.isKernel ? "kernel template" : "device function", code.name, code.comment));
    if (file.status == Status::Failed) failed.insert(file.path);
    if (file.errors.empty() || file.status == Status::Failed) continue;
    const Related& first = file.errors.front();
    errors.insert(fmt::format("{} in {}; the first, on {}: {}", counted(file.errors.size(), "error"), file.path,
                              lineOf(first.location), first.message));
  }
  std::string text;
  if (report.excludedFiles > 0) text = "The configuration excludes " + counted(report.excludedFiles, "file") + ".\n";
  addList(text, "Files not analysed: ", failed);
  addList(text, "Not analysed, as nothing uses them:\n  ", skipped, "\n  ");
  addList(text, "Not analysed, as the preprocessor removes it (-D or --arch brings it in):\n  ", removed, "\n  ");
  addList(text, "Not analysed, as Triton cannot launch them:\n  ", refused, "\n  ");
  addList(text, "Bundled headers stood in for: ", standIns);
  addList(text, "Headers not found (give -I after --): ", missing);
  addList(text, "Code that did not compile was left out:\n  ", errors, "\n  ");
  return text;
}

} // namespace

std::vector<Finding> withFailedFiles(const Report& report) {
  std::vector<Finding> findings;
  for (const FileReport& file : report.files) {
    if (file.status != Status::Failed) continue;
    std::string reason = file.errors.empty() ? "" : ": " + file.errors.front().message;
    if (!file.missing.empty())
      reason += fmt::format("; headers that were not found: {}", fmt::join(file.missing, ", "));
    findings.push_back(
        {.rule = "smem-incomplete",
         .severity = Severity::Error,
         .location = file.isPtx && !file.errors.empty() ? file.errors.front().location : Location{file.path, 1, 1},
         .message = "no kernel could be recovered from this file" + reason,
         .fingerprint = "failed:" + file.path});
  }
  findings.insert(findings.end(), report.findings.begin(), report.findings.end());
  return findings;
}

std::optional<std::string> unseenLaunchText(const KernelReport& entry) {
  if (entry.launch || entry.unseenLaunches.empty() || entry.races == Races::NoneProved) return std::nullopt;
  return fmt::format("it may have launches that were not seen, as {}; a '// smemlint: block(...) arg(...)' comment "
                     "above it says what they are like",
                     entry.unseenLaunches.front().message);
}

std::string openGoalText(const KernelReport& entry, const OpenGoal& goal) {
  constexpr std::array Subjects{"this access", "this barrier", "a second round of this loop"};
  std::vector<std::string> inputs = goal.parameters;
  if (goal.dependsOnData) inputs.emplace_back("data");
  return fmt::format("no sample of '{}' ran {}{}{}", entry.kernel.name, Subjects[static_cast<size_t>(goal.kind)],
                     inputs.empty() ? "" : ", which depends on ", fmt::join(inputs, ", "));
}

std::string summaryOf(const Report& report) {
  return findingsLine(report) + kernelLines(report) + proofLines(report) + fileLines(report);
}

} // namespace smemlint::report
