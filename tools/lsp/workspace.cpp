#include "tools/lsp/workspace.h"

#include "analyzer/driver/analyse.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/model/source_lines.h"
#include "analyzer/project/plan.h"
#include "analyzer/report/json.h"
#include "analyzer/report/parcel.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace smemlint::lsp {
namespace {

std::string directivesOf(const std::string& text) {
  std::string directives;
  for (const std::string& line : linesOf(text))
    if (trimmed(line).starts_with('#')) directives += line;
  return directives;
}

} // namespace

Workspace::Workspace(Settings given) : settings(std::move(given)) {
  settings.mapsAccesses = settings.expectsEdits = true;
}

Workspace::~Workspace() {
  if (running) running->child.cancel();
}

void Workspace::update(const std::string& uri, const std::string& path, int64_t version, const std::string& text) {
  // A file that is opened as it is on disk changes nothing for the others.
  if (text != sources::readCurrent(path, settings.unsaved)) invalidateReadersOf(path);
  cancel();
  Document& document = documents[uri];
  document.next = std::min(document.next, Stage::Findings);
  document.path = path;
  document.version = version;
  document.touched = ++clock;
  if (directivesOf(std::exchange(settings.unsaved[path], text)) != directivesOf(text)) document.next = Stage::Headers;
}

void Workspace::close(const std::string& uri) {
  const auto closed = documents.extract(uri);
  if (!closed) return;
  const std::string& path = closed.mapped().path;
  if (const auto text = settings.unsaved.extract(path); text && text.mapped() != sources::readSource(path))
    invalidateReadersOf(path);
  cancel();
}

void Workspace::invalidate() {
  for (auto& [uri, document] : documents) document.next = std::min(document.next, Stage::Findings);
  cancel();
}

// What failed, or lacked a header, may need any file.
void Workspace::invalidateReadersOf(const std::string& path) {
  for (auto& [uri, document] : documents) {
    const Report& report = document.report;
    if (report.restsOn.empty() || report.restsOn.contains(path) || !report.files.front().missing.empty())
      document.next = std::min(document.next, Stage::Findings);
  }
}

// Headers are left to finish, or steady typing would never get them done.
void Workspace::cancel() {
  if (!running || running->stage == Stage::Headers) return;
  running->child.cancel();
  running.reset();
}

// A header's templates are instantiated, and its kernels launched, in a file that includes it.
std::string Workspace::run(const Document& document) const {
  const bool isSource = llvm::StringRef(document.path).ends_with_insensitive(".cu");
  const std::string input = isSource ? document.path : project::findIncluder(document.path).value_or(document.path);
  if (document.next == Stage::Headers) {
    if (settings.cacheFolder) precompileHeaders(input, settings);
    return "";
  }
  Settings own = settings;
  if (document.next == Stage::Findings) own.fixes = FixEffort::None;
  auto report = analyse({input}, own);
  if (!report) return report::jsonReport({.files = {project::failedFile(input, toString(report.takeError()), true)}});
  std::set<std::string> read;
  for (const std::string& path : report->restsOn) read.insert(sources::realPathOf(path));
  return report::parcelOf(report::jsonReport(*report), read);
}

int Workspace::work() {
  const auto urgency = [](const auto& entry) {
    return std::pair(std::max(entry.second.next, Stage::Findings), ~entry.second.touched);
  };
  const auto first = std::ranges::min_element(documents, {}, urgency);
  if (!running && first != documents.end() && first->second.next != Stage::Done) {
    Document& document = first->second;
    if (auto child = llvm::expectedToOptional(
            project::Child::start({.seconds = settings.timeLimit}, [&] { return run(document); })))
      running = {first->first, document.next, std::move(*child)};
    if (document.next == Stage::Headers) document.next = Stage::Findings;
  }
  return running ? running->child.descriptor() : -1;
}

std::optional<std::string> Workspace::collect() {
  if (!running || running->child.readMore()) return std::nullopt;
  auto [uri, stage, child] = *std::exchange(running, std::nullopt);
  auto output = child.finish();
  auto read = output ? report::readParcel(*output) : output.takeError();
  const std::string problem = toString(read.takeError());
  if (stage == Stage::Headers || !documents.contains(uri)) return std::nullopt;
  Document& document = documents.at(uri);
  document.report = read ? std::move(*read) : Report{.files = {project::failedFile(document.path, problem, true)}};
  const bool seeksFixes =
      stage == Stage::Findings && settings.fixes != FixEffort::None && !document.report.findings.empty();
  document.next = seeksFixes ? Stage::Fixes : Stage::Done;
  return uri;
}

const Document* Workspace::find(const std::string& uri) const {
  const auto found = documents.find(uri);
  return found == documents.end() ? nullptr : &found->second;
}

} // namespace smemlint::lsp
