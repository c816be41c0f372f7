#include "rules/common/races.h"

#include "rules/common/causes.h"
#include "rules/common/timelines.h"
#include "rules/common/witness.h"
#include "rules/common/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace smemlint::rules {
namespace {

bool needsOnlyBarrier(const Race& race) {
  return race.missing >= Missing::WarpBarrier && race.missing <= Missing::ClusterBarrier;
}

/// The simulator may have met the later access first. What lacks a wait or a fence already has its true order.
Race inProgramOrder(const KernelFacts& facts, Race race) {
  const auto& firstLoops = facts.sites[race.first.site].loops;
  const auto& secondLoops = facts.sites[race.second.site].loops;
  auto order = std::strong_ordering::equal;
  for (size_t depth = 0; depth < std::min(firstLoops.size(), secondLoops.size()) && std::is_eq(order); ++depth)
    if (firstLoops[depth].id == secondLoops[depth].id) order = race.first.rounds[depth] <=> race.second.rounds[depth];
  const bool firstWrites = writes(facts.sites[race.first.site].kind);
  // A copy of a later iteration overwrites what is still being read, and no wait for that copy would help.
  if (std::is_gt(order) && firstWrites && (race.missing == Missing::CopyWait || race.missing == Missing::BarrierWait))
    race.missing =
        race.first.thread / WarpSize == race.second.thread / WarpSize ? Missing::WarpBarrier : Missing::BlockBarrier;
  if (std::is_eq(order) && race.exclusive) order = writes(facts.sites[race.second.site].kind) <=> firstWrites;
  if (std::is_eq(order)) order = race.first.site <=> race.second.site;
  // No wait for a product helps a store that comes before it.
  if (std::is_gt(order) && race.missing == Missing::MmaWait && race.sameRound && !race.exclusive &&
      facts.sites[race.second.site].kind != SiteKind::BulkWrite)
    race.missing = Missing::BlockBarrier;
  if (std::is_gt(order) && needsOnlyBarrier(race)) {
    std::swap(race.first, race.second);
    std::swap(race.around[0], race.around[1]);
  }
  return race;
}

bool isInseparable(const KernelFacts& facts, const Race& race) {
  const Site& first = facts.sites[race.first.site];
  const Site& second = facts.sites[race.second.site];
  if (!race.sameRound || !needsOnlyBarrier(race)) return false;
  const bool bothWrite = writes(first.kind) && writes(second.kind);
  return (race.exclusive && bothWrite) ||
         (first.place.statement == second.place.statement && first.place.callers == second.place.callers);
}

/// Scattered stores are correct on data such as a permutation. These pairs collide on all but contrived data.
bool meetsOnAnyData(const KernelFacts& facts, const Race& race) {
  const bool updates = facts.sites[race.first.site].readModifyWrite || facts.sites[race.second.site].readModifyWrite;
  const bool oneStatement =
      facts.sites[race.first.site].place.statement == facts.sites[race.second.site].place.statement;
  const Place& second = facts.sites[race.second.site].place;
  if (updates && oneStatement && second.library.line == 0 &&
      second.vendored.line == facts.sites[race.first.site].place.vendored.line)
    return true;
  const bool shareTheirData =
      (race.evidence.address & unknown::LaneData) == 0 && race.first.thread / WarpSize == race.second.thread / WarpSize;
  return race.evidence.inEveryTypicalSample && (!race.bothFollowData || shareTheirData);
}

Severity severityOfPair(const KernelFacts& facts, const Race& race) {
  if (race.valuesAgree || race.missing == Missing::FormalProxyFence) return Severity::Note;
  Evidence evidence = race.evidence;
  if (meetsOnAnyData(facts, race)) evidence.address &= ~unknown::Data;
  // These are ordered, only not as the ISA asks, and many such kernels work.
  evidence.sampled |= race.missing == Missing::ProxyFenceToRefill || race.missing == Missing::ClusterScope;
  return severityOf(evidence);
}

RacePlaces placesOf(const KernelFacts& facts, const Race& race) {
  const Site& first = facts.sites[race.first.site];
  RacePlaces pair{first.place, facts.sites[race.second.site].place, race.missing};
  pair.staysInWarp = race.staysInWarp;
  for (size_t depth = std::min(first.loops.size(), TrackedLoopDepth); depth-- > 0 && !race.sameRound;)
    if (race.first.rounds[depth] != race.second.rounds[depth]) pair.loop = first.loops[depth].location;
  return pair;
}

void addAccess(Finding& finding, const KernelFacts& facts, const Race& race, const Step& step) {
  const Site& site = facts.sites[step.site];
  addNote(finding, site.place.at,
          fmt::format("{} {} {} here{}", threadText(step, race.evidence.block, race.first.rank != race.second.rank),
                      verbFor(site.kind), elementText(facts, race.element),
                      race.sameRound ? "" : roundText(facts, step)));
  addCallers(finding, site.place);
}

/// Each with its accesses in program order.
std::vector<Race> racesNeeding(Remedy remedy, const KernelFacts& facts) {
  // A barrier cannot fix a statement that races anyway, so its other pairs on that array belong to the race.
  std::map<std::pair<Location, uint32_t>, Severity> racing;
  const auto keyOf = [&](const Race& race, const Step& step) {
    return std::pair(facts.sites[step.site].place.statement, race.element.array);
  };
  for (const Race& race : facts.races)
    for (const Step& step : {race.first, race.second})
      if (isInseparable(facts, race)) {
        Severity& worst = racing[keyOf(race, step)];
        worst = std::max(worst, severityOfPair(facts, race));
      }

  std::vector<Race> chosen;
  for (const Race& race : facts.races) {
    const auto races = [&](const Step& step) {
      const auto found = racing.find(keyOf(race, step));
      return found != racing.end() && found->second >= severityOfPair(facts, race);
    };
    const bool inseparable = isInseparable(facts, race);
    if (!inseparable && needsOnlyBarrier(race) && races(race.first) && races(race.second)) continue;
    if (inseparable == (remedy == Remedy::Restructure)) chosen.push_back(inProgramOrder(facts, race));
  }
  return chosen;
}

} // namespace

std::string pairText(const KernelFacts& facts, const Race& race) {
  const Site& first = facts.sites[race.first.site];
  const Site& second = facts.sites[race.second.site];
  const bool acrossBlocks = race.first.rank != race.second.rank;
  const bool oneThread = !acrossBlocks && race.first.thread == race.second.thread;
  const bool sameLine = first.place.at.file == second.place.at.file && first.place.at.line == second.place.at.line;
  std::string where = " on " + lineText(first.place.at, second.place.at);
  if (sameLine && !race.sameRound) where = " in an earlier iteration";
  if (sameLine && race.sameRound)
    where = first.place.callers == second.place.callers ? " on the same line" : " in another call";
  return fmt::format("{} {} {}, which {} {}{}", threadText(race.second, race.evidence.block, acrossBlocks),
                     verbFor(second.kind), elementText(facts, race.element),
                     oneThread ? "it" : threadText(race.first, race.evidence.block, acrossBlocks), verbFor(first.kind),
                     where);
}

std::vector<Finding> reportRaces(const KernelFacts& facts, Remedy remedy,
                                 Wording (*word)(const KernelFacts&, const Race&)) {
  const std::vector<Race> races = racesNeeding(remedy, facts);
  std::map<Location, std::vector<const Race*>> byStatement;
  for (const Race& race : races) byStatement[facts.sites[race.second.site].place.statement].push_back(&race);

  std::vector<Finding> findings;
  Causes causes(facts);
  for (const auto& [statement, pairs] : byStatement) {
    const Race& main = **std::ranges::max_element(pairs, {}, [&](const Race* pair) {
      return std::tuple(severityOfPair(facts, *pair), pair->missing, pair->sameRound);
    });
    Wording wording = word(facts, main);
    Finding finding{.severity = severityOfPair(facts, main),
                    .location = facts.sites[main.second.site].place.at,
                    .message = std::move(wording.message),
                    .timelines = timelinesOf(facts, main),
                    .pairs = {placesOf(facts, main)}};
    addAccess(finding, facts, main, main.first);
    if (!main.sameRound) addAccess(finding, facts, main, main.second);
    addCallers(finding, facts.sites[main.second.site].place);
    addAdvice(finding, finding.location, std::move(wording.advice));

    std::set<Location> listed{facts.sites[main.first.site].place.statement};
    std::vector<const Race*> weighty;
    for (const Race* pair : pairs) {
      if (severityOfPair(facts, *pair) == Severity::Note && finding.severity != Severity::Note) continue;
      weighty.push_back(pair);
      const Place& other = facts.sites[pair->first.site].place;
      if (listed.insert(other.statement).second) {
        addNote(finding, other.at, "also, " + pairText(facts, *pair));
        finding.pairs.push_back(placesOf(facts, *pair));
      }
      addCallers(finding, other);
      addCallers(finding, facts.sites[pair->second.site].place);
    }
    addWitness(finding, facts, main.evidence);
    causes.add(std::move(weighty));
    findings.push_back(std::move(finding));
  }
  causes.assignTo(findings, remedy);
  return findings;
}

} // namespace smemlint::rules
