// Where the time of this process goes. `tools/benchmark` asks for it through the variable SMEMLINT_PHASES.
#pragma once

#include <cstdint>
#include <string>

namespace smemlint::inline model {

enum class Phase : uint8_t { Other, Parse, Host, Lower, Simulate, Solve, Fix };

/// Counts the time for which it lives, less that of the phases inside it. Whatever verifies a fix counts as `Fix`.
class InPhase {
public:
  explicit InPhase(Phase phase);
  InPhase(const InPhase&) = delete;
  InPhase& operator=(const InPhase&) = delete;
  ~InPhase();

private:
  Phase outer;
};

void countSimulatedSteps(uint64_t steps);

/// One line, with the seconds of each phase and the warp instructions of `Simulate`.
std::string phaseTimes();

} // namespace smemlint::inline model
