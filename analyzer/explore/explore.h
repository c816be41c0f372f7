// Gathers the facts about one launch of a kernel.
#pragma once

#include "analyzer/explore/run_cache.h"
#include "analyzer/model/launch.h"
#include "analyzer/model/settings.h"
#include "analyzer/prove/problem.h"

namespace smemlint::explore {

using SolverAnswers = prove::Answers;

/// What the caller decides during the search.
struct Steering {
  std::function<bool()> grantsSolver;
  SolverAnswers* answers = nullptr; ///< Read and added to only after that has said yes.
  /// If set, whether these facts give a finding that is shown. Other faults get no precondition, which is costly.
  std::function<bool(const KernelFacts&)> shows;
  /// If set, it sees the faults so far before the costlier parts. Where it gives true, they are the whole result.
  std::function<bool(const KernelFacts&)> hasSeenEnough;
};

/// Either pointer may be null. Without an architecture, a block may have as much shared memory as on any.
KernelFacts explore(const Kernel& kernel, const Launch* launch, const Annotation* annotation, RunCache& cache,
                    const Settings& settings, const std::optional<std::string>& architecture, const Steering& steering);

} // namespace smemlint::explore
