#include "analyzer/input/sources/neighbours.h"

#include "analyzer/input/sources/source_text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace smemlint::sources {
namespace {

namespace path = llvm::sys::path;
using llvm::StringRef;

/// The search covers the widest folder of the project, around the file, that has no more files than this.
constexpr size_t MaxFiles = 3000;
constexpr uint64_t MaxSourceBytes = uint64_t{2} << 20;
/// So many take about as long as listing a text's words.
constexpr unsigned SearchesBeforeIndex = 16;

bool isCompiled(StringRef file) {
  return llvm::is_contained({".cu", ".cpp", ".cc", ".cxx", ".c"}, StringRef(path::extension(file).lower())) &&
         !file.contains("CMakeFiles/");
}

bool isOfWord(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

llvm::BitVector wordsIn(StringRef text) {
  llvm::BitVector words(text.size() + 1);
  while (!(text = text.drop_until(isOfWord)).empty()) {
    const StringRef word = text.take_while(isOfWord);
    words.set(hashOf(word) % words.size());
    text = text.drop_front(word.size());
  }
  return words;
}

bool hasWord(StringRef text, StringRef word) {
  const auto joins = [&](size_t at) { return at < text.size() && isOfWord(text[at]); };
  for (size_t at = find(text, word); at != StringRef::npos && !word.empty(); at = find(text, word, at + 1))
    if (!joins(at - 1) && !joins(at + word.size())) return true;
  return false;
}

bool isHeader(StringRef file) {
  return llvm::is_contained({".cuh", ".h", ".hpp", ".hh", ".hxx", ".inl"}, StringRef(path::extension(file).lower()));
}

} // namespace

Neighbours::Neighbours(const std::string& file, Unsaved unsaved)
    : file(realPathOf(file)), unsaved(std::move(unsaved)) {}

const std::vector<std::string>& Neighbours::sources() {
  if (listed) return *listed;
  listed.emplace();
  const std::string root = Project(path::parent_path(file).str()).folder();
  std::map<std::string, std::string> unreadable;
  for (StringRef folder = path::parent_path(file); folder.starts_with(root); folder = path::parent_path(folder)) {
    std::vector<std::string> files = listFiles(folder.str(), unreadable, MaxFiles + 1, Links::Skipped);
    if (files.size() > MaxFiles && !listed->empty()) break;
    *listed = std::move(files);
    if (folder == root) break;
  }
  std::erase_if(*listed, [&](const std::string& each) {
    llvm::sys::fs::file_status status;
    return (!isCompiled(each) && !isHeader(each)) || llvm::sys::fs::status(each, status, false) ||
           !llvm::sys::fs::is_regular_file(status) || status.getSize() > MaxSourceBytes;
  });
  for (const std::string& each : *listed) headers.emplace(path::filename(each), each);
  std::erase_if(*listed, isHeader);
  return *listed;
}

Neighbours::Source& Neighbours::read(const std::string& path) {
  const auto [entry, added] = known.try_emplace(path);
  if (added) entry->second.text = readCurrent(path, unsaved);
  return entry->second;
}

bool Neighbours::mentions(const std::string& path, const std::string& name) {
  Source& source = read(path);
  if (++source.searches == SearchesBeforeIndex) source.words = wordsIn(source.text);
  const bool isRuledOut = !source.words.empty() && llvm::all_of(name, isOfWord) &&
                          !source.words.test(sources::hashOf(name) % source.words.size());
  return !isRuledOut && hasWord(source.text, name);
}

const Symbols& Neighbours::symbolsOf(const std::string& path) {
  Source& source = read(path);
  if (!source.symbols) source.symbols = symbolsIn(source.text);
  return *source.symbols;
}

const std::vector<std::string>& Neighbours::includedBy(const std::string& path) {
  Source& source = read(path);
  if (source.included) return *source.included;
  source.included.emplace();
  for (const std::string& name : symbolsOf(path).includes) {
    const std::string beside = (path::parent_path(path) + "/" + name).str();
    const std::string header =
        llvm::sys::fs::is_regular_file(beside) ? realPathOf(beside) : nearestEndingIn(name, path);
    if (!header.empty()) source.included->push_back(header);
  }
  return *source.included;
}

const std::set<std::string>& Neighbours::withHeaders(const std::string& path) {
  Source& source = read(path);
  if (source.withHeaders) return *source.withHeaders;
  std::set<std::string> found{path};
  for (std::vector pending{path}; !pending.empty();) {
    const std::string next = std::move(pending.back());
    pending.pop_back();
    for (const std::string& header : includedBy(next))
      if (found.insert(header).second) pending.push_back(header);
  }
  return source.withHeaders.emplace(std::move(found));
}

bool Neighbours::has(const std::string& source, llvm::StringSet<> Symbols::* list, const std::string& name) {
  return llvm::any_of(withHeaders(source),
                      [&](const std::string& each) { return (symbolsOf(each).*list).contains(name); });
}

// Many things are called `run`. Two files mean the same by a name if one header declares it for both, or else if their
// declarations are alike.
bool Neighbours::meanTheSame(const std::string& name, const std::string& user, const std::string& definer) {
  const auto shapesIn = [&](const std::string& path) { return symbolsOf(path).shapes.lookup(name); };
  std::set<int> defined;
  for (const std::string& path : withHeaders(definer))
    if (symbolsOf(path).defined.contains(name)) defined.merge(shapesIn(path));
  return llvm::any_of(withHeaders(user), [&](const std::string& path) {
    const Symbols& symbols = symbolsOf(path);
    if (!symbols.declared.contains(name)) return false;
    return withHeaders(definer).contains(path) || symbols.local.contains(name) ||
           llvm::any_of(shapesIn(path),
                        [&](int shape) { return defined.contains(shape) || !has(definer, &Symbols::defined, name); });
  });
}

std::string Neighbours::nearestEndingIn(const std::string& name, const std::string& includer) const {
  std::string nearest;
  for (const std::string& header :
       llvm::make_second_range(llvm::make_range(headers.equal_range(path::filename(name).str()))))
    if (header.ends_with("/" + name) &&
        (nearest.empty() || sharedLevels(header, includer) > sharedLevels(nearest, includer)))
      nearest = header;
  return nearest;
}

std::vector<std::string> Neighbours::candidatesFor(const std::string& name) {
  if (const auto earlier = candidatesByName.find(name); earlier != candidatesByName.end()) return earlier->second;
  const std::vector<std::string>& all = sources();
  // A source also uses the name through an inline function or a macro of a header.
  std::vector<std::string> usingHeaders;
  for (const std::string& header : llvm::make_second_range(headers))
    if (isHeader(header) && mentions(header, name) && symbolsOf(header).used.contains(name) &&
        (withHeaders(file).contains(header) ||
         (has(file, &Symbols::defined, name) ? meanTheSame(name, header, file)
                                             : has(header, &Symbols::declared, name))))
      usingHeaders.push_back(header);
  std::vector<std::string> found;
  for (const std::string& source : all) {
    const auto isIncluded = [&](const std::string& header) { return withHeaders(source).contains(header); };
    if (source != file && (mentions(source, name) || llvm::any_of(usingHeaders, isIncluded))) found.push_back(source);
  }
  return candidatesByName[name] = found;
}

// Large libraries spread a header's instantiations over many files, which have no code of their own to call each other.
bool Neighbours::areOfOnePattern(const std::string& one, const std::string& other) {
  const auto hasCode = [&](const std::string& path) { return read(path).text.find('{') != std::string::npos; };
  return !hasCode(one) && !hasCode(other) && includedBy(one) == includedBy(other);
}

std::vector<std::string> Neighbours::usersOf(const std::string& name, const std::string& definer, bool withoutMain) {
  const std::vector<std::string> candidates = candidatesFor(name);
  const auto defines = [&](const std::string& source) { return has(source, &Symbols::defined, name); };
  std::vector<std::string> users;
  for (const std::string& source : candidates) {
    if (source == definer || (withoutMain && symbolsOf(source).defined.contains("main")) ||
        symbolsOf(source).defined.contains(name) || !meanTheSame(name, source, definer) ||
        !has(source, &Symbols::used, name) || withHeaders(source).contains(definer))
      continue;
    const auto isNearer = [&](const std::string& other) {
      return sharedLevels(other, source) > sharedLevels(definer, source) && other != source && defines(other);
    };
    if (llvm::none_of(candidates, isNearer) && !withHeaders(file).contains(source)) users.push_back(source);
  }
  return users;
}

std::vector<std::string> Neighbours::sharersOf(const std::string& name) {
  std::vector<std::string> found = candidatesFor(name);
  std::erase_if(found, [&](const std::string& source) {
    const auto isShared = [&](const std::string& header) {
      return symbolsOf(header).defined.contains(name) && withHeaders(file).contains(header);
    };
    return symbolsOf(source).defined.contains("main") || !has(source, &Symbols::used, name) ||
           withHeaders(file).contains(source) || llvm::none_of(withHeaders(source), isShared);
  });
  return found;
}

std::vector<std::string> Neighbours::definersOf(const std::string& name) {
  std::vector<std::string> found = candidatesFor(name);
  std::erase_if(found, [&](const std::string& source) {
    const Symbols& symbols = symbolsOf(source);
    return !symbols.defined.contains(name) || symbols.defined.contains("main") || withHeaders(file).contains(source) ||
           (has(file, &Symbols::declared, name) && !meanTheSame(name, file, source));
  });
  size_t nearest = 0;
  for (const std::string& source : found) nearest = std::max(nearest, sharedLevels(source, file));
  std::erase_if(found, [&](const std::string& source) { return sharedLevels(source, file) < nearest; });
  return found;
}

std::set<std::string> Neighbours::mentioning(const std::set<std::string>& names) {
  std::set<std::string> found;
  for (const std::string& name : names)
    for (const std::string& source : candidatesFor(name)) found.insert(source);
  return found;
}

uint64_t Neighbours::hashOf(const std::string& source) {
  std::string all;
  for (const std::string& each : withHeaders(source)) all += each + std::to_string(sources::hashOf(read(each).text));
  return sources::hashOf(all);
}

} // namespace smemlint::sources
