// Loops over all the lanes of a warp, in the widest vector instructions that the processor has.
#pragma once

#include "analyzer/model/lanes.h"

namespace smemlint::simulate {

/// Marks what must be compiled into the loop that uses it.
#define IN_LANE_LOOP __attribute__((always_inline))

#ifdef __x86_64__
[[gnu::target("avx512f,avx512vl,avx512dq,avx512bw,bmi,bmi2,popcnt")]] auto withAvx512(const auto& work) {
  return work();
}

[[gnu::target("avx2,bmi,bmi2,popcnt")]] auto withAvx2(const auto& work) { return work(); }
#endif

/// Inlined, it would make the caller save its registers for the other two as well.
[[gnu::noinline]] auto withAnyProcessor(const auto& work) { return work(); }

/// `work` is compiled once for each kind of processor, and must be `IN_LANE_LOOP`.
IN_LANE_LOOP inline auto vectorised(const auto& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")) return withAvx512(work);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return withAvx2(work);
#endif
  return withAnyProcessor(work);
}

/// A table, as older processors cannot shift each element of a vector by its own count.
inline constexpr auto LaneBits = [] {
  PerLane<LaneMask> bits{};
  for (unsigned lane = 0; lane < WarpSize; ++lane) bits[lane] = laneBit(lane);
  return bits;
}();

/// Every lane is tested, whether it is active or not.
IN_LANE_LOOP inline LaneMask lanesWhere(const auto& holds) {
  LaneMask lanes = 0;
#pragma clang loop unroll(disable) vectorize(enable)
  for (unsigned lane = 0; lane < WarpSize; ++lane) lanes |= LaneBits[lane] & -static_cast<LaneMask>(holds(lane));
  return lanes;
}

/// The least and the greatest value of some lanes.
IN_LANE_LOOP inline std::pair<uint32_t, uint32_t> extremesOf(const PerLane<uint32_t>& values, LaneMask lanes) {
  uint32_t least = UINT32_MAX;
  uint32_t most = 0;
#pragma clang loop unroll(disable) vectorize(enable)
  for (unsigned lane = 0; lane < WarpSize; ++lane) {
    const uint32_t active = -static_cast<uint32_t>((lanes & LaneBits[lane]) != 0);
    least = std::min(least, values[lane] | ~active);
    most = std::max(most, values[lane] & active);
  }
  return {least, most};
}

} // namespace smemlint::simulate
