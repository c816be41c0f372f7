#include "analyzer/model/phases.h"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <chrono>
#include <utility>

namespace smemlint::inline model {
namespace {

using Stopwatch = std::chrono::steady_clock;

constexpr std::array PhaseNames{"other", "parse", "host", "lower", "simulate", "solve", "fix"};

std::array<std::atomic<Stopwatch::rep>, PhaseNames.size()> ticksByPhase;
std::atomic<uint64_t> simulatedSteps;
thread_local Phase currentPhase = Phase::Other;
thread_local Stopwatch::time_point phaseStart;

Phase switchTo(Phase next) {
  const Stopwatch::time_point now = Stopwatch::now();
  if (const auto start = std::exchange(phaseStart, now); start != Stopwatch::time_point())
    ticksByPhase[static_cast<size_t>(currentPhase)] += (now - start).count();
  return std::exchange(currentPhase, next);
}

} // namespace

InPhase::InPhase(Phase phase) : outer(switchTo(currentPhase == Phase::Fix ? Phase::Fix : phase)) {}
InPhase::~InPhase() { switchTo(outer); }

void countSimulatedSteps(uint64_t steps) { simulatedSteps += currentPhase == Phase::Simulate ? steps : 0; }

std::string phaseTimes() {
  switchTo(currentPhase);
  std::string line = "phases:";
  for (size_t phase = 0; phase < PhaseNames.size(); ++phase)
    line += fmt::format(" {}={:.4f}", PhaseNames[phase],
                        std::chrono::duration<double>(Stopwatch::duration(ticksByPhase[phase])).count());
  return fmt::format("{} steps={}\n", line, simulatedSteps.load());
}

} // namespace smemlint::inline model
