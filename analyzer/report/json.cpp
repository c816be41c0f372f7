#include "analyzer/report/json.h"

#include <nlohmann/json.hpp>

namespace smemlint {
namespace {

using Json = nlohmann::ordered_json;

constexpr int Schema = 1;
constexpr std::array Statuses{"analysed", "partial", "failed"};
constexpr std::array BlockSources{"launch", "option", "launch_bounds", "guess"};
constexpr std::array RaceVerdicts{"found", "none-found", "none-proved"};
constexpr std::array Precisions{"exact", "estimate", "range"};

template <size_t Count> const char* pick(const std::array<const char*, Count>& names, auto value) {
  return names.at(static_cast<size_t>(value));
}

Json joined(Json first, const Json& second) {
  first.update(second);
  return first;
}

Json jsonOf(const Location& at) { return {{"file", at.file}, {"line", at.line}, {"column", at.column}}; }

Json jsonOf(const Related& note) { return joined(jsonOf(note.location), {{"message", note.message}}); }

Json jsonOf(const Wavefronts& wavefronts) {
  return {
      {"wavefronts", wavefronts.taken}, {"ideal_wavefronts", wavefronts.ideal}, {"worst_wavefronts", wavefronts.worst}};
}

Json jsonOf(const AccessCost& access) {
  return joined(joined(jsonOf(access.site.place.at), {{"op", nameOf(access.site.kind)},
                                                      {"bytes", access.site.bytes},
                                                      {"merged", access.site.merges},
                                                      {"cost", pick(Precisions, access.precision)}}),
                jsonOf(access.wavefronts));
}

Json jsonOf(const FileReport& file);
Json jsonOf(const KernelReport& entry);
Json jsonOf(const Finding& finding);

template <class Item> Json jsonOf(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(jsonOf(item));
  return list;
}

Json jsonOf(const FileReport& file) {
  return {{"path", file.path},
          {"status", pick(Statuses, file.status)},
          {"missing", file.missing},
          {"errors", jsonOf(file.errors)},
          {"uninstantiated", jsonOf(file.skipped)}};
}

Json jsonOf(const KernelReport& entry) {
  Json values = Json::object();
  for (const auto& [name, value] : entry.values) values[name] = value;
  const Json head{{"name", entry.kernel.name},
                  {"mangled", entry.kernel.mangled},
                  {"file", entry.kernel.location.file},
                  {"line", entry.kernel.location.line},
                  {"launch", entry.launch ? jsonOf(*entry.launch) : Json()},
                  {"block", entry.block},
                  {"block_from", pick(BlockSources, entry.blockSource)},
                  {"values", values},
                  {"status", pick(Statuses, entry.status)},
                  {"races", pick(RaceVerdicts, entry.races)},
                  {"cost", pick(Precisions, entry.precision)}};
  return joined(joined(head, jsonOf(entry.wavefronts)), {{"accesses", jsonOf(entry.accesses)},
                                                         {"incomplete", jsonOf(entry.gaps)},
                                                         {"assumptions", jsonOf(entry.assumptions)},
                                                         {"unreached", jsonOf(entry.unreached)}});
}

Json jsonOf(const Finding& finding) {
  Json json = joined({{"rule", finding.rule},
                      {"severity", nameOf(finding.severity)},
                      {"kernel", finding.kernel},
                      {"also_in", finding.alsoIn}},
                     jsonOf(Related{finding.location, finding.message}));
  if (finding.conflict) json.update(joined({{"ways", finding.conflict->ways}}, jsonOf(finding.conflict->wavefronts)));
  json["related"] = jsonOf(finding.related);
  return json;
}

} // namespace

std::string jsonReport(const Report& report) {
  const Json json{{"schema", Schema},
                  {"architecture", report.architecture},
                  {"toolkit", report.toolkit ? Json(*report.toolkit) : Json()},
                  {"files", jsonOf(report.files)},
                  {"kernels", jsonOf(report.kernels)},
                  {"findings", jsonOf(report.findings)}};
  // Paths and compiler messages need not be UTF-8.
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace smemlint
