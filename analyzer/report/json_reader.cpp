#include "analyzer/report/json_reader.h"

#include "analyzer/report/json_names.h"

#include <nlohmann/json.hpp>

namespace smemlint {
namespace {

using Json = nlohmann::ordered_json;

template <class Value, size_t Count> Value named(const std::array<const char*, Count>& names, const Json& name) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  if (found == names.end()) throw std::invalid_argument("it has the unknown value " + name.dump());
  return static_cast<Value>(found - names.begin());
}

auto each(const Json& list, auto read) {
  std::vector<decltype(read(list))> items;
  for (const Json& item : list.get_ref<const Json::array_t&>()) items.push_back(read(item));
  return items;
}

Location locationIn(const Json& json) {
  return {json.at("file"), json.at("line"), json.at("column"), json.value("length", 0U)};
}

Related noteIn(const Json& json) { return {locationIn(json), json.at("message")}; }

Wavefronts wavefrontsIn(const Json& json) {
  return {json.at("wavefronts"), json.at("ideal_wavefronts"), json.at("worst_wavefronts")};
}

Skipped skippedIn(const Json& json) {
  return {locationIn(json), json.at("name"), json.at("kind") == "template", json.at("comment")};
}

FileReport fileIn(const Json& json) {
  return {.path = json.at("path"),
          .status = named<Status>(Statuses, json.at("status")),
          .architecture = json.at("architecture"),
          .missing = json.at("missing"),
          .inferred = json.at("inferred"),
          .errors = each(json.at("errors"), noteIn),
          .skipped = each(json.at("not_analysed"), skippedIn),
          .covered = each(json.at("covered"), locationIn),
          .read = json.at("read")};
}

AccessCost accessIn(const Json& json) {
  return {.site = {.place = {.at = locationIn(json)},
                   .kind = named<SiteKind>(SiteKindNames, json.at("op")),
                   .bytes = json.at("bytes"),
                   .merges = json.at("merged")},
          .wavefronts = wavefrontsIn(json),
          .precision = named<Precision>(Precisions, json.at("cost"))};
}

KernelReport kernelIn(const Json& json) {
  KernelReport entry{
      .kernel = {.name = json.at("name"),
                 .mangled = json.at("mangled"),
                 .location = locationIn(json),
                 .parameters = each(json.at("parameters"), [](const Json& name) { return Parameter{.name = name}; })},
      .source = json.at("source"),
      .block = json.at("block"),
      .blockSource = named<BlockSource>(BlockSources, json.at("block_from")),
      .status = named<Status>(Statuses, json.at("status")),
      .races = named<Races>(RaceVerdicts, json.at("races")),
      .usesSharedMemory = json.at("uses_shared_memory"),
      .wavefronts = wavefrontsIn(json),
      .precision = named<Precision>(Precisions, json.at("cost")),
      .accesses = each(json.at("accesses"), accessIn),
      .gaps = each(json.at("incomplete"), noteIn),
      .assumptions = each(json.at("assumptions"), noteIn),
      .unproved = each(json.value("unproved", Json::array()), noteIn),
      .unreached = each(json.at("unreached"), locationIn),
      .cutShort = json.value("samples_cut_short", false)};
  if (!json.at("launch").is_null()) entry.launch = locationIn(json.at("launch"));
  for (const auto& [name, value] : json.at("values").items()) entry.values.push_back({name, value});
  return entry;
}

Finding findingIn(const Json& json) {
  Finding finding{.rule = json.at("rule"),
                  .severity = named<Severity>(SeverityNames, json.at("severity")),
                  .kernel = json.at("kernel"),
                  .alsoIn = json.at("also_in"),
                  .location = locationIn(json),
                  .message = json.at("message"),
                  .related = each(json.at("related"), noteIn)};
  if (json.contains("ways")) finding.conflict = {json.at("ways"), wavefrontsIn(json), json.at("writes")};
  return finding;
}

} // namespace

std::variant<Report, std::string> readJsonReport(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    if (json.at("schema") != Schema) return "its schema is " + json.at("schema").dump() + ", which this version lacks";
    Report report{.files = each(json.at("files"), fileIn),
                  .kernels = each(json.at("kernels"), kernelIn),
                  .findings = each(json.at("findings"), findingIn)};
    if (!json.at("toolkit").is_null()) report.toolkit = json.at("toolkit");
    if (json.contains("shard")) report.shard = {json.at("shard").at("index"), json.at("shard").at("count")};
    return report;
  } catch (const std::exception& error) {
    return error.what();
  }
}

} // namespace smemlint
