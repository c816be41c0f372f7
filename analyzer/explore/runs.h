// Runs one kernel's programs, and remembers the long runs: its launches often differ only in what does not matter.
#pragma once

#include "analyzer/execute/run.h"

namespace smemlint {

class Runs {
public:
  explicit Runs(const LoweredKernel& lowered) : kernel(lowered) {}

  const LoweredKernel& lowered() const { return kernel; }
  /// `program` is one of the kernel's own.
  RunResult run(const Program& program, const Scenario& scenario, Purpose purpose);

private:
  struct Known {
    const Program* program;
    Purpose purpose;
    Scenario scenario;
    RunResult result;
  };

  const LoweredKernel& kernel;
  std::vector<Known> known;
};

} // namespace smemlint
