#include "analyzer/model/phases.h"
#include "analyzer/observe/observers.h"
#include "analyzer/simulate/scheduler.h"

namespace smemlint::observe {

RunResult run(const ir::Program& program, const std::vector<SharedArray>& arrays, const simulate::Sample& sample,
              Purpose purpose) {
  const InPhase phase(Phase::Simulate);
  RunResult result(program);
  Machine machine(program, arrays, sample,
                  {.exactCopySources = purpose == Purpose::Cost,
                   .locatesMatrixOperands = seeksFaults(purpose) || notesPaths(purpose),
                   .marksRacingReads = seeksFaults(purpose),
                   .rejectsZeroDivisors = purpose != Purpose::Values && purpose != Purpose::Digest,
                   .stepsPassTime = purpose != Purpose::Digest,
                   .samplesRounds = purpose != Purpose::Digest});
#define ATTACH(NAME) observe##NAME(machine.bus, {machine, purpose, result});
  OBSERVERS(ATTACH)
#undef ATTACH
  simulate::run(machine);
  countSimulatedSteps(machine.outcome.steps);
  machine.outcome.gaps.merge(result.gaps);
  static_cast<simulate::Outcome&>(result) = std::move(machine.outcome);
  return result;
}

} // namespace smemlint::observe
