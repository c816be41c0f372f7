#include "analyzer/findings/grouping.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace smemlint::findings {
namespace {

std::set<std::string> kernelsOf(const Finding& finding) {
  std::set<std::string> kernels(finding.alsoIn.begin(), finding.alsoIn.end());
  kernels.insert(finding.kernel);
  return kernels;
}

/// Another edit for a second race shows that one would not do for both.
bool canStandFor(const Finding& first, const Finding& second) {
  const bool sameEdit =
      !second.editingFix() || (first.editingFix() && first.editingFix()->edits == second.editingFix()->edits);
  return first.severity >= second.severity && (second.severity != Severity::Note || first.severity == Severity::Note) &&
         std::ranges::includes(kernelsOf(first), kernelsOf(second)) && (sameEdit || second.conflict);
}

void addRace(Finding& first, const Finding& second) {
  first.faults.insert(second.faults.begin(), second.faults.end());
  first.related.push_back({second.location, "the same cause gives this " + second.message});
  for (const RacePlaces& pair : second.pairs)
    if (pair.first.at != first.location && std::ranges::count(first.related, pair.first.at, &Related::location) == 0)
      first.related.push_back({pair.first.at, "this access is part of it too"});
}

void addConflict(Finding& first, const Finding& second) {
  first.related.push_back({second.location, "with the same layout, " + second.message});
  first.conflict->others.push_back(
      {second.conflict->ways, second.conflict->waste(), second.vendoredFingerprints, second.codeFingerprint});
  first.conflict->others.back().fingerprints.insert(second.fingerprint);
  if (first.kernel == second.kernel) first.conflict->share += second.conflict->share;
  if (first.editingFix()) return;
  for (const Fix& fix : second.fixes)
    if (std::ranges::count(first.fixes, fix.message, &Fix::message) == 0)
      first.fixes.insert(fix.edits.empty() ? first.fixes.end() : first.fixes.begin(), fix);
}

void addShare(Finding& finding) {
  ConflictSize& size = *finding.conflict;
  size.share = std::min(size.share, 1.0);
  std::string text = fmt::format("it wastes {} of the kernel's shared-memory wavefronts", shareText(size.share));
  if (!size.others.empty())
    text = fmt::format("together they waste {}{} wavefronts a block, {} of the kernel's",
                       size.wavefronts.worst > size.wavefronts.taken ? "up to " : "", size.totalWaste(),
                       shareText(size.share));
  finding.related.push_back({finding.location, std::move(text)});
  finding.advice.insert(finding.related.size());
  finding.related.push_back({finding.location, WavefrontMeaning});
}

} // namespace

std::vector<Finding> groupByCause(std::vector<Finding> findings) {
  std::vector<Finding> kept;
  std::map<std::pair<std::string, Location>, std::vector<size_t>> firsts;
  for (Finding& finding : findings) {
    if (finding.cause) {
      std::vector<size_t>& own = firsts[{finding.rule, *finding.cause}];
      const auto first = std::ranges::find_if(own, [&](size_t each) { return canStandFor(kept[each], finding); });
      if (first != own.end()) {
        (finding.conflict ? addConflict : addRace)(kept[*first], finding);
        continue;
      }
      // Races have the same cause as their first, but not therefore as each other.
      if (own.empty() || finding.conflict) own.push_back(kept.size());
    }
    kept.push_back(std::move(finding));
  }
  for (Finding& finding : kept)
    if (finding.conflict) addShare(finding);
  return kept;
}

} // namespace smemlint::findings
