// Decides what the executor must run: the shared accesses and synchronisation, and whatever reaches their addresses
// or the branches around them. Most of a kernel's arithmetic, and whole loops of it, fall away.
#pragma once

#include "analyzer/lower/control_flow.h"
#include "analyzer/lower/memory_access.h"

namespace smemlint {

using InstructionSet = llvm::DenseSet<const llvm::Instruction*>;

/// The stores whose values are kept although no address or branch needs them.
enum class StoredValues : uint8_t { None, Shared, All };

struct Slice {
  InstructionSet kept;
  InstructionSet valued;     ///< The accesses whose loaded or stored value matters.
  InstructionSet steersSync; ///< The branches that decide whether something synchronises.
};

Slice sliceOf(const ControlFlow& flow, Origins& origins, StoredValues stored);

} // namespace smemlint
