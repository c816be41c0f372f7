// PTX addresses are a register plus a constant, and ptxas judges alignment by the register alone. So it matters how
// much of the constant NVVM has put into the register.
#pragma once

#include "analyzer/lower/compiled/piece.h"
#include "analyzer/lower/control_flow.h"
#include "analyzer/lower/layout.h"
#include "analyzer/lower/linear_address.h"

#include <llvm/Analysis/LoopInfo.h>

namespace smemlint {

/// Replaces each span's alignment by what ptxas can prove. `bases` is indexed by `Piece::base`.
void alignAsRegisters(std::vector<Piece>& pieces, llvm::ArrayRef<LinearAddress> bases, const Layout& layout,
                      const ControlFlow& flow);

} // namespace smemlint
