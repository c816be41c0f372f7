#include "analyzer/driver/analyse.h"

#include "analyzer/compile/source_text.h"
#include "analyzer/driver/analyse_file.h"
#include "analyzer/driver/cache.h"
#include "analyzer/driver/combine.h"
#include "analyzer/driver/inputs.h"
#include "analyzer/driver/workers.h"
#include "analyzer/report/json.h"
#include "analyzer/report/json_reader.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace smemlint {
namespace {

struct Job {
  Source source;
  CompileCommand command;
};

Report failedFile(const std::string& path, std::string reason, bool read) {
  return {.files = {
              {.path = path, .status = Status::Failed, .errors = {{{.file = path}, std::move(reason)}}, .read = read}}};
}

std::string runJob(const Job& job, const Selection& selection, const Settings& settings) {
  const Project project(job.source.folder);
  std::optional<CacheEntry> cached;
  if (settings.cacheFolder) cached.emplace(*settings.cacheFolder, job.source.path, job.command, settings);
  if (auto report = cached ? cached->load(project) : std::nullopt) return std::move(*report);
  const FileResult result = analyseFile(job.source.path, job.command, project, selection, settings);
  std::string report = jsonReport(result.report);
  if (cached) cached->store(report, result.dependencies);
  return report;
}

Report reportFrom(const Job& job, const Outcome& outcome) {
  if (outcome.failure) return failedFile(job.source.path, *outcome.failure, true);
  auto report = readJsonReport(outcome.output);
  if (const auto* problem = std::get_if<std::string>(&report)) return failedFile(job.source.path, *problem, true);
  return std::get<Report>(std::move(report));
}

/// An option that matches nothing is probably mistyped, and would make a run look clean.
std::vector<std::string> findUnmatchedOptions(const Report& report, const Settings& settings) {
  std::vector<std::string> unmatched;
  const auto hasTemplates = [](const FileReport& file) { return !file.skipped.empty(); };
  if (settings.kernels != "*" && report.kernels.empty() && llvm::none_of(report.files, hasTemplates))
    unmatched.push_back("--kernel: no kernel's name matches '" + settings.kernels + "'");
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
  auto usual = compileCommand(settings);
  if (!usual) return usual.takeError();
  auto selection = select(settings);
  if (!selection) return selection.takeError();
  Databases databases(settings.database);
  auto sources = findSources(inputs, databases);
  if (!sources) return sources.takeError();

  std::vector<Report> parts{{.toolkit = usual->toolkit}};
  std::vector<Job> jobs;
  for (const auto& [index, source] : llvm::enumerate(*sources)) {
    if (settings.shard && index % settings.shard->count != settings.shard->index - 1) continue;
    auto flags = databases.flagsFor(source.path);
    if (!flags) return flags.takeError();
    auto command = compileCommand(settings, *flags);
    if (!command)
      parts.push_back(failedFile(source.path, "its compile command: " + toString(command.takeError()), true));
    else if (source.problem)
      parts.push_back(failedFile(source.path, *source.problem, false));
    else
      jobs.push_back({source, std::move(*command)});
  }

  size_t done = 0;
  if (progress) progress(done, jobs.size());
  runInWorkers(
      jobs.size(), {settings.jobs, settings.timeLimit},
      [&](size_t job) { return runJob(jobs[job], *selection, settings); },
      [&](size_t job, const Outcome& outcome) {
        parts.push_back(reportFrom(jobs[job], outcome));
        if (progress) progress(++done, jobs.size());
      });
  if (settings.cacheFolder) pruneCache(*settings.cacheFolder);

  Report report = combine(std::move(parts), settings.notes);
  report.shard = settings.shard;
  report.triedProofs = settings.prove;
  if (!settings.shard) report.unmatchedOptions = findUnmatchedOptions(report, settings);
  return report;
}

llvm::Expected<Report> mergeReports(const std::vector<std::string>& paths, const Settings& settings) {
  std::vector<Report> parts;
  for (const std::string& path : paths) {
    if (!llvm::sys::fs::is_regular_file(path))
      return llvm::createStringError("--merge: there is no file '" + path + "'");
    auto report = readJsonReport(readSource(path));
    if (const auto* problem = std::get_if<std::string>(&report))
      return llvm::createStringError("--merge: '" + path + "' is no JSON report of smemlint: " + *problem);
    parts.push_back(std::get<Report>(std::move(report)));
  }
  if (auto error = checkShards(parts)) return error;
  Report report = combine(std::move(parts), settings.notes);
  report.triedProofs = settings.prove;
  return report;
}

} // namespace smemlint
