// nvcc's choices of which loops to unroll, and how far.
#pragma once

#include "analyzer/lower/passes.h"

namespace smemlint {

/// Both need loops in simplified LCSSA form, and return whether they changed anything.
bool unrollFully(llvm::Function& kernel, Passes& passes);
bool unrollPartly(llvm::Function& kernel, Passes& passes);

} // namespace smemlint
