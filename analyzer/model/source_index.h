// What line tables lack: the extent of an access and of its statement, and which files are libraries.
#pragma once

#include "analyzer/model/source.h"

#include <map>
#include <set>

namespace smemlint::inline model {

class SourceIndex {
public:
  void addLibraryFile(std::string file) { libraries.insert(std::move(file)); }
  void addVendoredFile(std::string file) { vendored.insert(std::move(file)); }
  /// `reported` is where line tables put the access; `written` is the expression that names the memory.
  void addAccess(const Location& reported, const Location& written) { accesses.emplace(reported, written); }
  void addStatement(const Location& begin, const Location& end) { statements.emplace(begin, end); }

  void setPtxFile(std::string file) { ptx = std::move(file); }
  /// Gives the discriminator by which a debug location in the source names this instruction of the PTX.
  unsigned addPtxPlace(Location place) {
    ptxPlaces.push_back(std::move(place));
    return ptxPlaces.size();
  }

  bool isOfPtx() const { return !ptx.empty(); }
  bool isPtxFile(const std::string& file) const { return isOfPtx() && file == ptx; }
  /// Without a line if there is none.
  Location ptxPlace(unsigned discriminator) const {
    return discriminator - 1 < ptxPlaces.size() ? ptxPlaces[discriminator - 1] : Location();
  }
  const std::set<std::string>& libraryFiles() const { return libraries; }
  bool isLibrary(const std::string& file) const { return libraries.contains(file); }
  /// Someone else's code that is no system header. Its kernels are analysed, but findings stand at the user's calls.
  bool isVendored(const std::string& file) const { return vendored.contains(file); }
  Location accessAt(const Location& reported) const;
  Location statementAround(const Location& inside) const;

private:
  std::string ptx;
  std::vector<Location> ptxPlaces;
  std::set<std::string> libraries;
  std::set<std::string> vendored;
  std::map<Location, Location> accesses;
  std::map<Location, Location> statements;
};

} // namespace smemlint::inline model
