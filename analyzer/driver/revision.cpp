#include "analyzer/driver/revision.h"

#include "analyzer/driver/analyse.h"
#include "analyzer/driver/git_tree.h"
#include "analyzer/input/sources/project.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/project/inputs.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace smemlint::driver {
namespace {

using llvm::StringRef;

/// As in git, a file that keeps half of its lines under another name was renamed.
constexpr double RenamedLikeness = 0.5;

/// A linked folder may lie in no checkout, or in one that lacks the revision. Its files then count as new.
llvm::Expected<GitTree> treeFor(const Report& current, const std::string& revision) {
  std::set<std::string> folders;
  for (const FileReport& file : current.files) folders.insert(checkoutFor(file.path));
  GitTree tree;
  std::optional<std::string> problem;
  for (const std::string& folder : folders)
    if (auto error = tree.add({folder}, revision)) {
      if (folder == sources::Project(".").folder()) return error;
      problem = toString(std::move(error));
    }
  if (problem && tree.checkouts.empty()) return llvm::createStringError(*problem);
  return tree;
}

double likenessOf(StringRef left, StringRef right) {
  const auto distinctLines = [](StringRef text) {
    std::set<StringRef> lines;
    for (const StringRef line : llvm::split(text, '\n')) lines.insert(line.trim());
    return lines;
  };
  const std::set<StringRef> one = distinctLines(left);
  const std::set<StringRef> other = distinctLines(right);
  const auto common = llvm::count_if(one, [&](StringRef line) { return other.contains(line); });
  return static_cast<double>(common) / static_cast<double>(std::max(one.size(), other.size()));
}

/// Puts the revision's text in the place of the files that differ from it.
class Rewinder {
public:
  /// `read` has the real paths of what today's analysis has read.
  Rewinder(const GitTree& tree, const std::set<std::string>& read, Unsaved& texts)
      : tree(tree), read(read), texts(texts) {}

  llvm::Error run() {
    for (const auto& [folder, problem] : tree.lostSubmodules)
      if (llvm::any_of(read, [&](const std::string& path) { return sources::liesIn(path, folder); }))
        return llvm::createStringError(fmt::format("{}; fetch that commit in the submodule '{}'", problem, folder));
    if (auto error = restoreTracked()) return error;
    for (const std::string& path : read) {
      const auto holdsIt = [&](const std::string& folder) { return sources::liesIn(path, folder); };
      if (!tree.files.contains(path) && llvm::any_of(tree.checkouts, holdsIt)) replaceNew(path);
    }
    return llvm::Error::success();
  }

  bool existed(const std::string& path) const { return tree.files.contains(path) || moved.contains(path); }

private:
  llvm::Error restoreTracked() {
    std::set<StringRef> extensions;
    for (const std::string& path : read) extensions.insert(llvm::sys::path::extension(path));
    for (const auto& [path, file] : tree.files) {
      const bool isNeeded = project::isSourceName(path) || read.contains(path);
      const StringRef extension = llvm::sys::path::extension(path);
      if (!isNeeded && (extension.empty() || !extensions.contains(extension))) continue;
      const bool isGone = !llvm::sys::fs::is_regular_file(path) || sources::realPathOf(path) != path;
      if (!isGone && (!isNeeded || file.holds(sources::readBytes(path).value_or("")))) continue;
      if (auto error = file.text().moveInto(texts[path])) return error;
      if (isGone) gone.insert(path);
    }
    return llvm::Error::success();
  }

  /// A file that has moved gets its old text at its new place, where today's flags and include folders apply.
  void replaceNew(const std::string& path) {
    const std::string text = sources::readSource(path);
    const StringRef name = llvm::sys::path::filename(path);
    const auto merit = [&](const std::string& old) {
      return likenessOf(texts.at(old), text) + (llvm::sys::path::filename(old) == name ? 1 : 0);
    };
    const auto origin = std::ranges::max_element(gone, {}, merit);
    if (origin != gone.end() && merit(*origin) >= RenamedLikeness) {
      texts[path] = texts.at(*origin);
      moved.insert(path);
      gone.erase(origin);
    } else if (llvm::is_contained({".cu", ".cpp", ".cc", ".cxx", ".c"}, llvm::sys::path::extension(name))) {
      // Its launches are new too. A header stays, as a build may have generated it.
      texts[path] = "";
    }
  }

  const GitTree& tree;
  const std::set<std::string>& read;
  Unsaved& texts;
  std::set<std::string> gone;
  std::set<std::string> moved;
};

} // namespace

llvm::Expected<findings::Baseline> baselineAt(const std::string& revision, const Report& current, Settings settings) {
  auto tree = treeFor(current, revision);
  if (!tree) return tree.takeError();
  if (current.findings.empty()) return findings::Baseline();
  std::set<std::string> read;
  for (const std::string& path : current.restsOn) read.insert(sources::realPathOf(path));
  for (const FileReport& file : current.files) read.insert(sources::realPathOf(file.path));
  Rewinder rewinder(*tree, read, settings.unsaved);
  if (auto error = rewinder.run()) return error;

  std::vector<std::string> inputs;
  for (const FileReport& file : current.files)
    if (rewinder.existed(sources::realPathOf(file.path))) inputs.push_back(file.path);
  if (inputs.empty()) return findings::Baseline();
  settings.shard.reset();
  auto before = analyse(inputs, settings);
  if (!before) return before.takeError();
  return findings::baselineOf(*before);
}

} // namespace smemlint::driver
