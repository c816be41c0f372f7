#include "analyzer/host/any_time.h"

#include "analyzer/host/unknown_code.h"
#include "analyzer/model/host_marks.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace smemlint::host {
namespace {

constexpr size_t MaxDefaults = 16;

/// Whether the address is used for more than loading and storing there.
bool mayBeKept(const llvm::Value& address) {
  return llvm::any_of(address.uses(), [](const llvm::Use& use) {
    const llvm::User& user = *use.getUser();
    if (llvm::isa<llvm::GEPOperator>(user)) return mayBeKept(user);
    if (llvm::isa<llvm::StoreInst>(user)) return use.getOperandNo() != llvm::StoreInst::getPointerOperandIndex();
    return !llvm::isa<llvm::LoadInst, llvm::ICmpInst, llvm::MemIntrinsic>(user);
  });
}

void forgetVariable(Interpreter& host, State& state, const llvm::GlobalValue& variable, Origin origin) {
  Memory& memory = host.memory;
  const ObjectId own = memory.objectOf(variable);
  const Contents before = memory.contentsOf(state, own);
  for (const ObjectId object : reachedFrom(memory, state, &variable)) memory.forget(state, object, origin);
  // A default is still the likeliest value.
  for (const Piece& piece : before)
    if (piece.value && piece.type.kind == Scalar::Kind::Integer && !piece.value->is(0) && before.size() <= MaxDefaults)
      memory.store(
          state, host.terms.add(memory.addressOf(own), piece.start),
          host.terms.select(host.terms.unknown(origin, Flag), piece.value, host.terms.unknown(origin, piece.type)),
          piece.type);
}

} // namespace

State stateAtAnyTime(Interpreter& host, State state, Origin origin, bool hasUnseenCode) {
  Memory& memory = host.memory;
  Globals variables = host.references.written();
  if (hasUnseenCode) variables.insert_range(changeableFromOutside(host));
  variables.remove_if([](const llvm::GlobalValue* variable) { return hasMark(*variable, mark::Settled); });
  // A pointer that never changes may lead to something on the heap that does.
  for (const llvm::GlobalValue* variable : host.references.settled())
    for (const ObjectId object : reachedFrom(memory, state, variable))
      if (memory[object].kind == Object::Kind::Heap && !hasMark(*variable, mark::Library))
        memory.forget(state, object, origin);
  for (const llvm::GlobalValue* variable : variables) forgetVariable(host, state, *variable, origin);
  // An earlier call may have left its address anywhere.
  for (const llvm::GlobalValue* variable : variables)
    if (!hasMark(*variable, mark::Library) && !hasMark(*variable, mark::Device) && mayBeKept(*variable))
      memory.escape(memory.objectOf(*variable));
  return state;
}

} // namespace smemlint::host
