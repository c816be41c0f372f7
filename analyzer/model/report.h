// The outcome of an analysis, ready to be written in any format.
#pragma once

#include "analyzer/model/finding.h"
#include "analyzer/model/settings.h"

namespace smemlint::inline model {

enum class Status : uint8_t { Analysed, Partial, Failed };
enum class Races : uint8_t { Found, NoneFound, NoneProved };

/// A kernel template that nothing instantiates, or a device function that no kernel reaches.
struct Skipped {
  Location location;
  std::string name;
  bool isKernel = false;
  std::string comment; ///< The one that would have it analysed.
};

/// One way in which a file was compiled.
struct Variant {
  std::string architecture;
  std::string standard;
  std::vector<std::string> macros; ///< As `-D` and `-U` flags.
  std::vector<std::string> chosen; ///< The flags that nobody gave, and that the source turned out to need.
};

struct FileReport {
  std::string path;
  Status status = Status::Analysed;
  std::string architecture;
  std::vector<std::string> missing;  ///< Headers that were not found.
  std::vector<std::string> inferred; ///< Headers that only a search of the project found.
  std::vector<Related> errors;       ///< What the compiler rejected, or why the file could not be analysed.
  std::vector<Skipped> skipped;
  std::vector<Location> covered; ///< The code of the same kinds that was analysed.
  bool read = true;
  bool fixesCutShort = false; ///< The search for fixes ran out of its budget.
  std::vector<Variant> variants;
  std::vector<Related> removed; ///< The directives that remove shared-memory code in every variant, with their text.
  std::vector<std::string> standIns; ///< The frameworks for which the bundled headers stood in.
  bool isPtx = false;
  std::vector<Related> refused; ///< The kernels that Triton has compiled and cannot launch.
};

struct KernelReport {
  Kernel kernel;
  std::string source; ///< The file whose analysis gave this entry.
  std::optional<Location> launch;
  Dim3 block{};
  BlockSource blockSource = BlockSource::Guess;
  bool blockVaries = false;
  std::vector<NamedValue> values;
  Status status = Status::Analysed;
  Races races = Races::NoneFound;
  bool usesSharedMemory = false;
  Wavefronts wavefronts;
  Precision precision = Precision::Exact;
  std::vector<AccessCost> accesses;
  std::vector<Related> gaps;
  std::vector<Related> assumptions;
  std::vector<Related> unproved;
  std::vector<Related> unseenLaunches; ///< Why the kernel may have launches that have no entry of their own.
  std::vector<Location> unreached;
  std::vector<Location> dead;
  std::vector<OpenGoal> openGoals;
  bool cutShort = false;

  // Only the search for fixes needs these, and reports do not hold them.
  std::vector<SharedArray> arrays;
  std::vector<Location> unsureBarriers;
  uint64_t steps = 0;

  std::string architecture; ///< That of the first variant which gave this entry.
  Digest digest;            ///< Only for the search for fixes.
};

inline bool isFullyAnalysed(const KernelReport& entry) {
  return entry.status == Status::Analysed && entry.openGoals.empty();
}

/// Launches from one place often differ only in values that the kernel's shared memory does not depend on.
inline bool saysTheSame(const KernelReport& left, const KernelReport& right) {
  const auto keyOf = [](const KernelReport& report) {
    return std::tie(report.kernel.location, report.kernel.mangled, report.launch, report.block, report.blockSource,
                    report.values, report.status, report.races, report.wavefronts, report.openGoals);
  };
  return keyOf(left) == keyOf(right);
}

enum class ProofScope : uint8_t { Launch, StatedBlock, AnyBlock };

inline ProofScope scopeOf(const KernelReport& entry) {
  return entry.launch ? ProofScope::Launch : entry.blockVaries ? ProofScope::AnyBlock : ProofScope::StatedBlock;
}

/// What reports say of a rule.
struct RulePage {
  std::string_view id;
  std::string_view summary;
  std::string_view text; ///< Markdown.
};

struct Report {
  std::optional<std::string> toolkit;
  std::optional<Shard> shard;
  std::vector<FileReport> files;
  std::vector<KernelReport> kernels;
  std::vector<Finding> findings;
  size_t hiddenNotes = 0;
  size_t knownFindings = 0; ///< Hidden, as a baseline has them.
  size_t excludedFiles = 0;
  bool triedProofs = false;
  std::vector<std::string> unmatchedOptions; ///< A complaint for each option that applied to no kernel.
  /// The files that were read, by the paths that they were opened with. Reports do not hold them.
  std::set<std::string> restsOn;
};

} // namespace smemlint::inline model
