#include "analyzer/host/unknown_code.h"

#include "analyzer/model/host_marks.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Operator.h>

namespace smemlint::host {
namespace {

using llvm::dyn_cast;
using Objects = llvm::SetVector<ObjectId>;

bool hasParameterMark(const Call& call, unsigned index, llvm::StringRef mark) {
  return call.callee && call.callee->getAttributes().hasParamAttr(index, mark);
}

bool isResultSlot(const Call& call, unsigned index) {
  return call.callee && call.callee->hasParamAttribute(index, llvm::Attribute::StructRet);
}

bool isOnlyRead(const Call& call, unsigned index) {
  return hasParameterMark(call, index, mark::Constant) || (call.site && call.site->isByValArgument(index));
}

/// How many bytes of its object the callee may touch through an argument.
int64_t extentOf(const Call& call, unsigned index) {
  if (int64_t bytes = 0;
      hasParameterMark(call, index, mark::Extent) &&
      llvm::to_integer(call.callee->getAttributes().getParamAttr(index, mark::Extent).getValueAsString(), bytes))
    return bytes;
  if (!call.site) return Farthest;
  const llvm::DataLayout& layout = call.host.module.getDataLayout();
  if (llvm::Type* result = call.site->getParamStructRetType(index)) return layout.getTypeAllocSize(result);
  // The address of a member, or the start of an array that is one.
  const auto* member = dyn_cast<llvm::GEPOperator>(call.site->getArgOperand(index));
  if (member && member->getSourceElementType()->isArrayTy() && member->hasAllZeroIndices())
    member = dyn_cast<llvm::GEPOperator>(member->getPointerOperand());
  const bool isMember = member && member->getSourceElementType()->isStructTy() && member->getNumIndices() > 1;
  // `void*` with a length is how a whole struct is read through its first member.
  if (!isMember || hasParameterMark(call, index, mark::Untyped)) return Farthest;
  return layout.getTypeAllocSize(member->getResultElementType());
}

void handOut(Interpreter& host, const Objects& objects) {
  for (const ObjectId object : objects) {
    host.memory.escape(object);
    if (const auto* function = llvm::dyn_cast_or_null<llvm::Function>(host.memory[object].global);
        function && !function->isDeclaration() && host.references.mayLaunch(*function))
      host.seen.unfollowed.insert(function);
  }
}

void forgetVariables(Interpreter& host, State& state, const Globals& variables, Origin origin) {
  for (const ObjectId object : reachedFrom(host.memory, state, variables.getArrayRef()))
    host.memory.forget(state, object, origin);
}

/// Unknown code may call the program's functions that it has been given, which can then write their variables.
Objects reachedByCallbacks(Interpreter& host, const State& state, llvm::ArrayRef<ObjectId> given) {
  Globals variables;
  for (const ObjectId object : given)
    if (const auto* function = llvm::dyn_cast_or_null<llvm::Function>(host.memory[object].global))
      variables.insert_range(host.references.writtenBelow(*function));
  return reachedFrom(host.memory, state, variables.getArrayRef());
}

void runEscapedFunctions(Interpreter& host, State& state) {
  host.memory.spreadEscapes(state);
  for (const ObjectId object : reachedByCallbacks(host, state, host.memory.escapedFunctions()))
    host.memory.forget(state, object, Lost);
}

/// As in `if (threads > 32) die("too many");`.
bool looksLikeComplaint(const Call& call) {
  const llvm::BasicBlock* block = call.site ? call.site->getParent() : nullptr;
  if (const auto* invoke = llvm::dyn_cast_or_null<llvm::InvokeInst>(call.site)) block = invoke->getNormalDest();
  const llvm::BasicBlock* before = block ? call.site->getParent()->getSinglePredecessor() : nullptr;
  return before && call.type().getReturnType()->isVoidTy() && llvm::isa<llvm::BranchInst>(before->getTerminator()) &&
         !before->getSingleSuccessor() && llvm::is_contained(llvm::successors(before), block->getSingleSuccessor());
}

/// As in `require(threads <= 32, "too many")`: it is given values, and has nothing to write or to return.
bool looksLikeCheck(const Call& call) {
  const auto isValue = [&](unsigned index) { return !call.arguments[index]->hasPointer || isOnlyRead(call, index); };
  return call.type().getReturnType()->isVoidTy() && !call.type().isVarArg() && !call.arguments.empty() &&
         llvm::all_of(llvm::seq<unsigned>(call.arguments.size()), isValue);
}

void writeThroughArguments(Call& call, Origin origin, bool keepsPointers) {
  Memory& memory = call.host.memory;
  const bool givesPointer = call.type().getReturnType()->isPointerTy();
  Objects nested;
  for (const auto& [index, argument] : llvm::enumerate(call.arguments)) {
    if (!argument->hasPointer) continue;
    const bool isRecord = hasParameterMark(call, index, mark::Record);
    const bool writes = !isOnlyRead(call, index);
    for (const auto& [condition, object, offset] : memory.resolve(call.state, argument)) {
      if (!object) continue;
      const int64_t start = offset->isKnown() ? offset->integer() : -Farthest;
      const int64_t end = offset->isKnown() ? std::min(Farthest, start + extentOf(call, index)) : Farthest;
      Objects own;
      own.insert(*object);
      memory.addReachable(call.state, Bytes::overlapping(memory.contentsOf(call.state, *object), start, end), own);
      const Object::Kind kind = memory[*object].kind;
      // A library keeps only nodes on the heap, and gives back only pointers into text and other arrays.
      const bool isKept = keepsPointers ? writes && !isResultSlot(call, index)
                          : isRecord    ? writes && kind == Object::Kind::Heap
                                        : givesPointer && writes;
      nested.insert_range(llvm::drop_begin(own, kind == Object::Kind::Function ? 0 : 1));
      if (isKept) memory.escape(*object);
      if (writes && kind == Object::Kind::Foreign && !isRecord) memory.forgetEscaped(call.state, Lost);
      if (writes) memory.forget(call.state, *object, origin, start, end);
    }
  }
  handOut(call.host, nested);
  const auto leadsToLaunch = [&](ObjectId object) {
    const auto* function = llvm::dyn_cast_or_null<llvm::Function>(memory[object].global);
    return function && (hasMark(*function, mark::Kernel) || call.host.references.mayLaunch(*function));
  };
  if (call.callee && keepsPointers && llvm::any_of(nested, leadsToLaunch)) call.host.seen.decisive.insert(call.callee);
  const auto isCallback = [&](ObjectId object) {
    return memory[object].kind == Object::Kind::Function && !memory[object].global->isDeclaration();
  };
  if (!keepsPointers && llvm::any_of(nested, isCallback)) {
    call.host.seen.sharedWithCallbacks.insert_range(reachedByCallbacks(call.host, call.state, nested.getArrayRef()));
    for (const auto& [index, argument] : llvm::enumerate(call.arguments))
      if (hasParameterMark(call, index, mark::Untyped) && !isOnlyRead(call, index))
        memory.addReachable(call.state, argument, call.host.seen.sharedWithCallbacks);
  }
  for (const ObjectId object : nested) memory.forget(call.state, object, keepsPointers ? origin : Lost);
}

/// The same arguments, pointing to the same contents, give the same result.
Term callAccessor(Call& call, Origin origin) {
  Memory& memory = call.host.memory;
  std::vector<const void*> key{call.callee};
  for (const Term argument : call.arguments) {
    key.push_back(call.host.terms.plain(argument));
    Objects reached;
    if (argument->hasPointer) memory.resolve(call.state, argument);
    memory.addReachable(call.state, argument, reached);
    for (const ObjectId object : reached)
      for (const Piece& piece : memory.bytes.slice(memory.contentsOf(call.state, object), -Farthest, Farthest))
        key.insert(key.end(), {piece.value, piece.filling});
  }
  Term& result = call.host.repeatedResults[key];
  if (!result) result = memory.unknown(origin, *call.type().getReturnType(), call.arguments);
  return result;
}

} // namespace

Objects reachedFrom(Memory& memory, const State& state, llvm::ArrayRef<const llvm::GlobalValue*> variables) {
  Objects reached;
  for (const llvm::GlobalValue* variable : variables)
    memory.addReachable(state, memory.addressOf(memory.objectOf(*variable)), reached);
  reached.remove_if([&](ObjectId object) { return memory[object].isSettled; });
  return reached;
}

std::vector<ObjectId> functionsInReachOf(const Call& call) {
  Memory& memory = call.host.memory;
  Objects reached = reachedFrom(memory, call.state, call.host.references.writtenBelow(*call.callee).getArrayRef());
  for (const Term argument : call.arguments) memory.addReachable(call.state, argument, reached);
  reached.remove_if([&](ObjectId object) { return memory[object].kind != Object::Kind::Function; });
  return {reached.begin(), reached.end()};
}

const Globals& changeableFromOutside(Interpreter& host) {
  host.steps += host.module.size() / 16;
  const auto [entry, added] = host.changeable.try_emplace(host.runningExternals());
  Globals& variables = entry->second;
  if (!added) return variables;
  for (const llvm::GlobalVariable& variable : host.module.globals()) {
    const bool isVisible =
        variable.hasAttribute(mark::Device) ? variable.hasAttribute(mark::Offered) : !variable.hasLocalLinkage();
    if (isVisible && variable.hasAttribute(mark::Name) && !variable.isConstant() &&
        !variable.hasAttribute(mark::Library) && !variable.use_empty())
      variables.insert(&variable);
  }
  for (const llvm::Function& function : host.module)
    if (!function.isDeclaration() && function.hasExternalLinkage() && !host.isRunning(function))
      for (const llvm::GlobalValue* global : host.references.writtenBelow(function))
        if (!hasMark(*global, mark::Library)) variables.insert(global);
  return variables;
}

void mayThrow(Interpreter& host, State& state, std::vector<State>& thrown) {
  if (host.catching > 0) thrown.push_back(host.split(state, host.terms.unknown({HostOp::Input, true}, Flag)));
}

Term callUnknown(Call& call, Origin origin) {
  Interpreter& host = call.host;
  const bool isAssembly = call.site && call.site->isInlineAsm();
  const bool isLibrary = isAssembly || (call.callee && hasMark(*call.callee, mark::Library));
  if (call.callee && !isLibrary) {
    host.seen.undefinedCalled.insert(call.callee);
    origin.cause = {call.callee};
  }
  if (call.callee && hasMark(*call.callee, mark::Accessor) && origin == Unseen) return callAccessor(call, origin);
  writeThroughArguments(call, origin, !isLibrary);
  meetCallbacks(host, call.state);
  const bool complains = !isLibrary && looksLikeComplaint(call);
  if (call.callee && !isLibrary && (complains || looksLikeCheck(call)))
    host.seen.possibleChecks.try_emplace(call.callee, host.seen.launches.size());
  if (complains && call.state.path) {
    if (call.callee) host.seen.decisive.insert(call.callee);
    call.state.path = host.paths.assume(call.state.path, host.terms.unknown(Unseen, Flag, call.state.path->exact));
  }
  if (!isLibrary) {
    Origin sideEffect = call.callee ? origin : Lost;
    sideEffect.cause.hasSideEffect = true;
    runEscapedFunctions(host, call.state);
    forgetVariables(host, call.state, call.callee ? changeableFromOutside(host) : host.references.written(),
                    sideEffect);
    host.memory.forgetEscaped(call.state, sideEffect);
  }
  const bool isOfC = isLibrary && (isAssembly || !call.callee->getName().starts_with("_Z"));
  if (!isOfC && !(call.site && call.site->doesNotThrow())) mayThrow(host, call.state, call.thrown);
  llvm::Type& result = *call.type().getReturnType();
  if (isLibrary && result.isPointerTy()) origin = {origin.op == HostOp::Input ? origin.op : HostOp::Lost, true};
  return host.memory.unknown(origin, result, origin == Input ? llvm::ArrayRef<Term>() : call.arguments);
}

void skipCode(Interpreter& host, State& state, const SkippedCode& code, std::vector<State>& thrown) {
  Memory& memory = host.memory;
  Globals named = code.named;
  for (const llvm::GlobalValue* global : code.named)
    if (const auto* function = dyn_cast<llvm::Function>(global)) named.insert_range(host.references.below(*function));
  Objects reached;
  for (const Term pointer : code.written) memory.addReachable(state, pointer, reached);
  std::vector<Term> read = code.read;
  Globals variables;
  for (const llvm::GlobalValue* global : named) {
    if (host.references.written().contains(global)) variables.insert(global);
    if (llvm::isa<llvm::GlobalVariable>(global) && !hasMark(*global, mark::Library))
      read.push_back(memory.addressOf(memory.objectOf(*global)));
    if (global->isDeclaration() && llvm::isa<llvm::Function>(global) && !hasMark(*global, mark::Library) &&
        !hasMark(*global, mark::Kernel))
      variables.insert_range(changeableFromOutside(host));
  }
  for (const Term pointer : read)
    for (const Target& target : memory.resolve(state, pointer))
      if (target.object) memory.addReachable(state, memory.contentsOf(state, *target.object), reached);
  for (const ObjectId object : reached) memory.escape(object);
  runEscapedFunctions(host, state);
  meetCallbacks(host, state);
  meetOtherThreads(host, state);
  forgetVariables(host, state, variables, Lost);
  memory.forgetEscaped(state, Lost);
  mayThrow(host, state, thrown);
}

Term skipCall(Call& call) {
  if (call.host.references.mayLaunch(*call.callee)) call.host.seen.unfollowed.insert(call.callee);
  SkippedCode code;
  code.named.insert(call.callee);
  for (const auto& [index, argument] : llvm::enumerate(call.arguments))
    if (argument->hasPointer) (isOnlyRead(call, index) ? code.read : code.written).push_back(argument);
  skipCode(call.host, call.state, code, call.thrown);
  return call.host.memory.unknown(Lost, *call.type().getReturnType(), call.arguments);
}

void meetCallbacks(Interpreter& host, State& state) {
  for (const ObjectId object : host.seen.sharedWithCallbacks) host.memory.forget(state, object, Lost);
}

void meetOtherThreads(Interpreter& host, State& state) {
  for (const ObjectId object : host.seen.sharedWithThreads) host.memory.forget(state, object, Lost);
}

} // namespace smemlint::host
