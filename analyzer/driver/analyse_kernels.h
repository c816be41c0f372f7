// Takes the kernels of one parse through exploration and the rules.
#pragma once

#include "analyzer/driver/explore_kernels.h"

namespace smemlint::driver {

/// Gives the report on the kernels that have finished, in which the others have failed for the reason. Nothing if
/// none has.
using Unfinished = llvm::function_ref<std::optional<Report>(const std::string& reason)>;

/// Is given the means to a report at any time and from any thread, and the work to do meanwhile.
using Supervisor = llvm::function_ref<void(Unfinished, llvm::function_ref<void()> work)>;

/// The findings are those of every rule and every launch, not yet merged, with paths as the compiler has them.
Report analyseKernels(const cuda::ParsedFile& parsed, const project::Job& job, const KernelFilter& wanted,
                      KnownAnswers& answers, Supervisor supervise);

/// The same, but it ends at the first finding that `objects` gives true for. That one is in the report.
Report analyseKernelsUntil(const cuda::ParsedFile& parsed, const project::Job& job, const KernelFilter& wanted,
                           KnownAnswers& answers, const FindingFilter& objects);

} // namespace smemlint::driver
