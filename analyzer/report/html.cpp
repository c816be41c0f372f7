// Writes one self-contained page. Its script, in page/, draws the data that is put together here.
#include "analyzer/report/diff.h"
#include "analyzer/report/pictures.h"
#include "analyzer/report/presentation.h"
#include "analyzer/report/summary.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

namespace smemlint::report {
namespace {

using PageJson = nlohmann::json;

#include "page.inc"

class PageData {
public:
  explicit PageData(const SourceLines& sources) : sources(sources) {}

  PageJson of(const Report& report) {
    PageJson kernels = PageJson::array();
    for (const KernelReport& entry : report.kernels)
      if (entry.usesSharedMemory || entry.status != Status::Analysed) kernels.push_back(kernelOf(entry));
    PageJson findings = PageJson::array();
    for (const Finding& finding : report.findings) findings.push_back(findingOf(finding));
    PageJson left = leftOutOf(report);
    return {
        {"summary", summaryOf(report)}, {"kernels", kernels}, {"findings", findings}, {"left", left}, {"files", files},
        {"wavefront", WavefrontMeaning}};
  }

private:
  /// [file, line, column, length], with the columns in the units of JavaScript's strings.
  PageJson placeOf(const Location& at) {
    const auto [entry, added] = indices.try_emplace(at.file, files.size());
    if (added) files.push_back({{"path", at.file}, {"text", sources.textOf(at.file)}});
    const std::string_view line = sources.at(at.file, at.line);
    const unsigned column = utf16Column(line, at.column);
    return {entry->second, at.line, column, utf16Column(line, at.column + at.length) - column};
  }

  PageJson noteOf(const Location& at, const std::string& text) { return {{"at", placeOf(at)}, {"text", text}}; }

  static PageJson mapOf(const std::optional<BankMap>& map) {
    if (!map) return nullptr;
    PageJson lanes = PageJson::array();
    for (const unsigned lane : EachLane(map->lanes)) lanes.push_back({lane, map->bank[lane], map->turn[lane]});
    return {{"warp", map->warp}, {"banks", map->banks}, {"span", map->span}, {"turns", map->turns()}, {"lanes", lanes}};
  }

  PageJson kernelOf(const KernelReport& entry) {
    std::map<std::pair<std::string, unsigned>, Wavefronts> byLine;
    for (const AccessCost& access : entry.accesses)
      byLine[{access.site.place.at.file, access.site.place.at.line}] += access.wavefronts;
    PageJson costs = PageJson::array();
    for (const auto& [line, cost] : byLine)
      costs.push_back({placeOf({line.first, line.second})[0], line.second, cost.taken, cost.ideal});
    return {{"name", entry.kernel.name},
            {"at", placeOf(entry.kernel.location)},
            {"block", entry.block},
            {"guessed", entry.blockSource == BlockSource::Guess},
            {"whole", entry.status == Status::Analysed},
            {"exact", entry.precision == Precision::Exact},
            {"taken", entry.wavefronts.taken},
            {"ideal", entry.wavefronts.ideal},
            {"costs", costs}};
  }

  PageJson findingOf(const Finding& finding) {
    PageJson json = noteOf(finding.location, finding.message);
    json.update({{"rule", finding.rule}, {"severity", nameOf(finding.severity)}, {"kernels", finding.alsoIn}});
    json["kernels"].insert(json["kernels"].begin(), finding.kernel);
    if (finding.conflict) json["map"] = mapOf(finding.conflict->banks);
    for (const Related& note : finding.related) json["notes"].push_back(noteOf(note.location, note.message));
    for (const Fix& fix : finding.fixes)
      json["fixes"].push_back({{"text", fix.message}, {"diff", unifiedDiff(fix, sources)}, {"map", mapOf(fix.banks)}});
    for (const Timeline& timeline : finding.timelines) json["threads"].push_back(timeline.thread);
    for (const TimelineRow& row : rowsOf(finding.timelines)) {
      PageJson cells = PageJson::array();
      for (const Timeline::Event* event : row) {
        cells.push_back(event ? noteOf(event->location, event->text) : PageJson());
        if (event) cells.back()["access"] = event->isAccess;
      }
      json["timeline"].push_back(cells);
    }
    return json;
  }

  PageJson leftOutOf(const Report& report) {
    std::set<Related> left;
    for (const FileReport& file : report.files) {
      if (file.status == Status::Failed) left.insert({{file.path}, "no kernel could be recovered from this file"});
      for (const std::string& header : file.missing) left.insert({{file.path}, "'" + header + "' was not found"});
      if (!file.errors.empty()) left.insert({file.errors.front().location, "error: " + file.errors.front().message});
      for (const Skipped& code : file.skipped)
        left.insert({code.location, fmt::format("nothing uses '{}'; add {}", code.name, code.comment)});
    }
    for (const KernelReport& entry : report.kernels) {
      for (const Related& gap : entry.gaps)
        left.insert({gap.location.line == 0 ? entry.kernel.location : gap.location,
                     fmt::format("'{}': {}", entry.kernel.name, gap.message)});
      for (const OpenGoal& goal : entry.openGoals) left.insert({goal.location, openGoalText(entry, goal)});
    }
    PageJson list = PageJson::array();
    for (const Related& note : left) list.push_back(noteOf(note.location, note.message));
    return list;
  }

  const SourceLines& sources;
  std::map<std::string, size_t> indices;
  PageJson files = PageJson::array();
};

} // namespace

std::string htmlReport(const Report& report, const Presentation& presentation) {
  std::string data;
  // Without a `<`, nothing in the user's text can end the element that holds it.
  for (const char c :
       PageData(presentation.sources).of(report).dump(-1, ' ', false, PageJson::error_handler_t::replace))
    data += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return fmt::format(fmt::runtime(PageFrame), fmt::arg("style", PageStyle), fmt::arg("data", data),
                     fmt::arg("script", PageScript), fmt::arg("version", presentation.version));
}

} // namespace smemlint::report
