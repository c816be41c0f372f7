#include "analyzer/driver/explore_kernels.h"

#include "analyzer/driver/traced_launches.h"
#include "analyzer/explore/samples/launch_choice.h"
#include "analyzer/host/linking.h"
#include "analyzer/lower/lower.h"

#include <llvm/Support/thread.h>

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace smemlint::driver {

using namespace ir;

namespace {

/// The instantiations and launches of one kernel mostly share their rare paths, and there may be hundreds.
constexpr unsigned SearchesForKernel = 4;
/// For the launches from one place with one block.
constexpr uint64_t StepsForPlace = 1'000'000;
constexpr size_t KernelsForThread = 4;
constexpr unsigned StackBytes = 64U << 20;

/// A loop may launch a long kernel with dozens of arguments. Those that were run then say that others were not.
bool leavesOut(const Launch& launch, std::vector<KernelFacts>& earlier) {
  auto alike = llvm::make_filter_range(earlier, [&](const KernelFacts& each) {
    return each.launch == launch.location &&
           llvm::equal(each.block, launch.block,
                       [](uint32_t own, const HostExpression& extent) { return own == evaluate(extent); });
  });
  uint64_t steps = 0;
  for (const KernelFacts& each : alike) steps += each.steps;
  if (steps < StepsForPlace) return false;
  for (KernelFacts& each : alike) {
    each.cutShort = true;
    each.raceFree = false;
  }
  return true;
}

/// One statement that launches gives an entry for each block and each round of a sweep. Its goals need only one of
/// them.
void shareGoals(std::vector<KernelFacts>& entries) {
  for (KernelFacts& entry : entries)
    std::erase_if(entry.openGoals, [&](const OpenGoal& goal) {
      return llvm::any_of(entries, [&](const KernelFacts& other) {
        return other.launch == entry.launch && other.metGoals.contains({goal.kind, goal.location});
      });
    });
}

class Explorer {
public:
  Explorer(const cuda::ParsedFile& file, const std::vector<const cuda::ParsedKernel*>& kernels, const project::Job& job,
           KnownAnswers& answers, const Listener& listener)
      : file(file), kernels(kernels), job(job), listener(listener), results(kernels.size()) {
    for (size_t index = 0; index < kernels.size(); ++index) {
      std::set<size_t>& alike = groups[kernels[index]->kernel.location].unfinished;
      alike.insert(index);
      // Only those that use the solver in turn share answers, so that no result depends on the threads' order.
      answersOf.push_back(&answers[kernels[job.settings.prove ? index : *alike.begin()]->kernel.mangled]);
    }
  }

  /// Each thread needs a module of its own.
  void work(llvm::Module* module) {
    std::optional<lower::Lowerer> lowerer;
    if (module)
      lowerer.emplace(lower::Lowerer::Source{*module, file.index, file.arrays, file.brokenFunctions},
                      job.settings.limits);
    for (size_t index = started++; index < kernels.size(); index = started++) {
      if (isOver)
        finish(index, {});
      else if (auto lowered = lower(*kernels[index], lowerer))
        finish(index, factsOf(index, *lowered));
      else
        finish(index, {failureOf(kernels[index]->kernel, causeOf(lowered.takeError()))});
    }
  }

private:
  /// The instantiations of one kernel.
  struct Group {
    unsigned searchesLeft = SearchesForKernel;
    std::set<size_t> unfinished;
  };

  llvm::Expected<LoweredKernel> lower(const cuda::ParsedKernel& parsed, std::optional<lower::Lowerer>& lowerer) const {
    if (parsed.error) return errorAt(parsed.error->location, parsed.error->message);
    if (!lowerer) return errorAt({}, "the compiler generated no code for the file: " + file.errors.front().message);
    if (job.settings.recheck == Recheck::Order) return lowerer->lower(parsed.kernel, lower::Programs::AsWritten);
    return lowerer->lower(parsed.kernel, job.selection.followsGlobalMemory() ? lower::Programs::WithGlobalAccesses
                                                                             : lower::Programs::AsCompiled);
  }

  /// A kernel's own comments go before the configuration.
  std::vector<Annotation> annotationsFor(const Kernel& kernel) const {
    for (const auto& [text, launch] : job.settings.launches) {
      const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(text));
      if (kernel.annotations.empty() && glob && glob->match(kernel.plainName)) return {launch};
    }
    return kernel.annotations;
  }

  std::vector<KernelFacts> factsOf(size_t index, const LoweredKernel& lowered) {
    const cuda::ParsedKernel& parsed = *kernels[index];
    const auto architecture = job.command.namesArchitecture ? std::optional(job.command.architecture) : std::nullopt;
    explore::Steering steering{[&] { return grantsSearch(index); }, answersOf[index], listener.shows};
    if (listener.hasSeenEnough)
      steering.hasSeenEnough = [&](const KernelFacts& soFar) {
        if (!listener.hasSeenEnough(soFar)) return false;
        isOver = true;
        return true;
      };
    const std::vector<Annotation> annotations = annotationsFor(parsed.kernel);
    explore::RunCache runs(lowered);
    std::vector<KernelFacts> facts;
    const auto run = [&](const Launch* launch) {
      if (isOver) return;
      if (annotations.empty())
        facts.push_back(explore::explore(parsed.kernel, launch, nullptr, runs, job.settings, architecture, steering));
      for (const Annotation& annotation : annotations)
        facts.push_back(
            explore::explore(parsed.kernel, launch, &annotation, runs, job.settings, architecture, steering));
    };
    const auto [seen, unseen] = withTracedLaunches(parsed, lowered.arrays, architecture);
    for (const Launch& launch : explore::launchesToRun(seen, parsed.kernel, lowered, job.settings))
      if (job.settings.prove || !leavesOut(launch, facts)) run(&launch);
    if (!llvm::all_of(facts, std::mem_fn(&KernelFacts::isIdle)))
      std::erase_if(facts, std::mem_fn(&KernelFacts::isIdle));
    // A proof must hold for the launches that were not seen too.
    if (seen.empty() || (unseen && !lowered.trivial && (unseen->likely || job.settings.prove))) run(nullptr);
    for (KernelFacts& each : facts)
      if (unseen && !lowered.trivial) each.unseenLaunch = {{.at = unseen->location}, unseen->reason};
    shareGoals(facts);
    return facts;
  }

  /// The earlier instantiations have the first claim.
  bool grantsSearch(size_t index) {
    if (job.settings.prove) return true;
    std::unique_lock lock(books);
    Group& group = groups.at(kernels[index]->kernel.location);
    changed.wait(lock, [&] { return group.searchesLeft == 0 || *group.unfinished.begin() == index; });
    if (group.searchesLeft == 0) return false;
    --group.searchesLeft;
    changed.notify_all();
    return true;
  }

  void finish(size_t index, std::vector<KernelFacts> facts) {
    const std::scoped_lock lock(books);
    groups.at(kernels[index]->kernel.location).unfinished.erase(index);
    changed.notify_all();
    results[index] = std::move(facts);
    for (; delivered < results.size(); ++delivered) {
      const auto ready = std::exchange(results[delivered], std::nullopt);
      if (!ready) break;
      listener.found(*ready);
    }
  }

  const cuda::ParsedFile& file;
  const std::vector<const cuda::ParsedKernel*>& kernels;
  const project::Job& job;
  const Listener& listener;

  std::vector<explore::SolverAnswers*> answersOf; ///< For each kernel.
  std::atomic<size_t> started = 0;
  std::atomic<bool> isOver = false;
  std::mutex books;
  std::condition_variable changed;
  std::map<Location, Group> groups;
  std::vector<std::optional<std::vector<KernelFacts>>> results;
  size_t delivered = 0;
};

} // namespace

KernelFacts failureOf(const Kernel& kernel, const Related& cause) {
  return {.kernel = kernel, .block = {}, .gaps = {{{.at = cause.location}, cause.message}}, .failed = true};
}

void exploreKernels(const cuda::ParsedFile& file, const std::vector<const cuda::ParsedKernel*>& kernels,
                    const project::Job& job, KnownAnswers& answers, const Listener& listener) {
  Explorer explorer(file, kernels, job, answers, listener);
  std::vector<llvm::thread> helpers;
  const size_t threads = file.module ? std::min<size_t>(job.threads, kernels.size() / KernelsForThread) : 1;
  const std::string bitcode = threads > 1 ? host::bitcodeOf(*file.module) : "";
  while (helpers.size() + 1 < threads)
    helpers.emplace_back(std::optional(StackBytes), [&] {
      llvm::LLVMContext context;
      context.setDiscardValueNames(true);
      if (const auto copy = host::moduleIn(bitcode, context)) explorer.work(copy.get());
    });
  explorer.work(file.module.get());
  for (llvm::thread& helper : helpers) helper.join();
}

} // namespace smemlint::driver
