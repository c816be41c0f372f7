#include "analyzer/driver/git_tree.h"

#include "analyzer/input/sources/project.h"
#include "analyzer/input/sources/source_text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/SHA1.h>

namespace smemlint::driver {
namespace {

using llvm::StringRef;

/// Only commands that read objects are used. Those that compare with the checkout run the repository's own filters.
llvm::Expected<std::string> git(const Checkout& checkout, std::vector<StringRef> words) {
  const auto program = llvm::sys::findProgramByName("git");
  if (!program) return llvm::createStringError("--since needs git, which is not on PATH");
  std::array<llvm::SmallString<128>, 2> files;
  std::array<llvm::FileRemover, 2> removers;
  for (size_t index = 0; index < files.size(); ++index) {
    if (const auto error = llvm::sys::fs::createTemporaryFile("smemlint", "", files[index]))
      return llvm::createStringError("--since: no temporary file could be made: " + error.message());
    removers[index].setFile(files[index]);
  }
  // In a hook, GIT_DIR names the outer repository.
  if (checkout.isSubmodule) words.insert(words.begin(), "--git-dir=.git");
  words.insert(words.begin(), {"git", "-C", checkout.folder, "-c", "protocol.allow=never"});
  if (llvm::sys::ExecuteAndWait(*program, words, std::nullopt, {StringRef(), files[0].str(), files[1].str()}) != 0)
    return llvm::createStringError("--since: git says: " + StringRef(sources::readSource(files[1].str().str())).trim());
  return sources::readBytes(files[0].str().str()).value_or("");
}

std::string checkoutAround(StringRef path) {
  return sources::Project(llvm::sys::path::parent_path(path).str()).folder();
}

bool hasSubmodule(const std::string& outer, StringRef inner) {
  const std::string modules = sources::readSource(outer + "/.gitmodules");
  return inner.consume_front(outer + "/") && llvm::any_of(llvm::split(modules, '\n'), [&](StringRef line) {
           return line.split('=').first.trim() == "path" && line.split('=').second.trim().trim('"') == inner;
         });
}

} // namespace

bool GitFile::holds(const std::string& bytes) const {
  const std::string blob = "blob " + std::to_string(bytes.size()) + '\0' + bytes;
  return llvm::toHex(llvm::SHA1::hash(llvm::arrayRefFromStringRef(blob)), true) == object;
}

llvm::Expected<std::string> GitFile::text() const {
  auto bytes = git(checkout, {"cat-file", "blob", object});
  if (!bytes) return bytes;
  return sources::convertToUtf8(*bytes).value_or(*bytes);
}

llvm::Error GitTree::add(const Checkout& checkout, StringRef revision) {
  if (checkouts.contains(checkout.folder)) return llvm::Error::success();
  auto listing = git(checkout, {"ls-tree", "-r", "-z", "--end-of-options", revision});
  if (!listing) return listing.takeError();
  checkouts.insert(checkout.folder);
  for (const StringRef entry : llvm::split(*listing, '\0')) {
    const auto [head, name] = entry.split('\t');
    const std::string path = checkout.folder + "/" + name.str();
    const StringRef object = head.rsplit(' ').second;
    if (head.starts_with("100")) files[path] = {checkout, object.str()};
    if (head.starts_with("160") && llvm::sys::fs::exists(path + "/.git"))
      if (auto error = add({path, true}, object)) lostSubmodules[path] = toString(std::move(error));
  }
  return llvm::Error::success();
}

std::string checkoutFor(const std::string& file) {
  const std::string working = sources::Project(".").folder();
  std::string folder = checkoutAround(sources::realPathOf(file));
  while (folder != working && hasSubmodule(checkoutAround(folder), folder)) folder = checkoutAround(folder);
  return folder;
}

} // namespace smemlint::driver
