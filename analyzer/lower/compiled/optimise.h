// Optimises a kernel the way nvcc -O3 does, as far as that changes which shared accesses are issued.
#pragma once

#include "analyzer/lower/passes.h"

namespace smemlint {

void optimiseAsNvcc(llvm::Function& kernel, Passes& passes);

} // namespace smemlint
