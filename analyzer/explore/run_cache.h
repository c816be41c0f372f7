// Runs one kernel's programs, and remembers the long runs: its launches often differ only in what does not matter.
#pragma once

#include "analyzer/observe/run.h"

namespace smemlint::explore {

class RunCache {
public:
  explicit RunCache(const ir::LoweredKernel& lowered) : kernel(lowered) {}

  const ir::LoweredKernel& lowered() const { return kernel; }
  /// `program` is one of the kernel's own.
  observe::RunResult run(const ir::Program& program, const simulate::Sample& sample, observe::Purpose purpose);

  /// Of all the runs so far that sought faults.
  uint64_t checkedSteps() const { return checked; }

  /// Each as its sort, its sites and its kind.
  using Faults = std::set<std::array<uint32_t, 4>>;
  /// By the reads that they have marked as racing: runs, each with the faults that it was to explain.
  std::map<std::set<uint32_t>, std::vector<std::pair<Faults, observe::RunResult>>> marked;

private:
  struct Known {
    const ir::Program* program;
    observe::Purpose purpose;
    simulate::Sample sample;
    observe::RunResult result;
  };

  const ir::LoweredKernel& kernel;
  std::vector<Known> known;
  uint64_t checked = 0;
};

} // namespace smemlint::explore
