// Checks one scenario: a fast run, and a slower one with every value when the fast one leaves a question.
#pragma once

#include "analyzer/explore/runs.h"

namespace smemlint {

/// What earlier runs with values have covered, which a long one need not cover again.
struct Followed {
  std::vector<bool> edges; ///< Along which unwritten bytes were followed.
  std::vector<Collision> pairs;
};

/// Fills in `scenario.tensorBytes` when the kernel has tensor copies.
RunResult runTrial(Runs& runs, Scenario& scenario);

/// Adds the uses of unwritten bytes to `result`, and compares its racing stores. Unless it `mustFinish`, only
/// the start of a long run is followed.
void followValues(Runs& runs, Scenario scenario, RunResult& result, Followed& followed, bool mustFinish);

} // namespace smemlint
