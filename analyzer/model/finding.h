// What a rule reports.
#pragma once

#include "analyzer/model/facts.h"
#include "analyzer/model/fix.h"
#include "analyzer/model/severity.h"

#include <cmath>
#include <functional>
#include <set>

namespace smemlint::inline model {

struct Related {
  Location location;
  std::string message;

  auto operator<=>(const Related&) const = default;
};

/// A lesser conflict in the same array, which a finding stands for too.
struct OtherConflict {
  unsigned ways = 1;
  int64_t waste = 0;
  std::set<std::string> fingerprints; ///< Those that it would have on its own, without their numbers.
  std::string codeFingerprint;
};

struct ConflictSize {
  unsigned ways = 1;
  Wavefronts wavefronts;
  bool writes = false;
  std::string array;
  std::optional<BankMap> banks;
  double share = 0; ///< Of the kernel's wavefronts, wasted here and at the places that the finding stands for.
  std::vector<OtherConflict> others;

  int64_t waste() const { return static_cast<int64_t>(wavefronts.worst - wavefronts.ideal); }
  int64_t totalWaste() const {
    int64_t total = waste();
    for (const OtherConflict& other : others) total += other.waste;
    return total;
  }
};

/// Of global memory, summed over the requests of one block.
struct Sectors {
  uint64_t taken = 0;
  uint64_t ideal = 0;
};

constexpr const char* WavefrontMeaning =
    "a wavefront is one pass over shared memory, in which each bank serves one word; a conflict makes a warp take more";

inline std::string shareText(double share) {
  return share < 0.01 ? "less than 1%" : std::to_string(std::lround(100 * share)) + "%";
}

/// Two accesses of a finding that nothing orders.
struct RacePlaces {
  Place first;
  Place second;
  Missing missing = Missing::BlockBarrier;
  std::optional<Location> loop; ///< The one in whose different iterations they lie.
  bool staysInWarp = false;     ///< In every launch.
};

struct Finding {
  std::string rule;
  Severity severity = Severity::Warning;
  std::string kernel;
  std::vector<std::string> alsoIn; ///< Other kernels with the same finding at the same place.
  Location location;
  std::string message;
  std::vector<Related> related;
  std::optional<ConflictSize> conflict;
  std::optional<Sectors> sectors;
  std::vector<Timeline> timelines; ///< Of the two threads of a race.
  std::vector<Fix> fixes;          ///< Only the first can have edits.
  std::string fingerprint;         ///< The same while the line's text is, wherever the line and the checkout move.

  // Only the search for fixes, suppressions and grouping need these, and reports do not hold them.
  std::vector<RacePlaces> pairs;
  std::optional<Location> cause; ///< The same for the findings of a rule that one change would fix.
  std::shared_ptr<const target::Traffic> traffic;
  Element element;                  ///< Of a conflict, among the arrays of `traffic`.
  std::set<Location> vendoredLines; ///< Those that the call at `location` leads to.

  /// What its fingerprint would be at each of `vendoredLines`, where stored baselines may have it.
  std::set<std::string> vendoredFingerprints;
  std::string codeFingerprint; ///< Also the same when its file moves, its line wraps, or another kernel reaches it.
  std::set<size_t> advice;     ///< The indices in `related` of what explains or advises, and tells nothing of the run.

  /// One hash for each fault that it stands for, so that a known one does not hide a new one at the same place.
  std::set<std::string> faults;

  const Fix* editingFix() const { return fixes.empty() || fixes.front().edits.empty() ? nullptr : &fixes.front(); }
};

using FindingFilter = std::function<bool(const Finding&)>;

} // namespace smemlint::inline model
