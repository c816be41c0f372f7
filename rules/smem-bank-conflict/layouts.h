// Searches the layouts of one array for those that lower its kernel's cost.
#pragma once

#include "analyzer/hardware/traffic.h"
#include "analyzer/model/fix.h"

namespace smemlint {

struct BetterLayout {
  hardware::Relayout layout;
  Saving saving;
};

/// Keeps the array's rows, if it has any; a flat array is tried with every pitch that its accesses suggest.
/// The fewest wavefronts come first, and then the least memory.
std::vector<BetterLayout> betterLayouts(const hardware::Traffic& traffic, uint32_t index);

struct OwnRuns {
  uint64_t elements = 0; ///< In each thread's run.
  Saving saving;         ///< If consecutive lanes took consecutive elements.
};

/// Whether the accesses at this place give each thread a run of neighbouring elements.
std::optional<OwnRuns> ownRunsAt(const hardware::Traffic& traffic, const Location& at, bool stores);

} // namespace smemlint
