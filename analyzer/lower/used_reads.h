// A compiler reads more than the source does where that is faster, and throws the rest away. Such reads harm nothing.
#pragma once

#include <llvm/IR/Function.h>

namespace smemlint::lower {

/// Narrows each load to the bytes that the PTX says are used, and puts one that only a `selp` takes under its
/// condition.
void keepToUsedReads(llvm::Function& function);

} // namespace smemlint::lower
