// Runs jobs in child processes, so that a crash or a limit in one costs only that job.
#pragma once

#include "analyzer/driver/child.h"

namespace smemlint {

struct WorkerLimits {
  unsigned jobs = 0;    ///< At once; 0 is one for each core.
  unsigned seconds = 0; ///< Of processor time for each job; 0 is no limit.
};

/// `work` runs in a child; `finished` runs here, in whatever order the jobs end.
void runInWorkers(size_t count, WorkerLimits limits, const std::function<std::string(size_t)>& work,
                  const std::function<void(size_t, Outcome)>& finished);

} // namespace smemlint
