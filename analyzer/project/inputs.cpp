#include "analyzer/project/inputs.h"

#include "analyzer/input/sources/project.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/input/sources/symbols.h"
#include "analyzer/model/sorting.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <set>

namespace smemlint::project {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

constexpr size_t MaxFilesForIncluder = 50'000;
const StringRef OtherExtensions[] = {".cuh", ".h", ".hpp", ".hh", ".hxx", ".inl", ".cpp", ".cc", ".cxx"};

Source sourceAt(const std::string& file, const std::string& folder) {
  if (fs::exists(file) && !fs::is_regular_file(file)) return {file, folder, "it is not a regular file"};
  const auto contents = llvm::MemoryBuffer::getFile(file);
  return {file, folder, contents ? std::nullopt : std::optional(contents.getError().message())};
}

/// Who includes whom, by the text alone, so that every shard makes the same list without parsing anything.
class IncludeGraph {
public:
  explicit IncludeGraph(const std::string& folder) : project(folder) {}

  bool definesKernels(const std::string& file) { return scan(file).definesKernels; }

  void addIncludedBy(const std::string& file, std::set<std::string>& included) {
    for (const std::string& header : scan(file).includes)
      if (header != file && included.insert(header).second) addIncludedBy(header, included);
  }

private:
  struct Scan {
    bool definesKernels = false;
    std::vector<std::string> includes;
  };

  const Scan& scan(const std::string& file) {
    const auto [entry, added] = scans.try_emplace(file);
    if (!added || !fs::is_regular_file(file)) return entry->second;
    const std::string text = sources::readSource(file);
    for (StringRef line : llvm::split(text, '\n')) {
      line = line.split("//").first.trim();
      if (!line.consume_front("#")) {
        const StringRef before = line.split("__global__").first;
        entry->second.definesKernels |= before.size() < line.size() && !before.contains('"') &&
                                        !line.starts_with("*") && !line.starts_with("/*") && !line.ends_with(";");
      } else if (line = line.ltrim(); line.consume_front("include")) {
        const StringRef name = line.ltrim("\"< \t").take_until([](char c) { return c == '"' || c == '>'; });
        const std::string beside = (path::parent_path(file) + "/" + name).str();
        const auto found = fs::is_regular_file(beside) ? sources::realPathOf(beside) : project.findHeader(name, file);
        if (found) entry->second.includes.push_back(*found);
      }
    }
    return entry->second;
  }

  sources::Project project;
  std::map<std::string, Scan> scans;
};

/// The sources that define what `users` only declare and use, and so on from those. A changed launch, or a changed
/// argument of a launcher, shows only in the file that has the kernel.
std::vector<std::string> calledFrom(std::vector<std::string> users, const std::vector<Source>& all,
                                    IncludeGraph& graph) {
  std::map<std::string, sources::Symbols> known;
  const auto symbolsOf = [&](const std::string& file) -> const sources::Symbols& {
    const auto [entry, added] = known.try_emplace(sources::realPathOf(file));
    if (added) entry->second = sources::symbolsIn(sources::readSource(file));
    return entry->second;
  };
  std::vector<std::string> called;
  for (size_t next = 0; next < users.size(); ++next) {
    std::set<std::string> read{sources::realPathOf(users[next])};
    graph.addIncludedBy(sources::realPathOf(users[next]), read);
    const auto isIn = [&](llvm::StringSet<> sources::Symbols::* list, StringRef name) {
      return llvm::any_of(read, [&](const std::string& file) { return (symbolsOf(file).*list).contains(name); });
    };
    for (const Source& source : all)
      if (!llvm::is_contained(called, source.path) &&
          llvm::any_of(symbolsOf(source.path).defined.keys(), [&](StringRef name) {
            return isIn(&sources::Symbols::declared, name) && isIn(&sources::Symbols::used, name) &&
                   !isIn(&sources::Symbols::defined, name);
          })) {
        called.push_back(source.path);
        users.push_back(source.path);
      }
  }
  return called;
}

void addFolder(const std::string& folder, const std::vector<std::string>& compiled, std::vector<Source>& sources) {
  std::map<std::string, std::string> unreadable;
  std::map<std::string, std::string> cudaFiles;
  std::map<std::string, std::string> otherFiles;
  std::vector<std::string> ptxFiles;
  IncludeGraph graph(folder);
  for (const std::string& file : sources::listFiles(folder, unreadable)) {
    if (isPtxName(file) && !StringRef(file).contains("CMakeFiles/")) ptxFiles.push_back(file);
    const std::string extension = path::extension(file).lower();
    if (StringRef(file).contains("CMakeFiles/") || !isSourceName(file)) continue;
    const std::string real = sources::realPathOf(file);
    if (extension == ".cu" || std::ranges::binary_search(compiled, real))
      cudaFiles.emplace(real, file);
    else if (graph.definesKernels(real))
      otherFiles.emplace(real, file);
  }
  for (const auto& [name, reason] : unreadable) sources.push_back({name, folder, reason});
  // Beside sources, PTX is what a build has left.
  if (cudaFiles.empty() && otherFiles.empty())
    for (const std::string& file : ptxFiles) sources.push_back(sourceAt(file, folder));

  // A file that another includes is analysed there, where it has what it needs. Of a cycle, the first is taken.
  std::set<std::string> reached;
  for (const auto& files : {cudaFiles, otherFiles}) {
    std::set<std::string> included;
    for (const auto& file : files) graph.addIncludedBy(file.first, included);
    for (const bool evenIfIncluded : {false, true})
      for (const auto& [real, file] : files) {
        const bool standsAlone = std::ranges::binary_search(compiled, real);
        if (standsAlone ? evenIfIncluded : reached.contains(real) || (included.contains(real) && !evenIfIncluded))
          continue;
        sources.push_back(sourceAt(file, folder));
        reached.insert(real);
        graph.addIncludedBy(real, reached);
      }
  }
}

} // namespace

llvm::Expected<std::vector<Source>> findSources(const std::vector<std::string>& inputs, cuda::Databases& databases) {
  std::vector<Source> sources;
  if (inputs.empty()) {
    auto compiled = databases.cudaSourcesFor(".");
    if (!compiled) return compiled.takeError();
    if (compiled->empty()) return llvm::createStringError("the compile database has no CUDA source");
    for (const std::string& file : *compiled)
      sources.push_back(sourceAt(displayPath(file, ""), path::parent_path(file).str()));
  }
  for (const std::string& input : inputs) {
    if (!fs::is_directory(input)) {
      sources.push_back(sourceAt(input, path::parent_path(input).str()));
      continue;
    }
    auto compiled = databases.cudaSourcesFor(input);
    if (!compiled) return compiled.takeError();
    const size_t before = sources.size();
    addFolder(input, *compiled, sources);
    if (sources.size() == before)
      sources.push_back({input, input, "the folder holds no .cu file, and no other with a kernel"});
  }
  std::set<std::string> seen;
  std::erase_if(sources, [&](const Source& source) { return !seen.insert(sources::realPathOf(source.path)).second; });
  std::ranges::sort(sources, {}, &Source::path);
  return sources;
}

llvm::Expected<std::vector<std::string>> withIncluders(const std::vector<std::string>& inputs,
                                                       cuda::Databases& databases) {
  std::set<std::string> chosen;
  std::map<std::string, std::vector<std::string>> byProject;
  for (const std::string& input : inputs)
    if (fs::is_regular_file(input) && !isPtxName(input))
      byProject[sources::Project(path::parent_path(input).str()).folder()].push_back(input);
    else
      chosen.insert(input);
  for (const auto& [root, files] : byProject) {
    auto all = findSources({root}, databases);
    if (!all) return all.takeError();
    IncludeGraph graph(root);
    std::set<std::string> unread(files.begin(), files.end());
    std::vector<std::string> affected = files;
    for (const Source& source : *all) {
      std::set<std::string> read{sources::realPathOf(source.path)};
      graph.addIncludedBy(*read.begin(), read);
      for (const std::string& file : files)
        if (read.contains(sources::realPathOf(file))) {
          chosen.insert(displayPath(source.path, file));
          affected.push_back(source.path);
          unread.erase(file);
        }
    }
    for (const std::string& source : calledFrom(std::move(affected), *all, graph))
      chosen.insert(displayPath(source, files.front()));
    for (const std::string& file : unread)
      if (graph.definesKernels(sources::realPathOf(file)) || StringRef(sources::readSource(file)).contains("smemlint:"))
        chosen.insert(file);
  }
  return std::vector(chosen.begin(), chosen.end());
}

bool isPtxName(StringRef path) { return path.ends_with_insensitive(".ptx"); }

bool isSourceName(StringRef path) {
  const std::string extension = path::extension(path).lower();
  return extension == ".cu" || llvm::is_contained(OtherExtensions, extension);
}

std::optional<std::string> findIncluder(const std::string& header) {
  const std::string real = sources::realPathOf(header);
  const std::string folder = path::parent_path(real).str();
  std::map<std::string, std::string> unreadable;
  std::vector<std::string> files =
      sources::listFiles(sources::Project(folder).folder(), unreadable, MaxFilesForIncluder);
  std::erase_if(files, [](StringRef file) { return !file.ends_with_insensitive(".cu"); });
  sortStably(files, [&](const std::string& file) { return real.end() - std::ranges::mismatch(real, file).in1; });
  IncludeGraph graph(folder);
  std::set<std::string> included;
  for (const std::string& file : files) {
    graph.addIncludedBy(file, included);
    if (included.contains(real)) return file;
  }
  return std::nullopt;
}

std::string displayPath(StringRef path, StringRef like) {
  const std::string real = sources::realPathOf(path);
  StringRef shown = real;
  if (!path::is_absolute(like)) shown.consume_front(sources::realPathOf(".") + "/");
  return shown.str();
}

} // namespace smemlint::project
