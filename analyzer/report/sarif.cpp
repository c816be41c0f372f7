// Writes SARIF 2.1.0, with what GitHub's code scanning requires.
#include "analyzer/report/line_hashes.h"
#include "analyzer/report/presentation.h"
#include "analyzer/report/summary.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace smemlint::report {
namespace {

using Json = nlohmann::ordered_json;

/// A brace would start a placeholder. Brackets stand for themselves, unless they could be read as a link.
Json messageOf(std::string_view text) {
  const bool looksLinked = text.find("](") != std::string_view::npos;
  std::string escaped;
  for (const char c : text) {
    if (looksLinked && (c == '[' || c == ']' || c == '\\')) escaped += '\\';
    if (c == '{' || c == '}') escaped += c;
    escaped += c;
  }
  return {{"text", escaped}};
}

class SarifWriter {
public:
  explicit SarifWriter(const Presentation& presentation) : presentation(presentation) {}

  Json resultOf(const Finding& finding) {
    const auto rule = std::ranges::find(presentation.rules, finding.rule, &RulePage::id);
    Json result{{"ruleId", finding.rule},
                {"ruleIndex", rule == presentation.rules.end() ? -1 : rule - presentation.rules.begin()},
                {"level", nameOf(finding.severity)},
                {"message", messageOf(finding.message)},
                {"locations", Json::array({locationOf(finding.location)})},
                {"partialFingerprints", fingerprintsOf(finding)},
                {"properties", {{"kernel", finding.kernel}}}};
    std::vector<Related> notes = finding.related;
    for (const Fix& fix : finding.fixes) notes.push_back({fix.location, fix.message});
    for (const Related& note : notes) {
      Json related = locationOf(note.location.line == 0 ? finding.location : note.location);
      related["id"] = result["relatedLocations"].size() + 1;
      related["message"] = messageOf(note.message);
      result["relatedLocations"].push_back(related);
    }
    if (const Fix* fix = finding.editingFix()) result["fixes"] = Json::array({fixOf(*fix)});
    return result;
  }

private:
  Json fingerprintsOf(const Finding& finding) {
    const auto [entry, added] = lineHashes.try_emplace(finding.location.file);
    if (added) entry->second = lineHashesOf(finding.location.file);
    Json fingerprints{{"smemlint/v1", finding.fingerprint}};
    if (const size_t index = std::max(finding.location.line, 1U) - 1; index < entry->second.size())
      fingerprints["primaryLocationLineHash"] = entry->second[index];
    return fingerprints;
  }

  Json artifactOf(const std::string& file) const {
    const std::string path = presentation.pathOf(file);
    if (path.starts_with('/')) return {{"uri", "file://" + asUri(path)}};
    return {{"uri", asUri(path)}, {"uriBaseId", "SRCROOT"}};
  }

  Json regionOf(const Location& at, unsigned length) const {
    const std::string_view line = presentation.sources.at(at.file, at.line);
    const auto column = [&](unsigned byte) { return line.empty() ? std::max(byte, 1U) : utf16Column(line, byte); };
    return {{"startLine", std::max(at.line, 1U)},
            {"startColumn", column(at.column)},
            {"endLine", std::max(at.line, 1U)},
            {"endColumn", column(at.column + length)}};
  }

  Json locationOf(const Location& at) const {
    return {{"physicalLocation",
             {{"artifactLocation", artifactOf(at.file)}, {"region", regionOf(at, std::max(at.length, 1U))}}}};
  }

  Json fixOf(const Fix& fix) const {
    std::map<std::string, Json> byFile;
    for (const Edit& edit : fix.edits)
      byFile[edit.at.file].push_back(
          {{"deletedRegion", regionOf(edit.at, edit.at.length)}, {"insertedContent", {{"text", edit.text}}}});
    Json changes = Json::array();
    for (const auto& [file, replacements] : byFile)
      changes.push_back({{"artifactLocation", artifactOf(file)}, {"replacements", replacements}});
    return {{"description", messageOf(fix.message)}, {"artifactChanges", changes}};
  }

  const Presentation& presentation;
  std::map<std::string, std::vector<std::string>> lineHashes;
};

Json ruleOf(const RulePage& rule) {
  std::string summary(rule.summary);
  std::ranges::replace(summary, '\n', ' ');
  return {{"id", rule.id},
          {"shortDescription", {{"text", summary}}},
          {"fullDescription", {{"text", summary}}},
          {"help", {{"text", rule.text}, {"markdown", rule.text}}}};
}

} // namespace

std::string asUri(std::string_view path) {
  std::string uri;
  for (const unsigned char c : path) {
    const bool plain = (c < 128 && std::isalnum(c) != 0) || std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return uri;
}

std::string sarifReport(const Report& report, const Presentation& presentation) {
  Json rules = Json::array();
  for (const RulePage& rule : presentation.rules) rules.push_back(ruleOf(rule));
  Json results = Json::array();
  SarifWriter writer(presentation);
  for (const Finding& finding : withFailedFiles(report)) results.push_back(writer.resultOf(finding));
  const bool whole = std::ranges::count(report.files, Status::Failed, &FileReport::status) == 0;
  const Json summary{{"level", "note"}, {"message", messageOf(summaryOf(report))}};
  const Json run{{"tool", {{"driver", {{"name", "smemlint"}, {"version", presentation.version}, {"rules", rules}}}}},
                 {"invocations", Json::array({{{"executionSuccessful", whole},
                                               {"toolExecutionNotifications", Json::array({summary})}}})},
                 {"originalUriBaseIds", {{"SRCROOT", {{"uri", "file://" + asUri((presentation.root / "").string())}}}}},
                 {"columnKind", "utf16CodeUnits"},
                 {"results", results}};
  const Json log{
      {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}, {"runs", Json::array({run})}};
  return log.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace smemlint::report
