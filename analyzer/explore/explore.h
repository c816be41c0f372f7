// Gathers the facts about one launch of a kernel.
#pragma once

#include "analyzer/lower/program.h"
#include "analyzer/model/launch.h"
#include "analyzer/model/settings.h"

namespace smemlint {

/// `launch` is null when none was found.
KernelFacts explore(const Kernel& kernel, const Launch* launch, const LoweredKernel& lowered, const Settings& settings,
                    const std::string& architecture);

} // namespace smemlint
