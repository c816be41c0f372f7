// Turns PTX into ordinary IR and primitives. Registers become stack slots, which SROA then removes.
#pragma once

#include "analyzer/device/primitive.h"
#include "analyzer/input/ptx/syntax.h"

#include <llvm/ADT/StringMap.h>

#include <map>
#include <span>

namespace smemlint::ptx {

/// Where `ret` leads. No label of a user has this name.
constexpr llvm::StringLiteral ReturnLabel = "end of the function";

/// One for each function, since a register declared in one asm statement may be used in a later one.
class Emitter {
public:
  /// `inModule` lets statements name the variables and functions of the function's module.
  explicit Emitter(llvm::Function& function, bool inModule = false)
      : builder(function.getContext()), function(function), inModule(inModule) {}

  /// Replaces `call`. Its results are the first `$` operands and `inputs` the rest; `tied` gives, for an input, the
  /// result that shares its register.
  void replace(llvm::CallInst& call, llvm::StringRef text, llvm::ArrayRef<llvm::Value*> inputs,
               const std::map<unsigned, unsigned>& tied = {});

  // A function of a module is emitted with these, one statement after the other.
  void declareLabel(const std::string& name) { labels.try_emplace(name, newBlock()); }
  /// The name then stands for the address of a variable or a function, until the scope ends.
  void declareSymbol(const std::string& name, llvm::Value* address) { scopes.back().symbols[name] = address; }
  void emitStatement(const Statement& next);
  /// The last name that a statement used, and that stands for nothing.
  const std::string& undeclaredName() const { return undeclared; }

  // What follows serves the instruction tables, and speaks of the statement being emitted.
  // An operand that cannot be used marks the statement as not modelled.
  const Statement& statement() const { return *current; }
  /// Inline assembly can name neither functions nor lists of labels.
  bool isInline() const { return !inModule; }
  bool has(llvm::StringRef word) const { return current->has(word); }
  size_t count() const { return current->operands.size(); }
  const Operand& operand(size_t index);
  /// The elements of a list, or the operand alone.
  std::span<const Operand> elements(size_t index);
  /// Counted from the end of the opcode: 0 is the last type named.
  ScalarType type(unsigned fromEnd = 0) const;

  llvm::Value* read(const Operand& operand, unsigned bits);
  llvm::Value* read(size_t index, unsigned bits) { return read(operand(index), bits); }
  llvm::Value* readReal(size_t index, unsigned bits);
  /// An operand of 128 bits, as a vector of its two halves.
  llvm::Value* readWide(size_t index);
  void writeWide(size_t index, llvm::Value* halves);
  bool isPredicate(size_t index) { return bitsOf(operand(index)) == 1; }
  /// 0 for what is no register.
  unsigned bitsOf(const Operand& operand);
  /// Null for what is neither a variable nor a function.
  llvm::Value* symbol(const Operand& operand) const;
  /// The carry flag of the instructions with `.cc`.
  llvm::AllocaInst* carry();
  /// What stands first between the brackets of an address, or the operand itself.
  const Operand& base(size_t index);
  llvm::Value* pointer(size_t index, unsigned space);
  void write(const Operand& operand, llvm::Value* value, bool isSigned = false);
  void write(size_t index, llvm::Value* value, bool isSigned = false) { write(operand(index), value, isSigned); }
  llvm::CallInst* emit(ir::Opcode code, ir::Mode mode, llvm::Type* result, llvm::ArrayRef<llvm::Value*> operands = {});
  /// Gives the first operand the value of `code` on all the others.
  void emitUnknownResult(ir::Opcode code, uint8_t flags = 0);
  void emitIf(llvm::Value* condition, llvm::function_ref<void()> emit);
  void jumpTo(const Operand& label);
  /// Goes to the label that `index` selects.
  void jumpToOneOf(llvm::Value* index, std::span<const Operand> targets);
  /// Ends the block; whatever follows cannot be reached.
  void leave(bool trap);
  /// What `.pragma "used_bytes_mask N"` has said of this statement.
  std::optional<uint32_t> usedBytes() const { return usedMask; }
  void reject() { rejected = true; }

  llvm::IRBuilder<> builder; // NOLINT(misc-non-private-member-variables-in-classes)

private:
  /// A register gets its stack slot when it is first used, as `%r<100000>` may declare any number.
  struct Declared {
    unsigned bits = 64;
    uint64_t count = 0; ///< Of the numbers that follow the name, or 0.
  };

  struct Scope {
    llvm::StringMap<Declared> declared;
    llvm::StringMap<llvm::AllocaInst*> registers;
    llvm::StringMap<llvm::Value*> symbols;
  };

  void emitInstruction();
  void declareRegisters();
  llvm::AllocaInst* newRegister(unsigned bits);
  llvm::AllocaInst* findRegister(const std::string& name);
  void assign(llvm::AllocaInst* target, llvm::Value* bits);
  llvm::Value* toBits(llvm::Value* value, bool isSigned = false);
  llvm::Value* fromBits(llvm::Value* bits, llvm::Type* wanted);
  llvm::BasicBlock* newBlock();

  llvm::Function& function;
  bool inModule;
  std::vector<Scope> scopes{1};
  std::map<std::string, llvm::AllocaInst*> outputs;
  std::map<std::string, llvm::Value*> inputValues;
  std::map<std::string, llvm::BasicBlock*> labels;
  llvm::AllocaInst* carryFlag = nullptr;
  std::string undeclared;
  std::optional<uint32_t> usedMask;
  const Statement* current = nullptr;
  bool rejected = false;
};

struct Instruction {
  llvm::StringRef opcode; ///< Its first words. The longest that matches is taken.
  void (*emit)(Emitter&);
  llvm::StringRef section; ///< Of the PTX ISA 9.1, if it can touch shared memory or synchronise.
};

inline void harmless(Emitter& /*e*/) {}

std::span<const Instruction> arithmeticInstructions();
std::span<const Instruction> carryInstructions();
std::span<const Instruction> callInstructions();
std::span<const Instruction> memoryInstructions();
std::span<const Instruction> synchronisingInstructions();
std::span<const Instruction> asynchronousInstructions();
std::span<const Instruction> tensorCoreInstructions();

/// Null for a name that is no special register.
llvm::Value* readSpecialRegister(llvm::IRBuilderBase& builder, llvm::StringRef name);

} // namespace smemlint::ptx
