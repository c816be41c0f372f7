// The machine code that nvcc chooses for an atomic on shared memory.
#pragma once

#include "analyzer/lower/memory_access.h"

namespace smemlint {

/// Any other access is issued as it stands.
Issue issueOf(const llvm::Instruction& instruction, const MemoryAccess& access);

} // namespace smemlint
