// Optimises a kernel the way nvcc -O3 does, as far as that changes which shared accesses are issued.
#pragma once

#include "analyzer/device/layout.h"
#include "analyzer/device/passes.h"

namespace smemlint::codegen {

void optimiseAsNvcc(llvm::Function& kernel, const device::Layout& layout, device::Passes& passes);

/// The last of those steps alone, for a kernel that comes as PTX.
void optimiseAsPtxas(llvm::Function& kernel, const device::Layout& layout, device::Passes& passes);

} // namespace smemlint::codegen
