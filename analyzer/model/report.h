// The outcome of an analysis, ready to be written in any format.
#pragma once

#include "analyzer/model/finding.h"
#include "analyzer/model/settings.h"

namespace smemlint {

enum class Status : uint8_t { Analysed, Partial, Failed };
enum class Races : uint8_t { Found, NoneFound, NoneProved };

/// A kernel template that nothing instantiates, or a device function that no kernel reaches.
struct Skipped {
  Location location;
  std::string name;
  bool isKernel = false;
  std::string comment; ///< The one that would have it analysed.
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
};

struct KernelReport {
  Kernel kernel;
  std::string source; ///< The file whose analysis gave this entry.
  std::optional<Location> launch;
  Dim3 block{};
  BlockSource blockSource = BlockSource::Guess;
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
  std::vector<Location> unreached;
  bool cutShort = false;
};

struct Report {
  std::optional<std::string> toolkit;
  std::optional<Shard> shard;
  std::vector<FileReport> files;
  std::vector<KernelReport> kernels;
  std::vector<Finding> findings;
  size_t hiddenNotes = 0;
  bool triedProofs = false;
  std::vector<std::string> unmatchedOptions; ///< A complaint for each option that applied to no kernel.
};

} // namespace smemlint
