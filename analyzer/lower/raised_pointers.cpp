#include "analyzer/lower/raised_pointers.h"

#include "analyzer/device/primitive.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace smemlint::lower {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr unsigned MaxStepsToStart = 64;

/// What an integer is computed from: so far nothing, no pointer, one pointer, or several.
struct Start {
  enum class Kind : uint8_t { Unseen, Number, Pointer, Several };

  Kind kind = Kind::Unseen;
  Value* pointer = nullptr;

  bool operator==(const Start&) const = default;
};

constexpr Start NoStart{Start::Kind::Number};
constexpr Start SeveralStarts{Start::Kind::Several};

/// Shared, local and constant memory have addresses of 32 bits.
bool fitsWord(const Value& pointer) {
  return device::inSharedSpace(pointer) ||
         llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(llvm::getUnderlyingObject(&pointer));
}

class Starts {
public:
  explicit Starts(llvm::Function& function) {
    const llvm::ReversePostOrderTraversal<llvm::Function*> blocks(&function);
    for (bool changed = true; std::exchange(changed, false);)
      for (llvm::BasicBlock* block : blocks)
        for (Instruction& instruction : *block) {
          if (!instruction.getType()->isIntegerTy()) continue;
          const Start next = ofOperation(llvm::cast<llvm::Operator>(instruction));
          Start& own = known[&instruction];
          const Start joined = either(own, next);
          changed |= std::exchange(own, joined) != joined;
        }
  }

  Start of(Value* value) const {
    if (llvm::isa<Instruction>(value)) return known.lookup(value);
    const auto* operation = llvm::dyn_cast<llvm::Operator>(value);
    return operation ? ofOperation(*operation) : NoStart;
  }

private:
  static Start either(Start one, Start other) {
    if (one.kind == Start::Kind::Unseen || one == other) return other;
    return other.kind == Start::Kind::Unseen ? one : SeveralStarts;
  }

  Start ofOperation(const llvm::Operator& operation) const {
    const auto operand = [&](unsigned index) { return of(operation.getOperand(index)); };
    if (operation.getType()->getIntegerBitWidth() < 32) return NoStart;
    switch (operation.getOpcode()) {
    case Instruction::PtrToInt: return {Start::Kind::Pointer, operation.getOperand(0)};
    case Instruction::Trunc: return operand(0).pointer && !fitsWord(*operand(0).pointer) ? NoStart : operand(0);
    case Instruction::ZExt:
    case Instruction::SExt: return operand(0);
    case Instruction::Add:
    case Instruction::Or:
    case Instruction::Xor:
      if (operand(0) == NoStart) return operand(1);
      return operand(1) == NoStart ? operand(0) : SeveralStarts;
    case Instruction::And: {
      // A mask that clears high bits leaves no address.
      const auto* mask = llvm::dyn_cast<llvm::ConstantInt>(operation.getOperand(1));
      return mask && mask->getValue().isNegatedPowerOf2() ? operand(0) : NoStart;
    }
    case Instruction::Sub:
      return operand(1) == NoStart ? operand(0) : operand(0).pointer && operand(1).pointer ? NoStart : SeveralStarts;
    case Instruction::Select: return either(operand(1), operand(2));
    case Instruction::PHI: {
      Start all;
      for (Value* incoming : operation.operands()) all = either(all, of(incoming));
      return all;
    }
    default: return NoStart;
    }
  }

  llvm::DenseMap<const Value*, Start> known;
};

/// The terms of a plain sum besides its pointer. Null for any other integer.
Value* offsetIn(Value* address, const Starts& starts, llvm::IRBuilderBase& builder, unsigned steps) {
  const auto* operation = llvm::cast<llvm::Operator>(address);
  if (operation->getOpcode() == Instruction::PtrToInt) return llvm::Constant::getNullValue(address->getType());
  const bool isCast = Instruction::isCast(operation->getOpcode());
  if (steps == 0 || (!isCast && operation->getOpcode() != Instruction::Add)) return nullptr;
  const unsigned side = isCast || starts.of(operation->getOperand(0)).pointer ? 0 : 1;
  Value* offset = offsetIn(operation->getOperand(side), starts, builder, steps - 1);
  if (!offset) return nullptr;
  return isCast ? builder.CreateSExtOrTrunc(offset, address->getType())
                : builder.CreateAdd(offset, operation->getOperand(1 - side));
}

} // namespace

void branchOnChoicesOfPointers(llvm::Function& function) {
  const Starts starts(function);
  std::vector<llvm::SelectInst*> choices;
  for (Instruction& instruction : llvm::instructions(function))
    if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(&instruction);
        choice && choice->getType()->isIntegerTy(64) && starts.of(choice) == SeveralStarts)
      choices.push_back(choice);
  for (llvm::SelectInst* choice : choices) {
    llvm::BasicBlock* before = choice->getParent();
    llvm::BasicBlock* taken = llvm::SplitBlockAndInsertIfThen(choice->getCondition(), choice, false)->getParent();
    auto* chosen = llvm::IRBuilder<>(choice).CreatePHI(choice->getType(), 2);
    chosen->addIncoming(choice->getTrueValue(), taken);
    chosen->addIncoming(choice->getFalseValue(), before);
    choice->replaceAllUsesWith(chosen);
    choice->eraseFromParent();
  }
}

bool raisePointers(llvm::Function& function) {
  const Starts starts(function);
  const llvm::DominatorTree dominators(function);
  std::vector<std::pair<llvm::Use*, Value*>> raised;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function))
    for (Instruction& user : *block)
      for (llvm::Use& use : user.operands()) {
        const auto* cast = llvm::dyn_cast<llvm::Operator>(use.get());
        if (!cast || cast->getOpcode() != Instruction::IntToPtr || llvm::isa<llvm::PHINode>(user)) continue;
        Value* address = cast->getOperand(0);
        Value* start = starts.of(address).pointer;
        if (!start || !dominators.dominates(start, &user) ||
            device::inSharedSpace(*start) != device::inSharedSpace(*cast))
          continue;
        llvm::IRBuilder<> builder(&user);
        Value* offset = offsetIn(address, starts, builder, MaxStepsToStart);
        if (llvm::Type* width = fitsWord(*start) ? builder.getInt32Ty() : address->getType(); !offset)
          offset = builder.CreateSub(builder.CreateZExtOrTrunc(address, width), builder.CreatePtrToInt(start, width));
        Value* pointer = builder.CreatePtrAdd(start, builder.CreateSExt(offset, builder.getInt64Ty()));
        raised.emplace_back(&use, builder.CreatePointerBitCastOrAddrSpaceCast(pointer, cast->getType()));
      }
  llvm::SmallVector<llvm::WeakTrackingVH> unused;
  for (const auto& [use, pointer] : raised) {
    if (llvm::isa<Instruction>(use->get())) unused.emplace_back(use->get());
    use->set(pointer);
  }
  llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
  return !raised.empty();
}

} // namespace smemlint::lower
