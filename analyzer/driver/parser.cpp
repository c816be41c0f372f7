#include "analyzer/driver/parser.h"

#include "analyzer/input/sources/replacement.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/model/phases.h"
#include "analyzer/model/source_lines.h"
#include "analyzer/project/cache.h"
#include "analyzer/project/output.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <utility>

#include <sys/mman.h>
#include <unistd.h>

namespace smemlint::driver {
namespace {

namespace zstd = llvm::compression::zstd;

/// Clang cannot carry on after a write has failed, and the size is not known before.
constexpr uint64_t RoomForPreamble = uint64_t{1} << 30;

} // namespace

Parser::Parser(const project::Job& job, const sources::Project& project)
    : job(job), project(project), top(cuda::preambleText(job.source.path, job.settings.unsaved)) {
  if (job.settings.cacheFolder) load();
}

Parser::~Parser() {
  if (descriptor) close(*descriptor);
}

std::optional<std::string> Parser::newFile() {
  const int opened = sources::fitsInFile(RoomForPreamble) ? memfd_create("preamble", MFD_CLOEXEC) : -1;
  if (opened < 0) return std::nullopt;
  if (const auto earlier = std::exchange(descriptor, opened)) close(*earlier);
  return "/proc/self/fd/" + std::to_string(opened);
}

void Parser::load() {
  const project::CacheEntry entry = project::CacheEntry::ofPreamble(job, top);
  auto stored = entry.load(project, job.settings.unsaved);
  if (!stored) return;
  auto [found, hash, size] = unpackPreamble(stored->value);
  if (hash) {
    const auto packed = llvm::MemoryBuffer::getFile(entry.attachment(), false, false);
    if (!packed || sources::hashOf((*packed)->getBuffer()) != *hash) return;
    llvm::SmallVector<uint8_t, 0> bytes;
    if (llvm::errorToBool(zstd::decompress(llvm::arrayRefFromStringRef((*packed)->getBuffer()), bytes, size))) return;
    const auto path = newFile();
    if (!path || write(*descriptor, bytes.data(), bytes.size()) != std::ssize(bytes)) return;
    found.file = *path;
  }
  preamble = std::move(found);
}

// That the headers cannot be precompiled is worth keeping too.
void Parser::store() const {
  const project::CacheEntry entry = project::CacheEntry::ofPreamble(job, top);
  const auto contents = llvm::MemoryBuffer::getFile(preamble->file, false, false);
  llvm::SmallVector<uint8_t, 0> packed;
  if (contents)
    zstd::compress(llvm::arrayRefFromStringRef((*contents)->getBuffer()), packed, zstd::BestSpeedCompression);
  entry.store(pack(StoredPreamble{*preamble,
                                  contents ? std::optional(sources::hashOf(llvm::toStringRef(packed))) : std::nullopt,
                                  contents ? (*contents)->getBufferSize() : 0}),
              preamble->dependencies);
  if (contents) llvm::consumeError(project::writeWhole(entry.attachment(), llvm::toStringRef(packed)));
}

void Parser::precompileUpTo(unsigned lines) {
  const InPhase phase(Phase::Parse);
  if (const auto path = newFile())
    preamble = cuda::precompile(
        job.source.path, job.command.arguments, project,
        {.unsaved = job.settings.unsaved, .preambleLines = lines, .limits = job.settings.limits}, *path);
}

void Parser::precompile(bool keepsInCache) {
  if (preamble || !job.insertions->empty()) return;
  precompileUpTo(0);
  if (preamble && keepsInCache && job.settings.cacheFolder) store();
}

bool Parser::hasEditedHeader(const Unsaved& unsaved) const {
  return preamble && preamble->hasUserCode && sources::isAnyEdited(preamble->dependencies.contents, unsaved);
}

void Parser::prepareFor(const Unsaved& edited) {
  if (!job.insertions->empty() || (preamble && !hasEditedHeader(edited))) return;
  const std::string own = sources::realPathOf(job.source.path);
  const auto isChangedHeader = [&](const auto& file) {
    const auto before = job.settings.unsaved.find(file.first);
    return file.first != own && (before == job.settings.unsaved.end() || before->second != file.second);
  };
  const std::vector<std::string> lines = linesOf(top);
  const auto firstWith = [&](llvm::StringRef part) -> unsigned {
    return llvm::find_if(lines, [&](llvm::StringRef line) { return line.contains("include") && line.contains(part); }) -
           lines.begin();
  };
  unsigned count = lines.size();
  for (const auto& header : llvm::make_filter_range(edited, isChangedHeader)) {
    const unsigned named = firstWith(llvm::sys::path::filename(header.first));
    // Otherwise another header includes it.
    count = std::min(count, named < lines.size() && !preamble ? named : firstWith("\""));
  }
  const unsigned wanted = count == lines.size() ? 0 : count == 0 ? cuda::NoLines : count;
  if (!preamble || preamble->lines != wanted) precompileUpTo(wanted);
}

cuda::ParseOptions Parser::optionsFor(const Reparse& request) const {
  const bool fits = preamble && !preamble->file.empty() &&
                    cuda::preambleText(job.source.path, request.unsaved) == top && !hasEditedHeader(request.unsaved);
  return {.unsaved = request.unsaved,
          .preamble = fits ? &*preamble : nullptr,
          .outlines = request.outline,
          .hostCode = request.hostCode,
          .limits = job.settings.limits,
          .traced = job.traced,
          .insertions = job.insertions.get()};
}

cuda::ParsedFile Parser::parse(const Reparse& request) const {
  const InPhase phase(Phase::Parse);
  return cuda::parse(job.source.path, job.command.arguments, project, optionsFor(request));
}

cuda::ParsedFile Parser::parseFirst() {
  const InPhase phase(Phase::Parse);
  const bool seeksFixes = job.settings.fixes != FixEffort::None;
  cuda::ParseOptions options = optionsFor({.unsaved = job.settings.unsaved, .outline = seeksFixes});
  std::unique_ptr<ProcessCopy> asked;
  options.pause = [&](cuda::Pause place, cuda::ParseOptions& current) {
    auto copy = place == cuda::Pause::BeforeFile || seeksFixes ? ProcessCopy::make() : nullptr;
    if (!copy) return false;
    const std::optional<std::string>& question = copy->question();
    if (!question) {
      (place == cuda::Pause::BeforeFile ? beforeFile : beforeDeviceCode.emplace_back()) = std::move(copy);
      return false;
    }
    Reparse request = unpackReparse(*question);
    current.unsaved = std::move(request.unsaved);
    current.outlines = request.outline;
    current.hostCode = request.hostCode;
    current.hostViewOf = std::move(request.hostViewOf);
    current.skipsKernels = current.hostViewOf.value_or(job.source.path) != job.source.path;
    if (current.skipsKernels) current.traced = {};
    asked = std::move(copy);
    return true;
  };
  cuda::ParsedFile file = cuda::parse(job.source.path, job.command.arguments, project, std::move(options));
  if (asked) asked->answer(pack(file));
  if (file.wasRestarted || file.arrays.empty()) beforeDeviceCode.clear();
  return file;
}

std::optional<cuda::ParsedFile> Parser::parseHostView(const project::Job& other, const Unsaved& unsaved) const {
  if (!beforeFile || llvm::ArrayRef(other.command.arguments).drop_back() != llvm::ArrayRef(job.command.arguments))
    return std::nullopt;
  // The copy has read the file's own text.
  if (unsaved != job.settings.unsaved) return std::nullopt;
  const auto answer = beforeFile->ask(pack(Reparse{.unsaved = unsaved, .hostViewOf = other.source.path}));
  return answer ? std::optional(unpackParsedFile(*answer)) : std::nullopt;
}

cuda::ParsedFile Parser::parseEdited(const Reparse& request) {
  const InPhase phase(Phase::Parse);
  for (const auto& copy : llvm::reverse(beforeDeviceCode))
    if (const auto answer = copy->ask(pack(request))) return unpackParsedFile(*answer);
  prepareFor(request.unsaved);
  return parse(request);
}

} // namespace smemlint::driver
