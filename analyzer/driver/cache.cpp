#include "analyzer/driver/cache.h"

#include "analyzer/driver/output.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SHA256.h>
#include <llvm/Support/xxhash.h>
#include <nlohmann/json.hpp>

#include <link.h>

namespace smemlint {
namespace {

namespace fs = llvm::sys::fs;
using Json = nlohmann::json;

constexpr int Format = 1;

std::string encode(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

std::string digestOf(llvm::StringRef bytes) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(bytes)));
}

/// Stands for the version: it changes whenever the program or one of its libraries is rebuilt or upgraded.
Json loadedCode() {
  Json files = Json::array();
  dl_iterate_phdr(
      [](dl_phdr_info* loaded, size_t /*size*/, void* list) {
        if (fs::file_status status; !fs::status(*loaded->dlpi_name != 0 ? loaded->dlpi_name : "/proc/self/exe", status))
          static_cast<Json*>(list)->push_back(
              {status.getSize(), status.getLastModificationTime().time_since_epoch().count()});
        return 0;
      },
      &files);
  return files;
}

/// Whatever in the settings can change one file's report.
Json keyOf(const Settings& settings) {
  Json arguments = Json::object();
  for (const auto& [name, value] : settings.arguments) arguments[name] = fmt::format("{:a}", value);
  return {settings.bankModel,
          settings.checks,
          settings.kernels,
          settings.allowExitedThreads,
          settings.prove,
          settings.explainBarriers,
          settings.solverLimit,
          settings.block.value_or(Dim3{}),
          settings.grid.value_or(Dim3{}),
          settings.blockIndex ? Json(*settings.blockIndex) : Json(),
          settings.sharedBytes.value_or(~uint64_t{0}),
          arguments,
          settings.maxSteps};
}

bool isCurrent(const Json& entry, const Project& project) {
  for (const auto& [file, hash] : entry.at("contents").items()) {
    const auto contents = llvm::MemoryBuffer::getFile(file);
    if (!contents || llvm::xxh3_64bits((*contents)->getBuffer()) != hash) return false;
  }
  return llvm::none_of(entry.at("absent"), [](const Json& file) { return fs::exists(file.get<std::string>()); }) &&
         llvm::all_of(entry.at("searches"), [&](const Json& search) {
           const auto [name, includer] = search.at(0).get<std::pair<std::string, std::string>>();
           return project.findHeader(name, includer).value_or("") == search.at(1).get<std::string>();
         });
}

} // namespace

CacheEntry::CacheEntry(const std::string& folder, const std::string& source, const CompileCommand& command,
                       const Settings& settings) {
  const Json key{Format,         loadedCode(), realPathOf("."), source, command.arguments, command.namesArchitecture,
                 keyOf(settings)};
  // LLVM's pruning touches only files with this prefix.
  path = folder + "/llvmcache-" + digestOf(encode(key));
}

std::optional<std::string> CacheEntry::load(const Project& project) const {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) return std::nullopt;
  const auto [digest, body] = (*file)->getBuffer().split('\n');
  if (digest != digestOf(body)) return std::nullopt;
  const Json entry = Json::from_cbor(body, true, false);
  if (entry.is_discarded() || !isCurrent(entry, project)) return std::nullopt;
  return entry.at("report");
}

void CacheEntry::store(const std::string& report, const Dependencies& dependencies) const {
  const std::string body = encode({{"contents", dependencies.contents},
                                   {"absent", dependencies.absent},
                                   {"searches", dependencies.searches},
                                   {"report", report}});
  if (fs::create_directories(llvm::sys::path::parent_path(path))) return;
  llvm::consumeError(writeWhole(path, digestOf(body) + "\n" + body));
}

void pruneCache(const std::string& folder) {
  llvm::CachePruningPolicy policy;
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = uint64_t{1} << 30;
  policy.MaxSizePercentageOfAvailableSpace = 0;
  llvm::pruneCache(folder, policy);
}

} // namespace smemlint
