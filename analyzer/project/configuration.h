// Reads `.smemlint` files. docs/usage.md has their keys.
#pragma once

#include "analyzer/input/cuda/command/flags.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace smemlint::project {

struct Configuration {
  std::string folder;
  std::string checks;
  std::map<std::string, Severity> severities;
  std::optional<std::string> architecture;
  std::optional<double> minWaste;
  cuda::BuildFlags flags;
  std::vector<std::string> excluded; ///< Globs, relative to `folder`.
  std::vector<std::pair<std::string, Annotation>> launches;

  bool excludes(const std::string& path) const;
  /// What `settings` say themselves wins.
  Settings under(Settings settings) const;
};

llvm::Expected<Configuration> readConfiguration(const std::string& path, llvm::StringRef text);

/// Where a source's file is sought, nearest first: above the source itself, and above the link that led to it.
std::vector<std::string> foldersAbove(const std::string& source);

class Configurations {
public:
  explicit Configurations(const Settings& settings)
      : enabled(settings.readsConfiguration), given(settings.configuration) {}

  /// The nearest file in the source's folder or above; an empty configuration without one.
  llvm::Expected<const Configuration&> forSource(const std::string& path);
  /// By any file that has been read so far.
  bool excludes(const std::string& path) const;

private:
  bool enabled;
  std::optional<std::string> given;
  std::map<std::string, Configuration> loaded;
};

} // namespace smemlint::project
