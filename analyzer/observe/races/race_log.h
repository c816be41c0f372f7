// Keeps one witness for each pair of sites that race.
#pragma once

#include "analyzer/observe/races/timeline.h"

#include <unordered_map>

namespace smemlint::observe {

class RaceLog : Observation {
public:
  RaceLog(const Observation& run, History& history, Timeline& timeline)
      : Observation(run), history(history), timeline(timeline), ofSites(machine.program.sites.size()) {}

  /// `access` is the later of the two.
  void add(const RacingPair& pair, const event::Access& access);
  /// A site that has raced very often is looked at only in stretches of time, which grow rarer as the run races on.
  bool leavesOut(uint32_t site, Time time);

private:
  /// What holds for all the lanes and words in which two accesses meet.
  struct Meeting {
    Time earlier = 0;
    Time later = 0;
    uint32_t earlierSite = 0;
    bool sameRound = false;
    bool bothOverwrite = false;
    std::optional<size_t> race; ///< Nothing if it is left out.
  };

  struct OfSite {
    uint64_t races = 0;
    bool hasRun = false;
  };

  /// The later time and lane, the position, and whether the sites are the same.
  using Comparison = std::tuple<Time, unsigned, uint32_t, bool>;

  bool agrees(const RacingPair& pair, const event::Access& access);
  bool isExcused(const RacingPair& pair);
  bool hasRoomFor(uint32_t low, uint32_t high, bool sameRound);
  Meeting meetingOf(const Record& earlier, const Record& later);

  History& history;
  Timeline& timeline;
  /// By the two sites, and whether they met in one round. Those that are left out have no index.
  std::unordered_map<uint64_t, std::optional<size_t>> indices;
  std::map<std::tuple<uint32_t, bool, bool>, unsigned> partners; ///< By site, being the higher one, and `sameRound`.
  std::array<Meeting, 64> recent;                                ///< By the earlier time.
  Comparison compared;
  bool agreed = false;
  uint64_t races = 0;
  std::vector<OfSite> ofSites;
  Time watchedUntil = 0;
};

} // namespace smemlint::observe
