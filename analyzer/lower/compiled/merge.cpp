#include "analyzer/lower/compiled/merge.h"

#include "analyzer/lower/compiled/piece.h"

#include <map>

namespace smemlint {
namespace {

/// What tells the two mergers apart.
struct Merger {
  unsigned Piece::* run;
  Alignment Piece::* alignment;
  /// Whether pieces of this element size may become one access of `bytes`, given which of its elements they cover.
  bool (*accepts)(const Piece& first, unsigned bytes, uint32_t covered);
  bool seesPtx;
};

bool coversAll(const Piece& piece, unsigned bytes, uint32_t covered) {
  return covered == (1U << (bytes / piece.element)) - 1;
}

constexpr Merger Nvvm{&Piece::nvvmRun, &Piece::nvvm,
                      [](const Piece& first, unsigned bytes, uint32_t covered) {
                        return coversAll(first, bytes, covered) ||
                               (!first.isStore && bytes == 4 * first.element && covered == 0b0111);
                      },
                      false};

constexpr Merger Ptxas{&Piece::ptxasRun, &Piece::ptxas,
                       [](const Piece& first, unsigned bytes, uint32_t covered) {
                         if (first.element == 1 || bytes > 4 * first.element) return false;
                         return coversAll(first, bytes, covered) || (!first.isStore && std::popcount(covered) == 3);
                       },
                       true};

/// Lets `leader` absorb those of `members` that it is sure to run before, if together they are worth one access.
void join(const Merger& merger, unsigned bytes, Piece& leader, llvm::ArrayRef<Piece*> members,
          const llvm::DominatorTree& dominators) {
  const int64_t start = leader.offset - (leader.*merger.alignment).intoChunk(bytes);
  llvm::SmallVector<Piece*> joined;
  uint32_t covered = 0;
  for (auto* member : members) {
    if (member->bytes == 0 || !dominators.dominates(leader.instruction->getParent(), member->instruction->getParent()))
      continue;
    joined.push_back(member);
    covered |= ((1U << (member->bytes / leader.element)) - 1) << ((member->offset - start) / leader.element);
  }
  if (joined.size() < 2 || !merger.accepts(leader, bytes, covered)) return;
  for (auto* member : joined) {
    if (member == &leader) continue;
    if (member->instruction != leader.instruction) leader.accesses += member->accesses;
    member->bytes = 0;
  }
  leader.nvvm.phase += start - leader.offset;
  leader.ptxas.phase += start - leader.offset;
  leader.offset = start;
  leader.bytes = bytes;
}

void merge(const Merger& merger, std::vector<Piece>& pieces, const llvm::DominatorTree& dominators) {
  for (unsigned bytes = 16; bytes >= 2; bytes /= 2) {
    std::map<std::tuple<unsigned, unsigned, bool, unsigned, int64_t>, llvm::SmallVector<Piece*>> chunks;
    for (auto& piece : pieces) {
      const Alignment alignment = piece.*merger.alignment;
      const int64_t into = alignment.intoChunk(bytes);
      if (piece.bytes != 0 && (merger.seesPtx || !piece.inPtx) && alignment.allows(bytes) &&
          into % piece.element == 0 && into + piece.bytes <= bytes && piece.element < bytes)
        chunks[{piece.*merger.run, piece.base, piece.isStore, piece.element, piece.offset - into}].push_back(&piece);
    }
    for (auto& chunk : chunks)
      for (size_t first = 0; first < chunk.second.size(); ++first)
        if (chunk.second[first]->bytes != 0)
          join(merger, bytes, *chunk.second[first], llvm::ArrayRef(chunk.second).drop_front(first), dominators);
  }
}

} // namespace

Merges mergeAccesses(const ControlFlow& flow, const Layout& layout, Origins& origins) {
  std::vector<Piece> pieces = piecesOf(flow, layout, origins);
  merge(Nvvm, pieces, flow.dominators());
  // NVVM packs small elements into words.
  for (auto& piece : pieces) piece.element = std::max(piece.element, std::min(piece.bytes, 4U));
  merge(Ptxas, pieces, flow.dominators());

  Merges merges;
  for (const auto& piece : pieces) {
    Merged& merged = merges[piece.instruction];
    if (piece.bytes == 0) continue;
    merged.issues.push_back({.offset = static_cast<int>(piece.offset - piece.origin), .bytes = piece.bytes});
    merged.accesses = std::max(merged.accesses, piece.accesses);
  }
  return merges;
}

} // namespace smemlint
