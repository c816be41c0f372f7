#include "analyzer/driver/inputs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <set>

namespace smemlint {
namespace {

namespace fs = llvm::sys::fs;

FileReport unreadable(const std::string& path, std::string reason) {
  return {.path = path, .status = Status::Failed, .errors = {{{.file = path}, std::move(reason)}}, .read = false};
}

FileReport sourceAt(const std::string& path) {
  if (fs::exists(path) && !fs::is_regular_file(path)) return unreadable(path, "it is not a regular file");
  const auto contents = llvm::MemoryBuffer::getFile(path);
  return contents ? FileReport{.path = path} : unreadable(path, contents.getError().message());
}

void addFolder(const std::string& folder, std::vector<FileReport>& files) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator next(folder, error, false); !error && next != fs::directory_iterator();
       next.increment(error))
    entries.push_back(*next);
  if (error) files.push_back(unreadable(folder, error.message()));
  llvm::sort(entries, [](const auto& left, const auto& right) { return left.path() < right.path(); });
  for (const auto& entry : entries) {
    const std::string path = llvm::sys::path::remove_leading_dotslash(entry.path()).str();
    if (llvm::sys::path::filename(path).starts_with(".")) continue;
    if (entry.type() == fs::file_type::directory_file)
      addFolder(path, files);
    else if (llvm::sys::path::extension(path) == ".cu")
      files.push_back(sourceAt(path));
  }
}

} // namespace

std::vector<FileReport> findSources(const std::vector<std::string>& inputs) {
  std::vector<FileReport> files;
  for (const std::string& input : inputs) {
    const size_t before = files.size();
    if (fs::is_directory(input))
      addFolder(input, files);
    else
      files.push_back(sourceAt(input));
    if (files.size() == before) files.push_back(unreadable(input, "the folder holds no .cu file"));
  }
  std::set<fs::UniqueID> seen;
  std::erase_if(files, [&](const FileReport& file) {
    fs::UniqueID id;
    return !fs::getUniqueID(file.path, id) && !seen.insert(id).second;
  });
  return files;
}

} // namespace smemlint
