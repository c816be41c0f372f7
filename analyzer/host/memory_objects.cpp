// Makes objects, gives them their first contents, and finds those that a pointer leads to.
#include "analyzer/host/memory.h"
#include "analyzer/model/host_marks.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Operator.h>

namespace smemlint::host {
namespace {

using llvm::dyn_cast;
using Kind = Object::Kind;

constexpr size_t MaxTargets = 512;
constexpr uint64_t MaxTableLength = 4096;
constexpr int64_t MaxNamedBytes = 256;

Origin originOf(Term unknown) {
  return unknown->op == HostOp::Lost || !unknown->isUnknown() ? Lost
                                                              : Origin{.op = unknown->op, .cause = unknown->cause};
}

} // namespace

std::optional<Scalar> scalarOf(const llvm::Type& type) {
  if (type.isPointerTy()) return Pointer;
  if (!type.isIntegerTy() && !type.isFloatingPointTy()) return std::nullopt;
  return Scalar{type.isIntegerTy() ? Scalar::Kind::Integer : Scalar::Kind::Real, type.getScalarSizeInBits()};
}

Memory::Memory(Terms& terms, Paths& paths, const llvm::DataLayout& layout, uint64_t& work)
    : bytes(terms, [this](Term pointer) { escape(pointer); }), terms(terms), paths(paths), layout(layout), work(work) {}

Term Memory::allocate(Object object) {
  objects.push_back(std::move(object));
  return addressOf(objects.size() - 1);
}

ObjectId Memory::objectOf(const llvm::GlobalValue& global) {
  const llvm::GlobalValue* own = global.getAliaseeObject() ? global.getAliaseeObject() : &global;
  const auto [entry, added] = globals.try_emplace(own, objects.size());
  if (!added) return entry->second;
  Object& object = objects.emplace_back(Object{.kind = Kind::Function, .global = own, .isConstant = true});
  if (const auto* variable = dyn_cast<llvm::GlobalVariable>(own)) {
    object.kind = Kind::Global;
    object.isSettled = variable->hasAttribute(mark::Settled);
    object.onDevice = variable->hasAttribute(mark::Device);
    object.isConstant = variable->isConstant() && !object.onDevice;
    if (variable->hasInitializer()) object.size = layout.getTypeAllocSize(variable->getValueType());
  }
  return entry->second;
}

const Contents& Memory::contentsOf(const State& state, ObjectId object) {
  if (const Contents* changed = state.objects.find(object)) return *changed;
  Object& own = objects[object];
  if (!own.initial.empty()) return own.initial;
  const auto* variable = llvm::dyn_cast_or_null<llvm::GlobalVariable>(own.global);
  if (own.kind == Kind::Function || (variable && variable->hasInitializer()))
    own.initial = {bytes.filled(Filling::Kind::Zero)};
  else if (variable || own.kind == Kind::Foreign)
    own.initial = {bytes.filled(Filling::Kind::Unknown,
                                variable ? Origin{.op = HostOp::Unseen, .cause = {variable}} : originOf(own.base))};
  else
    own.initial = {bytes.filled(Filling::Kind::Unwritten)};
  if (variable && variable->hasInitializer())
    writeConstant(*variable->getInitializer(), 0, own.size <= MaxNamedBytes, own.initial);
  return own.initial;
}

void Memory::writeConstant(const llvm::Constant& constant, int64_t at, bool names, Contents& into) {
  llvm::Type& type = *constant.getType();
  const int64_t end = at + static_cast<int64_t>(layout.getTypeStoreSize(&type));
  const auto scalar = scalarOf(type);
  if (end == at || (!scalar && constant.isNullValue())) return;
  const auto* data = dyn_cast<llvm::ConstantDataSequential>(&constant);
  const uint64_t length = data ? data->getNumElements() : constant.getNumOperands();
  work += std::min(length, MaxTableLength);
  if (llvm::isa<llvm::UndefValue>(constant) || (data && length > MaxTableLength))
    return bytes.write(into, bytes.filled(Filling::Kind::Unknown, data ? Lost : Unseen, at, end));
  if (scalar) {
    const Term value = valueOf(constant);
    return bytes.write(into, Piece{at, end, names ? terms.named(value, &into) : value, *scalar});
  }
  for (unsigned index = 0; index < length; ++index) {
    const llvm::Constant& part = *constant.getAggregateElement(index);
    auto* record = dyn_cast<llvm::StructType>(&type);
    const uint64_t offset = record ? layout.getStructLayout(record)->getElementOffset(index)
                                   : index * layout.getTypeAllocSize(part.getType());
    writeConstant(part, at + static_cast<int64_t>(offset), names, into);
  }
}

Term Memory::unknown(Origin origin, const llvm::Type& type, llvm::ArrayRef<Term> from) {
  if (type.isVoidTy()) return terms.constant(0);
  if (const auto scalar = scalarOf(type)) return terms.unknown(origin, *scalar, from);
  return allocate({.kind = Kind::Value, .initial = {bytes.filled(Filling::Kind::Unknown, origin)}});
}

Term Memory::valueOf(const llvm::Constant& constant) {
  if (const Term known = constants.lookup(&constant)) return known;
  Term value = nullptr;
  const auto scalar = scalarOf(*constant.getType());
  const auto* integer = dyn_cast<llvm::ConstantInt>(&constant);
  const auto* real = dyn_cast<llvm::ConstantFP>(&constant);
  llvm::APInt offset(64, 0);
  if (llvm::isa<llvm::UndefValue>(constant)) return unknown(Lost, *constant.getType());
  if (!scalar) {
    Contents contents{bytes.filled(Filling::Kind::Zero)};
    writeConstant(constant, 0, false, contents);
    value = allocate({.kind = Kind::Value, .initial = std::move(contents)});
  } else if (constant.isNullValue()) {
    value = terms.constant(0);
  } else if (integer && scalar->bits <= 64) {
    value = terms.constant(scalar->bits == 1 ? 1 : integer->getSExtValue());
  } else if (real && (scalar->bits == 32 || scalar->bits == 64)) {
    value = terms.constant(real->getValueAPF().convertToDouble());
  } else if (const auto* global = dyn_cast<llvm::GlobalValue>(&constant)) {
    value = addressOf(objectOf(*global));
  } else if (const auto* step = dyn_cast<llvm::GEPOperator>(&constant);
             step && step->accumulateConstantOffset(layout, offset)) {
    value = terms.add(valueOf(*llvm::cast<llvm::Constant>(step->getPointerOperand())), offset.getSExtValue());
  } else if (const auto* cast = dyn_cast<llvm::ConstantExpr>(&constant); cast && cast->isCast() && scalar->bits == 64) {
    value = valueOf(*cast->getOperand(0));
  } else {
    for (const llvm::Value* part : constant.operand_values())
      if (const auto* inner = dyn_cast<llvm::Constant>(part)) escape(valueOf(*inner));
    value = terms.unknown(Lost, *scalar);
  }
  return constants[&constant] = value;
}

ObjectId Memory::foreign(Term pointer) {
  if (const auto known = foreigners.find(pointer); known != foreigners.end()) return known->second;
  const ObjectId object = foreigners[pointer] = objects.size();
  objects.push_back({.kind = Kind::Foreign, .base = pointer});
  escape(object);
  escape(pointer);
  return object;
}

void Memory::eachObject(Term value, llvm::DenseSet<Term>& seen, llvm::function_ref<void(ObjectId)> visit) {
  if (!value->hasPointer || seen.contains(value)) return;
  walk(value, [&](Term part) {
    if (!part->hasPointer || !seen.insert(part).second) return false;
    if (part->op == HostOp::Constant && part->pointer) {
      const auto object = static_cast<uint64_t>(part->integer() - FirstAddress) / ObjectSpan;
      if (object < objects.size()) visit(object);
    } else if (const auto known = foreigners.find(part); known != foreigners.end()) {
      visit(known->second);
    }
    return true;
  });
}

bool Memory::resolve(const State& state, Term pointer, Term offset, Term condition, Targets& into) {
  if (into.size() >= MaxTargets) return false;
  ++work;
  if (pointer->op == HostOp::Select) {
    const Term test = pointer->operand(0);
    if (const auto decided = paths.decide(state.path, test))
      return resolve(state, pointer->operand(*decided ? 1 : 2), offset, condition, into);
    return resolve(state, pointer->operand(1), offset, terms.both(condition, test), into) &&
           resolve(state, pointer->operand(2), offset, terms.both(condition, terms.negate(test)), into);
  }
  if (pointer->op == HostOp::Add && pointer->operand(0)->pointer != pointer->operand(1)->pointer) {
    const size_t side = pointer->operand(0)->pointer ? 0 : 1;
    return resolve(state, pointer->operand(side), terms.add(offset, pointer->operand(1 - side)), condition, into);
  }
  const auto object = static_cast<uint64_t>(pointer->integer() - FirstAddress) / ObjectSpan;
  if (!pointer->isKnown())
    into.push_back({condition, foreign(pointer), offset});
  else if (pointer->pointer && object < objects.size())
    into.push_back({condition, object, terms.add(offset, pointer->integer() - addressOf(object)->integer())});
  else
    into.push_back({condition, std::nullopt, terms.add(offset, pointer)});
  return true;
}

Targets Memory::resolve(const State& state, Term pointer) {
  Targets targets;
  if (resolve(state, pointer, terms.constant(0), terms.truth(true), targets)) return targets;
  return {{terms.truth(true), foreign(pointer), terms.constant(0)}};
}

Term Memory::isNull(const State& state, Term pointer) {
  Term null = terms.truth(false);
  for (const auto& [condition, object, offset] : resolve(state, pointer)) {
    const Term number = object ? objects[*object].base : offset;
    if (number) null = terms.either(null, terms.both(condition, terms.negate(number)));
  }
  return null;
}

Term Memory::distance(const State& state, Term to, Term from) {
  const Term difference = terms.apply(HostOp::Subtract, to, from);
  if (!difference->hasPointer && difference->newest == 0) return difference;
  const Targets ends = resolve(state, to);
  const Targets starts = resolve(state, from);
  Term result = nullptr;
  for (const Target& end : ends)
    for (const Target& start : starts) {
      const auto isForeign = [&](const Target& each) { return each.object && objects[*each.object].base; };
      if (ends.size() * starts.size() > MaxTargets / 8 ||
          (end.object != start.object && (isForeign(end) || isForeign(start))))
        return terms.standIn(difference, difference->hasLost ? Lost : Unseen, Size);
      // Pointers into different objects are only ever tested for being equal.
      const Term own = end.object == start.object ? terms.apply(HostOp::Subtract, end.offset, start.offset)
                                                  : terms.constant(end.object > start.object ? Farthest : -Farthest);
      result = result ? terms.select(terms.both(end.condition, start.condition), own, result) : own;
    }
  return result;
}

void Memory::escape(ObjectId object) {
  if (std::exchange(objects[object].escaped, true)) return;
  escapedObjects.push_back(object);
  if (objects[object].kind == Kind::Function) escapedCode.push_back(object);
}

void Memory::escape(Term value) {
  eachObject(value, escapedTerms, [&](ObjectId object) { escape(object); });
}

void Memory::spreadEscapes(const State& state) {
  const auto spreadFrom = [&](ObjectId object) {
    Bytes::eachPointer(contentsOf(state, object), [&](Term pointer) { escape(pointer); });
  };
  for (const ObjectId object : state.objects.differences(spread.objects))
    if (objects[object].escaped) spreadFrom(object);
  for (; spread.count < escapedObjects.size(); ++spread.count) {
    const ObjectId object = escapedObjects[spread.count];
    if (!objects[object].isConstant) escapedVariables.push_back(object);
    spreadFrom(object);
  }
  spread.objects = state.objects;
  work += escapedObjects.size();
}

void Memory::release(State& state, llvm::ArrayRef<ObjectId> locals) {
  const bool hasEscaped = llvm::any_of(locals, [&](ObjectId object) { return objects[object].escaped; });
  if (hasEscaped) spreadEscapes(state);
  for (const ObjectId object : locals) {
    state.objects.reset(object);
    objects[object].isConstant = true;
  }
  if (hasEscaped) std::erase_if(escapedVariables, [&](ObjectId object) { return objects[object].isConstant; });
}

void Memory::abandon(ObjectId first) {
  std::erase_if(escapedObjects, [&](ObjectId object) {
    objects[object].escaped = !isAbandoned(object, first);
    return !objects[object].escaped;
  });
  // A variable may give the same unknown pointer again.
  for (auto each = foreigners.begin(); each != foreigners.end(); ++each)
    if (each->second >= first) foreigners.erase(each);
  escapedTerms.clear();
  escapedVariables.clear();
  spread = {};
}

void Memory::addReachable(const State& state, llvm::ArrayRef<Piece> pieces, llvm::SetVector<ObjectId>& found) {
  size_t next = found.size();
  llvm::DenseSet<Term> seen;
  const auto add = [&](Term pointer) { eachObject(pointer, seen, [&](ObjectId object) { found.insert(object); }); };
  for (Bytes::eachPointer(pieces, add); next < found.size(); ++next, ++work)
    Bytes::eachPointer(contentsOf(state, found[next]), add);
}

void Memory::addReachable(const State& state, Term value, llvm::SetVector<ObjectId>& found) {
  addReachable(state, Piece{.value = value}, found);
}

} // namespace smemlint::host
