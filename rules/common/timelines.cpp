#include "rules/common/timelines.h"

#include "rules/common/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace smemlint {
namespace {

/// Whether the other thread went through the same barrier in the same iteration, and met this one there.
bool joinsBoth(const KernelFacts& facts, const Passage& own, const Surroundings& other) {
  const auto isSame = [&](const Passage& theirs) {
    const size_t loops = std::min(facts.sites[own.step.site].loops.size(), TrackedLoopDepth);
    const std::string_view name = own.name;
    const bool inReach = name == "cluster barrier" ||
                         (theirs.step.rank == own.step.rank &&
                          (name != "warp barrier" || theirs.step.thread / WarpSize == own.step.thread / WarpSize));
    return inReach && theirs.step.site == own.step.site &&
           std::equal(own.step.rounds.begin(), own.step.rounds.begin() + loops, theirs.step.rounds.begin());
  };
  return own.meetsOthers && (std::ranges::any_of(other.before, isSame) || std::ranges::any_of(other.after, isSame));
}

std::string roundsText(const KernelFacts& facts, const Step& step) {
  const size_t loops = std::min(facts.sites[step.site].loops.size(), TrackedLoopDepth);
  if (roundText(facts, step).empty()) return "";
  return fmt::format(" (iteration {})", fmt::join(step.rounds.begin(), step.rounds.begin() + loops, "."));
}

} // namespace

std::vector<Timeline> timelinesOf(const KernelFacts& facts, const Collision& collision) {
  std::vector<Timeline> timelines;
  for (size_t side = 0; side < 2; ++side) {
    const Step& step = side == 0 ? collision.first : collision.second;
    Timeline& timeline = timelines.emplace_back(
        Timeline{threadText(step, collision.evidence.block, collision.first.rank != collision.second.rank)});
    const auto addPassages = [&](const std::vector<Passage>& passages) {
      for (const Passage& passage : passages)
        timeline.events.push_back({.location = facts.sites[passage.step.site].place.at,
                                   .text = passage.name + roundsText(facts, passage.step),
                                   .joinsBoth = joinsBoth(facts, passage, collision.around[1 - side])});
    };
    addPassages(collision.around[side].before);
    timeline.events.push_back({.location = facts.sites[step.site].place.at,
                               .text = fmt::format("{} {}{}", verbFor(facts.sites[step.site].kind),
                                                   elementText(facts, collision.element), roundsText(facts, step)),
                               .isAccess = true});
    addPassages(collision.around[side].after);
  }
  return timelines;
}

} // namespace smemlint
