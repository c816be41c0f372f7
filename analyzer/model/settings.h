// What the user asks of an analysis.
#pragma once

#include "analyzer/model/host_expression.h"
#include "analyzer/model/kernel.h"

#include <map>

namespace smemlint {

enum class BankModel : uint8_t { Modern, Kepler64, Tesla16 };

struct Settings {
  std::vector<std::string> compilerFlags; ///< For nvcc or Clang.
  std::optional<std::string> architecture;
  std::optional<std::string> toolkit; ///< A folder, or "none" for the bundled headers.
  BankModel bankModel = BankModel::Modern;

  std::string checks;
  std::string kernels = "*";
  bool notes = false;
  bool allowExitedThreads = false;

  std::optional<Dim3> block;
  std::optional<uint64_t> sharedBytes;
  std::map<std::string, Number> arguments;

  uint64_t maxSteps = 200'000'000; ///< Warp instructions in one run of a block.
  unsigned jobs = 0;               ///< 0 is one for each core.
};

} // namespace smemlint
