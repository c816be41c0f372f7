#include "tools/lsp/views.h"

#include "analyzer/input/sources/project.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/report/pictures.h"
#include "analyzer/report/presentation.h"
#include "analyzer/report/summary.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace smemlint::lsp {
namespace {

bool touches(const Json& range, const Location& at) {
  return range.at("start").at("line") < at.line && at.line <= range.at("end").at("line").get<int64_t>() + 1;
}

/// The user's names stay text, as all of it is indented as code.
Json codeBlock(const std::string& text) {
  std::string block;
  for (const std::string& line : linesOf(text)) block += line.empty() ? "" : "    " + line;
  return {{"kind", "markdown"}, {"value", block}};
}

} // namespace

std::string pathOf(const std::string& uri) {
  llvm::StringRef rest = uri;
  if (!rest.consume_front_insensitive("file:")) return "";
  if (rest.consume_front("//")) rest = rest.substr(rest.find('/'));
  if (!rest.starts_with("/")) return "";
  std::string path;
  for (; !rest.empty(); rest = rest.drop_front()) {
    const bool escaped = rest.size() > 2 && rest[0] == '%' && llvm::isHexDigit(rest[1]) && llvm::isHexDigit(rest[2]);
    path += escaped ? static_cast<char>(llvm::hexFromNibbles(rest[1], rest[2])) : rest[0];
    if (escaped) rest = rest.drop_front(2);
  }
  return path;
}

Views::Views(const Report& report, std::string path, std::string uri, const Unsaved& unsaved)
    : report(report), path(std::move(path)), uri(std::move(uri)),
      sources([&unsaved](const std::string& file) { return sources::readCurrent(file, unsaved); }) {}

bool Views::isOwn(const Location& at) const {
  const auto [entry, added] = own.try_emplace(at.file);
  if (added) entry->second = sources::realPathOf(at.file) == path;
  return entry->second;
}

std::string Views::uriOf(const std::string& file) const {
  return isOwn({file}) ? uri : "file://" + report::asUri(sources::realPathOf(file));
}

std::optional<Location> Views::placeOf(const Finding& finding) const {
  if (isOwn(finding.location)) return finding.location;
  for (const Related& note : finding.related)
    if (isOwn(note.location)) return note.location;
  // A header cannot be called clean when the file that gives it its context failed.
  return finding.kernel.empty() ? std::optional(Location{path, 1, 1}) : std::nullopt;
}

Json Views::positionOf(const Location& at, unsigned bytesOn) const {
  return {{"line", std::max(at.line, 1U) - 1},
          {"character", utf16Column(sources.at(at.file, at.line), at.column + bytesOn) - 1}};
}

Json Views::rangeOf(const Location& at) const {
  return {{"start", positionOf(at)}, {"end", positionOf(at, at.length)}};
}

Json Views::diagnosticOf(const Finding& finding, const Location& at) const {
  Json related = Json::array();
  const auto add = [&](const Location& where, const std::string& message) {
    related.push_back({{"location", {{"uri", uriOf(where.file)}, {"range", rangeOf(where)}}}, {"message", message}});
  };
  if (at != finding.location) add(finding.location, "the finding is here");
  for (const Related& note : finding.related) add(note.location, note.message);
  for (const Fix& fix : finding.fixes) add(fix.location, fix.message);
  return {{"range", rangeOf(at)},       {"severity", 3 - static_cast<int>(finding.severity)},
          {"source", "smemlint"},       {"code", finding.rule},
          {"message", finding.message}, {"relatedInformation", related}};
}

Json Views::diagnostics() const {
  Json list = Json::array();
  for (const Finding& finding : report::withFailedFiles(report))
    if (const auto at = placeOf(finding)) list.push_back(diagnosticOf(finding, *at));
  return list;
}

Json Views::codeActions(const Json& range) const {
  Json actions = Json::array();
  for (const Finding& finding : report.findings) {
    const Fix* fix = finding.editingFix();
    const auto at = placeOf(finding);
    if (!fix || !at || !touches(range, *at)) continue;
    Json changes = Json::object();
    for (const Edit& edit : fix->edits)
      changes[uriOf(edit.at.file)].push_back({{"range", rangeOf(edit.at)}, {"newText", edit.text}});
    if (llvm::none_of(actions, [&](const Json& known) { return known["edit"]["changes"] == changes; }))
      actions.push_back({{"title", fmt::format("Line {}: {}", fix->location.line, fix->message)},
                         {"kind", "quickfix"},
                         {"isPreferred", true},
                         {"diagnostics", Json::array({diagnosticOf(finding, *at)})},
                         {"edit", {{"changes", changes}}}});
  }
  return actions;
}

bool Views::holds(const Location& at, const Json& position) const {
  return position.at("line") == at.line - 1 && isOwn(at) && positionOf(at)["character"] <= position.at("character") &&
         position.at("character") < positionOf(at, std::max(at.length, 1U))["character"];
}

Json Views::hover(const Json& position) const {
  for (const Finding& finding : report.findings)
    if (const std::string picture = holds(finding.location, position) ? report::drawFinding(finding, "") : "";
        !picture.empty())
      return {{"contents", codeBlock(finding.message + "\n" + picture + (finding.conflict ? WavefrontMeaning : ""))},
              {"range", rangeOf(finding.location)}};
  for (const KernelReport& entry : report.kernels)
    for (const AccessCost& access : entry.accesses)
      if (access.witness.map && holds(access.site.place.at, position))
        return {{"contents", codeBlock(report::costText(entry, access) + "\n" +
                                       report::drawBanks(*access.witness.map, "As it is", "") + WavefrontMeaning)},
                {"range", rangeOf(access.site.place.at)}};
  return nullptr;
}

Json Views::inlayHints(const Json& range) const {
  std::map<Location, unsigned> ways;
  for (const Finding& finding : report.findings)
    if (finding.conflict && finding.conflict->ways > 1 && isOwn(finding.location) && touches(range, finding.location))
      ways[finding.location] = std::max(ways[finding.location], finding.conflict->ways);
  Json hints = Json::array();
  for (const auto& [at, count] : ways)
    hints.push_back(
        {{"position", positionOf(at, at.length)}, {"label", fmt::format("{}-way", count)}, {"paddingLeft", true}});
  return hints;
}

} // namespace smemlint::lsp
