// The sources around a file, among which the rest of its program is sought.
//
// They depend only on where the file lies, so one file, a folder, a shard and an editor all see the same program.
#pragma once

#include "analyzer/input/sources/project.h"
#include "analyzer/input/sources/symbols.h"
#include "analyzer/model/settings.h"

#include <llvm/ADT/BitVector.h>

#include <set>

namespace smemlint::sources {

class Neighbours {
public:
  /// Nothing is read until it is needed.
  Neighbours(const std::string& file, Unsaved unsaved);

  /// The sources that use what `definer` defines under this name, unless another definition is nearer to them.
  std::vector<std::string> usersOf(const std::string& name, const std::string& definer, bool withoutMain);
  /// The sources without a `main` that use what one of the file's own headers defines under this name.
  std::vector<std::string> sharersOf(const std::string& name);
  /// The sources nearest to the file that define it, and have no `main`.
  std::vector<std::string> definersOf(const std::string& name);

  /// The sources whose text, with that of their headers, decides the answers for these names. By real path.
  std::set<std::string> mentioning(const std::set<std::string>& names);
  /// Whether the file's own text has the name as a word.
  bool mentions(const std::string& path, const std::string& name);
  uint64_t hashOf(const std::string& source);

  /// Such files seldom call each other, and there may be hundreds.
  bool areOfOnePattern(const std::string& one, const std::string& other);

private:
  struct Source {
    std::string text;
    unsigned searches = 0;
    llvm::BitVector words; ///< By their hashes, once it has been searched often.
    std::optional<Symbols> symbols;
    std::optional<std::vector<std::string>> included;
    std::optional<std::set<std::string>> withHeaders;
  };

  const std::vector<std::string>& sources();
  Source& read(const std::string& path);
  const Symbols& symbolsOf(const std::string& path);
  const std::vector<std::string>& includedBy(const std::string& path);
  const std::set<std::string>& withHeaders(const std::string& path);
  bool has(const std::string& source, llvm::StringSet<> Symbols::* list, const std::string& name);
  bool meanTheSame(const std::string& name, const std::string& user, const std::string& definer);
  std::string nearestEndingIn(const std::string& name, const std::string& includer) const;
  std::vector<std::string> candidatesFor(const std::string& name);

  std::string file;
  Unsaved unsaved;
  std::optional<std::vector<std::string>> listed;
  std::multimap<std::string, std::string> headers; ///< By the file's name. A source can be included too.
  std::map<std::string, Source> known;
  std::map<std::string, std::vector<std::string>> candidatesByName;
};

} // namespace smemlint::sources
