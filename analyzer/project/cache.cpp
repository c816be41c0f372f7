#include "analyzer/project/cache.h"

#include "analyzer/input/sources/source_text.h"
#include "analyzer/project/output.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SHA256.h>
#include <nlohmann/json.hpp>

#include <link.h>

namespace smemlint::project {
namespace {

namespace fs = llvm::sys::fs;
using Json = nlohmann::json;

constexpr int Format = 5;
/// Preambles are large, and must not push the reports out.
constexpr const char* PreambleFolder = "/preambles";
constexpr uint64_t MaxPreambleBytes = uint64_t{200} << 20;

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

Json keyOf(const std::map<std::string, Number>& arguments) {
  Json key = Json::object();
  for (const auto& [name, value] : arguments) key[name] = fmt::format("{:a}", value);
  return key;
}

/// Whatever in the settings can change one file's report.
Json keyOf(const Settings& settings) {
  Json launches = Json::array();
  for (const auto& [kernels, launch] : settings.launches)
    launches.push_back(
        {kernels, launch.block.value_or(Dim3{}), launch.sharedBytes.value_or(~uint64_t{0}), keyOf(launch.arguments)});
  return {settings.bankModel,
          settings.checks,
          settings.kernels,
          settings.notes,
          settings.allowExitedThreads,
          settings.prove,
          settings.explainBarriers,
          settings.severities,
          std::min(settings.fixes, FixEffort::Thorough),
          settings.mapsAccesses,
          settings.solverLimit,
          settings.minWaste.value_or(DefaultMinWaste),
          settings.block.value_or(Dim3{}),
          settings.grid.value_or(Dim3{}),
          settings.blockIndex ? Json(*settings.blockIndex) : Json(),
          settings.sharedBytes.value_or(~uint64_t{0}),
          keyOf(settings.arguments),
          launches,
          settings.maxSteps};
}

Json keyOf(const cuda::CompileCommand& command) {
  return {command.arguments, command.architectures, command.namesArchitecture, command.namesStandard,
          command.comesFromBuild};
}

Json keyOf(const TracedLaunch& launch) {
  return {launch.location.file,
          launch.location.line,
          launch.name,
          launch.templateArguments ? Json(*launch.templateArguments) : Json(),
          launch.grid,
          launch.block,
          launch.cluster.value_or(Dim3{}),
          launch.sharedBytes.value_or(~uint64_t{0}),
          launch.countsStaticBytes,
          launch.rounding};
}

std::string nameFor(const Job& job, const Json& rest) {
  Json limits = Json::array();
  for (const auto& [name, limit] : LimitNames) limits.push_back(job.settings.limits.*limit);
  const Json key{Format, loadedCode(), sources::realPathOf("."), job.source.path, job.command.arguments, limits, rest};
  // LLVM's pruning touches only files with this prefix.
  return "/llvmcache-" + digestOf(encode(key));
}

bool hasHash(const std::string& file, uint64_t hash, const Unsaved& unsaved) {
  const auto bytes = sources::readBytes(file, unsaved);
  return bytes && sources::hashOf(*bytes) == hash;
}

bool isCurrent(const Dependencies& dependencies, const sources::Project& project, const Unsaved& unsaved) {
  return llvm::all_of(dependencies.contents,
                      [&](const auto& file) { return hasHash(file.first, file.second, unsaved); }) &&
         llvm::none_of(
             dependencies.absent,
             [&](const std::string& file) { return fs::exists(file) || sources::unsavedTextOf(file, unsaved); }) &&
         llvm::all_of(dependencies.searches, [&](const auto& search) {
           return project.findHeader(search.first.first, search.first.second).value_or("") == search.second;
         });
}

} // namespace

CacheEntry CacheEntry::ofReport(const Job& job) {
  Json key{keyOf(job.command), keyOf(job.settings)};
  for (const cuda::CompileCommand& command : job.otherCommands) key.push_back(keyOf(command));
  for (const TracedLaunch& launch : job.traced) key.push_back(keyOf(launch));
  return CacheEntry(*job.settings.cacheFolder + nameFor(job, key));
}

CacheEntry CacheEntry::ofHostCode(const Job& job) {
  return CacheEntry(*job.settings.cacheFolder + nameFor(job, "host"));
}

CacheEntry CacheEntry::ofPreamble(const Job& job, const std::string& text) {
  return CacheEntry(*job.settings.cacheFolder + PreambleFolder + nameFor(job, text));
}

std::optional<CacheEntry::Stored> CacheEntry::read() const {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) return std::nullopt;
  const auto [digest, body] = (*file)->getBuffer().split('\n');
  if (digest != digestOf(body)) return std::nullopt;
  const Json entry = Json::from_cbor(body, true, false);
  if (entry.is_discarded()) return std::nullopt;
  return Stored{
      entry.at("value"),
      {entry.at("contents"), entry.at("absent"), entry.at("searches"), entry.at("sought"), entry.at("found")}};
}

std::optional<CacheEntry::Stored> CacheEntry::load(const sources::Project& project, const Unsaved& unsaved) const {
  auto stored = read();
  if (stored && !isCurrent(stored->dependencies, project, unsaved)) stored.reset();
  return stored;
}

bool CacheEntry::isOutdatedBy(const std::string& file, const Unsaved& unsaved) const {
  auto stored = read();
  return stored && !hasHash(file, stored->dependencies.contents[file], unsaved);
}

void CacheEntry::store(const std::string& value, const Dependencies& dependencies) const {
  const std::string body = encode({{"contents", dependencies.contents},
                                   {"absent", dependencies.absent},
                                   {"searches", dependencies.searches},
                                   {"sought", dependencies.sought},
                                   {"found", dependencies.found},
                                   {"value", value}});
  if (fs::create_directories(llvm::sys::path::parent_path(path))) return;
  llvm::consumeError(writeWhole(path, digestOf(body) + "\n" + body));
}

void pruneCache(const std::string& folder) {
  llvm::CachePruningPolicy policy;
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = uint64_t{1} << 30;
  policy.MaxSizePercentageOfAvailableSpace = 0;
  llvm::pruneCache(folder, policy);
  policy.Interval = std::chrono::seconds(0);
  policy.MaxSizeBytes = MaxPreambleBytes;
  llvm::pruneCache(folder + PreambleFolder, policy);
}

} // namespace smemlint::project
