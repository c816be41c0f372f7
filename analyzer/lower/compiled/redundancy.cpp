#include "analyzer/lower/compiled/redundancy.h"

#include "analyzer/lower/linear_address.h"
#include "analyzer/lower/memory_access.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace smemlint {
namespace {

using llvm::Instruction;
using llvm::Value;

/// Keeps the searches linear in unrolled code.
constexpr size_t MaxCandidates = 8;

bool isPlainShared(const Instruction& instruction, Origins& origins) {
  return llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) && !instruction.isVolatile() &&
         !instruction.isAtomic() && origins.of(llvm::getLoadStorePointerOperand(&instruction)).space == Space::Shared;
}

/// LLVM tells `i ^ 1` from `i`, bounds a remainder, and carries a value from one iteration to the next.
bool knowsTooMuchOf(const Value& term) {
  using namespace llvm::PatternMatch;
  return llvm::isa<llvm::PHINode>(term) || match(&term, m_Xor(m_Value(), m_Value())) ||
         match(&term, m_IRem(m_Value(), m_Value())) || match(&term, m_And(m_Value(), m_Value()));
}

void hideIndices(Value* pointer) {
  for (; auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer); pointer = element->getPointerOperand())
    for (llvm::Use& index : element->indices())
      if (!llvm::isa<llvm::Constant, llvm::FreezeInst>(index)) index = llvm::IRBuilder<>(element).CreateFreeze(index);
}

struct Held {
  Value* value;
  unsigned bytes;
};

void forwardWithin(llvm::BasicBlock& block, Origins& origins) {
  std::map<AddressBase, std::map<int32_t, Held>> held;
  for (auto& instruction : llvm::make_early_inc_range(block)) {
    const auto access = isPlainShared(instruction, origins) ? accessOf(instruction) : std::nullopt;
    if (!access) {
      if (instruction.mayWriteToMemory() &&
          (!llvm::isa<llvm::StoreInst>(instruction) || origins.mayBeShared(instruction)))
        held.clear();
      continue;
    }
    const LinearAddress address = linearise(*access->pointer, block.getDataLayout());
    const AddressBase base = baseOf(address);
    if (access->stored) {
      std::erase_if(held, [&](const auto& entry) { return entry.first != base; });
      std::erase_if(held[base], [&](const auto& entry) {
        return entry.first < int64_t{address.constant} + access->bytes &&
               address.constant < int64_t{entry.first} + entry.second.bytes;
      });
    }
    const auto [entry, added] =
        held[base].try_emplace(address.constant, access->stored ? access->stored : &instruction, access->bytes);
    if (added || entry->second.value->getType() != instruction.getType()) continue;
    instruction.replaceAllUsesWith(entry->second.value);
    instruction.eraseFromParent();
  }
}

} // namespace

void relateAddresses(llvm::Function& kernel) {
  const llvm::DominatorTree dominators(kernel);
  Origins origins(true);
  std::map<AddressBase, llvm::SmallVector<std::tuple<Instruction*, Value*, int32_t>>> anchors;
  for (auto* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&kernel))
    for (auto& instruction : *block) {
      if (!isPlainShared(instruction, origins)) continue;
      llvm::Use& pointer = instruction.getOperandUse(llvm::isa<llvm::StoreInst>(instruction) ? 1 : 0);
      const LinearAddress address = linearise(*pointer, kernel.getDataLayout());
      if (!address.array || address.terms.empty()) continue;
      auto& known = anchors[baseOf(address)];
      const auto* anchor = llvm::find_if(known, [&](const auto& each) {
        return std::get<1>(each)->getType() == pointer->getType() &&
               dominators.dominates(std::get<0>(each)->getParent(), block);
      });
      if (anchor == known.end()) {
        if (known.size() == MaxCandidates) known.erase(known.begin());
        known.emplace_back(&instruction, pointer, address.constant);
        if (llvm::any_of(address.terms, [](const auto& term) { return knowsTooMuchOf(*term.first); }))
          hideIndices(pointer);
        continue;
      }
      const auto [first, start, constant] = *anchor;
      llvm::IRBuilder<> builder(&instruction);
      const int64_t distance = int64_t{address.constant} - constant;
      pointer = distance == 0 ? start : builder.CreatePtrAdd(start, builder.getInt64(distance));
    }
}

void revealIndices(llvm::Function& kernel) {
  for (auto& instruction : llvm::make_early_inc_range(llvm::instructions(kernel)))
    if (llvm::isa<llvm::FreezeInst>(instruction)) {
      instruction.replaceAllUsesWith(instruction.getOperand(0));
      instruction.eraseFromParent();
    }
}

void forwardValues(llvm::Function& kernel) {
  Origins origins(true);
  for (auto& block : kernel) forwardWithin(block, origins);
}

} // namespace smemlint
