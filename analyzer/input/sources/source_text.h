// Reads source files as UTF-8, however they were saved.
#pragma once

#include "analyzer/model/settings.h"

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace smemlint::sources {

/// Drops a byte order mark and converts UTF-16 and Latin-1. Gives nothing for text that is plain UTF-8 already.
std::optional<std::string> convertToUtf8(llvm::StringRef bytes);

/// Empty when the file cannot be read.
std::string readSource(const std::string& path);

/// `text` in the encoding of `original`, with its byte order mark.
std::string encodeLike(llvm::StringRef original, llvm::StringRef text);

/// The bytes of a regular file, or the text that stands in for it.
std::optional<std::string> readBytes(const std::string& path, const Unsaved& unsaved = {});

/// As `readSource`, where unsaved text takes the file's place.
std::string readCurrent(const std::string& path, const Unsaved& unsaved);

/// Whether an unsaved text differs from that of a file which had this hash.
bool isAnyEdited(const std::map<std::string, uint64_t>& hashes, const Unsaved& unsaved);

/// For searches of every header or source, as it is several times as fast as `StringRef::find`.
size_t find(llvm::StringRef text, llvm::StringRef part, size_t from = 0);
inline bool contains(llvm::StringRef text, llvm::StringRef part) { return find(text, part) != llvm::StringRef::npos; }

uint64_t hashOf(llvm::StringRef bytes);

/// A file that is too large is a fatal error.
void requireSize(const std::string& path, uint64_t bytes, const Limits& limits);

/// Null unless the file, under whatever name, is among `unsaved`.
const std::string* unsavedTextOf(const std::string& path, const Unsaved& unsaved);

} // namespace smemlint::sources
