#include "analyzer/driver/analyse_kernels.h"

#include "analyzer/input/cuda/dialect/stand_ins.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/model/host_marks.h"
#include "analyzer/project/inputs.h"
#include "rules/common/languages.h"

#include <llvm/ADT/STLExtras.h>

#include <mutex>

namespace smemlint::driver {
namespace {

std::vector<Related> notesOf(const std::vector<Gap>& gaps) {
  std::vector<Related> notes;
  notes.reserve(gaps.size());
  for (const Gap& gap : gaps) notes.push_back({gap.place.at, gap.reason});
  return notes;
}

KernelReport reportOf(const KernelFacts& facts) {
  KernelReport report{.kernel = facts.kernel,
                      .launch = facts.launch,
                      .block = facts.block,
                      .blockSource = facts.blockSource,
                      .blockVaries = facts.blockVaries,
                      .values = facts.values,
                      .usesSharedMemory = !facts.arrays.empty(),
                      .accesses = facts.costs,
                      .gaps = notesOf(facts.gaps),
                      .assumptions = notesOf(facts.assumptions),
                      .unproved = notesOf(facts.unproved),
                      .unreached = facts.unreached,
                      .dead = facts.dead,
                      .openGoals = facts.openGoals,
                      .cutShort = facts.cutShort,
                      .arrays = facts.arrays,
                      .unsureBarriers = facts.unsureBarriers,
                      .steps = facts.checkedSteps,
                      .digest = facts.digest};
  report.kernel.mangled = mark::hostNameOf(facts.kernel.mangled);
  if (!facts.gaps.empty()) report.status = facts.failed ? Status::Failed : Status::Partial;
  if (facts.unseenLaunch) report.unseenLaunches = notesOf({*facts.unseenLaunch});
  if (facts.raceFree) report.races = Races::NoneProved;
  if (!facts.races.empty()) report.races = Races::Found;
  for (const AccessCost& cost : facts.costs) {
    report.wavefronts += cost.wavefronts;
    report.precision = std::max(report.precision, cost.precision);
  }
  if (facts.costs.empty() && report.usesSharedMemory && !isFullyAnalysed(report))
    report.precision = Precision::Estimate;
  return report;
}

/// Where the finding's line calls into a vendored library, one note says where that call ends.
void addVendoredLines(Finding& finding, const KernelFacts& facts) {
  std::vector<const Place*> places;
  for (const RacePlaces& pair : finding.pairs) places.insert(places.end(), {&pair.second, &pair.first});
  for (const AccessCost& cost : facts.conflicts)
    if (finding.conflict && finding.conflict->writes == writes(cost.site.kind)) places.push_back(&cost.site.place);
  for (const Site& site : facts.sites)
    if (finding.pairs.empty() && !finding.conflict && site.kind != SiteKind::Control) places.push_back(&site.place);
  for (const Place* place : places) {
    if (place->at != finding.location || place->vendored.line == 0) continue;
    if (finding.vendoredLines.empty()) finding.related.push_back({place->vendored, "the call ends here, in a library"});
    finding.vendoredLines.insert(place->vendored);
  }
}

std::vector<Finding> findingsOf(const KernelFacts& facts, const Settings& settings) {
  std::vector<Finding> findings;
  for (const rules::Rule& rule : rules::allRules())
    for (Finding& finding : rule.check(facts, settings)) {
      finding.rule = rule.id;
      finding.kernel = facts.kernel.name;
      addVendoredLines(finding, facts);
      rules::fitToLanguage(finding, facts.kernel.language);
      findings.push_back(std::move(finding));
    }
  return findings;
}

class FileAnalysis {
public:
  FileAnalysis(const project::Job& job, const KernelFilter& wanted)
      : job(job), path(job.source.path), wanted(wanted), settings(job.settings) {}

  Report run(const cuda::ParsedFile& parsed, KnownAnswers& answers, Supervisor supervise,
             const FindingFilter& objects) {
    std::vector<const cuda::ParsedKernel*> kernels;
    for (const cuda::ParsedKernel& each : parsed.kernels)
      if (wanted(each.kernel.plainName)) kernels.push_back(&each);
    std::mutex adding;
    Listener listener{[&](const std::vector<KernelFacts>& launches) {
      const std::scoped_lock lock(adding);
      for (const KernelFacts& facts : launches) add(facts);
    }};
    listener.shows = [&](const KernelFacts& facts) {
      const auto isShown = [&](const Finding& each) { return settings.notes || each.severity != Severity::Note; };
      return settings.recheck == Recheck::None && llvm::any_of(findingsOf(facts, settings), isShown);
    };
    if (objects)
      listener.hasSeenEnough = [&](const KernelFacts& soFar) {
        return llvm::any_of(findingsOf(soFar, settings), objects);
      };
    const auto work = [&] { exploreKernels(parsed, kernels, job, answers, listener); };
    const auto unfinished = [&](const std::string& reason) -> std::optional<Report> {
      const std::scoped_lock lock(adding);
      if (result.kernels.empty()) return std::nullopt;
      FileAnalysis copy = *this;
      for (const cuda::ParsedKernel* each : kernels)
        if (!entriesByName.contains(each->kernel.mangled))
          copy.add(failureOf(each->kernel, {each->kernel.location, reason}));
      // Another instantiation might have needed a barrier.
      for (KernelFacts& facts : copy.withBarriers) facts.barriers.clear();
      return copy.finish(parsed);
    };
    supervise ? supervise(unfinished, work) : work();
    return finish(parsed);
  }

private:
  Report finish(const cuda::ParsedFile& parsed) {
    checkWithBarriers();
    result.files = {describe(parsed)};
    // Beside kernels that were analysed, unused code is only listed. A file with nothing else must not look clean.
    for (const Skipped& code : result.files.front().skipped)
      if (result.kernels.empty() && code.location.file == path && code.isKernel)
        check(failureOf({.name = code.name, .plainName = code.name, .location = code.location},
                        {{}, "nothing instantiates this template; add above it: " + code.comment}));
    return std::move(result);
  }

  FileReport describe(const cuda::ParsedFile& parsed) const {
    FileReport file{
        .path = path,
        .architecture = job.command.architecture,
        .missing = parsed.missingHeaders,
        .errors = parsed.errors,
        .covered = parsed.covered,
        .variants = {{job.command.architecture, job.command.standard, job.command.macros, job.command.chosen}},
        .standIns = cuda::standInsAmong(parsed.dependencies)};
    std::erase_if(file.variants.front().chosen,
                  [](const std::string& flag) { return flag.starts_with("-D__SMEMLINT"); });
    llvm::copy_if(parsed.skipped, std::back_inserter(file.skipped),
                  [&](const Skipped& code) { return wanted(code.name); });
    std::set<std::string> inferred;
    for (const auto& search : parsed.dependencies.searches)
      if (parsed.dependencies.contents.contains(search.second))
        inferred.insert(project::displayPath(search.second, path));
    file.inferred.assign(inferred.begin(), inferred.end());

    const auto isWhole = [](const KernelReport& each) { return each.status == Status::Analysed; };
    const bool damaged = !parsed.errors.empty() || !parsed.missingHeaders.empty();
    const bool recovered =
        parsed.module && llvm::any_of(parsed.kernels, [](const cuda::ParsedKernel& each) { return !each.error; });
    if (!llvm::all_of(result.kernels, isWhole) || !parsed.errors.empty()) file.status = Status::Partial;
    if (damaged && !recovered && mayHaveKernel(parsed)) file.status = Status::Failed;
    return file;
  }

  bool mayHaveKernel(const cuda::ParsedFile& parsed) const {
    const auto isCuda = [](llvm::StringRef header) { return header.contains(".cu"); };
    return !parsed.module || !parsed.hasFunctions || !parsed.kernels.empty() ||
           llvm::any_of(parsed.skipped, std::mem_fn(&Skipped::isKernel)) ||
           llvm::any_of(parsed.missingHeaders, isCuda) ||
           llvm::StringRef(sources::readCurrent(path, settings.unsaved)).contains("__global__");
  }

  void add(const KernelFacts& facts) {
    KernelReport report = reportOf(facts);
    report.source = path;
    report.architecture = job.command.architecture;
    std::vector<size_t>& entries = entriesByName[facts.kernel.mangled];
    if (llvm::none_of(entries, [&](size_t known) { return saysTheSame(result.kernels[known], report); })) {
      entries.push_back(result.kernels.size());
      result.kernels.push_back(std::move(report));
    }
    for (const BarrierUse& use : facts.barriers)
      if (!use.redundant) neededBarriers.insert(use.place.at);
    if (facts.barriers.empty())
      check(facts);
    else
      withBarriers.push_back(facts);
  }

  /// A barrier's text can go only if no launch or instantiation needs it.
  void checkWithBarriers() {
    for (KernelFacts& facts : withBarriers) {
      std::erase_if(facts.barriers,
                    [&](const BarrierUse& use) { return use.redundant && neededBarriers.contains(use.place.at); });
      check(facts);
    }
  }

  void check(const KernelFacts& facts) { llvm::move(findingsOf(facts, settings), std::back_inserter(result.findings)); }

  const project::Job& job;
  const std::string& path;
  const KernelFilter& wanted;
  const Settings& settings;
  Report result;
  std::vector<KernelFacts> withBarriers;
  std::set<Location> neededBarriers;
  std::map<std::string, std::vector<size_t>> entriesByName;
};

} // namespace

Report analyseKernels(const cuda::ParsedFile& parsed, const project::Job& job, const KernelFilter& wanted,
                      KnownAnswers& answers, Supervisor supervise) {
  return FileAnalysis(job, wanted).run(parsed, answers, supervise, nullptr);
}

Report analyseKernelsUntil(const cuda::ParsedFile& parsed, const project::Job& job, const KernelFilter& wanted,
                           KnownAnswers& answers, const FindingFilter& objects) {
  return FileAnalysis(job, wanted).run(parsed, answers, nullptr, objects);
}

} // namespace smemlint::driver
