#include "analyzer/driver/ranking.h"

#include <algorithm>
#include <map>

namespace smemlint {
namespace {

int64_t wasteOf(const Finding& finding) {
  return finding.conflict
             ? static_cast<int64_t>(finding.conflict->wavefronts.worst - finding.conflict->wavefronts.ideal)
             : 0;
}

auto weightOf(const Finding& finding) { return std::pair(finding.severity, wasteOf(finding)); }

} // namespace

std::vector<Finding> mergeAndRank(std::vector<Finding> findings) {
  // `s[i] += x` reads and writes at one place, and each of the two has its own cost.
  std::map<std::tuple<std::string, Location, bool>, std::vector<Finding>> byPlace;
  for (Finding& finding : findings) {
    auto& group = byPlace[{finding.rule, finding.location, finding.conflict && finding.conflict->writes}];
    group.push_back(std::move(finding));
  }

  std::vector<Finding> merged;
  for (const auto& [place, group] : byPlace) {
    Finding& kept = merged.emplace_back(*std::ranges::max_element(group, {}, weightOf));
    for (const Finding& other : group)
      if (other.kernel != kept.kernel && (other.severity != Severity::Note || kept.severity == Severity::Note) &&
          std::ranges::count(kept.alsoIn, other.kernel) == 0)
        kept.alsoIn.push_back(other.kernel);
  }
  std::ranges::sort(merged, {}, [](const Finding& finding) {
    return std::tuple(-static_cast<int>(finding.severity), finding.conflict.has_value(), -wasteOf(finding),
                      finding.location, finding.rule, finding.message);
  });
  return merged;
}

} // namespace smemlint
