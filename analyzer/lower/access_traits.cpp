#include "analyzer/lower/access_traits.h"

#include "analyzer/device/memory_access.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

namespace smemlint::lower {

using namespace ir;

namespace {

using llvm::dyn_cast;

constexpr llvm::StringLiteral OfMember = "smemlint.member";

/// `offset` lies in an object of `type` that starts at `start`. A union has the type of only one of its members.
std::optional<Member> memberAt(llvm::Type* type, uint64_t start, uint64_t offset, const llvm::DataLayout& data) {
  auto* record = dyn_cast<llvm::StructType>(type);
  if (!record || !record->isSized() || (record->hasName() && record->getName().starts_with("union.")) ||
      offset - start >= data.getTypeAllocSize(record))
    return std::nullopt;
  const auto* layout = data.getStructLayout(record);
  const unsigned index = layout->getElementContainingOffset(offset - start);
  llvm::Type* field = record->getElementType(index);
  start += layout->getElementOffset(index);
  if (!field->isArrayTy()) return memberAt(field, start, offset, data);
  // An array of one element often stands for one of any length.
  if (field->getArrayNumElements() <= 1) return std::nullopt;
  return Member{static_cast<uint32_t>(start), static_cast<uint32_t>(data.getTypeAllocSize(field))};
}

/// `array[i]` and `object.field`, as against `pointer + i`.
bool staysInObject(const llvm::GetElementPtrInst& step) {
  const auto* first = step.getNumIndices() > 1 ? dyn_cast<llvm::Constant>(step.getOperand(1)) : nullptr;
  return first && first->isNullValue();
}

bool isBlockBarrier(const llvm::Instruction& instruction) {
  const auto primitive = device::primitiveOf(instruction);
  return primitive && primitive->code == Opcode::Barrier && primitive->mode.has(flag::SameSite);
}

bool isOnlyMask(const llvm::Value& lanes) {
  return llvm::all_of(lanes.uses(), [](const llvm::Use& use) {
    const llvm::User& user = *use.getUser();
    return device::isPrimitive(user, Opcode::WarpBarrier) || (llvm::isa<llvm::CastInst>(user) && isOnlyMask(user)) ||
           (device::isPrimitive(user, Opcode::Shuffle) && use.getOperandNo() == maskOperandOf(Opcode::Shuffle));
  });
}

} // namespace

std::optional<Member> memberSubscriptedBy(const llvm::Value& pointer, Places& places) {
  const llvm::Value* base = pointer.stripInBoundsConstantOffsets();
  const llvm::GetElementPtrInst* subscript = nullptr;
  // The subscripts of one array follow each other, each on the element type of the one before.
  for (const llvm::GetElementPtrInst* step = nullptr;
       (step = dyn_cast<llvm::GetElementPtrInst>(base)) && staysInObject(*step) &&
       step->getSourceElementType()->isArrayTy() &&
       (!subscript || step->getResultElementType() == subscript->getSourceElementType());
       base = step->getPointerOperand())
    subscript = step;
  if (!subscript || places.of(*subscript).library.line != 0) return std::nullopt;
  const llvm::DataLayout& data = subscript->getDataLayout();
  llvm::APInt offset(64, 0);
  base = base->stripAndAccumulateConstantOffsets(data, offset, /*AllowNonInbounds=*/true);
  if (const auto* dynamic = dyn_cast<llvm::GlobalVariable>(base);
      dynamic && dynamic->isDeclaration() && subscript->hasMetadata(OfMember))
    return Member{static_cast<uint32_t>(offset.getZExtValue()),
                  static_cast<uint32_t>(data.getTypeAllocSize(subscript->getSourceElementType())), UINT32_MAX};
  while (const auto* step = dyn_cast<llvm::GetElementPtrInst>(base)) {
    if (!staysInObject(*step) || !step->getSourceElementType()->isArrayTy()) return std::nullopt;
    base = step->getPointerOperand()->stripPointerCasts();
  }
  const auto* variable = dyn_cast<llvm::GlobalVariable>(base);
  if (!variable) return std::nullopt;
  llvm::Type* record = variable->getValueType();
  while (record->isArrayTy()) record = record->getArrayElementType();
  const uint64_t stride = record->isStructTy() ? data.getTypeAllocSize(record).getFixedValue() : 0;
  auto member = stride != 0 ? memberAt(record, 0, offset.getZExtValue() % stride, data) : std::nullopt;
  // A cast to a longer array says that the bytes after the member are meant too.
  if (!member || data.getTypeAllocSize(subscript->getSourceElementType()) > member->bytes) return std::nullopt;
  member->stride = stride;
  return member;
}

bool onlyFeedsNextRound(const llvm::Instruction& load, const device::ControlFlow& flow) {
  const llvm::Loop* loop = flow.loops().getLoopFor(load.getParent());
  const auto isPhi = [](const llvm::User* user) { return llvm::isa<llvm::PHINode>(user); };
  // Finding the exit visits each block, of which an unrolled loop has thousands.
  const llvm::BasicBlock* exiting = loop && llvm::all_of(load.users(), isPhi) ? loop->getExitingBlock() : nullptr;
  if (!exiting || !loop->getLoopLatch() || load.use_empty()) return false;
  const auto isInBody = [&](const llvm::User* user) {
    const auto* block = llvm::cast<llvm::Instruction>(user)->getParent();
    return loop->contains(block) && block != loop->getHeader();
  };
  const auto isCarried = [&](const llvm::User* user) {
    const auto* phi = dyn_cast<llvm::PHINode>(user);
    return phi && phi->getParent() == loop->getHeader() && llvm::all_of(phi->users(), isInBody);
  };
  return (exiting == loop->getHeader() || exiting == loop->getLoopLatch()) && llvm::all_of(load.users(), isCarried);
}

bool roundsMeetBlock(const llvm::Instruction& load, const device::ControlFlow& flow) {
  const llvm::Loop& loop = *flow.loops().getLoopFor(load.getParent());
  return llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
    return flow.dominators().dominates(block, loop.getLoopLatch()) && llvm::any_of(*block, isBlockBarrier);
  });
}

bool namesActiveLanes(const llvm::Value& mask) {
  const llvm::Value* source = &mask;
  while (const auto* cast = dyn_cast<llvm::CastInst>(source)) source = cast->getOperand(0);
  const auto primitive = device::primitiveOf(*source);
  return primitive && primitive->code == Opcode::Special && primitive->mode.variant == variantOf(Special::ActiveMask) &&
         isOnlyMask(*source);
}

void markMemberSubscripts(llvm::Function& function) {
  for (auto& instruction : llvm::instructions(function)) {
    const auto* member = llvm::isa<llvm::GetElementPtrInst>(instruction)
                             ? dyn_cast<llvm::GEPOperator>(instruction.getOperand(0))
                             : nullptr;
    const auto* record =
        member && member->getNumIndices() == 2 ? dyn_cast<llvm::StructType>(member->getSourceElementType()) : nullptr;
    if (!record || (record->hasName() && record->getName().starts_with("union."))) continue;
    // The last member, or one of a single element, often stands for an array of any length.
    const llvm::Type* field = member->getResultElementType();
    if (field == llvm::cast<llvm::GetElementPtrInst>(instruction).getSourceElementType() && field->isArrayTy() &&
        field->getArrayNumElements() > 1 &&
        llvm::cast<llvm::ConstantInt>(member->getOperand(2))->getZExtValue() + 1 < record->getNumElements())
      instruction.setMetadata(OfMember, llvm::MDNode::get(function.getContext(), {}));
  }
}

} // namespace smemlint::lower
