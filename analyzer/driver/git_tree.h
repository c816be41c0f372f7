// Reads the files of a git revision, with those of its submodules.
#pragma once

#include <llvm/Support/Error.h>

#include <map>
#include <set>

namespace smemlint::driver {

struct Checkout {
  std::string folder;
  bool isSubmodule = false;
};

struct GitFile {
  Checkout checkout;
  std::string object;

  bool holds(const std::string& bytes) const;
  /// As UTF-8.
  llvm::Expected<std::string> text() const;
};

struct GitTree {
  std::map<std::string, GitFile> files; ///< By absolute path.
  std::set<std::string> checkouts;
  std::map<std::string, std::string> lostSubmodules; ///< Why their commits cannot be read.

  llvm::Error add(const Checkout& checkout, llvm::StringRef revision);
};

/// The checkout in which a revision is looked up for this file: its own or, short of the working folder's, the one that
/// has that as a submodule.
std::string checkoutFor(const std::string& file);

} // namespace smemlint::driver
