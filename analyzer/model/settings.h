// What the user asks of an analysis.
#pragma once

#include "analyzer/model/host_expression.h"
#include "analyzer/model/kernel.h"
#include "analyzer/model/limits.h"
#include "analyzer/model/severity.h"

#include <functional>
#include <map>

namespace smemlint::inline model {

enum class BankModel : uint8_t { Modern, Kepler64, Tesla16 };

enum class FixEffort : uint8_t {
  None,
  Quick, ///< A few more analyses of each file.
  Thorough,
  ToApply, ///< As `Thorough`, keeping edits of headers that the caller still has to verify for other files.
  ForMending = ToApply, ///< Its released name.
};

/// What the search for fixes wants to know of edited text. It has no use for what only explains a finding.
enum class Recheck : uint8_t {
  None,
  Order,  ///< The faults, and not the cost.
  Layout, ///< The cost too, and a digest of the values.
};

/// By real path: UTF-8 text that stands in for a file, as an editor or a fix has it.
using Unsaved = std::map<std::string, std::string>;

/// Is given a kernel's plain name.
using KernelFilter = std::function<bool(const std::string&)>;

constexpr double DefaultMinWaste = 1;

constexpr bool isPercentage(double value) { return value >= 0 && value <= 100; }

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
  std::map<std::string, Severity> severities; ///< By rule, for its errors and warnings.
  FixEffort fixes = FixEffort::Quick;
  bool mapsAccesses = false; ///< Every access gets a bank map, not only those of findings.

  std::optional<Dim3> block;
  std::optional<Dim3> grid;
  std::optional<Dim3> blockIndex;
  std::optional<uint64_t> sharedBytes;
  std::map<std::string, Number> arguments;
  std::vector<std::pair<std::string, Annotation>> launches; ///< By a glob for the kernel's plain name.

  uint64_t maxSteps = 30'000'000;    ///< Warp instructions in one run of a block.
  unsigned solverLimit = 20'000'000; ///< Z3's resource units for one question under `prove`.
  unsigned timeLimit = 1800;         ///< Seconds of processor time for one file; 0 is none.
  Limits limits;
  std::optional<Shard> shard;
  std::optional<std::string> cacheFolder;
  unsigned jobs = 0; ///< 0 is one for each core.

  bool expectsEdits = false; ///< Keep precompiled headers from the first analysis on.
  bool readsConfiguration = true;
  std::optional<std::string> configuration; ///< Used in place of the `.smemlint` above each source.
  Unsaved unsaved;
  std::optional<std::string> trace; ///< A profiler's file, whose launches are analysed too.
  /// In percent of a kernel's wavefronts: an array that wastes less gets notes. `DefaultMinWaste` if not given.
  std::optional<double> minWaste;
  Recheck recheck = Recheck::None;
};

} // namespace smemlint::inline model
