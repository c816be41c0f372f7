#include "analyzer/lower/polling.h"

#include "analyzer/device/linear_address.h"

#include <llvm/ADT/SetVector.h>

#include <llvm/Support/SaveAndRestore.h>

namespace smemlint::lower {

using namespace ir;

namespace {

using llvm::dyn_cast;
using llvm::Instruction;

/// What an exit condition is computed from, within the loop.
class ExitCondition {
public:
  ExitCondition(const llvm::Loop& loop, device::Origins& origins, const llvm::Value* condition)
      : loop(loop), origins(origins) {
    trace(condition);
  }

  /// Empty when the condition also changes by itself, as one on a counter does.
  llvm::ArrayRef<const Instruction*> polls() const { return advances ? llvm::ArrayRef<const Instruction*>() : found; }

  bool counts() const { return advances; }

private:
  void trace(const llvm::Value* value) {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || !loop.contains(instruction)) return;
    if (const auto [entry, added] = open.try_emplace(instruction, steps); !added) {
      advances |= steps > entry->second;
      return;
    }
    const auto access = device::accessOf(*instruction);
    const bool passesOn = llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::CastInst, llvm::CmpInst>(instruction);
    const llvm::SaveAndRestore deeper(steps, steps + (passesOn ? 0 : 1));
    if (access && origins.mayBeShared(*instruction)) found.push_back(instruction);
    if (access && access->pointer)
      trace(access->pointer);
    else
      llvm::for_each(instruction->operand_values(), [&](const auto* operand) { trace(operand); });
    open[instruction] = ~0U;
  }

  const llvm::Loop& loop;
  device::Origins& origins;
  unsigned steps = 0; ///< The computing instructions on the way here. A cycle through one advances.
  llvm::DenseMap<const Instruction*, unsigned> open; ///< `steps` where each was entered, until it is left.
  llvm::SmallVector<const Instruction*> found;
  bool advances = false;
};

/// Whether the value can only be one of a few constants, chosen by conditions.
bool isFlag(const llvm::Value* value, llvm::SmallPtrSetImpl<const llvm::Value*>& seen) {
  if (llvm::isa<llvm::Constant>(value) || value->getType()->isIntegerTy(1) || !seen.insert(value).second) return true;
  return llvm::isa<llvm::PHINode, llvm::CastInst>(value) &&
         llvm::all_of(llvm::cast<Instruction>(value)->operand_values(),
                      [&](const auto* operand) { return isFlag(operand, seen); });
}

/// The separate tests that can end the loop, seen through `&&`, `||` and flags such as `done`.
std::vector<const llvm::Value*> testsEnding(const llvm::Loop& loop, const device::ControlFlow& flow) {
  llvm::SmallSetVector<const llvm::Value*, 8> reached;
  const auto addConditionOf = [&](const Instruction* end) {
    if (loop.contains(end) && end->getNumSuccessors() > 1) reached.insert(end->getOperand(0));
  };
  for (const auto* block : loop.blocks())
    if (loop.isLoopExiting(block)) addConditionOf(block->getTerminator());

  std::vector<const llvm::Value*> tests;
  for (size_t next = 0; next < reached.size(); ++next) {
    const auto* part = dyn_cast<Instruction>(reached[next]);
    llvm::SmallPtrSet<const llvm::Value*, 8> seen;
    if (!part || !loop.contains(part) || llvm::isa<llvm::CallInst, llvm::LoadInst>(part) ||
        !llvm::all_of(part->operand_values(), [&](const auto* operand) { return isFlag(operand, seen); })) {
      if (!llvm::isa<llvm::Constant>(reached[next])) tests.push_back(reached[next]);
      continue;
    }
    reached.insert_range(part->operand_values());
    if (const auto* phi = dyn_cast<llvm::PHINode>(part))
      for (const auto* from : phi->blocks()) llvm::for_each(flow.branchesDeciding(*from), addConditionOf);
  }
  return tests;
}

bool isPlainLoad(const Instruction& instruction) {
  const auto access = device::accessOf(instruction);
  return access && access->code == Opcode::Load && access->mode.order == Order::Plain;
}

void markFirstGuess(const Instruction& swap, const llvm::Loop& loop, InstructionSet& loads) {
  const auto primitive = device::primitiveOf(swap);
  if (!primitive || primitive->code != Opcode::Atomic || primitive->mode.variant != variantOf(Combine::CompareExchange))
    return;
  llvm::SmallVector<const llvm::Value*> pending{swap.getOperand(2)};
  llvm::SmallPtrSet<const llvm::Value*, 8> seen;
  while (!pending.empty()) {
    const auto* source = dyn_cast<Instruction>(pending.pop_back_val());
    if (!source || !seen.insert(source).second) continue;
    if (llvm::isa<llvm::LoadInst>(source) || device::isPrimitive(*source, Opcode::Load))
      loads.insert(source);
    else if (llvm::isa<llvm::CastInst>(source) || (loop.contains(source) && !device::accessOf(*source)))
      llvm::append_range(pending, source->operand_values());
  }
}

/// A compiler may move a loop's first test in front of it.
void markFirstTest(const Instruction& poll, const llvm::Loop& loop, InstructionSet& loads) {
  const llvm::BasicBlock* before = loop.getLoopPredecessor();
  if (before && before->getSingleSuccessor()) before = before->getSinglePredecessor();
  if (!before) return;
  for (const Instruction& each : llvm::reverse(*before))
    if (const auto access = device::accessOf(each);
        access && access->code == Opcode::Load && !isPlainLoad(each) &&
        device::areEqual(*access->pointer, *device::accessOf(poll)->pointer, each.getDataLayout())) {
      loads.insert(&each);
      return;
    }
}

void examine(const llvm::Loop& loop, const device::ControlFlow& flow, const Slice& slice, device::Origins& origins,
             Polls& polls) {
  llvm::SmallSetVector<const Instruction*, 4> found;
  bool otherExits = false;
  bool bounded = false;
  for (const auto* test : testsEnding(loop, flow)) {
    const ExitCondition condition(loop, origins, test);
    bounded |= condition.counts();
    found.insert_range(condition.polls());
    otherExits |= condition.polls().empty();
  }
  if (found.empty()) return;
  bool works = llvm::all_of(found, [](const auto* poll) { return isPlainLoad(*poll); });
  for (const auto* block : loop.blocks())
    for (const auto& instruction : *block) {
      const auto primitive = device::primitiveOf(instruction);
      // A loop with a block barrier already lets every thread run.
      if (primitive && primitive->code == Opcode::Barrier) return;
      works |= slice.kept.contains(&instruction) && origins.mayBeShared(instruction) && !found.contains(&instruction);
    }
  for (const auto* poll : found) {
    if (!isPlainLoad(*poll)) polls.loads.insert(poll);
    if (!isPlainLoad(*poll) && device::isPrimitive(*poll, Opcode::Load)) markFirstTest(*poll, loop, polls.loads);
    markFirstGuess(*poll, loop, polls.loads);
  }
  polls.loops[&loop] = {bounded || (works && otherExits) ? Polling::AmongWork : Polling::Waits, found.front()};
}

} // namespace

Polls findPolls(const device::ControlFlow& flow, const Slice& slice, device::Origins& origins) {
  Polls polls;
  for (const auto* loop : flow.loops().getLoopsInPreorder()) examine(*loop, flow, slice, origins, polls);
  return polls;
}

} // namespace smemlint::lower
