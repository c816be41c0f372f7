// A report on its way from one process to another, with what its JSON lacks.
#pragma once

#include "analyzer/model/report.h"

#include <llvm/Support/Error.h>

namespace smemlint::report {

/// `json` is that of a report, which is also a parcel by itself.
std::string parcelOf(std::string json, const std::set<std::string>& restsOn);

llvm::Expected<Report> readParcel(llvm::StringRef parcel);

} // namespace smemlint::report
