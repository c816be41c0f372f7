// The files of the project that a source belongs to, in which headers are sought that no include folder has.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace smemlint::sources {

enum class Links : uint8_t { Followed, Skipped };

/// The files under a folder, in a fixed order, without hidden ones. No folder is entered twice, and no link leads
/// upward. A folder that cannot be listed is added to `unreadable` with the reason.
std::vector<std::string> listFiles(const std::string& folder, std::map<std::string, std::string>& unreadable,
                                   size_t limit = ~size_t{0}, Links links = Links::Followed);

/// Also true of the folder itself. Both are real paths.
bool liesIn(llvm::StringRef path, llvm::StringRef folder);

/// Absolute, with links resolved where the file exists.
std::string realPathOf(llvm::StringRef path);

/// How many folders two paths start with that are the same.
size_t sharedLevels(llvm::StringRef left, llvm::StringRef right);

class Project {
public:
  /// The project is the git checkout around `folder`, or else the highest folder just above it with a build file.
  explicit Project(const std::string& folder);

  const std::string& folder() const { return root; }

  /// The file nearest to `includer` whose path ends in `name`, whatever its letter case and slashes.
  std::optional<std::string> findHeader(llvm::StringRef name, llvm::StringRef includer) const;

private:
  std::string root;
  mutable std::optional<std::multimap<std::string, std::string>> byName; ///< Listed on first use.
};

} // namespace smemlint::sources
