// PTX keeps addresses in integers. This makes pointers of them again, so that their origins can be seen.
#pragma once

#include <llvm/IR/Function.h>

namespace smemlint::lower {

/// Turns each integer that becomes a pointer, and that comes from one other pointer, into an offset from that one.
/// Gives whether there was any.
bool raisePointers(llvm::Function& function);

/// The search steers branches, and would not see that a `selp` decides whether an access is to shared memory.
void branchOnChoicesOfPointers(llvm::Function& function);

} // namespace smemlint::lower
