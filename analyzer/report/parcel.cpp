#include "analyzer/report/parcel.h"

#include "analyzer/report/json_reader.h"

#include <llvm/ADT/StringExtras.h>

namespace smemlint::report {

// Neither JSON nor a path holds a NUL.
std::string parcelOf(std::string json, const std::set<std::string>& restsOn) {
  for (const std::string& path : restsOn) json.append(1, '\0').append(path);
  return json;
}

llvm::Expected<Report> readParcel(llvm::StringRef parcel) {
  const auto [json, paths] = parcel.split('\0');
  auto report = readJsonReport(json.str());
  if (report && !paths.empty())
    for (const llvm::StringRef path : llvm::split(paths, '\0')) report->restsOn.insert(path.str());
  return report;
}

} // namespace smemlint::report
