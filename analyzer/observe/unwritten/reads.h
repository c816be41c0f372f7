// The reads of unwritten shared memory, each of which is reported once its value is used.
#pragma once

#include "analyzer/observe/observers.h"
#include "analyzer/observe/unwritten/taints.h"

namespace smemlint::observe {

class UnwrittenReads : Observation {
public:
  explicit UnwrittenReads(const Observation& run) : Observation(run), writeUnknowns(machine.arrays.size()) {}

  void on(const event::Access& event);

  /// The taint that a lane's read of `part` starts, if it does.
  std::optional<Taint> start(const At& at, const Footprint& where, unsigned lane, const ir::Part& part);
  /// Which bits of the value read were unwritten.
  uint64_t bitsOf(Taint taint) const { return reads[indexOf(taint)].bits; }

  void reportUse(Taint taint, uint32_t site);
  bool findsAllWritten(const event::Load& load) const { return machine.memory.areWritten(load.where, load.bytes); }
  /// A copy out of shared memory is a use in itself.
  void checkSource(const event::BulkCopy& copy);

private:
  struct Read {
    BadAccess access;
    uint64_t bits = 0;
  };

  static size_t indexOf(Taint taint) { return static_cast<size_t>(taint) - 1; }

  std::vector<Read> reads;
  std::map<uint32_t, Taint> taintOfSite;
  std::vector<Unknowns> writeUnknowns; ///< For each array, what has decided where and whether it is written.
};

} // namespace smemlint::observe
