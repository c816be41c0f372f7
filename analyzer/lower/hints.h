// Reads from a kernel's code what its launch is likely to be.
#pragma once

#include "analyzer/lower/layout.h"
#include "analyzer/lower/program.h"
#include "analyzer/model/source_index.h"

namespace smemlint {

LaunchHints findHints(llvm::Function& kernel, const Layout& layout, size_t parameters, const SourceIndex& index);

} // namespace smemlint
