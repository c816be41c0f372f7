// Checks one scenario: a fast run, and a slower one with every value when the fast one leaves a question.
#pragma once

#include "analyzer/execute/run.h"

namespace smemlint {

/// Fills in `scenario.tensorBytes` when the kernel has tensor copies.
RunResult runTrial(const LoweredKernel& kernel, Scenario& scenario);

/// Adds the uses of unwritten bytes to `result`, and compares its racing stores. `followedEdges` gathers the paths
/// along which unwritten bytes have been followed.
void followValues(const LoweredKernel& kernel, Scenario scenario, RunResult& result, std::vector<bool>& followedEdges);

} // namespace smemlint
