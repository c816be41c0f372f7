// What the user asks of an analysis.
#pragma once

#include "analyzer/model/host_expression.h"
#include "analyzer/model/kernel.h"

#include <map>

namespace smemlint {

enum class BankModel : uint8_t { Modern, Kepler64, Tesla16 };

struct Shard {
  unsigned index = 1; ///< From 1.
  unsigned count = 1;
};

/// A field that changes a file's report must also be part of the cache's key.
struct Settings {
  std::optional<std::string> database;    ///< compile_commands.json, or its folder.
  std::vector<std::string> compilerFlags; ///< For nvcc or Clang.
  std::optional<std::string> architecture;
  std::optional<std::string> toolkit; ///< A folder, or "none" for the bundled headers.
  BankModel bankModel = BankModel::Modern;

  std::string checks;
  std::string kernels = "*";
  bool notes = false;
  bool allowExitedThreads = false;
  bool prove = false;
  bool explainBarriers = false;

  std::optional<Dim3> block;
  std::optional<Dim3> grid;
  std::optional<Dim3> blockIndex;
  std::optional<uint64_t> sharedBytes;
  std::map<std::string, Number> arguments;

  uint64_t maxSteps = 30'000'000;    ///< Warp instructions in one run of a block.
  unsigned solverLimit = 20'000'000; ///< Z3's resource units for one question under `prove`.
  unsigned timeLimit = 1800;         ///< Seconds of processor time for one file; 0 is none.
  std::optional<Shard> shard;
  std::optional<std::string> cacheFolder;
  unsigned jobs = 0; ///< 0 is one for each core.
};

} // namespace smemlint
