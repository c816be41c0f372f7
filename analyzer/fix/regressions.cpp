#include "analyzer/fix/regressions.h"

#include <fmt/format.h>

namespace smemlint::fix {
namespace {

using Line = std::pair<std::string, unsigned>;

struct Standing {
  Status status = Status::Analysed;
  uint64_t wavefronts = 0;
  uint64_t bytes = 0;
};

using Launches = std::map<std::tuple<std::string, std::string, Line, Line, Dim3>, Standing>;

Launches launchesOf(const Report& report, const Drafts& drafts) {
  Launches launches;
  for (const KernelReport& entry : report.kernels) {
    Standing& worst = launches[{entry.kernel.name, entry.source, originOf(entry.kernel.location, drafts),
                                originOf(entry.launch.value_or(Location()), drafts), entry.block}];
    worst.status = std::max(worst.status, entry.status);
    worst.wavefronts = std::max(worst.wavefronts, entry.wavefronts.taken);
    worst.bytes = 0;
    for (const SharedArray& array : entry.arrays) worst.bytes += array.bytes;
  }
  return launches;
}

/// Even a doubt about these two would be the edit's own doing.
bool counts(const Finding& finding) {
  if (finding.rule == "smem-divergent-barrier" || finding.rule == "smem-out-of-bounds") return true;
  return finding.severity != Severity::Note && !finding.conflict;
}

/// The most severe, by rule, kernel and line.
using Faults = std::map<std::tuple<std::string, std::string, Line>, const Finding*>;

Faults faultsOf(const Report& report, const Drafts& drafts) {
  Faults faults;
  for (const Finding& finding : report.findings) {
    if (!counts(finding)) continue;
    std::vector<std::string> kernels = finding.alsoIn;
    kernels.push_back(finding.kernel);
    for (const std::string& kernel : kernels) {
      const Finding*& worst = faults[{finding.rule, kernel, originOf(finding.location, drafts)}];
      if (!worst || finding.severity > worst->severity) worst = &finding;
    }
  }
  return faults;
}

size_t errorsOf(const Report& report) {
  size_t errors = 0;
  for (const FileReport& file : report.files) errors += file.errors.size();
  return errors;
}

} // namespace

Line originOf(const Location& at, const Drafts& drafts) {
  const auto draft = drafts.find(at.file);
  return {at.file, draft == drafts.end() ? at.line : draft->second.originalLineOf(at.line)};
}

std::optional<Regression> regressionIn(const Report& after, const Report& before, const Drafts& drafts, Change change) {
  if (errorsOf(after) > errorsOf(before) || after.kernels.empty())
    return Regression{"it does not compile, or not in every instantiation"};
  const Launches earlier = launchesOf(before, {});
  for (const auto& [key, now] : launchesOf(after, drafts)) {
    const std::string& kernel = std::get<0>(key);
    const auto then = earlier.find(key);
    if (then == earlier.end()) return Regression{fmt::format("it changes the block that is guessed for '{}'", kernel)};
    if (now.status > then->second.status)
      return Regression{fmt::format("'{}' could then not be fully analysed", kernel)};
    if (change != Change::SmallerLayout && now.bytes < then->second.bytes)
      return Regression{fmt::format("it shrinks an array of '{}'", kernel)};
    if (change != Change::Other && now.wavefronts > then->second.wavefronts)
      return Regression{fmt::format("it raises the cost of '{}' from {} to {} wavefronts", kernel,
                                    then->second.wavefronts, now.wavefronts)};
  }
  const auto known = faultsOf(before, {});
  std::optional<Regression> found;
  for (const auto& [key, finding] : faultsOf(after, drafts)) {
    if (const auto then = known.find(key); then != known.end() && finding->severity <= then->second->severity) continue;
    found = {fmt::format("it adds a finding of {} on line {}", finding->rule, std::get<Line>(key).second)};
    if (finding->rule != "smem-missing-barrier") break;
    found->revealed = finding;
  }
  return found;
}

bool isNewDivergence(const Finding& finding, const Report& before, const Drafts& drafts) {
  return finding.rule == "smem-divergent-barrier" && std::ranges::none_of(before.findings, [&](const Finding& known) {
           return known.rule == finding.rule && originOf(known.location, {}) == originOf(finding.location, drafts);
         });
}

bool computesTheSame(const Report& after, const Report& before) {
  return std::ranges::all_of(after.kernels, [&](const KernelReport& now) {
    return std::ranges::any_of(before.kernels, [&](const KernelReport& then) {
      return std::tie(now.kernel.mangled, now.block) == std::tie(then.kernel.mangled, then.block) &&
             now.digest.agreesWith(then.digest);
    });
  });
}

} // namespace smemlint::fix
