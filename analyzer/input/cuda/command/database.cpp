#include "analyzer/input/cuda/command/database.h"

#include "analyzer/input/sources/project.h"
#include "analyzer/input/sources/source_text.h"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

namespace smemlint::cuda {
namespace {

namespace path = llvm::sys::path;
using llvm::StringRef;

constexpr StringRef FileName = "compile_commands.json";

bool compilesCuda(const clang::tooling::CompileCommand& command) {
  StringRef previous;
  for (const StringRef word : command.CommandLine) {
    const bool language = previous == "-x" || previous == "--x";
    if ((language && (word == "cu" || word == "cuda")) || llvm::is_contained({"-xcuda", "-x=cu", "--x=cu"}, word))
      return true;
    previous = word;
  }
  return path::extension(command.Filename) == ".cu";
}

std::string databaseAbove(StringRef folder) {
  for (; !folder.empty(); folder = path::parent_path(folder))
    for (const StringRef inner : {"/", "/build/"})
      if (const std::string candidate = (folder + inner + FileName).str(); llvm::sys::fs::exists(candidate))
        return candidate;
  return "";
}

} // namespace

llvm::Expected<const Databases::Entries&> Databases::entriesFor(StringRef sourceFolder) {
  if (folder == NoDatabase) return loaded[""];
  std::string file = folder.value_or("");
  if (!folder) file = databaseAbove(sources::realPathOf(sourceFolder));
  if (folder && !llvm::sys::fs::is_regular_file(file)) file += ("/" + FileName).str();
  if (file.empty() || loaded.contains(file)) return loaded[file];
  if (!llvm::sys::fs::exists(file)) return llvm::createStringError("-p: there is no '" + file + "'");

  // Clang reads the file as YAML, which prints its own errors and lets a file that is cut short pass.
  const std::string text = sources::readSource(file);
  std::string problem;
  std::unique_ptr<clang::tooling::JSONCompilationDatabase> database;
  if (auto json = llvm::json::parse(text); !json)
    problem = toString(json.takeError());
  else
    database = clang::tooling::JSONCompilationDatabase::loadFromBuffer(text, problem,
                                                                       clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!database) return llvm::createStringError("'" + file + "' is no compile database: " + problem);

  Entries& entries = loaded[file];
  for (auto& command : database->getAllCompileCommands()) {
    llvm::SmallString<256> directory(command.Directory);
    path::make_absolute(path::parent_path(sources::realPathOf(file)), directory);
    llvm::SmallString<256> source(command.Filename);
    path::make_absolute(directory, source);
    auto& own = (compilesCuda(command) ? entries.ofCuda : entries.ofHost)[sources::realPathOf(source)];
    own.push_back({directory.str().str(), std::move(command.CommandLine)});
  }
  return entries;
}

llvm::Expected<std::vector<BuildFlags>> Databases::flagsFor(const std::string& source) {
  const std::string real = sources::realPathOf(source);
  auto entries = entriesFor(path::parent_path(real));
  if (!entries) return entries.takeError();
  const auto& ofCuda = entries->ofCuda;
  if (const auto own = ofCuda.find(real); own != ofCuda.end()) return own->second;
  const auto nearest = std::ranges::max_element(
      ofCuda, {}, [&](const auto& entry) { return std::ranges::mismatch(real, entry.first).in1 - real.begin(); });
  return std::vector{nearest == ofCuda.end() ? BuildFlags{} : nearest->second.front()};
}

llvm::Expected<std::vector<BuildFlags>> Databases::hostFlagsFor(const std::string& source) {
  const std::string real = sources::realPathOf(source);
  auto entries = entriesFor(path::parent_path(real));
  if (!entries) return entries.takeError();
  const auto own = entries->ofHost.find(real);
  if (own == entries->ofHost.end()) return flagsFor(source);
  // The file is read behind CUDA's headers, which need C++11.
  const auto isTooOld = [](StringRef word) {
    return word.starts_with("-std=") && !word.contains("++1") && !word.contains("++2");
  };
  std::vector<BuildFlags> builds = own->second;
  for (BuildFlags& build : builds) std::erase_if(build.words, isTooOld);
  return builds;
}

llvm::Expected<std::vector<std::string>> Databases::cudaSourcesFor(const std::string& sourceFolder) {
  auto entries = entriesFor(sourceFolder);
  if (!entries) return entries.takeError();
  const auto paths = llvm::make_first_range(entries->ofCuda);
  return std::vector<std::string>(paths.begin(), paths.end());
}

} // namespace smemlint::cuda
