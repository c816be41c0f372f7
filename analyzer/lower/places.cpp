#include "analyzer/lower/places.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace smemlint::lower {
namespace {

const llvm::DILocation* lineOf(const llvm::Value* value) {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  const auto* location = instruction ? instruction->getDebugLoc().get() : nullptr;
  return location && location->getLine() != 0 ? location : nullptr;
}

} // namespace

// The optimiser drops the line of an instruction that it hoists or merges. Its neighbours then speak for it.
Place Places::of(const llvm::Instruction& instruction) {
  if (const auto* own = lineOf(&instruction)) return of(own);
  for (const auto* operand : llvm::reverse(instruction.operand_values()))
    if (const auto* location = lineOf(operand)) return of(location);
  for (const auto* user : instruction.users())
    if (const auto* location = lineOf(user)) return of(location);
  return of(instruction.getDebugLoc().get());
}

Place Places::of(const llvm::DILocation* innermost) {
  const auto [entry, added] = known.try_emplace(innermost);
  if (!added) return entry->second;
  std::vector<Location> frames;
  Place place;
  for (const auto* frame = innermost; frame; frame = frame->getInlinedAt()) {
    const Location location{.file = frame->getFilename().str(), .line = frame->getLine(), .column = frame->getColumn()};
    if (location.line == 0) continue;
    if (!index.isLibrary(location.file))
      frames.push_back(location);
    else if (frame == innermost)
      place.library = location;
  }
  // A library's function that was not inlined may have no line table, while its caller has one.
  const auto isInPtx = [&](const Location& frame) { return index.isPtxFile(frame.file); };
  if (!std::ranges::all_of(frames, isInPtx)) {
    if (isInPtx(frames.front())) place.library = place.ptx = frames.front();
    std::erase_if(frames, isInPtx);
  }
  // A kernel that is a library's from end to end has no line of the user's.
  const auto isVendored = [&](const Location& frame) { return index.isVendored(frame.file); };
  if (!std::ranges::all_of(frames, isVendored)) {
    if (isVendored(frames.front())) place.vendored = index.accessAt(frames.front());
    std::erase_if(frames, isVendored);
  }
  for (const Location& frame : frames) {
    if (place.at.line != 0) {
      place.callers.push_back(index.accessAt(frame));
    } else {
      place.at = index.accessAt(frame);
      place.statement = index.statementAround(frame);
    }
  }
  if (innermost && index.isOfPtx() && place.ptx.line == 0)
    (place.at.line == 0 ? place.at : place.ptx) = index.ptxPlace(innermost->getDiscriminator());
  // One call of a library, or in Python, stands for many steps and the barriers between them.
  if (place.ptx.line != 0 && (isPython(place.at.file) || place.library.line != 0)) place.statement = place.ptx;
  if (place.at.line == 0) place.at = place.statement = fallback;
  return entry->second = place;
}

} // namespace smemlint::lower
