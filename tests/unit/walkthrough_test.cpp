// Takes the kernel of docs/architecture.md through the layers, and compares each form with the page's named block.
#include "analyzer/driver/analyse.h"
#include "analyzer/driver/host_program.h"
#include "analyzer/explore/explore.h"
#include "analyzer/explore/subject.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/ir/text/text.h"
#include "analyzer/lower/lower.h"
#include "analyzer/project/output.h"
#include "analyzer/project/plan.h"
#include "analyzer/report/text.h"
#include "analyzer/simulate/machine.h"
#include "analyzer/simulate/scheduler.h"
#include "tests/unit/catch.h"

#include <fmt/format.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FileSystem.h>

#include <filesystem>

namespace smemlint {
namespace {

namespace event = simulate::event;

std::string blockNamed(const std::string& name) {
  static const std::string page = sources::readSource(SMEMLINT_TEST_DATA "/../../docs/architecture.md");
  return llvm::StringRef(page).split(" " + name + "\n").second.split("```").first.str();
}

std::string textOf(const llvm::Function& function) {
  std::string text;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (!instruction.getDebugLoc() || instruction.getDebugLoc().getLine() != 4) continue;
    std::string line;
    llvm::raw_string_ostream(line) << instruction;
    text += llvm::StringRef(line).split(", !").first.trim().str() + "\n";
  }
  return text;
}

std::string textOf(const Launch& launch, const Kernel& kernel) {
  const auto term = [](const HostExpression& value) {
    return unknownsOf(value).empty() ? std::to_string(toInteger(evaluate(value))) : "unknown";
  };
  return fmt::format("line {}: grid {}, block {}, {} = {}, {} guards\n", launch.location.line, term(launch.grid[0]),
                     term(launch.block[0]), kernel.parameters[1].name, term(launch.arguments[1]), launch.guards.size());
}

struct Recorder {
  explicit Recorder(std::string& text) : text(text) {}

  void on(const event::Store& event) { note("Store", event.at); }
  void on(const event::Load& event) { note("Load", event.at); }
  void on(const event::BarrierArrival& event) { note("BarrierArrival", event.at); }
  void on(const event::BarrierRelease& /*event*/) { text += "BarrierRelease\n"; }
  void note(const char* name, const simulate::At& at) {
    text += fmt::format("{:15}warp {}, site {}\n", name, at.warp.id, at.op.site);
  }

  std::string& text;
};

std::string eventsOf(const ir::LoweredKernel& lowered, const simulate::Sample& sample) {
  std::string text = fmt::format("with n = {}:\n", sample.arguments[1].value);
  simulate::Machine machine(lowered.asWritten, lowered.arrays, sample, {});
  machine.bus.add<Recorder>(text);
  simulate::run(machine);
  return text;
}

std::string observationsOf(const ir::LoweredKernel& lowered, const simulate::Sample& sample) {
  const auto order = observe::run(lowered.asWritten, lowered.arrays, sample, observe::Purpose::Order);
  std::string text = fmt::format("races: {}\nbad accesses: {}\n", order.races.size(), order.badAccesses.size());
  for (const auto& [site, cost] :
       observe::run(lowered.asCompiled, lowered.arrays, sample, observe::Purpose::Cost).costs)
    text += fmt::format("site {} as compiled: {} wavefronts, ideally {}\n", site, cost.wavefronts.taken,
                        cost.wavefronts.ideal);
  return text;
}

std::string answersOf(const explore::Subject& subject, const Dim3& block) {
  std::string text;
  llvm::cantFail(prove::Prover::with(subject.problem(block), subject.effort(), [&](prove::Prover& prover) {
    for (const prove::Question& question : prover.questions(prove::Question::Kind::Race)) {
      text += fmt::format("can sites {} and {} race? ", question.site, question.otherSite);
      text += prover.ask(question) == prove::Verdict::Impossible
                  ? "no\n"
                  : fmt::format("with n = {}\n", prover.inputsFor(question).value_or(prove::Inputs()).arguments.at(1));
    }
  }));
  return text;
}

std::string textOf(const KernelFacts& facts) {
  std::string text = fmt::format("open goals: {}\n", facts.openGoals.size());
  for (const Race& race : facts.races) {
    text += fmt::format("race at byte {}: thread {} at site {}, thread {} at site {}", race.element.offset,
                        race.first.thread, race.first.site, race.second.thread, race.second.site);
    for (const auto& [name, value] : race.evidence.values) text += fmt::format(", {} = {}", name, value);
    text += "\n";
  }
  return text;
}

TEST_CASE("the architecture page shows the forms that its kernel really takes") {
  llvm::SmallString<128> folder;
  REQUIRE_FALSE(llvm::sys::fs::createUniqueDirectory("walkthrough", folder));
  const llvm::scope_exit leave([&, earlier = std::filesystem::current_path()] {
    std::filesystem::current_path(earlier);
    std::filesystem::remove_all(folder.c_str());
  });
  std::filesystem::current_path(folder.c_str());
  llvm::cantFail(project::writeWhole("pair.cu", blockNamed("pair.cu")));
  const Settings settings{.toolkit = "none"};
  CHECK(report::textReport(llvm::cantFail(analyse({"pair.cu"}, settings)), false, sources::readSource) ==
        blockNamed("the-report"));

  const project::Job job = llvm::cantFail(project::planFor({"pair.cu"}, settings)).jobs.at(0);
  const sources::Project project(job.source.folder);
  cuda::ParsedFile file = driver::Parser(job, project).parse({});
  const Kernel& kernel = file.kernels.at(0).kernel;
  CHECK(textOf(*file.module->getFunction(kernel.mangled)) == blockNamed("line-4"));

  driver::HostLinker(job, project).addLaunches(file, {});
  const Launch& launch = file.kernels[0].launches.seen.at(0);
  CHECK(textOf(launch, kernel) == blockNamed("the-launch"));

  lower::Lowerer lowerer({*file.module, file.index, file.arrays, file.brokenFunctions});
  const ir::LoweredKernel lowered = llvm::cantFail(lowerer.lower(kernel));
  CHECK(ir::print({lowered.arrays, lowered.asWritten}) == blockNamed("as-written"));
  CHECK(llvm::StringRef(ir::print({lowered.arrays, lowered.asCompiled}))
            .split("L2:\n")
            .second.split("  exit")
            .first.str() == blockNamed("as-compiled"));

  const explore::Sampler sampler(kernel, &launch, nullptr, lowered, settings, 0);
  simulate::Sample sample = sampler.sampleFor(sampler.blocks().front(), {.size = 256}).value_or(simulate::Sample());
  sample.maxSteps = settings.maxSteps;
  CHECK(eventsOf(lowered, sample) == blockNamed("the-events"));
  CHECK(observationsOf(lowered, sample) == blockNamed("the-observations"));

  explore::RunCache cache(lowered);
  CHECK(answersOf({kernel, lowered, cache, sampler, settings}, sample.block) == blockNamed("the-answers"));
  CHECK(textOf(explore::explore(kernel, &launch, nullptr, cache, settings, std::nullopt, {[] { return true; }})) ==
        blockNamed("the-facts"));
}

} // namespace
} // namespace smemlint
