#include "analyzer/report/empty_run.h"

#include <fmt/format.h>

#include <algorithm>

namespace smemlint::report {
namespace {

using Cause = std::optional<std::string>;

std::string placeOf(const Location& at) { return at.line == 0 ? at.file : fmt::format("{}:{}", at.file, at.line); }

/// A header can be missing and harm nothing.
Cause missingHeader(const FileReport& file) {
  if (file.missing.empty() || (file.errors.empty() && (!file.skipped.empty() || !file.removed.empty())))
    return std::nullopt;
  return fmt::format("the header '{}' was not found; name its folder with '-- -IFOLDER'", file.missing.front());
}

Cause compileError(const FileReport& file) {
  if (file.errors.empty()) return std::nullopt;
  const auto& [at, message] = file.errors.front();
  // The rest are limits and crashes, whose messages have their own cure.
  if (at.line == 0 || file.isPtx || message.find("--limit") != std::string::npos || message.starts_with("this launch"))
    return fmt::format("{}: {}", placeOf(at), message);
  if (!file.standIns.empty())
    return fmt::format("{}: {}; if the bundled stand-in for {} lacks it, name the real headers with '-- -IFOLDER'",
                       placeOf(at), message, file.standIns.back());
  return fmt::format("{}: {}; give the build's flags after '--', or its compile_commands.json with -p", placeOf(at),
                     message);
}

Cause unusedTemplate(const FileReport& file) {
  const auto code = std::ranges::find_if(file.skipped, &Skipped::isKernel);
  if (code == file.skipped.end()) return std::nullopt;
  return fmt::format("{}: nothing instantiates '{}'; give a profiler's trace with --launches, or add above it: {}",
                     placeOf(code->location), code->name, code->comment);
}

Cause removedCode(const FileReport& file) {
  if (file.removed.empty()) return std::nullopt;
  const auto& [at, directive] = file.removed.front();
  return fmt::format("{}: '{}' removes the shared-memory code; define what it tests with '-- -DNAME', or give --arch",
                     placeOf(at), directive);
}

Cause refusedKernel(const FileReport& file) {
  return file.refused.empty() ? Cause() : placeOf(file.refused.front().location) + ": " + file.refused.front().message;
}

Cause uncalledFunction(const FileReport& file) {
  const auto code = std::ranges::find(file.skipped, file.path, [](const Skipped& each) { return each.location.file; });
  if (code == file.skipped.end()) return std::nullopt;
  return fmt::format("{}: no kernel calls '{}'; add above it: {}", placeOf(code->location), code->name, code->comment);
}

Cause causeIn(const Report& report) {
  for (const auto find : {missingHeader, compileError, unusedTemplate, removedCode, refusedKernel})
    for (const FileReport& file : report.files)
      if (Cause cause = find(file)) return cause;
  for (const KernelReport& entry : report.kernels)
    if (!entry.gaps.empty()) return placeOf(entry.gaps.front().location) + ": " + entry.gaps.front().message;
  for (const FileReport& file : report.files)
    if (Cause cause = uncalledFunction(file)) return cause;
  return std::nullopt;
}

} // namespace

std::optional<std::string> whyNothingWasAnalysed(const Report& report) {
  const auto hasFailed = [](const KernelReport& entry) { return entry.status == Status::Failed; };
  if (report.files.empty() || !std::ranges::all_of(report.kernels, hasFailed)) return std::nullopt;
  const Cause cause = causeIn(report);
  if (!cause && !report.unmatchedOptions.empty()) return std::nullopt;
  return "Nothing was analysed: " + cause.value_or("there is no kernel");
}

} // namespace smemlint::report
