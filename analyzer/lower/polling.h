// Finds the loops that wait for another thread. The executor lets others run while such a loop spins.
#pragma once

#include "analyzer/lower/slice.h"

namespace smemlint {

struct PollingLoop {
  Polling polling = Polling::No;
  const llvm::Instruction* poll = nullptr;
};

struct Polls {
  llvm::DenseMap<const llvm::Loop*, PollingLoop> loops;
  /// Loads that take part in synchronisation: a volatile flag that is waited on, or the first guess of a
  /// compare-and-swap loop.
  InstructionSet loads;
};

Polls findPolls(const ControlFlow& flow, const Slice& slice, Origins& origins);

} // namespace smemlint
