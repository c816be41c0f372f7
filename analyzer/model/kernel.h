// A kernel as its declarations describe it.
#pragma once

#include "analyzer/model/host_expression.h"
#include "analyzer/model/source.h"

#include <array>
#include <cstdint>
#include <map>
#include <optional>

namespace smemlint::inline model {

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

struct SharedArray {
  std::string name;
  Location declared;
  std::vector<uint64_t> extents; ///< Empty for a scalar. The first is 0 for a dynamic array.
  uint64_t elementBytes = 1;
  uint64_t bytes = 0;
  uint64_t offset = 0; ///< In the block's shared memory, once laid out for a kernel.
  bool dynamic = false;
  bool filledByCaller = false;
  bool libraryStorage = false; ///< A library declares it, or declares its type as opaque storage.
  bool isUntyped = false;      ///< PTX declares it as bytes, whatever it holds.
};

/// One scalar that the host passes: a parameter, a field of one (`config.width`), or a device variable that it sets.
struct Parameter {
  enum class Kind : uint8_t { Integer, Flag, Real, Pointer };

  std::string name;
  Kind kind = Kind::Integer;
  unsigned position = 0; ///< Which of the kernel's parameters holds it.
  unsigned offset = 0;
  unsigned bytes = 0;
  std::optional<SharedArray> pointee; ///< For a device function that is analysed on its own.
  std::string variable;               ///< The IR's name of the device variable that holds it, if no parameter does.
  /// It stands for a whole tensor map: the bytes of its box, or 0 if those are not known.
  bool isTensorMap = false;
};

/// A `__constant__` or `__device__` variable.
struct DeviceVariable {
  std::string name; ///< In the device's IR.
  std::string hostName;
  bool isOffered = false; ///< A header declares it for other files.
  std::vector<Parameter> scalars;
};

/// What one `// smemlint:` comment says of a function.
struct Annotation {
  Location location;
  std::optional<Dim3> block;
  std::optional<uint64_t> sharedBytes;
  std::map<std::string, Number> arguments;
  std::map<std::string, uint32_t> sharedPointers; ///< Parameters that point to this many shared elements.
  std::optional<std::string> templateArguments;
};

/// Of the source in which findings stand.
enum class Language : uint8_t { Cuda, Python, Ptx };

struct Kernel {
  std::string name; ///< With scope and template arguments.
  std::string plainName;
  std::string mangled;
  Location location;
  std::vector<Parameter> parameters;
  /// The device variables that it reads and the host may write, by their names in the IR, each with its number.
  std::map<std::string, unsigned> tables;
  std::optional<unsigned> launchBound;
  std::optional<Dim3> cluster;
  std::vector<Annotation> annotations;
  Language language = Language::Cuda;
};

} // namespace smemlint::inline model
