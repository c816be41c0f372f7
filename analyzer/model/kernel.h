// A kernel as its declarations describe it.
#pragma once

#include "analyzer/model/source.h"

#include <array>
#include <cstdint>
#include <optional>

namespace smemlint {

constexpr unsigned WarpSize = 32;
constexpr unsigned MaxBlockThreads = 1024;

using Dim3 = std::array<uint32_t, 3>;

constexpr uint64_t volume(const Dim3& shape) { return uint64_t{shape[0]} * shape[1] * shape[2]; }

constexpr Dim3 coordinates(uint32_t linear, const Dim3& shape) {
  return {linear % shape[0], linear / shape[0] % shape[1], linear / shape[0] / shape[1]};
}

constexpr bool isLaunchable(const Dim3& block) {
  return block[0] <= MaxBlockThreads && block[1] <= MaxBlockThreads && block[2] <= 64 && volume(block) >= 1 &&
         volume(block) <= MaxBlockThreads;
}

/// One scalar that the host passes: a parameter, or a field of a parameter (`config.width`).
struct Parameter {
  enum class Kind : uint8_t { Integer, Flag, Real, Pointer };

  std::string name;
  Kind kind = Kind::Integer;
  unsigned position = 0; ///< Which of the kernel's parameters holds it.
  unsigned offset = 0;
  unsigned bytes = 0;
};

struct SharedArray {
  std::string name;
  Location declared;
  std::vector<uint64_t> extents; ///< Empty for a scalar. The first is 0 for a dynamic array.
  uint64_t elementBytes = 1;
  uint64_t bytes = 0;
  uint64_t offset = 0; ///< In the block's shared memory, once laid out for a kernel.
  bool dynamic = false;
  bool libraryStorage = false; ///< A library declares it, or declares its type as opaque storage.
};

struct Kernel {
  std::string name; ///< With scope and template arguments.
  std::string plainName;
  std::string mangled;
  Location location;
  std::vector<Parameter> parameters;
  std::optional<unsigned> launchBound;
  std::optional<Dim3> cluster;
};

} // namespace smemlint
