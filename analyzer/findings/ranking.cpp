#include "analyzer/findings/ranking.h"

#include <algorithm>
#include <map>
#include <set>

namespace smemlint::findings {
namespace {

int64_t wasteOf(const Finding& finding) { return finding.conflict ? finding.conflict->totalWaste() : 0; }

/// The worst comes first. The rest of the key only makes the choice independent of the order of the files.
auto rankOf(const Finding& finding) {
  return std::tuple<int, bool, int64_t, const Location&, const std::string&, const std::string&, size_t,
                    const std::string&, const std::vector<Related>&, bool, std::string_view>(
      -static_cast<int>(finding.severity), finding.conflict.has_value(), -wasteOf(finding), finding.location,
      finding.rule, finding.kernel, finding.message.size(), finding.message, finding.related, !finding.editingFix(),
      finding.editingFix() ? std::string_view(finding.editingFix()->source) : "");
}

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
    Finding& kept = merged.emplace_back(*std::ranges::min_element(group, {}, rankOf));
    std::set<std::string> others;
    for (const Finding& other : group) {
      kept.vendoredLines.insert(other.vendoredLines.begin(), other.vendoredLines.end());
      kept.vendoredFingerprints.insert(other.vendoredFingerprints.begin(), other.vendoredFingerprints.end());
      if (other.severity == Severity::Note && kept.severity != Severity::Note) continue;
      kept.faults.insert(other.faults.begin(), other.faults.end());
      others.insert(other.kernel);
      others.insert(other.alsoIn.begin(), other.alsoIn.end());
    }
    others.erase(kept.kernel);
    kept.alsoIn.assign(others.begin(), others.end());
  }
  std::ranges::sort(merged, {}, rankOf);
  return merged;
}

} // namespace smemlint::findings
