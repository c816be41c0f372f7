#include "analyzer/host/references.h"

#include "analyzer/model/host_marks.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace smemlint::host {
namespace {

using llvm::dyn_cast;
using llvm::isa;

void addUsers(const llvm::Value& value, Globals& into) {
  for (const llvm::User* user : value.users())
    if (const auto* instruction = dyn_cast<llvm::Instruction>(user))
      into.insert(instruction->getFunction());
    else if (const auto* global = dyn_cast<llvm::GlobalValue>(user))
      into.insert(global);
    else
      addUsers(*user, into);
}

bool callsIndirectly(const llvm::Instruction& instruction) {
  const auto* call = dyn_cast<llvm::CallBase>(&instruction);
  return call && call->isIndirectCall();
}

} // namespace

bool hasMark(const llvm::GlobalValue& global, llvm::StringRef mark) {
  // Bitcode does not keep the attributes of intrinsics.
  if (const auto* function = dyn_cast<llvm::Function>(&global))
    return function->isIntrinsic() ? mark == mark::Library : function->hasFnAttribute(mark);
  const auto* variable = dyn_cast<llvm::GlobalVariable>(&global);
  return variable && variable->hasAttribute(mark);
}

llvm::StringRef markOf(const llvm::GlobalValue& global, llvm::StringRef mark) {
  if (!hasMark(global, mark)) return {};
  const auto* function = dyn_cast<llvm::Function>(&global);
  return (function ? function->getFnAttribute(mark) : llvm::cast<llvm::GlobalVariable>(global).getAttribute(mark))
      .getValueAsString();
}

Globals withReferrers(Globals globals) {
  for (size_t next = 0; next < globals.size(); ++next) addUsers(*globals[next], globals);
  return globals;
}

void addNamed(const llvm::User& user, Globals& into) {
  for (const llvm::Value* operand : user.operand_values())
    if (const auto* global = dyn_cast<llvm::GlobalValue>(operand))
      into.insert(global);
    else if (const auto* constant = dyn_cast<llvm::Constant>(operand))
      addNamed(*constant, into);
}

bool mayBeWrittenThrough(const llvm::Value& pointer, llvm::function_ref<bool(const llvm::User&)> counts) {
  return llvm::any_of(pointer.uses(), [&](const llvm::Use& use) {
    const llvm::User& user = *use.getUser();
    if (counts && !counts(user)) return false;
    if (isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator>(user)) return mayBeWrittenThrough(user, counts);
    if (const auto* list = dyn_cast<llvm::ConstantArray>(&user); list && list->hasOneUser())
      return !list->user_back()->getName().starts_with("llvm.");
    return !isa<llvm::LoadInst, llvm::ICmpInst>(user) && (!isa<llvm::MemTransferInst>(user) || use.getOperandNo() != 1);
  });
}

References::References(const llvm::Module& module, const Globals& launchFunctions)
    : byName(withReferrers(launchFunctions)), launchers(byName) {
  for (const llvm::GlobalValue* launcher : launchers)
    if (const auto* function = dyn_cast<llvm::Function>(launcher); function && function->hasAddressTaken()) {
      launchPointers = true;
      launcherPointers |= !function->isDeclaration();
    }
  if (launcherPointers) {
    for (const llvm::Function& function : module)
      if (llvm::any_of(llvm::instructions(function), callsIndirectly)) launchers.insert(&function);
    launchers = withReferrers(std::move(launchers));
  }
  for (const llvm::GlobalVariable& variable : module.globals())
    if (!variable.isConstant() && mayBeWrittenThrough(variable))
      (variable.hasAttribute(mark::Settled) ? settledVariables : writtenVariables).insert(&variable);
}

bool References::mayLaunch(const llvm::Instruction& instruction) const {
  Globals named;
  addNamed(instruction, named);
  return (launcherPointers && callsIndirectly(instruction)) ||
         llvm::any_of(named, [&](const llvm::GlobalValue* global) { return mayLaunch(*global); });
}

const Globals& References::below(const llvm::Function& function) {
  Globals& found = closures[&function];
  if (!found.insert(&function)) return found;
  for (size_t next = 0; next < found.size(); ++next) {
    const auto* callee = dyn_cast<llvm::Function>(found[next]);
    if (!callee) addNamed(*found[next], found);
    if (callee)
      for (const llvm::Instruction& instruction : llvm::instructions(*callee)) addNamed(instruction, found);
  }
  return found;
}

const Globals& References::writtenBelow(const llvm::Function& function) {
  const auto [entry, added] = writtenClosures.try_emplace(&function);
  if (added)
    for (const llvm::GlobalValue* global : below(function))
      if (writtenVariables.contains(global) || settledVariables.contains(global)) entry->second.insert(global);
  return entry->second;
}

} // namespace smemlint::host
