// Finds accesses that are ordered, but lie in different proxies with no proxy fence between them (PTX ISA 8.6). The end
// of an asynchronous operation is such a fence, so only an ordinary access that comes first needs one.
#pragma once

#include "analyzer/observe/races/history.h"

namespace smemlint::observe {

class Proxies {
public:
  Proxies(const Machine& machine, const History& history);

  void enter(const Touch& touch, bool writes, const Shadow::Report& report);

private:
  struct Unfenced {
    Touch touch;
    uint32_t begin;
    uint32_t end;
    bool writes;
  };

  bool lacksFence(const Record& earlier, unsigned lane, const Record& later, unsigned laterLane) const;
  void remember(const Touch& touch, bool writes);
  void checkRead(const Touch& touch, const Shadow::Report& report) const;
  void checkWrite(const Touch& touch, const Shadow::Report& report);

  const Machine& machine;
  const History& history;
  bool hasReaders;
  bool hasWriters;
  std::set<uint32_t> tensorAddresses; ///< The words that `tcgen05.alloc` has written.
  std::vector<Record> lastWrites;     ///< For each word, if that was an ordinary one.
  /// The last ordinary access of each site and warp to each place, until the async proxy writes there.
  std::map<std::tuple<uint32_t, uint32_t, uint32_t, LaneMask>, Unfenced> accesses;
};

} // namespace smemlint::observe
