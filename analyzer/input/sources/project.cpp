#include "analyzer/input/sources/project.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

namespace smemlint::sources {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

/// A home folder can be a git checkout too.
constexpr size_t MaxProjectFiles = 200'000;
constexpr unsigned MaxLevelsWithoutGit = 4;

struct Walk {
  std::map<std::string, std::string>& unreadable;
  size_t limit;
  std::vector<std::string> files;
  std::vector<std::string> linkedFolders;
  std::set<std::string> seen;

  void add(const std::string& folder, const std::string& real) {
    if (!seen.insert(real).second) return;
    std::error_code error;
    std::map<std::string, fs::file_type> types;
    for (fs::directory_iterator next(folder, error, false); !error && next != fs::directory_iterator();
         next.increment(error))
      if (!path::filename(next->path()).starts_with("."))
        types[path::remove_leading_dotslash(next->path()).str()] =
            next->type() == fs::file_type::type_unknown ? fs::get_file_type(next->path(), false) : next->type();
    if (error) unreadable[folder] = error.message();
    for (const auto& [entry, type] : types) {
      if (files.size() >= limit) return;
      if (type == fs::file_type::directory_file)
        add(entry, real + "/" + path::filename(entry).str());
      else if (type == fs::file_type::symlink_file && fs::is_directory(entry))
        linkedFolders.push_back(entry);
      else
        files.push_back(entry);
    }
  }
};

} // namespace

size_t sharedLevels(StringRef left, StringRef right) {
  const auto parted = std::mismatch(path::begin(left), path::end(left), path::begin(right), path::end(right));
  return std::distance(path::begin(left), parted.first);
}

std::vector<std::string> listFiles(const std::string& folder, std::map<std::string, std::string>& unreadable,
                                   size_t limit, Links links) {
  Walk walk{unreadable, limit};
  const std::string start = realPathOf(folder);
  walk.add(folder, start);
  // Links come last, so that a file keeps its own name if it has one here.
  for (size_t next = 0; links == Links::Followed && next < walk.linkedFolders.size(); ++next) {
    const std::string link = walk.linkedFolders[next];
    const std::string real = realPathOf(link);
    if (!liesIn(start, real) && !liesIn(realPathOf(path::parent_path(link)), real)) walk.add(link, real);
  }
  return std::move(walk.files);
}

bool liesIn(StringRef path, StringRef folder) {
  return path.consume_front(folder.rtrim('/')) && (path.empty() || path.starts_with("/"));
}

std::string realPathOf(StringRef path) {
  llvm::SmallString<256> real;
  if (!fs::real_path(path.empty() ? "." : path, real)) return real.str().str();
  real = path;
  if (!fs::make_absolute(real)) path::remove_dots(real, true);
  return real.str().str();
}

Project::Project(const std::string& folder) : root(realPathOf(folder)) {
  const std::string start = root;
  unsigned level = 0;
  for (StringRef above = start; above.size() > 1; above = path::parent_path(above), ++level) {
    const bool checkout = fs::exists(above + "/.git");
    if (checkout ||
        (level <= MaxLevelsWithoutGit && (fs::exists(above + "/CMakeLists.txt") || fs::exists(above + "/Makefile"))))
      root = above;
    if (checkout) return;
  }
}

std::optional<std::string> Project::findHeader(StringRef name, StringRef includer) const {
  if (!byName) {
    byName.emplace();
    std::map<std::string, std::string> unreadable;
    for (const std::string& file : listFiles(root, unreadable, MaxProjectFiles))
      byName->emplace(path::filename(file).lower(), file);
  }
  llvm::SmallString<128> written(path::convert_to_slash(name, path::Style::windows));
  path::remove_dots(written, true);
  StringRef tail = written;
  while (tail.consume_front("../")) {
  }
  const std::string suffix = "/" + tail.str();
  const std::string from = realPathOf(includer);

  std::optional<std::string> best;
  const auto merit = [&](StringRef file) {
    return std::tuple(sharedLevels(file, from), file.ends_with(suffix), -static_cast<int>(file.count('/')));
  };
  for (const auto& [key, file] : llvm::make_range(byName->equal_range(path::filename(tail).lower())))
    if (StringRef(file).ends_with_insensitive(suffix) && file != from && (!best || merit(file) > merit(*best)))
      best = file;
  return best;
}

} // namespace smemlint::sources
