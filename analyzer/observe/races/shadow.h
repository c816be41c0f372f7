// Remembers, for each word of shared memory, the accesses that a later one could still race with.
#pragma once

#include "analyzer/ir/ordering.h"
#include "analyzer/observe/races/happens_before.h"

#include <functional>

namespace smemlint::observe {

/// Names an asynchronous operation.
enum class Ticket : uint32_t { None }; // NOLINT(performance-enum-size): all its values are used.

/// One way to know that lanes of an asynchronous operation have completed.
struct Completion {
  LaneMask lanes = 0;
  std::optional<uint32_t> agent; ///< Whose entry in a clock must have reached `time`; otherwise the issuer's.
  Time time = 0;
};

/// An access of some lanes of one warp.
struct Record {
  uint32_t site = 0;
  Time time = 0;
  Ticket ticket = Ticket::None;
  LaneMask lanes = 0;
  uint16_t warp = 0;
  uint8_t bytes = 0; ///< Which of the word's four.
  ir::Strength strength;
  Unknowns address = 0;
  Unknowns control = 0;
  Rounds rounds{};

  bool isAsynchronous() const { return ticket != Ticket::None; }
};

/// Words of the whole cluster's shared memory.
struct Stretch {
  uint32_t begin = UINT32_MAX;
  uint32_t end = 0;

  bool meets(const Stretch& other) const { return begin < other.end && other.begin < end; }
  void cover(const Stretch& other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
};

struct Touch {
  Record who;
  unsigned bytes = 0;
  bool isInAsyncProxy = false;
  Stretch words;              ///< It has all that any lane touches.
  PerLane<uint32_t> position; ///< In the shared memory of the whole cluster.
};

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

  /// No later access is checked or remembered.
  void stop() { isStopped = true; }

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
  LaneMask stampFreshWrites(const Touch& touch);
  void stampReads();
  void indexReads();
  void indexWrites();

  const HappensBefore& order;
  uint32_t warpsPerBlock;
  bool isStopped = false;
  uint64_t racingPairs = 0;
  std::vector<Record*> racers; ///< Only for `check`, which would otherwise allocate it.
  Time floor = 0;
  SharedClock common = std::make_shared<const Clock>();
  std::vector<Latest> latest;
  std::vector<Cell> cells;
  // A whole warp's access waits in one of these lists until another touches its words, which most never see.
  std::vector<Touch> recentReads;
  std::vector<Touch> recentWrites;
  size_t stampedReads = 0; ///< The first of `recentReads`, which `latest` has.
  Stretch ofUnstampedReads;
  Stretch written; ///< Since the last barrier.
  Stretch writtenAsynchronously;
  std::vector<std::vector<Completion>> tickets{1};
};

} // namespace smemlint::observe
