#include "analyzer/driver/analyse_file.h"

#include "analyzer/driver/analyse_kernels.h"
#include "analyzer/driver/host_program.h"
#include "analyzer/driver/ptx_file.h"
#include "analyzer/findings/fingerprints.h"
#include "analyzer/findings/grouping.h"
#include "analyzer/findings/ranking.h"
#include "analyzer/findings/suppressions.h"
#include "analyzer/findings/variants.h"
#include "analyzer/fix/fix_search.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/project/child.h"
#include "analyzer/report/json.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace smemlint::driver {
namespace {

/// One header can be reached by many paths, and findings are merged by their place.
void unifyPaths(Report& report) {
  FileReport& file = report.files.front();
  std::map<std::string, std::string> shown{{"", ""}, {file.path, file.path}};
  const auto unify = [&](Location& at) {
    const auto [entry, added] = shown.try_emplace(at.file);
    if (added)
      entry->second = sources::realPathOf(at.file) == sources::realPathOf(file.path)
                          ? file.path
                          : project::displayPath(at.file, file.path);
    at.file = entry->second;
  };
  const auto unifyEach = [&](auto& items) {
    for (auto& item : items) unify(item.location);
  };
  unifyEach(file.errors);
  unifyEach(file.skipped);
  unifyEach(file.removed);
  llvm::for_each(file.covered, unify);
  unifyEach(report.findings);
  for (Finding& finding : report.findings) {
    unifyEach(finding.related);
    unifyEach(finding.fixes);
    for (Timeline& timeline : finding.timelines) unifyEach(timeline.events);
    for (Fix& fix : finding.fixes) {
      for (Edit& edit : fix.edits) unify(edit.at);
      for (const auto& [edited, hash] : std::exchange(fix.basis, {})) fix.basis[shown.at(edited)] = hash;
    }
  }
  for (KernelReport& entry : report.kernels) {
    unify(entry.kernel.location);
    if (entry.launch) unify(*entry.launch);
    for (AccessCost& access : entry.accesses) unify(access.site.place.at);
    unifyEach(entry.gaps);
    unifyEach(entry.assumptions);
    unifyEach(entry.unproved);
    unifyEach(entry.unseenLaunches);
    llvm::for_each(entry.unreached, unify);
    llvm::for_each(entry.dead, unify);
    unifyEach(entry.openGoals);
  }
}

using AddFixes = llvm::function_ref<void(std::vector<Finding>& wanted, Report& report, const SourceLines& lines)>;

/// From the findings of every rule and launch to those that the user sees.
Report finishReport(Report report, const project::Job& job, const sources::Project& project, const SourceIndex& index,
                    AddFixes addFixes) {
  const Settings& settings = job.settings;
  const SourceLines lines([&](const std::string& path) { return sources::readCurrent(path, settings.unsaved); });
  report.files.front().isPtx = project::isPtxName(job.source.path);
  std::vector<Finding> wanted;
  findings::Suppressions suppressions(lines, index);
  llvm::copy_if(report.findings, std::back_inserter(wanted), [&](const Finding& finding) {
    return std::ranges::count(job.selection.rules, finding.rule, &rules::Rule::id) > 0 &&
           !suppressions.silence(finding);
  });
  findings::StatementTexts statements(lines);
  for (Finding& finding : wanted) finding.faults = findings::faultsOf(finding, index, statements);
  wanted = findings::mergeAndRank(std::move(wanted));
  if (addFixes && settings.fixes != FixEffort::None) addFixes(wanted, report, lines);
  for (Finding& finding : wanted) {
    finding.fingerprint = findings::fingerprintOf(finding, project, lines);
    finding.codeFingerprint = findings::codeFingerprintOf(finding, index, statements);
    finding.vendoredFingerprints = findings::vendoredFingerprintsOf(finding, project, lines);
  }
  report.findings = findings::groupByCause(std::move(wanted));

  for (Finding& finding : report.findings) {
    if (const auto set = settings.severities.find(finding.rule);
        set != settings.severities.end() && finding.severity != Severity::Note)
      finding.severity = set->second;
  }
  for (KernelReport& entry : report.kernels)
    for (AccessCost& access : entry.accesses)
      if (!settings.mapsAccesses) access.witness.map.reset();
  unifyPaths(report);
  return report;
}

/// `earlier` are the reports on the file's other variants, which a limit must not cost either.
Report reportOn(cuda::ParsedFile& parsed, const project::Job& job, const sources::Project& project,
                const std::vector<Report>& earlier, KnownAnswers& answers, AddFixes addFixes) {
  const auto rescued = [&](Report report) {
    std::vector<Report> all = earlier;
    all.push_back(finishReport(std::move(report), job, project, parsed.index, nullptr));
    return report::jsonReport(findings::joinVariants(std::move(all)));
  };
  const auto supervise = [&](Unfinished unfinished, llvm::function_ref<void()> work) {
    const project::Rescue rescue([&](const std::string& reason) {
      auto report = unfinished(reason);
      return report ? std::optional(rescued(std::move(*report))) : std::nullopt;
    });
    work();
  };
  Report report = analyseKernels(
      parsed, job, [&](const std::string& name) { return job.selection.kernels.match(name); }, answers, supervise);
  parsed.module.reset();
  const auto addFixesUnlessLimited = [&](std::vector<Finding>& wanted, Report& whole, const SourceLines& lines) {
    const project::Rescue rescue([&](const std::string& /*reason*/) {
      Report plain = whole;
      plain.files.front().fixesCutShort = true;
      return rescued(std::move(plain));
    });
    addFixes(wanted, whole, lines);
  };
  return finishReport(std::move(report), job, project, parsed.index,
                      addFixes ? AddFixes(addFixesUnlessLimited) : nullptr);
}

cuda::HostCode hostCodeFor(const fix::Request& request, const cuda::ParsedFile& unedited) {
  if (!request.ofDeviceCode) return cuda::HostCode::Generated;
  if (!request.staysInKernels) return cuda::HostCode::Parsed;
  const auto isInstantiation = [&](const cuda::ParsedKernel& each) {
    return request.kernels(each.kernel.plainName) && llvm::StringRef(each.kernel.name).contains('<');
  };
  return llvm::any_of(unedited.kernels, isInstantiation) ? cuda::HostCode::Parsed : cuda::HostCode::Skipped;
}

Report analyseVariant(Reading& reading, const sources::Project& project, const std::vector<Report>& earlier) {
  const project::Job& job = reading.job;
  Parser& parser = reading.parser;
  cuda::ParsedFile& parsed = reading.parsed;
  HostLinker linker(job, project, &parser);
  linker.addOwnLaunches(parsed);
  KnownAnswers answers;
  const auto analyseAgain = [&](const fix::Request& request) {
    const auto& [edited, kernels, ofDeviceCode, staysInKernels, objects] = request;
    project::Job again = job;
    again.settings = edited;
    cuda::ParsedFile file =
        parser.parseEdited({.unsaved = edited.unsaved, .outline = true, .hostCode = hostCodeFor(request, parsed)});
    if (ofDeviceCode)
      linker.carryLaunches(parsed, file, *ofDeviceCode);
    else
      linker.addLaunches(file, edited.unsaved);
    return fix::Reanalysis{std::move(file.outline), analyseKernelsUntil(file, again, kernels, answers, objects)};
  };
  return reportOn(parsed, job, project, earlier, answers,
                  [&](std::vector<Finding>& wanted, Report& report, const SourceLines& lines) {
                    report.files.front().fixesCutShort =
                        !fix::addFixes(wanted, {job.source.path, job.settings, parsed.outline, parsed.index,
                                                parsed.dependencies, report, lines, analyseAgain});
                  });
}

/// An edit of the source could not be verified without compiling it, so PTX gets none.
FileResult analysePtx(project::Job job, const sources::Project& project) {
  job.settings.fixes = FixEffort::None;
  cuda::ParsedFile parsed = readPtxFile(job);
  KnownAnswers answers;
  Report report = reportOn(parsed, job, project, {}, answers, nullptr);
  report.files.front().refused = std::move(parsed.refused);
  return {std::move(report), std::move(parsed.dependencies)};
}

} // namespace

FileResult analyseFile(const project::Job& job, const sources::Project& project, Precompiling precompiling) {
  if (project::isPtxName(job.source.path)) return analysePtx(job, project);
  std::vector<Report> reports;
  Variants variants = forEachVariant(job, project, precompiling, [&](Reading& reading) {
    reports.push_back(analyseVariant(reading, project, reports));
  });
  Report report = findings::joinVariants(std::move(reports));
  for (const cuda::RemovedCode& code : variants.removed)
    report.files.front().removed.push_back({code.location, code.directive});
  unifyPaths(report);
  return {std::move(report), std::move(variants.dependencies)};
}

} // namespace smemlint::driver
