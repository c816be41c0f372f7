// The PTX instructions that call, return and jump through a table.
#include "analyzer/input/ptx/calls.h"

#include "analyzer/input/ptx/emitter.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace smemlint::ptx {
namespace {

using llvm::Value;

llvm::Type* travellingType(llvm::LLVMContext& context, uint64_t bytes) {
  if (bytes == 8 || !travelsByValue(bytes)) return llvm::PointerType::getUnqual(context);
  return llvm::Type::getIntNTy(context, 8 * bytes);
}

/// What a call passes or receives: a `.param` variable, or else a register or a number.
struct Passed {
  const Operand* operand;
  llvm::AllocaInst* variable;
  uint64_t bytes;
};

std::vector<Passed> passedIn(Emitter& e, size_t index) {
  std::vector<Passed> all;
  if (index >= e.count() || e.operand(index).kind != Operand::Kind::Arguments) return all;
  for (const Operand& each : e.operand(index).parts) {
    auto* variable = llvm::dyn_cast_or_null<llvm::AllocaInst>(e.symbol(each));
    const unsigned bits = e.bitsOf(each);
    all.push_back({&each, variable,
                   variable ? variable->getDataLayout().getTypeAllocSize(variable->getAllocatedType()).getFixedValue()
                   : bits == 0 ? 4
                               : (bits + 7) / 8});
  }
  return all;
}

Value* valueOf(Emitter& e, const Passed& passed) {
  if (!travelsByValue(passed.bytes)) return passed.variable;
  auto* type = travellingType(e.builder.getContext(), passed.bytes);
  if (passed.variable) return e.builder.CreateLoad(type, passed.variable);
  return e.builder.CreateBitOrPointerCast(e.read(*passed.operand, 8 * passed.bytes), type);
}

// call [(results),] function [, (arguments)] [, prototype]
void callFunction(Emitter& e) {
  if (e.isInline()) return e.reject();
  const size_t calleeAt = e.operand(0).kind == Operand::Kind::Arguments ? 1 : 0;
  const std::vector<Passed> results = passedIn(e, 0);
  const std::vector<Passed> parameters = passedIn(e, calleeAt + 1);
  const auto sizesOf = [](const std::vector<Passed>& all) {
    return llvm::map_to_vector(all, std::mem_fn(&Passed::bytes));
  };
  auto* type = functionTypeFor(e.builder.getContext(), sizesOf(results), sizesOf(parameters));
  // A failed assertion never returns, though nvcc lets the code go on.
  if (e.operand(calleeAt).name == "__assertfail") return e.leave(true);
  Value* callee = e.symbol(e.operand(calleeAt));
  if (const auto* named = llvm::dyn_cast_or_null<llvm::Function>(callee);
      callee &&
      (!named || named->getFunctionType() != type || named->getCallingConv() == llvm::CallingConv::PTX_Kernel))
    return e.reject();
  const bool returns = !type->getReturnType()->isVoidTy();
  llvm::SmallVector<Value*> arguments;
  for (const Passed& result : results)
    if (!returns) arguments.push_back(result.variable);
  for (const Passed& parameter : parameters) arguments.push_back(valueOf(e, parameter));
  if (llvm::is_contained(arguments, nullptr)) return e.reject();
  Value* returned = e.builder.CreateCall(type, callee ? callee : e.pointer(calleeAt, 0), arguments);
  if (returns && results.front().variable)
    e.builder.CreateStore(returned, results.front().variable);
  else if (returns)
    e.write(*results.front().operand, returned);
}

const Instruction CallTable[] = {
    {"call", callFunction},
    {"ret", [](Emitter& e) { e.jumpTo({.name = ReturnLabel.str()}); }},
    // The reader of modules has put the labels in the place of their list's name.
    {"brx.idx", [](Emitter& e) { e.isInline() ? e.reject() : e.jumpToOneOf(e.read(0, 32), e.elements(1)); }},
    {"branchtargets", harmless},
    {"calltargets", harmless},
    {"callprototype", harmless},
};

} // namespace

llvm::FunctionType* functionTypeFor(llvm::LLVMContext& context, llvm::ArrayRef<uint64_t> results,
                                    llvm::ArrayRef<uint64_t> parameters) {
  const bool returns = results.size() == 1 && travelsByValue(results.front());
  llvm::SmallVector<llvm::Type*> types(returns ? 0 : results.size(), llvm::PointerType::getUnqual(context));
  for (const uint64_t bytes : parameters) types.push_back(travellingType(context, bytes));
  return llvm::FunctionType::get(returns ? travellingType(context, results.front()) : llvm::Type::getVoidTy(context),
                                 types, false);
}

std::span<const Instruction> callInstructions() { return CallTable; }

} // namespace smemlint::ptx
