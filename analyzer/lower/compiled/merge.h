// Joins neighbouring shared accesses into wider ones, as nvcc's two mergers do. The IR stays as it is: the result
// only says what each access costs.
#pragma once

#include "analyzer/lower/control_flow.h"
#include "analyzer/lower/memory_access.h"

namespace smemlint {

struct Merged {
  std::vector<Issue> issues; ///< Relative to the instruction's own address. Empty when another one serves it.
  unsigned accesses = 1;
};

/// An instruction without an entry is issued as it stands.
using Merges = llvm::DenseMap<const llvm::Instruction*, Merged>;

Merges mergeAccesses(const ControlFlow& flow, Origins& origins);

} // namespace smemlint
