#include "analyzer/driver/variants.h"

#include "analyzer/input/cuda/dialect/needed_flags.h"
#include "analyzer/input/cuda/dialect/removed_code.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/model/phases.h"

#include <llvm/Support/FileSystem.h>

namespace smemlint::driver {
namespace {

using Flags = std::vector<std::string>;

size_t soundKernels(const cuda::ParsedFile& file) {
  return file.module ? llvm::count_if(file.kernels, [](const cuda::ParsedKernel& each) { return !each.error; }) : 0;
}

/// Whether a trial's parse is to replace the one before it.
using Judge = bool (*)(const Reading& trial, const cuda::ParsedFile& before);

bool losesNoKernel(const Reading& trial, const cuda::ParsedFile& before) {
  return soundKernels(trial.parsed) >= soundKernels(before);
}

/// More kernels make up for no error.
bool isBetter(const Reading& trial, const cuda::ParsedFile& before) {
  const auto faultsOf = [](const cuda::ParsedFile& file) {
    return std::tuple(!file.module, file.errors.size(), -static_cast<ptrdiff_t>(soundKernels(file)));
  };
  return faultsOf(trial.parsed) < faultsOf(before) && losesNoKernel(trial, before);
}

bool compilesAsWell(const Reading& trial, const cuda::ParsedFile& before) {
  return trial.parsed.module && trial.parsed.errors.size() <= before.errors.size() &&
         cuda::fitsArchitecture(trial.job.command, trial.parsed);
}

size_t linesKept(const std::vector<cuda::RemovedCode>& removed, const cuda::Conditionals& conditionals) {
  size_t count = 0;
  for (const cuda::RemovedCode& code : removed)
    count += llvm::count_if(code.lines, [&](unsigned line) { return conditionals.keeps(code.location.file, line); });
  return count;
}

class Chooser {
public:
  Chooser(const project::Job& job, const sources::Project& project, Precompiling precompiling,
          llvm::function_ref<void(Reading&)> visit)
      : job(job), project(project), precompiling(precompiling), visit(visit) {}

  void run(const cuda::CompileCommand& command) {
    current = read(command, {}, precompiling);
    addNeededFlags();
    tried = {current->job.command.architecture};
    probes.clear();
    differences.clear();
    // The default is not worth a run of its own if another architecture has all that it has.
    if (!command.namesArchitecture) {
      const std::string first = current->job.command.architecture;
      if (moveToMostOf(current->parsed.removed, {})) tried.erase(first);
    }
    do take();
    while (moveToMostOf(result.removed, differences));
  }

  Variants finish() { return std::move(result); }

private:
  std::unique_ptr<Reading> read(cuda::CompileCommand command, const Flags& more, Precompiling how) {
    for (const std::string& flag : more) command.choose(flag);
    project::Job own = job;
    own.command = std::move(command);
    auto reading = std::make_unique<Reading>(std::move(own), project, how);
    cuda::forgetDefinableMacros(reading->parsed, job.settings.unsaved);
    result.dependencies.add(reading->parsed.dependencies);
    return reading;
  }

  bool tryFlags(const Flags& flags, Judge judge) {
    auto trial = read(current->job.command, flags, precompiling);
    if (!judge(*trial, current->parsed)) return false;
    current = std::move(trial);
    return true;
  }

  void addNeededFlags() {
    for (const auto& [propose, mayUncoverErrors] : cuda::remedies())
      for (const Flags& flags :
           propose({current->job.command, current->parsed, project, job.settings.unsaved, result.dependencies}))
        if (tryFlags(flags, mayUncoverErrors ? losesNoKernel : isBetter) && current->parsed.errors.empty()) break;
    if (const auto needed = cuda::architectureForInstructions(current->job.command, current->parsed))
      tryFlags({"-arch=" + *needed}, compilesAsWell);
  }

  const cuda::Conditionals& probe(const std::string& architecture) {
    const InPhase phase(Phase::Parse);
    const auto [entry, added] = probes.try_emplace(architecture);
    if (!added) return entry->second;
    cuda::CompileCommand command = current->job.command;
    command.setArchitecture(architecture);
    return entry->second = cuda::conditionalsOf(job.source.path, command.arguments, project,
                                                {.unsaved = job.settings.unsaved, .limits = job.settings.limits});
  }

  /// Reads the file for the oldest of the architectures that show the most of these. False if none shows any.
  bool moveToMostOf(const std::vector<cuda::RemovedCode>& removed, const std::vector<cuda::Difference>& open) {
    const auto gainOf = [&](const std::string& architecture) {
      const cuda::Conditionals& probed = probe(architecture);
      return linesKept(removed, probed) +
             llvm::count_if(open, [&](const cuda::Difference& each) { return each.showsWith(probed, architecture); });
    };
    const auto mayShow = [](const cuda::RemovedCode& code) { return !code.usersMacro; };
    while (llvm::any_of(removed, mayShow) || !open.empty()) {
      std::optional<std::string> best;
      size_t most = 0;
      for (const std::string& architecture : current->job.command.architectures)
        if (const size_t kept = tried.contains(architecture) ? 0 : gainOf(architecture); kept > most)
          std::tie(best, most) = std::pair(architecture, kept);
      if (!best) break;
      tried.insert(*best);
      if (tryFlags({"-arch=" + *best}, compilesAsWell)) return true;
    }
    return false;
  }

  void take() {
    visit(*current);
    result.dependencies.add(current->parsed.dependencies);
    taken.emplace_back(current->parsed.conditionals, current->job.command.architecture);
    llvm::append_range(differences, current->parsed.differences);
    for (const auto& [conditionals, architecture] : taken)
      std::erase_if(differences,
                    [&](const cuda::Difference& each) { return each.showsWith(conditionals, architecture); });
    std::vector<cuda::RemovedCode>& removed = result.removed;
    for (const cuda::RemovedCode& code : current->parsed.removed)
      if (std::ranges::count(removed, code.location, &cuda::RemovedCode::location) == 0) removed.push_back(code);
    for (cuda::RemovedCode& code : removed)
      for (const cuda::Conditionals& each : llvm::make_first_range(taken))
        std::erase_if(code.lines, [&](unsigned line) { return each.keeps(code.location.file, line); });
    std::erase_if(removed, [](const cuda::RemovedCode& code) { return code.lines.empty(); });
  }

  const project::Job& job;
  const sources::Project& project;
  Precompiling precompiling;
  llvm::function_ref<void(Reading&)> visit;

  std::unique_ptr<Reading> current;
  std::set<std::string> tried;
  std::map<std::string, cuda::Conditionals> probes;
  std::vector<std::pair<cuda::Conditionals, std::string>> taken; ///< Each with its architecture.
  std::vector<cuda::Difference> differences;                     ///< That none of them shows.
  Variants result;
};

} // namespace

Reading::Reading(project::Job job, const sources::Project& project, Precompiling precompiling)
    : job(std::move(job)), parser(this->job, project) {
  if (precompiling == Precompiling::ForEdits) parser.precompile(true);
  parsed = parser.parseFirst();
}

Variants forEachVariant(const project::Job& job, const sources::Project& project, Precompiling precompiling,
                        llvm::function_ref<void(Reading&)> visit) {
  if (uint64_t bytes = 0; !llvm::sys::fs::file_size(job.source.path, bytes))
    sources::requireSize(job.source.path, bytes, job.settings.limits);
  Chooser chooser(job, project, precompiling, visit);
  chooser.run(job.command);
  for (const cuda::CompileCommand& command : job.otherCommands) chooser.run(command);
  return chooser.finish();
}

} // namespace smemlint::driver
