// Gives a file new contents in one step, and leaves nothing behind if the process is killed.
#pragma once

#include <llvm/Support/Error.h>

#include <utility>

namespace smemlint::sources {

/// False beyond `ulimit -f`, where a write would end the process.
bool fitsInFile(uint64_t bytes);

class Replacement {
public:
  /// Does all that is likely to fail, and changes nothing yet.
  static llvm::Expected<Replacement> prepare(const std::string& path, llvm::StringRef bytes);
  /// Keeps the permissions. A file with several hard links is overwritten in place, so that they all change.
  llvm::Error commit();

  Replacement(Replacement&& other) noexcept
      : path(std::move(other.path)), inPlace(std::move(other.inPlace)), descriptor(std::exchange(other.descriptor, -1)),
        isNamed(std::exchange(other.isNamed, false)) {}
  ~Replacement();

private:
  explicit Replacement(std::string path) : path(std::move(path)) {}

  /// Always the same, so that the next replacement clears away what a kill has left.
  std::string interimName() const { return path + ".smemlint-new"; }
  llvm::Error failure() const;

  std::string path;
  std::optional<std::string> inPlace;
  int descriptor = -1;
  bool isNamed = false;
};

} // namespace smemlint::sources
