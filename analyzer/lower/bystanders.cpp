#include "analyzer/lower/bystanders.h"

#include "analyzer/device/primitive.h"
#include "analyzer/lower/builtins.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace smemlint::lower {

using namespace ir;

namespace {

bool mayPointToShared(const llvm::Value* value) {
  if (device::inSharedSpace(*value)) return true;
  return llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(value) &&
         llvm::any_of(llvm::cast<llvm::User>(value)->operand_values(), mayPointToShared);
}

bool isHarmless(Opcode code) {
  return (isPure(code) && !has(code, property::OfCluster)) || isIn(code, Family::Collective, Family::Access) ||
         code == Opcode::Fence || code == Opcode::Assume;
}

} // namespace

std::optional<LaunchHints> Bystanders::hintsOf(const Kernel& kernel, llvm::Module& module) {
  llvm::Function* function = module.getFunction(kernel.mangled);
  if (!function || llvm::any_of(kernel.parameters, [](const Parameter& each) { return each.pointee.has_value(); }))
    return std::nullopt;
  const auto summary = summaryOf(*function);
  return summary ? std::optional(LaunchHints{.usesAxis = summary->usesAxis}) : std::nullopt;
}

// A function that is still being looked at may matter, so recursion takes the long way.
std::optional<Bystanders::Summary> Bystanders::summaryOf(llvm::Function& function) {
  if (const auto [entry, added] = known.try_emplace(&function); !added) return entry->second;
  if (function.isDeclaration() || brokenFunctions.contains(function.getName().str())) return std::nullopt;
  lowerBuiltins(function, index);
  Summary summary;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (llvm::any_of(instruction.operand_values(), mayPointToShared) || (call && !addCall(*call, summary)))
      return std::nullopt;
  }
  return known[&function] = summary;
}

bool Bystanders::addCall(const llvm::CallBase& call, Summary& summary) {
  if (const auto primitive = device::primitiveOf(call)) {
    if (primitive->code == Opcode::Special && primitive->mode.variant < variantOf(Special::BlockShape))
      summary.readsAxis[primitive->mode.variant] = true;
    return isHarmless(primitive->code) &&
           (primitive->mode.kind <= SiteKind::Atomic || primitive->mode.kind == SiteKind::Control);
  }
  if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&call))
    return llvm::isa<llvm::MemIntrinsic>(call) || intrinsic->isAssumeLikeIntrinsic() ||
           intrinsic->getIntrinsicID() == llvm::Intrinsic::trap ||
           (call.doesNotAccessMemory() && !call.getType()->isVoidTy());
  const auto callee = call.getCalledFunction() ? summaryOf(*call.getCalledFunction()) : std::nullopt;
  if (!callee) return false;
  const auto* location = call.getDebugLoc().get();
  for (size_t axis = 0; axis < 3; ++axis)
    summary.usesAxis[axis] |= callee->usesAxis[axis] ||
                              (callee->readsAxis[axis] && location && !index.isLibrary(location->getFilename().str()));
  return true;
}

} // namespace smemlint::lower
