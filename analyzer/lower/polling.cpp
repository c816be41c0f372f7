#include "analyzer/lower/polling.h"

#include <llvm/ADT/SetVector.h>

namespace smemlint {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;

/// What an exit condition is computed from, within the loop.
class ExitCondition {
public:
  ExitCondition(const llvm::Loop& loop, Origins& origins, const llvm::Value* condition) : loop(loop), origins(origins) {
    trace(condition);
  }

  /// Empty when the condition also changes by itself, as one on a counter does.
  llvm::ArrayRef<const Instruction*> polls() const { return advances ? llvm::ArrayRef<const Instruction*>() : found; }

private:
  void trace(const llvm::Value* value) {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || !loop.contains(instruction)) return;
    if (const auto [entry, added] = open.try_emplace(instruction, true); !added) {
      advances |= entry->second;
      return;
    }
    const auto access = accessOf(*instruction);
    if (access && origins.mayBeShared(*instruction)) found.push_back(instruction);
    if (access && access->pointer)
      trace(access->pointer);
    else
      llvm::for_each(instruction->operand_values(), [&](const auto* operand) { trace(operand); });
    open[instruction] = false;
  }

  const llvm::Loop& loop;
  Origins& origins;
  llvm::DenseMap<const Instruction*, bool> open;
  llvm::SmallVector<const Instruction*> found;
  bool advances = false;
};

bool isPlainLoad(const Instruction& instruction) {
  const auto access = accessOf(instruction);
  return access && access->code == Opcode::Load && access->mode.order == Order::Plain;
}

void markFirstGuess(const Instruction& swap, const llvm::Loop& loop, InstructionSet& loads) {
  const auto primitive = primitiveOf(swap);
  if (!primitive || primitive->code != Opcode::Atomic || primitive->mode.variant != variantOf(Combine::CompareExchange))
    return;
  llvm::SmallVector<const llvm::Value*> pending{swap.getOperand(2)};
  llvm::SmallPtrSet<const llvm::Value*, 8> seen;
  while (!pending.empty()) {
    const auto* source = dyn_cast<Instruction>(pending.pop_back_val());
    if (!source || !seen.insert(source).second) continue;
    if (llvm::isa<llvm::LoadInst>(source))
      loads.insert(source);
    else if (llvm::isa<llvm::CastInst>(source) || (loop.contains(source) && !accessOf(*source)))
      llvm::append_range(pending, source->operand_values());
  }
}

void examine(const llvm::Loop& loop, const Slice& slice, Origins& origins, Polls& polls) {
  llvm::SmallVector<llvm::BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  llvm::SmallSetVector<const Instruction*, 4> found;
  bool otherExits = false;
  for (const auto* block : exiting) {
    const ExitCondition condition(loop, origins, block->getTerminator()->getOperand(0));
    found.insert_range(condition.polls());
    otherExits |= condition.polls().empty();
  }
  if (found.empty()) return;
  bool works = llvm::all_of(found, [](const auto* poll) { return isPlainLoad(*poll); });
  for (const auto* block : loop.blocks())
    for (const auto& instruction : *block) {
      const auto primitive = primitiveOf(instruction);
      // A loop with a block barrier already lets every thread run.
      if (primitive && primitive->code == Opcode::Barrier) return;
      works |= slice.kept.contains(&instruction) && origins.mayBeShared(instruction) && !found.contains(&instruction);
    }
  for (const auto* poll : found) {
    if (!isPlainLoad(*poll)) polls.loads.insert(poll);
    markFirstGuess(*poll, loop, polls.loads);
  }
  polls.loops[&loop] = {works && otherExits ? Polling::AmongWork : Polling::Waits, found.front()};
}

} // namespace

Polls findPolls(const ControlFlow& flow, const Slice& slice, Origins& origins) {
  Polls polls;
  for (const auto* loop : flow.loops().getLoopsInPreorder()) examine(*loop, slice, origins, polls);
  return polls;
}

} // namespace smemlint
