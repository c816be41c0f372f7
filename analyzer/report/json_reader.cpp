#include "analyzer/report/json_reader.h"

#include "analyzer/report/json_names.h"

#include <nlohmann/json.hpp>

namespace smemlint::report {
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
  return {json.at("wavefronts"), json.at("ideal_wavefronts"), json.at("worst_wavefronts"),
          json.value("typical_wavefronts", json.at("wavefronts"))};
}

std::optional<BankMap> mapIn(const Json& owner) {
  if (!owner.contains("bank_map")) return std::nullopt;
  const Json& json = owner.at("bank_map");
  BankMap map{.warp = json.at("warp"), .banks = json.at("banks"), .span = json.at("span")};
  if (map.banks > WarpSize || map.span > map.banks) throw std::invalid_argument("a bank map has too many banks");
  for (unsigned lane = 0; lane < WarpSize; ++lane) {
    if (json.at("bank").at(lane).is_null()) continue;
    map.lanes |= laneBit(lane);
    map.bank[lane] = json.at("bank").at(lane);
    map.turn[lane] = json.at("turn").at(lane);
  }
  return map;
}

Timeline timelineIn(const Json& json) {
  return {json.at("thread"), each(json.at("events"), [](const Json& event) {
            return Timeline::Event{locationIn(event), event.at("message"), event.at("access"), event.at("joins_both")};
          })};
}

Fix fixIn(const Json& json) {
  Fix fix{.location = locationIn(json),
          .message = json.at("message"),
          .edits = each(json.at("edits"), [](const Json& edit) { return Edit{locationIn(edit), edit.at("text")}; }),
          .source = json.value("verified_in", ""),
          .banks = mapIn(json)};
  const Json hashes = json.value("file_hashes", Json::object());
  for (const auto& [file, hash] : hashes.items()) fix.basis[file] = std::stoull(hash.get<std::string>(), nullptr, 16);
  if (const auto saving = json.find("saving"); saving != json.end())
    fix.saving = {saving->at("wavefronts_before"), saving->at("wavefronts_after"), saving->at("extra_bytes"),
                  saving->at("resident_blocks_before"), saving->at("resident_blocks_after")};
  return fix;
}

Skipped skippedIn(const Json& json) {
  return {locationIn(json), json.at("name"), json.at("kind") == "template", json.at("comment")};
}

Variant variantIn(const Json& json) {
  return {json.at("architecture"), json.at("standard"), json.at("macros"), json.at("chosen")};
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
          .read = json.at("read"),
          .fixesCutShort = json.value("fixes_cut_short", false),
          .variants = each(json.value("variants", Json::array()), variantIn),
          .removed = each(json.value("removed", Json::array()), noteIn),
          .standIns = json.value("stand_ins", std::vector<std::string>()),
          .isPtx = json.value("optimised", false),
          .refused = each(json.value("refused", Json::array()), noteIn)};
}

AccessCost accessIn(const Json& json) {
  return {.site = {.place = {.at = locationIn(json)},
                   .kind = named<SiteKind>(SiteKindNames, json.at("op")),
                   .bytes = json.at("bytes"),
                   .merges = json.at("merged")},
          .wavefronts = wavefrontsIn(json),
          .precision = named<Precision>(Precisions, json.at("cost")),
          .witness = {.map = mapIn(json)}};
}

/// A report without goals has only the places of the accesses that no sample reached.
OpenGoal goalIn(const Json& json) {
  return {named<OpenGoal::Kind>(GoalKinds, json.value("goal", Json(GoalKinds.front()))), locationIn(json),
          json.value("parameters", std::vector<std::string>()), json.value("data", false)};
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
      .blockVaries =
          json.value("block_varies", json.at("block_from") == "guess" || json.at("block_from") == "launch_bounds"),
      .status = named<Status>(Statuses, json.at("status")),
      .races = named<Races>(RaceVerdicts, json.at("races")),
      .usesSharedMemory = json.at("uses_shared_memory"),
      .wavefronts = wavefrontsIn(json),
      .precision = named<Precision>(Precisions, json.at("cost")),
      .accesses = each(json.at("accesses"), accessIn),
      .gaps = each(json.at("incomplete"), noteIn),
      .assumptions = each(json.at("assumptions"), noteIn),
      .unproved = each(json.value("unproved", Json::array()), noteIn),
      .unseenLaunches = each(json.value("unseen_launches", Json::array()), noteIn),
      .unreached = each(json.at("unreached"), locationIn),
      .dead = each(json.value("dead", Json::array()), locationIn),
      .openGoals = each(json.value("open_goals", json.at("unreached")), goalIn),
      .cutShort = json.value("samples_cut_short", false),
      .architecture = json.value("architecture", "")};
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
                  .related = each(json.at("related"), noteIn),
                  .timelines = each(json.value("timelines", Json::array()), timelineIn),
                  .fixes = each(json.value("fixes", Json::array()), fixIn),
                  .fingerprint = json.value("fingerprint", ""),
                  .vendoredFingerprints = json.value("vendored_fingerprints", std::set<std::string>()),
                  .codeFingerprint = json.value("code_fingerprint", ""),
                  .faults = json.value("faults", std::set<std::string>())};
  for (size_t index = 0; index < finding.related.size(); ++index)
    if (json.at("related").at(index).value("advice", false)) finding.advice.insert(index);
  if (json.contains("sectors")) finding.sectors = {json.at("sectors"), json.at("ideal_sectors")};
  if (json.contains("ways")) {
    ConflictSize& size =
        finding.conflict.emplace(ConflictSize{json.at("ways"), wavefrontsIn(json), json.at("writes"),
                                              json.value("array", ""), mapIn(json), json.value("share", 0.0)});
    size.others = each(json.value("other_conflicts", Json::array()), [](const Json& other) {
      return OtherConflict{other.at("ways"), other.at("waste"), other.at("fingerprints"),
                           other.value("code_fingerprint", "")};
    });
  }
  return finding;
}

} // namespace

llvm::Expected<Report> readJsonReport(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    if (json.at("schema") != Schema)
      return llvm::createStringError("its schema is " + json.at("schema").dump() + ", which this version lacks");
    Report report{.files = each(json.at("files"), fileIn),
                  .kernels = each(json.at("kernels"), kernelIn),
                  .findings = each(json.at("findings"), findingIn),
                  .knownFindings = json.value("known_findings", 0U),
                  .excludedFiles = json.value("excluded_files", 0U)};
    if (!json.at("toolkit").is_null()) report.toolkit = json.at("toolkit");
    if (json.contains("shard")) report.shard = {json.at("shard").at("index"), json.at("shard").at("count")};
    return report;
  } catch (const std::exception& error) {
    return llvm::createStringError(llvm::Twine(error.what()));
  }
}

} // namespace smemlint::report
