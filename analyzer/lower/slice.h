// Decides what the executor must run: the shared accesses and synchronisation, and whatever reaches their addresses
// or the branches around them. Most of a kernel's arithmetic, and whole loops of it, fall away.
#pragma once

#include "analyzer/lower/control_flow.h"
#include "analyzer/lower/memory_access.h"

namespace smemlint {

using InstructionSet = llvm::DenseSet<const llvm::Instruction*>;

struct Slice {
  InstructionSet kept;
  InstructionSet valued;     ///< The accesses whose loaded or stored value matters.
  InstructionSet steersSync; ///< The branches that decide whether something synchronises.
};

/// With `everyValue`, all that is stored to shared or global memory is computed too.
Slice sliceOf(const ControlFlow& flow, Origins& origins, bool everyValue);

} // namespace smemlint
