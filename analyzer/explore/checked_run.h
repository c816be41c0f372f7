// Checks one sample: a fast run, and a slower one with every value when the fast one leaves a question.
#pragma once

#include "analyzer/explore/run_cache.h"

namespace smemlint::explore {

/// What earlier runs with values have covered, which a long one need not cover again.
struct Followed {
  std::vector<bool> edges; ///< Along which unwritten bytes were followed.
  std::vector<Race> pairs;
};

/// Fills in `sample.tensorBytes` when the kernel has tensor copies.
observe::RunResult checkedRun(RunCache& cache, simulate::Sample& sample);

/// Takes the same course as that, and sees no faults.
observe::RunResult uncheckedRun(RunCache& cache, simulate::Sample& sample);

/// Adds the uses of unwritten bytes to `result`, and compares its racing stores. Unless it `mustFinish`, only
/// the start of a long run is followed.
void followValues(RunCache& cache, simulate::Sample sample, observe::RunResult& result, Followed& followed,
                  bool mustFinish);

} // namespace smemlint::explore
