// How a run ended, and what its course depended on.
#pragma once

#include "analyzer/simulate/sample.h"

namespace smemlint::simulate {

enum class Ending : uint8_t {
  Finished,
  Stuck,    ///< A wait never ended.
  Rejected, ///< The sample fails an assertion of the kernel, or divides by zero.
  OutOfSteps,
};

struct Outcome {
  Ending ending = Ending::Finished;
  uint32_t endSite = 0;
  uint64_t steps = 0;
  uint64_t skippedSteps = 0;
  std::map<uint32_t, uint32_t> periodicLoops; ///< The period of each loop of which rounds were skipped.
  bool endless = false;                       ///< More steps would not help.
  bool sampledRounds = false;                 ///< It skipped rounds whose data might have led elsewhere.
  bool hasFewDataRounds = false;              ///< It has gone on as if `maxDataRounds` were `FewDataRounds`.
  std::vector<bool> reached;                  ///< By site. An access counts only where it lands in shared memory.
  Unknowns influence = 0;        ///< The unknowns that reached a shared address, a branch or a synchronisation.
  Unknowns addressInfluence = 0; ///< Those of them that reached a shared address.
  bool waited = false;           ///< A thread waited for a flag, a lock or an mbarrier, or asked for its warp's slot.
  bool onlyWaitsVary = true;     ///< Nothing is in `influence` but the order in which threads come to mbarriers.
  bool readsCopiedData = false;
  bool exceedsSharedLimit = false;
  std::map<uint32_t, std::string> gaps; ///< By site.
};

/// Whether it would have run out of steps, had no rounds been skipped.
inline bool isLong(const Outcome& outcome, const Sample& sample) {
  return outcome.ending == Ending::OutOfSteps ||
         (outcome.skippedSteps > 0 && outcome.steps + outcome.skippedSteps > sample.maxSteps);
}

} // namespace smemlint::simulate
