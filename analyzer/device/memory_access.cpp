#include "analyzer/device/memory_access.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace smemlint::device {

using namespace ir;

namespace {

using llvm::dyn_cast;
using llvm::isa;

constexpr llvm::StringLiteral WholeObject = "smemlint.whole";
constexpr llvm::StringLiteral UsedBytes = "smemlint.used";

unsigned spaceOf(const llvm::Value& pointer) { return pointer.getType()->getPointerAddressSpace(); }

template <class Instruction> Order orderOfPlain(const Instruction& access) {
  if (access.isAtomic()) return orderOf(access.getOrdering());
  return access.isVolatile() ? Order::Volatile : Order::Plain;
}

void collectShared(llvm::Value* value, llvm::SmallPtrSetImpl<llvm::Value*>& seen) {
  if (!isa<llvm::ConstantExpr, llvm::ConstantAggregate, llvm::GlobalVariable>(value) || !seen.insert(value).second)
    return;
  for (llvm::Value* operand : llvm::cast<llvm::User>(value)->operands()) collectShared(operand, seen);
}

} // namespace

Order orderOf(llvm::AtomicOrdering ordering) {
  if (llvm::isAcquireOrStronger(ordering))
    return llvm::isReleaseOrStronger(ordering) ? Order::AcquireRelease : Order::Acquire;
  return llvm::isReleaseOrStronger(ordering) ? Order::Release : Order::Relaxed;
}

void markWholeObject(llvm::LoadInst& load) { load.setMetadata(WholeObject, llvm::MDNode::get(load.getContext(), {})); }

void markUsedBytes(llvm::Instruction& load, uint32_t mask) {
  auto* number = llvm::ConstantInt::get(llvm::Type::getInt32Ty(load.getContext()), mask);
  load.setMetadata(UsedBytes, llvm::MDNode::get(load.getContext(), llvm::ConstantAsMetadata::get(number)));
}

std::optional<uint32_t> usedBytesOf(const llvm::Instruction& load) {
  const llvm::MDNode* node = load.getMetadata(UsedBytes);
  if (!node) return std::nullopt;
  return llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(0))->getZExtValue();
}

std::optional<MemoryAccess> accessOf(const llvm::Instruction& instruction) {
  MemoryAccess access;
  if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
    access = {.mode = {.kind = SiteKind::Load, .order = orderOfPlain(*load)},
              .pointer = load->getOperand(0),
              .type = load->getType()};
    if (load->hasMetadata(WholeObject)) access.mode.flags = flag::WholeObject;
    access.alignment = load->getAlign().value();
  } else if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
    access = {.code = Opcode::Store,
              .mode = {.kind = SiteKind::Store, .order = orderOfPlain(*store)},
              .pointer = store->getOperand(1),
              .stored = store->getOperand(0),
              .type = store->getOperand(0)->getType()};
    access.alignment = store->getAlign().value();
  } else if (const auto primitive = primitiveOf(instruction); primitive && primitive->mode.kind != SiteKind::Control) {
    access = {.code = primitive->code, .mode = primitive->mode};
    if (access.code != Opcode::MmaRead) access.pointer = instruction.getOperand(0);
    if (access.code == Opcode::Store || access.code == Opcode::Atomic) access.stored = instruction.getOperand(1);
    if (access.code == Opcode::Load)
      access.type = instruction.getType();
    else if (access.stored)
      access.type = access.stored->getType();
    else
      access.bytes = synchronises(access.code) ? 8 : 16;
    if (access.code == Opcode::AsyncCopy)
      if (const auto* size = dyn_cast<llvm::ConstantInt>(instruction.getOperand(3)))
        access.bytes = size->getLimitedValue(16);
    access.alignment = 0;
  } else {
    return std::nullopt;
  }
  if (access.type) access.bytes = instruction.getDataLayout().getTypeStoreSize(access.type);
  if (access.code == Opcode::Atomic && access.mode.has(flag::Wide)) access.bytes = 16;
  if (access.alignment == 0) access.alignment = std::bit_floor(std::max(1U, access.bytes));
  access.alignment = std::min(access.alignment, 16U);
  return access;
}

bool isSharedVariable(const llvm::Value& value) { return isa<llvm::GlobalVariable>(value) && inSharedSpace(value); }

Origin Origins::of(const llvm::Value* pointer) {
  if (!pointer) return {.anyShared = true, .space = Space::Shared};
  // A pointer that is loaded through itself, as in a linked list, adds nothing new.
  if (const auto [entry, added] = known.try_emplace(pointer, Origin{.outside = true}); !added) return entry->second;
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  Origin origin;
  for (const auto* object : objects) {
    const auto* load = dyn_cast<llvm::LoadInst>(object);
    const auto onlyOutside = [](const Origin& from) {
      return from.objects.empty() && !from.anyShared && !from.anyLocal;
    };
    if (isSharedVariable(*object) || isa<llvm::AllocaInst>(object)) {
      origin.objects.push_back(object);
    } else if (isa<llvm::ConstantPointerNull, llvm::UndefValue>(object) && objects.size() > 1) {
      continue;
    } else if (inSharedSpace(*object)) {
      origin.anyShared = true;
    } else if (spaceOf(*object) != 0 || isa<llvm::GlobalValue, llvm::ConstantData>(object) ||
               isPrimitive(*object, Opcode::External) || (load && onlyOutside(of(load->getPointerOperand())))) {
      origin.outside = true;
    } else {
      origin.anyShared |= namesSharedVariables;
      origin.anyLocal = origin.outside = true;
    }
  }
  const auto shared = [](const llvm::Value* object) { return isSharedVariable(*object); };
  if (inSharedSpace(*pointer) || (!origin.outside && llvm::all_of(origin.objects, shared)))
    origin.space = Space::Shared;
  else if (spaceOf(*pointer) == 0 && (origin.anyShared || llvm::any_of(origin.objects, shared)))
    origin.space = Space::Either;
  origin.anyShared |= origin.space == Space::Shared && origin.outside;
  return known[pointer] = origin;
}

bool Origins::mayBeShared(const llvm::Instruction& instruction) {
  const auto access = accessOf(instruction);
  return access && of(access->pointer).space != Space::NotShared;
}

std::vector<llvm::GlobalVariable*> sharedVariablesOf(llvm::Function& function) {
  llvm::SmallPtrSet<llvm::Value*, 16> seen;
  for (auto& instruction : llvm::instructions(function))
    for (llvm::Value* operand : instruction.operands()) collectShared(operand, seen);
  std::vector<llvm::GlobalVariable*> variables;
  for (llvm::Value* each : seen)
    if (isSharedVariable(*each)) variables.push_back(llvm::cast<llvm::GlobalVariable>(each));
  llvm::sort(variables, [](const auto* left, const auto* right) { return left->getName() < right->getName(); });
  return variables;
}

} // namespace smemlint::device
