#include "analyzer/lower/used_reads.h"

#include "analyzer/device/memory_access.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace smemlint::lower {
namespace {

using llvm::Instruction;
using llvm::Value;

void narrowLoad(Instruction& load, const device::MemoryAccess& access, uint32_t used) {
  llvm::IRBuilder<> builder(&load);
  const auto read = [&](unsigned offset, llvm::Type* type) {
    auto* part = device::emitPrimitive(builder, {access.code, access.mode}, type,
                                       {builder.CreatePtrAdd(access.pointer, builder.getInt64(offset))});
    device::setDescription(*part, device::descriptionOf(load));
    return part;
  };
  llvm::Type* element = access.type->getScalarType();
  const unsigned bytes = element->getPrimitiveSizeInBits() / 8;
  Value* whole = llvm::Constant::getNullValue(access.type);
  for (unsigned offset = 0; offset < access.bytes; offset += bytes) {
    const uint32_t own = (used >> offset) & llvm::maskTrailingOnes<uint32_t>(bytes);
    Value* value = std::cmp_equal(std::popcount(own), bytes) ? read(offset, element) : nullptr;
    if (!value) {
      value = builder.getIntN(8 * bytes, 0);
      for (unsigned byte = 0; byte < bytes; ++byte)
        if ((own >> byte & 1) != 0)
          value = builder.CreateOr(
              value, builder.CreateShl(builder.CreateZExt(read(offset + byte, builder.getInt8Ty()), value->getType()),
                                       uint64_t{8} * byte));
    }
    value = builder.CreateBitCast(value, element);
    whole = access.type->isVectorTy() ? builder.CreateInsertElement(whole, value, offset / bytes) : value;
  }
  load.replaceAllUsesWith(whole);
  load.eraseFromParent();
}

/// The use by a `selp` that is all that becomes of the value, if only loads and arithmetic lie between.
llvm::Use* onlyChoiceOf(Instruction& load) {
  for (Instruction* value = &load; value->hasOneUse() && value->user_back()->getParent() == load.getParent();
       value = value->user_back()) {
    Instruction* user = value->user_back();
    if (llvm::isa<llvm::PHINode>(user) || user->mayHaveSideEffects()) return nullptr;
    if (!llvm::isa<llvm::SelectInst>(user) || value->use_begin()->getOperandNo() == 0) continue;
    const auto mayPass = [](const Instruction& each) {
      return !each.mayHaveSideEffects() || device::isPrimitive(each, ir::Opcode::Load);
    };
    return std::all_of(load.getIterator(), user->getIterator(), mayPass) ? &*value->use_begin() : nullptr;
  }
  return nullptr;
}

void guardLoad(Instruction& load, llvm::Use& use) {
  auto* choice = llvm::cast<llvm::SelectInst>(use.getUser());
  std::vector<Instruction*> steps;
  for (Instruction* step = &load; step != choice; step = step->user_back()) steps.push_back(step);
  llvm::BasicBlock* before = choice->getParent();
  Value* condition = choice->getCondition();
  if (use.getOperandNo() == 2) condition = llvm::IRBuilder<>(choice).CreateNot(condition);
  Instruction* end = llvm::SplitBlockAndInsertIfThen(condition, choice, false);
  for (Instruction* step : steps) step->moveBefore(end->getIterator());
  auto* value = llvm::IRBuilder<>(choice).CreatePHI(use->getType(), 2);
  value->addIncoming(use.get(), end->getParent());
  value->addIncoming(llvm::Constant::getNullValue(use->getType()), before);
  use.set(value);
}

} // namespace

void keepToUsedReads(llvm::Function& function) {
  std::vector<std::pair<Instruction*, device::MemoryAccess>> loads;
  for (Instruction& instruction : llvm::instructions(function))
    if (const auto access = device::accessOf(instruction);
        access && device::isPrimitive(instruction, ir::Opcode::Load) && access->mode.has(ir::flag::Mergeable))
      loads.emplace_back(&instruction, *access);
  for (const auto& [load, access] : loads) {
    if (const auto used = device::usedBytesOf(*load); used && access.bytes <= 32)
      narrowLoad(*load, *device::accessOf(*load), *used);
    // Only a load that is sure to lie inside its variable is moved out of its branch.
    else if (llvm::Use* use = llvm::isa<llvm::Constant>(access.pointer) ? onlyChoiceOf(*load) : nullptr)
      guardLoad(*load, *use);
  }
}

} // namespace smemlint::lower
