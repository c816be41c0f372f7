#include "analyzer/driver/parser.h"

#include "analyzer/compile/source_text.h"
#include "analyzer/driver/cache.h"
#include "analyzer/driver/output.h"

#include <llvm/Support/MemoryBuffer.h>
#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace smemlint {
namespace {

using Json = nlohmann::json;

std::string pathOf(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

} // namespace

Parser::Parser(const Job& job, const Project& project)
    : job(job), project(project), top(preambleText(job.source.path, job.settings.unsaved)) {
  if (job.settings.cacheFolder) load();
}

Parser::~Parser() {
  if (descriptor >= 0) close(descriptor);
}

void Parser::load() {
  const CacheEntry entry = CacheEntry::ofPreamble(job, top);
  auto stored = entry.load(project, job.settings.unsaved);
  if (!stored) return;
  const Json json = Json::from_cbor(stored->value);
  Preamble found{.dependencies = std::move(stored->dependencies),
                 .libraryFiles = json.at("libraries"),
                 .missingHeaders = json.at("missing"),
                 .hasUserCode = json.at("user")};
  if (!json.at("hash").is_null()) {
    descriptor = open(entry.attachment().c_str(), O_RDONLY | O_CLOEXEC);
    found.file = pathOf(descriptor);
    const auto contents = llvm::MemoryBuffer::getFile(found.file, false, false);
    if (!contents || hashOf((*contents)->getBuffer()) != json.at("hash")) return;
  }
  preamble = std::move(found);
}

// That the headers cannot be precompiled is worth keeping too.
void Parser::store() const {
  const CacheEntry entry = CacheEntry::ofPreamble(job, top);
  const auto contents = llvm::MemoryBuffer::getFile(preamble->file, false, false);
  std::string value;
  Json::to_cbor({{"libraries", preamble->libraryFiles},
                 {"missing", preamble->missingHeaders},
                 {"user", preamble->hasUserCode},
                 {"hash", contents ? Json(hashOf((*contents)->getBuffer())) : Json()}},
                value);
  entry.store(value, preamble->dependencies);
  if (contents) llvm::consumeError(writeWhole(entry.attachment(), (*contents)->getBuffer()));
}

void Parser::precompile(bool keepsInCache) {
  if (preamble) return;
  if (descriptor >= 0) close(descriptor);
  descriptor = memfd_create("preamble", MFD_CLOEXEC);
  if (descriptor < 0) return;
  preamble = smemlint::precompile(job.source.path, job.command.arguments, project,
                                  {.unsaved = job.settings.unsaved, .limits = job.settings.limits}, pathOf(descriptor));
  if (keepsInCache && job.settings.cacheFolder) store();
}

ParsedFile Parser::parse(const Unsaved& unsaved, bool outlines) const {
  const auto isUnchanged = [&](const auto& header) {
    const auto edited = unsaved.find(realPathOf(header.first));
    return edited == unsaved.end() || hashOf(edited->second) == header.second;
  };
  const bool fits = preamble && !preamble->file.empty() && preambleText(job.source.path, unsaved) == top &&
                    (!preamble->hasUserCode || llvm::all_of(preamble->dependencies.contents, isUnchanged));
  return smemlint::parse(job.source.path, job.command.arguments, project,
                         {.unsaved = unsaved,
                          .preamble = fits ? &*preamble : nullptr,
                          .outlines = outlines,
                          .limits = job.settings.limits});
}

} // namespace smemlint
