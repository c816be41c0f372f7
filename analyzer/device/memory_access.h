// One description for every instruction that reads or writes memory, and where its pointer comes from.
#pragma once

#include "analyzer/device/primitive.h"
#include "analyzer/ir/program.h"

namespace smemlint::device {

struct MemoryAccess {
  ir::Opcode code = ir::Opcode::Load;
  ir::Mode mode;
  llvm::Value* pointer = nullptr; ///< Null for wgmma, whose descriptor is an integer.
  llvm::Value* stored = nullptr;
  llvm::Type* type = nullptr; ///< Of what is moved, when that passes through registers.
  unsigned bytes = 0;
  unsigned alignment = 1;
};

std::optional<MemoryAccess> accessOf(const llvm::Instruction& instruction);

ir::Order orderOf(llvm::AtomicOrdering ordering);

/// Marks a load that is one piece of the copy of a whole object.
void markWholeObject(llvm::LoadInst& load);

/// Says of a load of PTX that only these of its bytes are used, with a bit for each.
void markUsedBytes(llvm::Instruction& load, uint32_t mask);
std::optional<uint32_t> usedBytesOf(const llvm::Instruction& load);

struct Origin {
  llvm::SmallVector<const llvm::Value*, 2> objects; ///< Shared variables and stack slots.
  bool anyShared = false;                           ///< It may also point to shared memory that is not in `objects`.
  bool anyLocal = false;
  bool outside = false; ///< It may point to global or constant memory.
  ir::Space space = ir::Space::NotShared;
};

bool isSharedVariable(const llvm::Value& value);

class Origins {
public:
  /// A kernel that names no shared variable can reach shared memory only through an address in that space.
  explicit Origins(bool namesSharedVariables) : namesSharedVariables(namesSharedVariables) {}

  Origin of(const llvm::Value* pointer);
  bool mayBeShared(const llvm::Instruction& instruction);

private:
  bool namesSharedVariables;
  llvm::DenseMap<const llvm::Value*, Origin> known;
};

/// The shared variables that the function names, in the module's order.
std::vector<llvm::GlobalVariable*> sharedVariablesOf(llvm::Function& function);

} // namespace smemlint::device
