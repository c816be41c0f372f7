// Reads source files as UTF-8, however they were saved.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace smemlint {

/// Drops a byte order mark and converts UTF-16 and Latin-1. Gives nothing for text that is plain UTF-8 already.
std::optional<std::string> convertToUtf8(llvm::StringRef bytes);

/// Empty when the file cannot be read.
std::string readSource(const std::string& path);

} // namespace smemlint
