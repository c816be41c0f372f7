// Keeps each file's report for as long as nothing that decided it has changed. The cache is only ever a shortcut: an
// entry that is damaged or stale is not used, and one that cannot be written is not missed.
#pragma once

#include "analyzer/compile/flags.h"
#include "analyzer/compile/project.h"
#include "analyzer/model/dependencies.h"

namespace smemlint {

class CacheEntry {
public:
  CacheEntry(const std::string& folder, const std::string& source, const CompileCommand& command,
             const Settings& settings);

  std::optional<std::string> load(const Project& project) const;
  void store(const std::string& report, const Dependencies& dependencies) const;

private:
  std::string path;
};

/// Removes entries that have not been used for a month, and the oldest beyond a gibibyte.
void pruneCache(const std::string& folder);

} // namespace smemlint
