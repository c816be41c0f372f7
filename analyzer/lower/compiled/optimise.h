// Optimises a kernel the way nvcc -O3 does, as far as that changes which shared accesses are issued.
#pragma once

#include "analyzer/lower/layout.h"
#include "analyzer/lower/passes.h"

namespace smemlint {

void optimiseAsNvcc(llvm::Function& kernel, const Layout& layout, Passes& passes);

} // namespace smemlint
