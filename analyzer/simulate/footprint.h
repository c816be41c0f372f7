// Where the lanes of an access land in shared memory.
#pragma once

#include "analyzer/model/lanes.h"

namespace smemlint::simulate {

/// A position is a byte of the whole cluster's shared memory, in which each block has a window of this size.
constexpr uint32_t BlockWindow = 1 << 18;

struct Footprint {
  LaneMask shared = 0;  ///< The lanes that point into shared memory,
  LaneMask valid = 0;   ///< those of them that stay inside their array,
  LaneMask outside = 0; ///< and those that certainly leave it.
  uint32_t first = 0;   ///< The least position of a valid lane,
  uint32_t last = 0;    ///< and the greatest.
  uint32_t anyBits = 0; ///< Those that are set in the position of some shared lane.
  PerLane<uint32_t> position;
  PerLane<int32_t> offset; ///< From the start of the array.
  PerLane<uint8_t> array;
};

} // namespace smemlint::simulate
