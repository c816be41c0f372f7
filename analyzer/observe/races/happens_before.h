// Vector clocks: which earlier accesses each thread is ordered after.
//
// Time is one counter for the whole run. A clock holds, for each thread, the latest time up to which that thread's
// accesses are known; a second block of entries says the same for accesses that have also passed a proxy fence; a third
// says up to when the thread is merely known to have *executed*, which orders its reads and publishes none of its
// writes; and further entries belong to *agents*, which stand for the engines that complete asynchronous operations.
// Threads that have synchronised share one clock, so a barrier costs little more than one clock.
#pragma once

#include "analyzer/model/lanes.h"

#include <map>
#include <memory>
#include <vector>

namespace smemlint::observe {

using Time = uint32_t;

class Clock {
public:
  Time operator[](size_t index) const { return index < times.size() ? times[index] : 0; }
  /// No entry is later.
  Time latest() const { return greatest; }
  void raise(size_t index, Time time);
  void join(const Clock& other);
  /// What `other` knows of the accesses of `threads` threads counts only as their execution.
  void joinExecution(const Clock& other, uint32_t threads);

private:
  std::vector<Time> times;
  Time greatest = 0;
};

using SharedClock = std::shared_ptr<const Clock>;

/// Collects what arriving threads know.
class ClockJoin {
public:
  void add(const SharedClock& clock);
  void addExecution(const Clock& clock, uint32_t threads) { joined.joinExecution(clock, threads); }
  void raise(size_t index, Time time) { joined.raise(index, time); }
  bool isEmpty() const { return !last; }
  SharedClock share() const { return std::make_shared<const Clock>(joined); }

private:
  Clock joined;
  SharedClock last;
};

/// Some lanes of one warp. Warps are numbered through the whole cluster.
struct Threads {
  uint32_t warp = 0;
  LaneMask lanes = 0;
};

constexpr uint32_t threadOf(uint32_t warp, unsigned lane) { return (warp * WarpSize) + lane; }

class HappensBefore {
public:
  explicit HappensBefore(uint32_t warps);

  Time now() const { return time; }
  Time tick() { return ++time; }
  uint32_t newAgent() { return (agents += 2) - 2; }
  /// For a thread or an agent.
  uint32_t fenced(uint32_t entry) const { return entry < threads ? threads + entry : entry + 1; }
  uint32_t executed(uint32_t thread) const { return (2 * threads) + thread; }
  /// Up to when the thread is known to have run, in either way.
  Time progressOf(uint32_t thread, const Clock& known) const {
    return std::max(known[thread], known[executed(thread)]);
  }
  /// The same for the lane of a warp of which most is known.
  Time progressOfWarp(uint32_t warp, const Clock& known) const;
  /// Up to when its `mbarrier.init`s are known through their own fence.
  Time initialisationsOf(uint32_t thread, const Clock& known) const;

  const Clock& knownTo(uint32_t warp, unsigned lane) const { return *clockOf(warp, lane); }
  /// Null unless they share one clock.
  const Clock* knownToAll(Threads who) const;

  /// Adds all that the threads have done and learnt.
  void release(Threads who, ClockJoin& into) const;
  void releaseExecution(Threads who, ClockJoin& into) const;
  /// Adds what they had done and learnt at their last fence. With `beyondBlock`, fences of block scope do not count.
  void releaseFenced(Threads who, ClockJoin& into, bool beyondBlock = false) const;

  void acquire(Threads who, const SharedClock& clock);
  /// For a clock that already holds all that the threads know.
  void adopt(Threads who, const SharedClock& clock);
  void acquireExecution(Threads who, const SharedClock& clock);
  /// With `beyondBlock`, a fence of block scope will not do.
  void acquireAtNextFence(Threads who, const SharedClock& clock, bool beyondBlock = false);

  void fence(Threads who, bool acquires, bool releases, bool blockScope);
  void proxyFence(Threads who);
  void noteInitialisation(uint32_t thread);
  void fenceInitialisations(Threads who);

private:
  struct Group {
    LaneMask lanes;
    SharedClock clock;
  };

  struct Fenced {
    SharedClock clock;
    Time time = 0;
  };

  struct Fences {
    Fenced anyScope;
    Fenced beyondBlock;
    SharedClock awaited;
    SharedClock awaitedBeyondBlock;
  };

  const SharedClock& clockOf(uint32_t warp, unsigned lane) const;
  template <class Change> void update(Threads who, Change change);

  Time time = 1;
  uint32_t threads;
  uint32_t agents;
  std::vector<std::vector<Group>> groups;    ///< For each warp.
  std::vector<Fences> fences;                ///< For each thread.
  std::map<uint32_t, uint32_t> initialisers; ///< An agent for each thread that has initialised an mbarrier.
};

} // namespace smemlint::observe
