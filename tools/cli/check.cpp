#include "tools/cli/check.h"

#include "analyzer/driver/analyse.h"
#include "analyzer/driver/revision.h"
#include "analyzer/fix/rounds.h"
#include "analyzer/fix/write_fixes.h"
#include "analyzer/input/sources/project.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/project/idle_configuration.h"
#include "analyzer/project/inputs.h"
#include "analyzer/project/output.h"
#include "analyzer/report/json.h"
#include "analyzer/report/presentation.h"
#include "rules/registry.h"
#include "tools/cli/status.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

namespace smemlint::cli {
namespace {

/// `smemlint -o *.cu` must not cost the user a source file.
llvm::Error checkOutputs(const CommandLine& line) {
  const std::pair<const char*, const std::string&> outputs[] = {
      {"-o", line.output}, {"--export-fixes", line.exportedFixes}, {"--write-baseline", line.newBaseline}};
  for (const auto& [option, path] : outputs) {
    const auto isOutput = [&](const std::string& input) { return llvm::sys::fs::equivalent(input, path); };
    if (llvm::any_of(line.inputs, isOutput) || isOutput(line.baseline) || isOutput(line.settings.trace.value_or("")) ||
        project::isSourceName(path) || project::isPtxName(path))
      return llvm::createStringError(
          fmt::format("{}: '{}' is an input or a source file, and would be overwritten", option, path));
  }
  return llvm::Error::success();
}

bool usesColour(const CommandLine& line) {
  const bool onTerminal =
      line.output.empty() && llvm::outs().has_colors() && llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  return line.colour == CommandLine::Colour::Auto ? onTerminal : line.colour == CommandLine::Colour::Always;
}

using report::Printed;

std::string textOf(const Report& report, const CommandLine& line, const Printed& printed) {
  const SourceLines lines(sources::readSource);
  const report::Presentation presentation{lines, rules::rulePages(), SMEMLINT_VERSION, sources::Project(".").folder()};
  switch (line.format) {
  case CommandLine::Format::Json: return report::jsonReport(report);
  case CommandLine::Format::Sarif: return sarifReport(report, presentation);
  case CommandLine::Format::Gitlab: return gitlabReport(report, presentation);
  case CommandLine::Format::Github: return githubReport(report, presentation);
  case CommandLine::Format::Html: return htmlReport(report, presentation);
  case CommandLine::Format::Text: break;
  }
  return report::textReport(report, usesColour(line), sources::readSource, line.shown, printed);
}

llvm::Error write(const std::string& path, const std::string& text, const char* what) {
  auto error = project::writeWhole(path.empty() ? "-" : path, text);
  if (!error) return error;
  return llvm::createStringError(fmt::format("cannot write the {}: {}", what, toString(std::move(error))));
}

void eraseProgress() {
  if (llvm::errs().is_displayed()) llvm::errs() << "\r\x1b[K";
}

void showProgress(size_t done, size_t total) {
  if (total < 2 || !llvm::errs().is_displayed()) return;
  eraseProgress();
  if (done < total) llvm::errs() << "smemlint: " << done << " of " << total << " files";
}

llvm::Expected<Report> fixFiles(const CommandLine& line) {
  auto fixed = fix::fixInMemory(line.settings,
                                [&](const Settings& edited) { return analyse(line.inputs, edited, showProgress); });
  if (!fixed) return fixed.takeError();
  if (!line.exportedFixes.empty()) {
    auto text = fix::replacementsOf(*fixed);
    if (auto error = text ? write(line.exportedFixes, *text, "fixes") : text.takeError()) return error;
  }
  if (line.printsDiff)
    if (auto error = write(line.output, fix::diffOf(*fixed), "diff")) return error;
  if (!line.appliesFixes) return std::move(fixed->before);
  if (auto error = fix::writeFixes(*fixed)) return error;
  llvm::errs() << fmt::format("smemlint: applied {} fix{} to {} file{}\n", fixed->fixes, fixed->fixes == 1 ? "" : "es",
                              fixed->drafts.size(), fixed->drafts.size() == 1 ? "" : "s");
  return std::move(fixed->after);
}

/// Someone waits at a terminal. What a baseline hides, and what several files find in one header, is known only at the
/// end.
FileDone earlyPrinter(const CommandLine& line, Printed& printed) {
  if (line.format != CommandLine::Format::Text || !line.output.empty() || !llvm::outs().is_displayed() ||
      !line.baseline.empty() || !line.newBaseline.empty() || !line.revision.empty() || !line.shown.empty())
    return {};
  return [&](const Report& part) {
    eraseProgress();
    for (const Finding& finding : part.findings)
      if (llvm::is_contained(llvm::map_range(part.files, std::mem_fn(&FileReport::path)), finding.location.file))
        llvm::outs() << report::textOfFinding(finding, usesColour(line), sources::readSource, printed);
    llvm::outs().flush();
  };
}

llvm::Expected<Report> reportFor(const CommandLine& line, Printed& printed) {
  findings::Baseline known;
  if (!line.baseline.empty())
    if (auto error = findings::readBaseline(line.baseline).moveInto(known)) return error;
  if (line.action == CommandLine::Action::Analyse && line.makesFixes()) return fixFiles(line);
  auto report = line.action == CommandLine::Action::Merge
                    ? mergeReports(line.inputs, line.settings)
                    : analyse(line.inputs, line.settings, showProgress, earlyPrinter(line, printed));
  if (!report) return report;
  if (!line.revision.empty()) {
    auto earlier = driver::baselineAt(line.revision, *report, line.settings);
    if (!earlier) return earlier.takeError();
    llvm::append_range(known, *earlier);
  }
  findings::hideKnown(*report, known);
  return report;
}

/// A baseline from a run that lost files would call their old findings new.
llvm::Error acceptAll(Report& report, const std::string& path) {
  if (!llvm::all_of(report.files, [](const FileReport& file) { return file.read; }) || !report.unmatchedOptions.empty())
    return llvm::Error::success();
  if (auto error = write(path, findings::baselineText(report), "baseline")) return error;
  findings::hideKnown(report, findings::baselineOf(report));
  return llvm::Error::success();
}

void noteEmptyLines(Report& report, const std::vector<report::Shown>& lines) {
  for (const report::Shown& shown : lines) {
    const auto hasAccess = [&](const KernelReport& entry) {
      return llvm::any_of(entry.accesses, [&](const AccessCost& access) { return shown.covers(access.site.place.at); });
    };
    if (shown.line != 0 && llvm::none_of(report.kernels, hasAccess) &&
        llvm::none_of(report.findings, [&](const Finding& finding) { return shown.covers(finding.location); }))
      report.unmatchedOptions.push_back(fmt::format("--show: line {} has no finding and no shared access", shown.line));
  }
}

} // namespace

int check(CommandLine line) {
  if (auto error = checkOutputs(line)) return complain(std::move(error));
  if (line.takesIncluders && !line.inputs.empty()) {
    cuda::Databases databases(line.settings.database);
    if (auto error = project::withIncluders(line.inputs, databases).moveInto(line.inputs))
      return complain(std::move(error));
    if (line.inputs.empty()) {
      warn("nothing was analysed, as these files have no kernel and no source includes them");
      return Clean;
    }
  }
  Printed printed;
  auto report = reportFor(line, printed);
  if (!report) return complain(report.takeError());
  if (!line.newBaseline.empty())
    if (auto error = acceptAll(*report, line.newBaseline)) return complain(std::move(error));
  noteEmptyLines(*report, line.shown);
  const bool hasContent =
      report->shard || report->excludedFiles > 0 || std::ranges::any_of(report->files, &FileReport::read);
  if (hasContent && !line.printsDiff)
    if (auto error = write(line.output, textOf(*report, line, printed), "report")) return complain(std::move(error));
  for (const std::string& message : project::findIdleConfiguration(*report, line.settings)) warn(message);
  return statusOf(*report, line);
}

} // namespace smemlint::cli
