// Lowers and explores the kernels of a file, several at once and with the same result for any number of threads.
#pragma once

#include "analyzer/explore/explore.h"
#include "analyzer/input/cuda/parse.h"
#include "analyzer/project/job.h"

namespace smemlint::driver {

KernelFacts failureOf(const Kernel& kernel, const Related& cause);

/// What Z3 has said about a file's kernels. Their launches and instantiations, and the checks of fixes, ask much the
/// same.
using KnownAnswers = std::map<std::string, explore::SolverAnswers>;

struct Listener {
  /// Gets the facts of all launches of each kernel, one call at a time and in the order of the kernels.
  std::function<void(const std::vector<KernelFacts>&)> found;
  /// Whether these facts give a finding that the user will see. It is asked in any thread.
  std::function<bool(const KernelFacts&)> shows;
  /// If set, it sees the faults of a search that is under way, in any thread. Once it gives true, all searches end.
  std::function<bool(const KernelFacts&)> hasSeenEnough;
};

void exploreKernels(const cuda::ParsedFile& file, const std::vector<const cuda::ParsedKernel*>& kernels,
                    const project::Job& job, KnownAnswers& answers, const Listener& listener);

} // namespace smemlint::driver
