#include "analyzer/report/json.h"

#include "analyzer/report/json_names.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

namespace smemlint::report {
namespace {

using Json = nlohmann::ordered_json;

template <size_t Count> const char* pick(const std::array<const char*, Count>& names, auto value) {
  return names.at(static_cast<size_t>(value));
}

Json joined(Json first, const Json& second) {
  first.update(second);
  return first;
}

Json jsonOf(const Location& at) {
  Json json{{"file", at.file}, {"line", at.line}, {"column", at.column}};
  if (at.length > 0) json["length"] = at.length;
  return json;
}

Json jsonOf(const Skipped& code) {
  return joined(
      {{"name", code.name}, {"kind", code.isKernel ? "template" : "device-function"}, {"comment", code.comment}},
      jsonOf(code.location));
}

Json jsonOf(const Variant& variant) {
  return {{"architecture", variant.architecture},
          {"standard", variant.standard},
          {"macros", variant.macros},
          {"chosen", variant.chosen}};
}

Json jsonOf(const Related& note) { return joined(jsonOf(note.location), {{"message", note.message}}); }

Json jsonOf(const OpenGoal& goal) {
  return joined(jsonOf(goal.location),
                {{"goal", pick(GoalKinds, goal.kind)}, {"parameters", goal.parameters}, {"data", goal.dependsOnData}});
}

Json jsonOf(const Wavefronts& wavefronts) {
  return {{"wavefronts", wavefronts.taken},
          {"ideal_wavefronts", wavefronts.ideal},
          {"worst_wavefronts", wavefronts.worst},
          {"typical_wavefronts", wavefronts.typical}};
}

Json jsonOf(const BankMap& map) {
  Json banks = Json::array();
  Json turns = Json::array();
  for (unsigned lane = 0; lane < WarpSize; ++lane) {
    banks.push_back(hasLane(map.lanes, lane) ? Json(map.bank[lane]) : Json());
    turns.push_back(hasLane(map.lanes, lane) ? Json(map.turn[lane]) : Json());
  }
  return {{"warp", map.warp}, {"banks", map.banks}, {"span", map.span}, {"bank", banks}, {"turn", turns}};
}

Json withMap(Json json, const std::optional<BankMap>& map) {
  if (map) json["bank_map"] = jsonOf(*map);
  return json;
}

Json jsonOf(const Edit& edit) { return joined(jsonOf(edit.at), {{"length", edit.at.length}, {"text", edit.text}}); }

Json jsonOf(const Timeline::Event& event) {
  return joined(jsonOf(Related{event.location, event.text}),
                {{"access", event.isAccess}, {"joins_both", event.joinsBoth}});
}

Json jsonOf(const OtherConflict& other) {
  return {{"ways", other.ways},
          {"waste", other.waste},
          {"fingerprints", other.fingerprints},
          {"code_fingerprint", other.codeFingerprint}};
}

Json jsonOf(const AccessCost& access) {
  return withMap(joined(joined(jsonOf(access.site.place.at), {{"op", nameOf(access.site.kind)},
                                                              {"bytes", access.site.bytes},
                                                              {"merged", access.site.merges},
                                                              {"cost", pick(Precisions, access.precision)}}),
                        jsonOf(access.wavefronts)),
                 access.witness.map);
}

Json jsonOf(const FileReport& file);
Json jsonOf(const KernelReport& entry);
Json jsonOf(const Finding& finding);
Json jsonOf(const Timeline& timeline);
Json jsonOf(const Fix& fix);

template <class Item> Json jsonOf(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(jsonOf(item));
  return list;
}

Json jsonOf(const FileReport& file) {
  return {{"path", file.path},
          {"status", pick(Statuses, file.status)},
          {"read", file.read},
          {"architecture", file.architecture},
          {"missing", file.missing},
          {"inferred", file.inferred},
          {"errors", jsonOf(file.errors)},
          {"not_analysed", jsonOf(file.skipped)},
          {"covered", jsonOf(file.covered)},
          {"fixes_cut_short", file.fixesCutShort},
          {"variants", jsonOf(file.variants)},
          {"removed", jsonOf(file.removed)},
          {"stand_ins", file.standIns},
          {"optimised", file.isPtx},
          {"refused", jsonOf(file.refused)}};
}

Json jsonOf(const Timeline& timeline) { return {{"thread", timeline.thread}, {"events", jsonOf(timeline.events)}}; }

Json jsonOf(const Fix& fix) {
  Json json = joined(jsonOf(Related{fix.location, fix.message}), {{"edits", jsonOf(fix.edits)}});
  if (!fix.edits.empty()) json["verified_in"] = fix.source;
  for (const auto& [file, hash] : fix.basis) json["file_hashes"][file] = fmt::format("{:016x}", hash);
  if (const auto& saving = fix.saving)
    json["saving"] = {{"wavefronts_before", saving->before},
                      {"wavefronts_after", saving->after},
                      {"extra_bytes", saving->extraBytes},
                      {"resident_blocks_before", saving->blocksBefore},
                      {"resident_blocks_after", saving->blocksAfter}};
  return withMap(std::move(json), fix.banks);
}

Json jsonOf(const KernelReport& entry) {
  Json values = Json::object();
  for (const auto& [name, value] : entry.values) values[name] = value;
  Json parameters = Json::array();
  for (const Parameter& parameter : entry.kernel.parameters)
    if (!parameter.isTensorMap) parameters.push_back(parameter.name);
  const Json head{{"name", entry.kernel.name},
                  {"mangled", entry.kernel.mangled},
                  {"file", entry.kernel.location.file},
                  {"line", entry.kernel.location.line},
                  {"column", entry.kernel.location.column},
                  {"source", entry.source},
                  {"architecture", entry.architecture},
                  {"parameters", parameters},
                  {"uses_shared_memory", entry.usesSharedMemory},
                  {"launch", entry.launch ? jsonOf(*entry.launch) : Json()},
                  {"block", entry.block},
                  {"block_from", pick(BlockSources, entry.blockSource)},
                  {"block_varies", entry.blockVaries},
                  {"values", values},
                  {"status", pick(Statuses, entry.status)},
                  {"races", pick(RaceVerdicts, entry.races)},
                  {"proved_for", entry.races == Races::NoneProved ? Json(pick(ProofScopes, scopeOf(entry))) : Json()},
                  {"cost", pick(Precisions, entry.precision)}};
  return joined(joined(head, jsonOf(entry.wavefronts)), {{"accesses", jsonOf(entry.accesses)},
                                                         {"incomplete", jsonOf(entry.gaps)},
                                                         {"assumptions", jsonOf(entry.assumptions)},
                                                         {"unproved", jsonOf(entry.unproved)},
                                                         {"unseen_launches", jsonOf(entry.unseenLaunches)},
                                                         {"unreached", jsonOf(entry.unreached)},
                                                         {"dead", jsonOf(entry.dead)},
                                                         {"open_goals", jsonOf(entry.openGoals)},
                                                         {"fully_analysed", isFullyAnalysed(entry)},
                                                         {"samples_cut_short", entry.cutShort}});
}

Json jsonOf(const Finding& finding) {
  Json json = joined({{"rule", finding.rule},
                      {"severity", nameOf(finding.severity)},
                      {"kernel", finding.kernel},
                      {"also_in", finding.alsoIn}},
                     jsonOf(Related{finding.location, finding.message}));
  if (finding.conflict)
    json.update(withMap(joined({{"ways", finding.conflict->ways},
                                {"writes", finding.conflict->writes},
                                {"array", finding.conflict->array},
                                {"total_waste", finding.conflict->totalWaste()},
                                {"share", finding.conflict->share}},
                               jsonOf(finding.conflict->wavefronts)),
                        finding.conflict->banks));
  if (finding.conflict && !finding.conflict->others.empty()) json["other_conflicts"] = jsonOf(finding.conflict->others);
  if (finding.sectors) json.update({{"sectors", finding.sectors->taken}, {"ideal_sectors", finding.sectors->ideal}});
  json["related"] = jsonOf(finding.related);
  for (const size_t index : finding.advice) json["related"][index]["advice"] = true;
  json["fixes"] = jsonOf(finding.fixes);
  json["fingerprint"] = finding.fingerprint;
  json["code_fingerprint"] = finding.codeFingerprint;
  json["faults"] = finding.faults;
  if (!finding.vendoredFingerprints.empty()) json["vendored_fingerprints"] = finding.vendoredFingerprints;
  if (!finding.timelines.empty()) json["timelines"] = jsonOf(finding.timelines);
  return json;
}

Json commonArchitecture(const Report& report) {
  std::set<std::string> all;
  for (const FileReport& file : report.files)
    if (!file.architecture.empty()) all.insert(file.architecture);
  return all.size() == 1 ? Json(*all.begin()) : Json();
}

} // namespace

std::string jsonReport(const Report& report) {
  Json json{{"schema", Schema},
            {"architecture", commonArchitecture(report)},
            {"toolkit", report.toolkit ? Json(*report.toolkit) : Json()},
            {"files", jsonOf(report.files)},
            {"kernels", jsonOf(report.kernels)},
            {"findings", jsonOf(report.findings)},
            {"known_findings", report.knownFindings},
            {"excluded_files", report.excludedFiles}};
  if (report.shard) json["shard"] = {{"index", report.shard->index}, {"count", report.shard->count}};
  // Paths and compiler messages need not be UTF-8.
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace smemlint::report
