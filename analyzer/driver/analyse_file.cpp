#include "analyzer/driver/analyse_file.h"

#include "analyzer/explore/explore.h"
#include "analyzer/frontend/parse.h"
#include "analyzer/lower/lower.h"

#include <llvm/ADT/STLExtras.h>

namespace smemlint {
namespace {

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
                      .unreached = facts.unreached};
  if (!facts.gaps.empty()) report.status = facts.failed ? Status::Failed : Status::Partial;
  if (facts.exhaustive) report.races = Races::NoneProved;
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
  FileAnalysis(const CompileCommand& command, const Selection& selection, const Settings& settings)
      : command(command), selection(selection), settings(settings) {}

  FileResult run(const std::string& path) {
    ParsedFile parsed = parse(path, command.arguments);
    result.file = {.path = path, .missing = parsed.missingHeaders, .errors = parsed.errors};
    std::optional<Lowerer> lowerer;
    if (parsed.module)
      lowerer.emplace(Lowerer::Source{*parsed.module, parsed.index, parsed.arrays, parsed.brokenFunctions});

    for (const ParsedKernel& each : parsed.kernels) {
      if (!selection.kernels.match(each.kernel.plainName)) continue;
      if (each.error)
        add(failure(each.kernel, {each.error->location, "it does not compile: " + each.error->message}));
      else if (lowerer)
        analyseKernel(each, *lowerer);
      else
        add(failure(each.kernel, {{}, "the compiler generated no code for the file: " + parsed.errors.back().message}));
    }
    for (const Kernel& pattern : parsed.uninstantiated) {
      if (!selection.kernels.match(pattern.plainName)) continue;
      result.file.skipped.push_back({pattern.location, pattern.plainName});
      // A template in a header is usually instantiated by some other file.
      if (pattern.location.file == path) check(failure(pattern, {{}, "nothing instantiates this template"}));
    }

    const bool damaged = !parsed.errors.empty() || !parsed.missingHeaders.empty();
    const bool recovered =
        lowerer && llvm::any_of(parsed.kernels, [](const ParsedKernel& each) { return !each.error; });
    if (llvm::any_of(result.kernels, [](const KernelReport& each) { return each.status != Status::Analysed; }) ||
        !parsed.errors.empty())
      result.file.status = Status::Partial;
    if (damaged && !recovered) result.file.status = Status::Failed;
    return std::move(result);
  }

private:
  void analyseKernel(const ParsedKernel& parsed, Lowerer& lowerer) {
    const auto lowered = lowerer.lower(parsed.kernel);
    if (const auto* cause = std::get_if<Related>(&lowered)) return add(failure(parsed.kernel, *cause));
    const auto run = [&](const Launch* launch) {
      add(explore(parsed.kernel, launch, std::get<LoweredKernel>(lowered), settings, command.architecture));
    };
    if (parsed.launches.empty()) run(nullptr);
    for (const Launch& launch : parsed.launches) run(&launch);
  }

  void add(const KernelFacts& facts) {
    KernelReport report = reportOf(facts);
    if (llvm::none_of(result.kernels, [&](const KernelReport& known) { return saysTheSame(known, report); }))
      result.kernels.push_back(std::move(report));
    check(facts);
  }

  void check(const KernelFacts& facts) {
    for (const Rule& rule : selection.rules)
      for (Finding& finding : rule.check(facts, settings)) {
        finding.rule = rule.id;
        finding.kernel = facts.kernel.name;
        result.findings.push_back(std::move(finding));
      }
  }

  const CompileCommand& command;
  const Selection& selection;
  const Settings& settings;
  FileResult result;
};

} // namespace

FileResult analyseFile(const std::string& path, const CompileCommand& command, const Selection& selection,
                       const Settings& settings) {
  return FileAnalysis(command, selection, settings).run(path);
}

} // namespace smemlint
