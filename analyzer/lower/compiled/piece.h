// The shared loads and stores of a kernel as nvcc's mergers see them.
#pragma once

#include "analyzer/lower/compiled/merge.h"

namespace smemlint {

/// The address is `phase` more than a multiple of `modulus`.
struct Alignment {
  unsigned modulus = 1;
  int64_t phase = 0;

  bool allows(unsigned bytes) const { return bytes <= modulus; }
  int64_t intoChunk(unsigned bytes) const { return phase & (bytes - 1); }
};

/// An access, or one element of a vector access that is used.
struct Piece {
  const llvm::Instruction* instruction = nullptr;
  bool isStore = false;
  bool inPtx = false; ///< NVVM cannot see into inline PTX.
  unsigned base = 0;  ///< Equal for pieces whose addresses differ by a constant.
  int64_t origin = 0; ///< The instruction's own offset from the base.
  int64_t offset = 0;
  unsigned bytes = 0;
  unsigned element = 0;
  unsigned accesses = 1; ///< How many it has absorbed, itself included.
  unsigned nvvmRun = 0;  ///< Pieces can be joined only within a run, which differs between the two mergers.
  unsigned ptxasRun = 0;
  Alignment nvvm;
  Alignment ptxas;
};

std::vector<Piece> piecesOf(const ControlFlow& flow, const Layout& layout, Origins& origins);

} // namespace smemlint
