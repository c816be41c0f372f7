// What line tables lack: the extents of accesses, statements and functions, macros, and which files are libraries.
#pragma once

#include "analyzer/model/source.h"

#include <map>
#include <optional>
#include <set>

namespace smemlint::inline model {

class SourceIndex {
public:
  struct Tables {
    std::string ptx;
    std::vector<Location> ptxPlaces;
    std::set<std::string> libraries;
    std::set<std::string> vendored;
    std::map<Location, Location> accesses;
    std::map<Location, Location> statements;
    std::map<Location, std::pair<Location, std::string>> functions;
    std::map<Location, std::set<Location>> macroTexts;
  };

  SourceIndex() = default;
  explicit SourceIndex(Tables tables) : all(std::move(tables)) {}
  const Tables& tables() const { return all; }

  void addLibraryFile(std::string file) { all.libraries.insert(std::move(file)); }
  void addVendoredFile(std::string file) { all.vendored.insert(std::move(file)); }
  /// `reported` is where line tables put the access; `written` is the expression that names the memory.
  void addAccess(const Location& reported, const Location& written) { all.accesses.emplace(reported, written); }
  void addStatement(const Location& begin, const Location& end) { all.statements.emplace(begin, end); }
  void addFunction(const Location& begin, const Location& end, const std::string& name) {
    all.functions.try_emplace(begin, end, name);
  }
  /// The code at `use` comes from a macro, through the text at `spelled`.
  void addMacroText(const Location& use, const Location& spelled) { all.macroTexts[use].insert(spelled); }

  void setPtxFile(std::string file) { all.ptx = std::move(file); }
  /// Gives the discriminator by which a debug location in the source names this instruction of the PTX.
  unsigned addPtxPlace(Location place) {
    all.ptxPlaces.push_back(std::move(place));
    return all.ptxPlaces.size();
  }

  bool isOfPtx() const { return !all.ptx.empty(); }
  bool isPtxFile(const std::string& file) const { return isOfPtx() && file == all.ptx; }
  /// Without a line if there is none.
  Location ptxPlace(unsigned discriminator) const {
    return discriminator - 1 < all.ptxPlaces.size() ? all.ptxPlaces[discriminator - 1] : Location();
  }
  const std::set<std::string>& libraryFiles() const { return all.libraries; }
  bool isLibrary(const std::string& file) const { return all.libraries.contains(file); }
  /// Someone else's code that is no system header. Its kernels are analysed, but findings stand at the user's calls.
  bool isVendored(const std::string& file) const { return all.vendored.contains(file); }
  Location accessAt(const Location& reported) const;
  Location statementAround(const Location& inside) const;
  /// The plain name of the outermost one.
  std::optional<std::string> functionAround(const Location& inside) const;
  std::set<Location> macroTextsOf(const Location& use) const;

private:
  Tables all;
};

} // namespace smemlint::inline model
