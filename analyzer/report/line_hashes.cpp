#include "analyzer/report/line_hashes.h"

#include "analyzer/model/source_lines.h"

#include <fmt/format.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

namespace smemlint::report {
namespace {

constexpr size_t HashedUnits = 100;
constexpr uint64_t HashBase = 37;
constexpr llvm::UTF16 EndOfFile = 0xFFFF;

} // namespace

// A polynomial of the UTF-16 units from the line's start on, without blanks, and the count of equal hashes so far.
std::vector<std::string> lineHashesOf(const std::string& path) {
  if (!llvm::sys::fs::is_regular_file(path)) return {};
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) return {};
  const llvm::StringRef bytes = (*file)->getBuffer();
  llvm::SmallVector<llvm::UTF16> units;
  std::vector<size_t> starts;
  for (std::string& line : linesOf(llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes))) {
    if (const size_t end = line.find('\r'); end != std::string::npos) line.replace(end, 2, "\n");
    std::erase_if(line, [](char c) { return c == ' ' || c == '\t'; });
    llvm::SmallVector<llvm::UTF16> own;
    llvm::convertUTF8ToUTF16String(line, own);
    starts.push_back(units.size());
    units.append(own);
  }
  units.push_back(EndOfFile);
  units.append(HashedUnits, 0);

  std::vector<std::string> hashes;
  std::map<uint64_t, unsigned> counts;
  for (const size_t start : starts) {
    uint64_t hash = 0;
    for (const llvm::UTF16 unit : llvm::ArrayRef(units).slice(start, HashedUnits)) hash = (hash * HashBase) + unit;
    hashes.push_back(fmt::format("{:x}:{}", hash, ++counts[hash]));
  }
  return hashes;
}

} // namespace smemlint::report
