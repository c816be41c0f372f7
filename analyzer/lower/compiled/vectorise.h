// Decides the shared loads and stores of the PTX: NVVM joins neighbours as far as declared alignment allows.
#pragma once

#include "analyzer/lower/layout.h"

namespace smemlint {

/// Gives each access that could be joined its spans. The instructions stay as they are.
void vectoriseAsNvvm(llvm::Function& kernel, const Layout& layout);

} // namespace smemlint
