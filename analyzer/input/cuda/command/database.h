// Finds each source's flags in compile_commands.json. No command in it is ever run.
#pragma once

#include "analyzer/input/cuda/command/flags.h"

#include <map>

namespace smemlint::cuda {

/// As the folder, it keeps any database from being read.
constexpr const char* NoDatabase = "none";

class Databases {
public:
  /// With `folder`, only the database there is used.
  explicit Databases(std::optional<std::string> folder) : folder(std::move(folder)) {}

  /// The file's own entries or, for a file that has none, the first of the nearest CUDA source. Without a database, it
  /// is one that is empty.
  llvm::Expected<std::vector<BuildFlags>> flagsFor(const std::string& source);

  /// For a file of which only the host's code is read: as above, unless a host compiler has entries for it.
  llvm::Expected<std::vector<BuildFlags>> hostFlagsFor(const std::string& source);

  /// The files that the database for this folder compiles as CUDA, by their real paths.
  llvm::Expected<std::vector<std::string>> cudaSourcesFor(const std::string& sourceFolder);

private:
  struct Entries {
    std::map<std::string, std::vector<BuildFlags>> ofCuda;
    std::map<std::string, std::vector<BuildFlags>> ofHost;
  };

  llvm::Expected<const Entries&> entriesFor(llvm::StringRef sourceFolder);

  std::optional<std::string> folder;
  std::map<std::string, Entries> loaded;
};

} // namespace smemlint::cuda
