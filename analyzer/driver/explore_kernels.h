// Lowers and explores the kernels of a file, several at once and with the same result for any number of threads.
#pragma once

#include "analyzer/input/cuda/parse.h"
#include "analyzer/project/job.h"

namespace smemlint::driver {

KernelFacts failureOf(const Kernel& kernel, const Related& cause);

/// `found` gets the facts of all launches of each kernel, one call at a time and in the order of `kernels`.
void exploreKernels(const cuda::ParsedFile& file, const std::vector<const cuda::ParsedKernel*>& kernels,
                    const project::Job& job, const std::function<void(const std::vector<KernelFacts>&)>& found);

} // namespace smemlint::driver
