#include "analyzer/fix/write_fixes.h"

#include "analyzer/input/sources/project.h"
#include "analyzer/input/sources/replacement.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/report/diff.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include <filesystem>

namespace smemlint::fix {
namespace {

namespace fs = llvm::sys::fs;

bool isWide(llvm::StringRef bytes) {
  return sources::encodeLike(bytes, "ab").size() - sources::encodeLike(bytes, "a").size() > 1;
}

llvm::Expected<sources::Replacement> prepare(const std::string& path, const std::string& before, const Draft& draft) {
  const std::string real = sources::realPathOf(path);
  if (sources::readBytes(real) != before)
    return llvm::createStringError("'" + path + "' has changed since it was read");
  if (!fs::can_write(real)) return llvm::createStringError("'" + path + "' is read-only");
  return sources::Replacement::prepare(real, sources::encodeLike(before, draft.text()));
}

/// Neither patch nor git takes a path that is absolute, leads upward or passes a link.
std::string folderOfDiff(const Drafts& drafts) {
  const auto holdsAll = [&](const std::string& folder) {
    return llvm::all_of(drafts,
                        [&](const auto& entry) { return sources::liesIn(sources::realPathOf(entry.first), folder); });
  };
  std::string folder = sources::realPathOf(".");
  if (!holdsAll(folder)) folder = sources::Project(".").folder();
  while (!holdsAll(folder)) folder = llvm::sys::path::parent_path(folder).str();
  return folder;
}

} // namespace

llvm::Error writeFixes(const FixedFiles& fixed) {
  std::vector<sources::Replacement> ready;
  for (const auto& [path, draft] : fixed.drafts) {
    auto file = prepare(path, fixed.bytes.at(path), draft);
    if (!file) return llvm::createStringError(toString(file.takeError()) + "; nothing was written");
    ready.push_back(std::move(*file));
  }
  llvm::Error errors = llvm::Error::success();
  for (sources::Replacement& file : ready) errors = joinErrors(std::move(errors), file.commit());
  return errors;
}

std::string diffOf(const FixedFiles& fixed) {
  const std::string folder = folderOfDiff(fixed.drafts);
  const std::string upward = std::filesystem::path(folder).lexically_relative(sources::realPathOf(".")).string();
  std::string text = upward == "." ? "" : "Apply with: patch -p1 -d " + upward + "\n";
  for (const auto& [path, draft] : fixed.drafts) {
    const std::string name = sources::realPathOf(path).substr(folder.size());
    const std::string& bytes = fixed.bytes.at(path);
    std::vector<Draft::Change> changes = draft.changes();
    if (isWide(bytes)) {
      text += report::unifiedDiff(name, draft.originalLines(), changes);
      continue;
    }
    const size_t mark = sources::encodeLike(bytes, "").size();
    for (Draft::Change& change : changes)
      change.after = sources::encodeLike(bytes, change.after).substr(change.line > 1 ? mark : 0);
    text += report::unifiedDiff(name, linesOf(bytes), changes);
  }
  return text;
}

// It reads YAML, of which JSON is a part.
llvm::Expected<std::string> replacementsOf(const FixedFiles& fixed) {
  llvm::json::Array replacements;
  for (const auto& [path, draft] : fixed.drafts) {
    const std::string& bytes = fixed.bytes.at(path);
    if (isWide(bytes))
      return llvm::createStringError("clang-apply-replacements cannot edit '" + path + "', which is UTF-16");
    if (!llvm::json::isUTF8(sources::realPathOf(path)))
      return llvm::createStringError("the path '" + path + "' is not UTF-8");
    for (const Draft::Change& change : draft.changes()) {
      const Edit edit = editFor(path, change);
      std::string head;
      for (unsigned line = 1; line < change.line; ++line) head += draft.originalLines()[line - 1];
      head += change.before.substr(0, edit.at.column - 1);
      const size_t begin = sources::encodeLike(bytes, head).size();
      const size_t end =
          sources::encodeLike(bytes, head + change.before.substr(edit.at.column - 1, edit.at.length)).size();
      replacements.push_back(llvm::json::Object{{"FilePath", sources::realPathOf(path)},
                                                {"Offset", begin},
                                                {"Length", end - begin},
                                                {"ReplacementText", edit.text}});
    }
  }
  return llvm::formatv("{0:1}\n", llvm::json::Value(llvm::json::Object{{"MainSourceFile", ""},
                                                                       {"Replacements", std::move(replacements)}}))
      .str();
}

} // namespace smemlint::fix
