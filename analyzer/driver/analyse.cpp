#include "analyzer/driver/analyse.h"

#include "analyzer/driver/analyse_file.h"
#include "analyzer/driver/host_program.h"
#include "analyzer/driver/traced_launches.h"
#include "analyzer/findings/combine.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/model/phases.h"
#include "analyzer/project/cache.h"
#include "analyzer/project/plan.h"
#include "analyzer/project/workers.h"
#include "analyzer/report/json.h"
#include "analyzer/report/json_reader.h"
#include "analyzer/report/parcel.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Threading.h>

namespace smemlint {
namespace {

std::string parcelFor(std::string json, const Dependencies& dependencies) {
  std::set<std::string> paths;
  for (const auto& file : dependencies.contents) paths.insert(paths.end(), file.first);
  return report::parcelOf(std::move(json), paths);
}

std::string runJob(const project::Job& job) {
  const InPhase phase(Phase::Other);
  const Settings& settings = job.settings;
  const sources::Project project(job.source.folder);
  const auto cached = settings.cacheFolder ? std::optional(project::CacheEntry::ofReport(job)) : std::nullopt;
  driver::HostLinker linker(job, project);
  const bool isOutdated = cached && cached->isOutdatedBy(job.source.path, settings.unsaved);
  if (auto stored = cached && !isOutdated ? cached->load(project, settings.unsaved) : std::nullopt;
      stored && linker.digestOf(stored->dependencies.sought) == stored->dependencies.found)
    return parcelFor(std::move(stored->value), stored->dependencies);
  // A file that has been edited once will probably be edited again.
  const bool isEdited = isOutdated || (cached && settings.expectsEdits);
  driver::FileResult result =
      driver::analyseFile(job, project, isEdited ? driver::Precompiling::ForEdits : driver::Precompiling::WhenNeeded);
  std::string report = report::jsonReport(result.report);
  if (llvm::sys::Process::GetEnv("SMEMLINT_PHASES")) llvm::errs() << phaseTimes();
  if (cached) {
    result.dependencies.found = linker.digestOf(result.dependencies.sought);
    cached->store(report, result.dependencies);
  }
  return parcelFor(std::move(report), result.dependencies);
}

Report reportFrom(const project::Job& job, llvm::Expected<std::string> output) {
  auto report = output ? report::readParcel(*output) : output.takeError();
  if (!report) return {.files = {project::failedFile(job.source.path, toString(report.takeError()), true)}};
  return std::move(*report);
}

Report finish(std::vector<Report> parts, const Settings& settings) {
  Report report = findings::combine(std::move(parts));
  if (!settings.notes) findings::hideNotes(report);
  if (settings.fixes != FixEffort::ToApply && !settings.shard) findings::withdrawUnconfirmedFixes(report);
  report.triedProofs = settings.prove;
  return report;
}

/// An option that matches nothing is probably mistyped, and would make a run look clean.
std::vector<std::string> findUnmatchedOptions(const Report& report, const Settings& settings) {
  std::vector<std::string> unmatched;
  const auto hasTemplates = [](const FileReport& file) { return !file.skipped.empty(); };
  if (settings.kernels != "*" && report.kernels.empty() && llvm::none_of(report.files, hasTemplates))
    unmatched.push_back("--kernel: no kernel's name matches '" + settings.kernels + "'");
  const auto isTraced = [&](const KernelReport& entry) {
    return entry.status == Status::Failed ||
           (entry.launch && sources::realPathOf(entry.launch->file) == sources::realPathOf(*settings.trace));
  };
  if (settings.trace && llvm::none_of(report.kernels, isTraced))
    unmatched.push_back("--launches: no launch in '" + *settings.trace + "' is of a kernel in these files");
  for (const auto& argument : settings.arguments) {
    const auto takesIt = [&](const KernelReport& entry) {
      return std::ranges::count(entry.kernel.parameters, argument.first, &Parameter::name) > 0;
    };
    if (!report.kernels.empty() && llvm::none_of(report.kernels, takesIt))
      unmatched.push_back("--arg: no kernel has a parameter named '" + argument.first + "'");
  }
  return unmatched;
}

llvm::Error checkShards(const std::vector<Report>& reports) {
  std::map<unsigned, std::set<unsigned>> seen;
  for (const Report& report : reports)
    if (report.shard) seen[report.shard->count].insert(report.shard->index);
  for (const auto& [count, indices] : seen)
    for (unsigned index = 1; index <= count; ++index)
      if (!indices.contains(index))
        return llvm::createStringError(fmt::format("--merge: the report of shard {}/{} is missing", index, count));
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Report> analyse(const std::vector<std::string>& inputs, const Settings& settings,
                               const Progress& progress) {
  return analyse(inputs, settings, progress, {});
}

llvm::Expected<Report> analyse(const std::vector<std::string>& inputs, const Settings& settings,
                               const Progress& progress, const FileDone& fileDone) {
  auto plan = driver::planWithTrace(inputs, settings);
  if (!plan) return plan.takeError();
  std::vector<project::Job>& jobs = plan->jobs;
  const unsigned cores = settings.jobs > 0 ? settings.jobs : llvm::hardware_concurrency().compute_thread_count();
  // The cores that the files leave idle go to their kernels.
  for (project::Job& job : jobs) job.threads = std::max<size_t>(1, cores / jobs.size());
  std::vector<Report> parts{std::move(plan->rest)};
  size_t done = 0;
  if (progress) progress(done, jobs.size());
  project::runInWorkers(
      jobs.size(), cores, {settings.timeLimit, settings.limits.memory}, [&](size_t job) { return runJob(jobs[job]); },
      [&](size_t job, llvm::Expected<std::string> output) {
        std::erase_if(parts.emplace_back(reportFrom(jobs[job], std::move(output))).findings,
                      [&](const Finding& finding) { return plan->configurations.excludes(finding.location.file); });
        if (fileDone) fileDone(finish({parts.back()}, settings));
        if (progress) progress(++done, jobs.size());
      });
  if (settings.cacheFolder) project::pruneCache(*settings.cacheFolder);

  Report report = finish(std::move(parts), settings);
  report.shard = settings.shard;
  if (!settings.shard) report.unmatchedOptions = findUnmatchedOptions(report, settings);
  return report;
}

void precompileHeaders(const std::string& path, const Settings& settings) {
  if (const auto plan = llvm::expectedToOptional(project::planFor({path}, settings)))
    for (const project::Job& job : plan->jobs) {
      if (project::isPtxName(job.source.path)) continue;
      const sources::Project project(job.source.folder);
      driver::Parser(job, project).precompile(true);
    }
}

llvm::Expected<Report> mergeReports(const std::vector<std::string>& paths, const Settings& settings) {
  std::vector<Report> parts;
  for (const std::string& path : paths) {
    if (!llvm::sys::fs::is_regular_file(path))
      return llvm::createStringError("--merge: there is no file '" + path + "'");
    auto report = report::readJsonReport(sources::readSource(path));
    if (!report)
      return llvm::createStringError("--merge: '" + path +
                                     "' is no JSON report of smemlint: " + toString(report.takeError()));
    parts.push_back(std::move(*report));
  }
  if (auto error = checkShards(parts)) return error;
  return finish(std::move(parts), settings);
}

} // namespace smemlint
