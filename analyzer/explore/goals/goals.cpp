#include "analyzer/explore/goals/goals.h"

#include <algorithm>

namespace smemlint::explore {

using namespace ir;

namespace {

using Kind = Goal::Kind;

constexpr size_t MaxNamedParameters = 6;

std::optional<Kind> goalFor(const Program& program, const Op& op) {
  if (op.mode.kind != SiteKind::Control)
    return program.accesses[op.detail].space != Space::NotShared ? std::optional(Kind::Access) : std::nullopt;
  return has(op.code, property::Meets) ? std::optional(Kind::Barrier) : std::nullopt;
}

/// The exits of each loop, but for those that wait for another thread, whose rounds no input decides.
std::map<unsigned, std::vector<uint32_t>> exitsOfLoops(const Program& program) {
  std::map<unsigned, std::vector<uint32_t>> exits;
  for (const Op& op : program.ops)
    for (uint32_t index = op.detail; op.code == Opcode::Branch && index < op.detail + 2; ++index)
      if (const Edge& edge = program.edges[index]; edge.leaves && edge.polling == Polling::No)
        exits[program.sites[op.site].loops[*edge.leaves].id].push_back(index);
  return exits;
}

/// For each loop whose test only loads, and whose body has goals: the sites of those loads. They run once more than the
/// body, so their second round says nothing about its own.
std::map<unsigned, std::set<uint32_t>> loadsOfTests(const Program& program) {
  std::map<unsigned, std::set<uint32_t>> beforeExit;
  std::map<unsigned, std::set<uint32_t>> tests;
  std::set<unsigned> pastExit;
  std::set<unsigned> worksFirst;
  for (const Op& op : program.ops) {
    const std::vector<SiteLoop>& loops = program.sites[op.site].loops;
    for (const Edge& edge : program.edgesOf(op))
      if (op.code == Opcode::Branch && edge.leaves && *edge.leaves < loops.size())
        pastExit.insert(loops[*edge.leaves].id);
    if (!goalFor(program, op)) continue;
    for (const SiteLoop& loop : loops)
      if (pastExit.contains(loop.id)) {
        if (!worksFirst.contains(loop.id)) tests.try_emplace(loop.id, beforeExit[loop.id]);
      } else if (op.code == Opcode::Load) {
        beforeExit[loop.id].insert(op.site);
      } else {
        worksFirst.insert(loop.id);
      }
  }
  return tests;
}

std::vector<Goal> goalsOf(const Program& program) {
  std::vector<Goal> goals;
  std::map<std::tuple<Kind, Location, std::vector<Location>, unsigned>, size_t> indices;
  const auto add = [&](Goal goal, const std::vector<Location>& callers, unsigned loop, uint32_t site) {
    // A library's barrier may have accesses on some of its paths.
    const auto [entry, added] =
        indices.try_emplace({std::max(goal.kind, Kind::Barrier), goal.location, callers, loop}, goals.size());
    if (!added) goals[entry->second].kind = std::max(goals[entry->second].kind, goal.kind);
    if (added) goals.push_back(std::move(goal));
    goals[entry->second].sites.push_back(site);
  };
  const auto exits = exitsOfLoops(program);
  const auto tests = loadsOfTests(program);
  for (const Op& op : program.ops) {
    const auto kind = goalFor(program, op);
    if (!kind) continue;
    const Site& site = program.sites[op.site];
    // A compiler makes copies of a line before, in and after a pipelined loop, and gives the loop that line too.
    const bool isInstruction = site.place.ptx.line != 0 && site.place.library.line == 0;
    add({*kind, site.place.at}, site.place.callers, isInstruction && !site.loops.empty() ? ~0U : 0, op.site);
    for (unsigned depth = 0; depth < site.loops.size(); ++depth) {
      const auto& [id, location] = site.loops[depth];
      // A loop inside a library, or that copies an object, has the position of the user's call.
      if (!exits.contains(id) || (location == site.place.at && !isInstruction)) continue;
      if (!tests.contains(id) || !tests.at(id).contains(op.site))
        for (const Kind round : {Kind::SecondRound, Kind::NoRound, Kind::OneRound})
          add({round, location, {}, exits.at(id), depth}, {}, id, op.site);
      add({Kind::LaterRound, site.place.at, {}, exits.at(id), depth}, site.place.callers, id, op.site);
    }
  }
  for (const Op& op : program.ops)
    for (uint32_t index = op.detail; op.code == Opcode::Branch && index < op.detail + 2; ++index)
      if (program.sites[op.site].place.library.line == 0)
        goals.push_back({Kind::Arm, program.sites[op.site].place.at, {}, {index}});
  std::ranges::sort(goals, {}, [](const Goal& goal) {
    return std::tuple(std::max(goal.kind, Kind::Barrier), goal.sites, goal.edges, goal.kind);
  });
  return goals;
}

OpenGoal describe(const Goal& goal, const Sampler& sampler) {
  OpenGoal open{static_cast<OpenGoal::Kind>(goal.kind), goal.location};
  for (size_t index = 0; index < sampler.parameters().size() && open.parameters.size() < MaxNamedParameters; ++index)
    if ((sampler.ofParameter(index) & goal.unknowns & unknown::Arguments) != 0)
      open.parameters.push_back(sampler.parameters()[index].name);
  open.dependsOnData = (goal.unknowns & unknown::Data) != 0;
  return open;
}

} // namespace

bool Goal::isMetBy(const observe::Coverage& coverage) const {
  if (kind == Kind::Arm) return coverage.edgesTaken[edges.front()];
  if (kind == Kind::NoRound || kind == Kind::OneRound)
    return std::ranges::any_of(edges, [&](uint32_t edge) {
      return (coverage.approaches[edge].exitRounds & (kind == Kind::NoRound ? 1 : 2)) != 0;
    });
  const unsigned wanted = needsLaterRound() ? 1U << depth : observe::Coverage::Visited;
  return std::ranges::any_of(sites, [&](uint32_t site) { return (coverage.visits[site] & wanted) != 0; });
}

Goals::Goals(const Program& program, const Campaign& campaign) : campaign(campaign), goals(goalsOf(program)) {
  for (Goal& goal : goals) goal.isDead = !goal.isMetBy(campaign.possible());
  update();
}

void Goals::update() {
  for (; seenRuns < campaign.runs().size(); ++seenRuns)
    for (Goal& goal : goals) goal.isMet = goal.isMet || goal.isMetBy(campaign.runs()[seenRuns].result);
}

bool Goals::hasOpenRequired() const {
  return std::ranges::any_of(goals, [](const Goal& goal) { return goal.isRequired() && goal.isOpen(); });
}

void Goals::report(const Sampler& sampler, KernelFacts& facts) {
  update();
  std::set<Location> reached;
  std::set<Location> unreached;
  std::set<Location> live;
  std::set<uint32_t> ranSites;
  std::map<std::pair<Kind, Location>, OpenGoal> open;
  for (const Goal& goal : goals) {
    if (goal.kind == Kind::Access) (goal.isMet ? reached : unreached).insert(goal.location);
    if (goal.kind == Kind::Access && goal.isOpen()) live.insert(goal.location);
    if (goal.kind <= Kind::Barrier && goal.isMet) ranSites.insert(goal.sites.begin(), goal.sites.end());
    // A loop in which nothing ran is open through its accesses.
    const bool ranOnce = std::ranges::any_of(goal.sites, [&](uint32_t site) { return ranSites.contains(site); });
    if (goal.isRequired() && goal.isOpen() && (goal.kind != Kind::SecondRound || ranOnce))
      open.try_emplace({goal.kind, goal.location}, describe(goal, sampler));
  }
  std::ranges::set_difference(unreached, reached, std::back_inserter(facts.unreached));
  std::ranges::set_difference(facts.unreached, live, std::back_inserter(facts.dead));
  for (const Goal& goal : goals)
    if (goal.isRequired() && goal.isMet && !open.contains({goal.kind, goal.location}))
      facts.metGoals.emplace(static_cast<OpenGoal::Kind>(goal.kind), goal.location);
  for (auto& entry : open) facts.openGoals.push_back(std::move(entry.second));
}

} // namespace smemlint::explore
