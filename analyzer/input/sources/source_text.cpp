#include "analyzer/input/sources/source_text.h"

#include "analyzer/input/sources/project.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace smemlint::sources {

std::optional<std::string> convertToUtf8(llvm::StringRef bytes) {
  std::string text;
  const llvm::ArrayRef raw(bytes.data(), bytes.size());
  if (llvm::hasUTF16ByteOrderMark(raw) && raw.size() % 2 == 0 && llvm::convertUTF16ToUTF8String(raw, text)) return text;
  const bool marked = bytes.consume_front("\xEF\xBB\xBF");
  if (llvm::json::isUTF8(bytes)) return marked ? std::optional(bytes.str()) : std::nullopt;
  const std::vector<llvm::UTF32> latin1(bytes.bytes_begin(), bytes.bytes_end());
  llvm::convertUTF32ToUTF8String(latin1, text);
  return text;
}

std::string readSource(const std::string& path) { return readCurrent(path, {}); }

std::string encodeLike(llvm::StringRef original, llvm::StringRef text) {
  const bool wide = llvm::hasUTF16ByteOrderMark({original.data(), original.size()}) && original.size() % 2 == 0;
  std::string bytes = original.take_front(wide ? 2 : 0).str();
  if (original.consume_front("\xEF\xBB\xBF")) bytes = "\xEF\xBB\xBF";
  if (!wide && llvm::json::isUTF8(original)) return bytes + text.str();
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(text, units);
  for (const llvm::UTF16 unit : units) {
    const auto low = static_cast<char>(unit);
    const auto high = static_cast<char>(unit >> 8);
    if (!wide)
      bytes += low;
    else
      bytes += original.starts_with("\xFF") ? std::string{low, high} : std::string{high, low};
  }
  return bytes;
}

const std::string* unsavedTextOf(const std::string& path, const Unsaved& unsaved) {
  // A parse asks this of a thousand headers, and a real path costs a system call for each folder.
  const auto isNamesake = [name = llvm::sys::path::filename(path)](const auto& each) {
    return llvm::sys::path::filename(each.first) == name;
  };
  if (unsaved.empty() || (llvm::none_of(unsaved, isNamesake) && !llvm::sys::fs::is_symlink_file(path))) return nullptr;
  const auto found = unsaved.find(realPathOf(path));
  return found == unsaved.end() ? nullptr : &found->second;
}

std::optional<std::string> readBytes(const std::string& path, const Unsaved& unsaved) {
  if (const std::string* text = unsavedTextOf(path, unsaved)) return *text;
  // A device or a pipe might never end.
  if (!llvm::sys::fs::is_regular_file(path)) return std::nullopt;
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file ? std::optional((*file)->getBuffer().str()) : std::nullopt;
}

std::string readCurrent(const std::string& path, const Unsaved& unsaved) {
  std::string bytes = readBytes(path, unsaved).value_or("");
  return convertToUtf8(bytes).value_or(std::move(bytes));
}

void requireSize(const std::string& path, uint64_t bytes, const Limits& limits) {
  if (bytes > uint64_t{limits.fileSize} << 20)
    llvm::reportFatalUsageError("'" + path + "' has more than " + llvm::Twine(limits.fileSize) + " MiB" +
                                howToRaise(&Limits::fileSize));
}

bool isAnyEdited(const std::map<std::string, uint64_t>& hashes, const Unsaved& unsaved) {
  return llvm::any_of(hashes, [&](const auto& file) {
    const std::string* edited = unsavedTextOf(file.first, unsaved);
    return edited && hashOf(*edited) != file.second;
  });
}

size_t find(llvm::StringRef text, llvm::StringRef part, size_t from) {
  const llvm::StringRef rest = text.substr(from);
  const void* found = memmem(rest.data(), rest.size(), part.data(), part.size());
  return found ? static_cast<const char*>(found) - text.data() : llvm::StringRef::npos;
}

uint64_t hashOf(llvm::StringRef bytes) { return llvm::xxh3_64bits(bytes); }

} // namespace smemlint::sources
