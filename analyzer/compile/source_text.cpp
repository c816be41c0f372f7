#include "analyzer/compile/source_text.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

namespace smemlint {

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

std::string readSource(const std::string& path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) return "";
  return convertToUtf8((*file)->getBuffer()).value_or((*file)->getBuffer().str());
}

} // namespace smemlint
