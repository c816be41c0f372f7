// Takes the kernels of one parse through exploration and the rules.
#pragma once

#include "analyzer/driver/job.h"
#include "analyzer/frontend/parse.h"

namespace smemlint {

/// Is given a kernel's plain name.
using KernelFilter = std::function<bool(const std::string&)>;

/// The findings are those of every rule and every launch, not yet merged, with paths as the compiler has them.
Report analyseKernels(const ParsedFile& parsed, const Job& job, const KernelFilter& wanted);

} // namespace smemlint
