// Runs that skip rounds against runs that do not, on seeded loops.
#include "analyzer/input/cuda/command/flags.h"
#include "analyzer/input/cuda/parse.h"
#include "analyzer/ir/address.h"
#include "analyzer/lower/lower.h"
#include "analyzer/observe/run.h"
#include "tests/unit/catch.h"

#include <fmt/format.h>

#include <random>

namespace smemlint {

using namespace ir;

namespace {

constexpr unsigned Kernels = 120;

class LoopWriter {
public:
  explicit LoopWriter(uint64_t seed) : random(seed) {}

  std::string kernel(const std::string& name) {
    const bool meets = random() % 2 == 0;
    std::string body;
    for (uint64_t left = 1 + (random() % 3); left > 0; --left) body += statement(meets);
    const std::string head =
        pick({"int i = 0; i < n; ++i", "unsigned i = n; i > 0; --i", "int i = -700; i <= n; i += 3",
              "long i = 0; i != n; ++i", "unsigned i = -900; i != n; ++i", "short i = 32000; i != -32000; ++i",
              meets ? "int i = 5; i < n * 4; i += 4" : "int i = t; i < n * 64; i += 64"});
    return fmt::format(R"(__global__ void {}(int* out, int n) {{
      __shared__ int s[2048], table[64];
      const unsigned t = threadIdx.x;
      unsigned sum = 0, side = 0, stage = 0, count = 0;
      table[t] = t;
      for ({}) {{ {} side ^= 1; stage = stage == 2 ? 0 : stage + 1; }}
      s[t * (count % 8 + stage + side)] = sum;
    }})",
                       name, head, body);
  }

private:
  std::string pick(std::initializer_list<const char*> choices) { return choices.begin()[random() % choices.size()]; }

  std::string index() {
    return pick({"t", "t * 2", "t * (i & 3)", "t * (i % 5 + 5)", "t + 64 * side", "t << stage", "(t * 8 + i) & 31",
                 "t * (i / 4 % 4)", "t * ((i >> 2 ^ t) & 7)", "t * (i < 777 ? 1 : 4)", "t * (count & 7)",
                 "t * ((i * 2654435761u) >> 30)", "table[t] & 62", "t * ((unsigned char)i > 200)",
                 "t * ((i & ~7) % 3 + 2)", "t * (i * t & 3)", "t * ((i * 16 | 3) % 6u)",
                 "t * min(4u, unsigned(i) / 300u)"});
  }

  std::string statement(bool meets) {
    const std::string access = random() % 2 == 0 ? "sum += ((volatile int*)s)[" + index() + "];"
                                                 : "((volatile int*)s)[" + index() + "] = sum;";
    const std::string guard =
        pick({"", "", "", "if (i == 901)", "if (i + t > 1200)", "if (i % 7 == 3)", "if (t < 20)", "if (i != n - 1)",
              "for (int j = 0; j < 3; ++j) if (i + j < 1000)", "for (int j = 0; j < 20 + side; ++j)"});
    const std::string extra = pick({"", "", "", "", "++count;", "if (i & 1) count += 3;", "if (i >= 1111) break;",
                                    "__syncwarp();", "table[t] += 2;"});
    return guard + access + extra + (meets ? "__syncthreads();" : "");
  }

  std::mt19937_64 random;
};

std::string summaryOf(const observe::RunResult& result, bool hasEveryPair) {
  std::set<std::string> lines{fmt::format("ending {}", static_cast<int>(result.ending))};
  for (const auto& [site, cost] : result.costs)
    lines.insert(fmt::format("cost {}: {} for {}", site, cost.wavefronts.taken, cost.wavefronts.ideal));
  for (const auto& each : result.races) {
    const auto [low, high] = std::minmax(each.first.site, each.second.site);
    lines.insert({fmt::format("{} races", low), fmt::format("{} races", high)});
    if (hasEveryPair) lines.insert(fmt::format("race {} {}", low, high));
  }
  for (const auto& each : result.badAccesses)
    lines.insert(fmt::format("bad access {} in round {}", each.step.site, each.step.rounds[0]));
  for (const auto& each : result.barrierFaults) lines.insert(fmt::format("barrier {}", each.waiting.site));
  lines.insert(fmt::format("{} steps, edges {}", result.steps + result.skippedSteps,
                           fmt::join(std::vector<int>(result.edgesTaken.begin(), result.edgesTaken.end()), "")));
  return fmt::to_string(fmt::join(lines, "\n"));
}

TEST_CASE("skipping rounds changes no result") {
  std::map<std::string, std::string> sources;
  std::string text;
  for (unsigned seed = 0; seed < Kernels; ++seed) {
    const std::string name = fmt::format("seed{}", seed);
    text += (sources[name] = LoopWriter(seed).kernel(name)) + "\n";
  }
  const std::string path = SMEMLINT_TEST_DATA "/loops.cu";
  const cuda::ParsedFile parsed =
      cuda::parse(path, llvm::cantFail(cuda::compileCommand({.toolkit = "none"})).arguments,
                  sources::Project(SMEMLINT_TEST_DATA), {.unsaved = {{sources::realPathOf(path), text}}});
  REQUIRE(parsed.kernels.size() == Kernels);
  lower::Lowerer lowerer({*parsed.module, parsed.index, parsed.arrays, parsed.brokenFunctions});
  unsigned shortened = 0;
  for (const cuda::ParsedKernel& each : parsed.kernels) {
    INFO(sources[each.kernel.name]);
    const auto lowered = llvm::cantFail(lowerer.lower(each.kernel));
    for (const observe::Purpose purpose : {observe::Purpose::Order, observe::Purpose::Cost}) {
      const Program& program = purpose == observe::Purpose::Cost ? lowered.asCompiled : lowered.asWritten;
      simulate::Sample sample{
          .block = {64, 1, 1}, .arguments = {{address::ofGlobal(0)}, {1501}}, .maxSteps = Settings().maxSteps};
      const observe::RunResult skipping = observe::run(program, lowered.arrays, sample, purpose);
      sample.skipsRounds = false;
      const observe::RunResult whole = observe::run(program, lowered.arrays, sample, purpose);
      CHECK(summaryOf(skipping, !whole.leftOutAccesses) == summaryOf(whole, !whole.leftOutAccesses));
      shortened += skipping.skippedSteps > 0 ? 1 : 0;
    }
  }
  CHECK(shortened > Kernels / 2);
}

} // namespace
} // namespace smemlint
