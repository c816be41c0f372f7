#include "rules/common/wording.h"

#include <fmt/format.h>

namespace smemlint::rules {

std::string shapeText(const Dim3& block) {
  if (block[2] > 1) return fmt::format("{}x{}x{}", block[0], block[1], block[2]);
  return block[1] > 1 ? fmt::format("{}x{}", block[0], block[1]) : fmt::format("{}-thread", block[0]);
}

std::string elementText(const KernelFacts& facts, const Element& element) {
  const SharedArray& array = facts.arrays[element.array];
  if (array.isUntyped) return fmt::format("byte {} of '{}'", element.offset, array.name);
  // The remainder is never negative, so that only the first index shows an access before the start.
  const auto divide = [](int64_t value, uint64_t by) {
    const auto divisor = static_cast<int64_t>(std::max<uint64_t>(by, 1));
    const int64_t rest = ((value % divisor) + divisor) % divisor;
    return std::pair((value - rest) / divisor, rest);
  };
  auto [index, byte] = divide(element.offset, array.elementBytes);
  if (array.extents.empty()) byte = element.offset;
  std::string indices;
  for (size_t level = array.extents.size(); level-- > 0;) {
    const auto [outer, own] = level == 0 ? std::pair(int64_t{0}, index) : divide(index, array.extents[level]);
    indices.insert(0, fmt::format("[{}]", own));
    index = outer;
  }
  return fmt::format("{}'{}{}'", byte == 0 ? "" : fmt::format("byte {} of ", byte), array.name, indices);
}

std::string threadText(const Step& step, const Dim3& block, bool namesBlock) {
  const Dim3 at = coordinates(step.thread, block);
  std::string text = fmt::format("thread {}", step.thread);
  if (block[1] > 1) text = fmt::format("thread ({}, {})", at[0], at[1]);
  if (block[2] > 1) text = fmt::format("thread ({}, {}, {})", at[0], at[1], at[2]);
  return namesBlock || step.rank != 0 ? fmt::format("{} of block {}", text, step.rank) : text;
}

std::string lanesText(LaneMask lanes) {
  std::vector<std::string> runs;
  while (lanes != 0) {
    const unsigned first = firstLane(lanes);
    const unsigned count = std::countr_one(lanes >> first);
    runs.push_back(count > 1 ? fmt::format("{}-{}", first, first + count - 1) : std::to_string(first));
    lanes &= ~firstLanes(first + count);
  }
  return fmt::format("{}", fmt::join(runs, ", "));
}

std::string lineText(const Location& location, const Location& seenFrom) {
  if (location.file == seenFrom.file) return fmt::format("line {}", location.line);
  return fmt::format("{}:{}", location.file.substr(location.file.rfind('/') + 1), location.line);
}

std::string roundText(const KernelFacts& facts, const Step& step, size_t skipInnermost) {
  const Site& site = facts.sites[step.site];
  std::vector<std::string> rounds;
  for (size_t depth = 0; depth + skipInnermost < site.loops.size(); ++depth) {
    // A loop inside a library has the position of the user's call, and means nothing to the user.
    const Location& loop = site.loops[depth].location;
    if (loop != site.place.at && loop != facts.kernel.location)
      rounds.push_back(
          fmt::format("iteration {} of the loop on {}", step.rounds[depth], lineText(loop, site.place.at)));
  }
  return rounds.empty() ? "" : fmt::format(" in {}", fmt::join(rounds, " and "));
}

std::string_view verbFor(SiteKind kind) {
  switch (kind) {
  case SiteKind::Atomic: return "atomically updates";
  case SiteKind::AsyncCopy:
  case SiteKind::BulkWrite: return "asynchronously writes";
  case SiteKind::BulkRead:
  case SiteKind::MmaRead: return "asynchronously reads";
  case SiteKind::BarrierInit: return "initialises";
  case SiteKind::BarrierUse: return "synchronises through";
  default: return writes(kind) ? "writes" : "reads";
  }
}

std::string valuesText(const std::vector<NamedValue>& values) {
  std::vector<std::string> parts;
  parts.reserve(values.size());
  for (const auto& [name, value] : values) parts.push_back(fmt::format("{} = {}", name, value));
  return fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace smemlint::rules
