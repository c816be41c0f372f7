// Lowers and explores the kernels of a file, several at once and with the same result for any number of threads.
#pragma once

#include "analyzer/driver/job.h"
#include "analyzer/frontend/parse.h"

namespace smemlint {

KernelFacts failureOf(const Kernel& kernel, const Related& cause);

/// `found` gets the facts of each launch, one call at a time and in the order of `kernels`.
void exploreKernels(const ParsedFile& file, const std::vector<const ParsedKernel*>& kernels, const Job& job,
                    const std::function<void(const KernelFacts&)>& found);

} // namespace smemlint
