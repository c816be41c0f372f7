// Remembers, for each word of shared memory, the accesses that a later one could still race with.
#pragma once

#include "analyzer/observe/races/in_flight.h"

#include <functional>

namespace smemlint::observe {

struct RacingPair {
  const Record& earlier;
  unsigned earlierLane;
  const Record& later;
  unsigned laterLane;
  uint32_t position;
  std::optional<Missing> proxyFence; ///< If that is all that it lacks.
};

class Shadow {
public:
  using Report = std::function<void(const RacingPair&)>;

  Shadow(const HappensBefore& order, uint32_t warpsPerBlock) : order(order), warpsPerBlock(warpsPerBlock) {}

  void read(const Touch& touch, const Report& report);
  void write(const Touch& touch, const Report& report);

  /// Every thread now knows `clock`, and with it every ordinary access so far.
  void allSynchronised(SharedClock clock);
  Time lastFullBarrier() const { return floor; }

  /// The lanes of `record` that `observer` is not ordered after. `executionSuffices` for a read, and where a proxy
  /// fence is asked for as well.
  LaneMask unordered(const Record& record, const Clock& known, Threads observer, bool executionSuffices) const;

  Ticket newTicket();
  void complete(Ticket ticket, Completion completion) { tickets[static_cast<size_t>(ticket)].push_back(completion); }
  const std::vector<Completion>& completionsOf(Ticket ticket) const { return tickets[static_cast<size_t>(ticket)]; }

private:
  /// The latest times let most accesses see at a glance that the lists hold nothing since the last barrier.
  struct Latest {
    Time read = 0;
    Time write = 0;
    Time weakWrite = 0; ///< One that an atomic could race with.
    Time visit = 0;     ///< Shows whether two lanes of one access share the word.
  };

  struct Cell {
    std::vector<Record> reads;
    std::vector<Record> writes;
  };

  template <class Visit> void forEachWord(const Touch& touch, unsigned lane, Visit visit);
  void reach(const Touch& touch);
  Cell& cellOf(uint32_t word);
  bool areAtomicTogether(const Record& left, const Record& right) const;
  void check(std::vector<Record>& records, Time& latestTime, const Record& access, unsigned lane, uint32_t word,
             bool supersedes, bool executionSuffices, const Report& report);
  LaneMask tellingLanes(const Touch& touch) const;
  LaneMask stampFreshWrites(const Touch& touch);
  bool isWhollyBefore(const Record& record, const Touch& later, bool executionSuffices) const;
  bool isUntouched(const Touch& touch);
  void settleBeforeWrite(const Touch& touch, bool supersedes);
  void keepInFlight(const Touch& touch, bool writes);
  void indexInFlight(const Touch& touch, bool writes);
  void stampReads();
  void indexReads();
  void indexWrites();

  const HappensBefore& order;
  uint32_t warpsPerBlock;
  uint64_t racingPairs = 0;
  std::vector<Record*> racers; ///< Only for `check`, which would otherwise allocate it.
  Time floor = 0;
  SharedClock common = std::make_shared<const Clock>();
  std::vector<Latest> latest;
  std::vector<Cell> cells;
  // A whole warp's access waits in one of these lists until another touches its words, which most never see.
  std::vector<Touch> recentReads;
  std::vector<Touch> recentWrites;
  InFlight readsInFlight;
  InFlight writesInFlight;
  size_t stampedReads = 0; ///< The first of `recentReads`, which `latest` has.
  Stretch ofUnstampedReads;
  Stretch written;               ///< Since the last barrier.
  Stretch writtenAsynchronously; ///< As far as the cells have it.
  std::vector<std::vector<Completion>> tickets{1};
};

} // namespace smemlint::observe
