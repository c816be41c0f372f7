// Runs jobs in child processes, so that a crash or a limit in one costs only that job.
#pragma once

#include "analyzer/driver/child.h"

namespace smemlint {

/// `work` runs in up to `most` children at once; `finished` runs here, in whatever order the jobs end.
void runInWorkers(size_t count, unsigned most, ChildLimits limits, const std::function<std::string(size_t)>& work,
                  const std::function<void(size_t, Outcome)>& finished);

} // namespace smemlint
