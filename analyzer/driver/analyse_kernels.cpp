#include "analyzer/driver/analyse_kernels.h"

#include "analyzer/driver/inputs.h"
#include "analyzer/explore/configurations.h"
#include "analyzer/explore/explore.h"
#include "analyzer/lower/lower.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace smemlint {
namespace {

/// The instantiations and launches of one kernel mostly share their rare paths, and there may be hundreds.
constexpr unsigned SearchesForKernel = 4;

KernelFacts failure(const Kernel& kernel, const Related& cause) {
  return {.kernel = kernel, .block = {}, .gaps = {{{.at = cause.location}, cause.message}}, .failed = true};
}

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
                      .values = facts.values,
                      .usesSharedMemory = !facts.arrays.empty(),
                      .accesses = facts.costs,
                      .gaps = notesOf(facts.gaps),
                      .assumptions = notesOf(facts.assumptions),
                      .unproved = notesOf(facts.unproved),
                      .unreached = facts.unreached,
                      .cutShort = facts.cutShort,
                      .arrays = facts.arrays,
                      .steps = facts.steps};
  if (!facts.gaps.empty()) report.status = facts.failed ? Status::Failed : Status::Partial;
  if (facts.raceFree) report.races = Races::NoneProved;
  if (!facts.collisions.empty()) report.races = Races::Found;
  for (const AccessCost& cost : facts.costs) {
    report.wavefronts += cost.wavefronts;
    report.precision = std::max(report.precision, cost.precision);
  }
  return report;
}

/// Launches from one place often differ only in values that the kernel's shared memory does not depend on.
bool saysTheSame(const KernelReport& left, const KernelReport& right) {
  const auto keyOf = [](const KernelReport& report) {
    return std::tie(report.kernel.mangled, report.launch, report.block, report.blockSource, report.values,
                    report.status, report.races, report.wavefronts);
  };
  return keyOf(left) == keyOf(right);
}

class FileAnalysis {
public:
  FileAnalysis(const Job& job, const KernelFilter& wanted)
      : path(job.source.path), command(job.command), wanted(wanted), settings(job.settings) {}

  Report run(const ParsedFile& parsed) {
    std::optional<Lowerer> lowerer;
    if (parsed.module)
      lowerer.emplace(Lowerer::Source{*parsed.module, parsed.index, parsed.arrays, parsed.brokenFunctions});
    for (const ParsedKernel& each : parsed.kernels) {
      if (!wanted(each.kernel.plainName)) continue;
      if (each.error)
        add(failure(each.kernel, *each.error));
      else if (lowerer)
        analyseKernel(each, *lowerer);
      else
        add(failure(each.kernel,
                    {{}, "the compiler generated no code for the file: " + parsed.errors.front().message}));
    }
    checkWithBarriers();
    result.files = {describe(parsed)};
    // Beside kernels that were analysed, unused code is only listed. A file with nothing else must not look clean.
    for (const Skipped& code : result.files.front().skipped)
      if (result.kernels.empty() && code.location.file == path)
        check(failure(
            {.name = code.name, .plainName = code.name, .location = code.location},
            {{},
             fmt::format("{}; add above it: {}",
                         code.isKernel ? "nothing instantiates this template" : "no kernel calls it", code.comment)}));
    return std::move(result);
  }

private:
  FileReport describe(const ParsedFile& parsed) const {
    FileReport file{.path = path,
                    .architecture = command.architecture,
                    .missing = parsed.missingHeaders,
                    .errors = parsed.errors,
                    .covered = parsed.covered};
    llvm::copy_if(parsed.skipped, std::back_inserter(file.skipped),
                  [&](const Skipped& code) { return wanted(code.name); });
    std::set<std::string> inferred;
    for (const auto& search : parsed.dependencies.searches)
      if (!search.second.empty()) inferred.insert(displayPath(search.second, path));
    file.inferred.assign(inferred.begin(), inferred.end());

    const auto isWhole = [](const KernelReport& each) { return each.status == Status::Analysed; };
    const bool damaged = !parsed.errors.empty() || !parsed.missingHeaders.empty();
    const bool recovered =
        parsed.module && llvm::any_of(parsed.kernels, [](const ParsedKernel& each) { return !each.error; });
    if (!llvm::all_of(result.kernels, isWhole) || !parsed.errors.empty()) file.status = Status::Partial;
    if (damaged && !recovered) file.status = Status::Failed;
    return file;
  }

  /// A kernel's own comments go before the configuration.
  std::vector<Annotation> annotationsFor(const Kernel& kernel) const {
    for (const auto& [text, launch] : settings.launches) {
      const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(text));
      if (kernel.annotations.empty() && glob && glob->match(kernel.plainName)) return {launch};
    }
    return kernel.annotations;
  }

  void analyseKernel(const ParsedKernel& parsed, Lowerer& lowerer) {
    const auto lowered = lowerer.lower(parsed.kernel);
    if (const auto* cause = std::get_if<Related>(&lowered)) return add(failure(parsed.kernel, *cause));
    const auto architecture = command.namesArchitecture ? std::optional(command.architecture) : std::nullopt;
    unsigned& searches = searchesLeft.try_emplace(parsed.kernel.location, SearchesForKernel).first->second;
    Runs runs(std::get<LoweredKernel>(lowered));
    const std::vector<Annotation> annotations = annotationsFor(parsed.kernel);
    const auto run = [&](const Launch* launch) {
      if (annotations.empty()) add(explore(parsed.kernel, launch, nullptr, runs, settings, architecture, searches));
      for (const Annotation& annotation : annotations)
        add(explore(parsed.kernel, launch, &annotation, runs, settings, architecture, searches));
    };
    if (parsed.launches.empty()) run(nullptr);
    for (const Launch& launch : parsed.launches)
      for (const Launch& configuration :
           settings.block ? std::vector{launch} : configurationsOf(launch, parsed.kernel.launchBound))
        run(&configuration);
  }

  void add(const KernelFacts& facts) {
    KernelReport report = reportOf(facts);
    report.source = path;
    if (llvm::none_of(result.kernels, [&](const KernelReport& known) { return saysTheSame(known, report); }))
      result.kernels.push_back(std::move(report));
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

  void check(const KernelFacts& facts) {
    for (const Rule& rule : allRules())
      for (Finding& finding : rule.check(facts, settings)) {
        finding.rule = rule.id;
        finding.kernel = facts.kernel.name;
        result.findings.push_back(std::move(finding));
      }
  }

  const std::string& path;
  const CompileCommand& command;
  const KernelFilter& wanted;
  const Settings& settings;
  Report result;
  std::vector<KernelFacts> withBarriers;
  std::set<Location> neededBarriers;
  std::map<Location, unsigned> searchesLeft;
};

} // namespace

Report analyseKernels(const ParsedFile& parsed, const Job& job, const KernelFilter& wanted) {
  return FileAnalysis(job, wanted).run(parsed);
}

} // namespace smemlint
