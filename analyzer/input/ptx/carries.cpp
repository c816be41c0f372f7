// The PTX instructions that pass a carry on, from which sums and products of any width are made.
#include "analyzer/input/ptx/emitter.h"

namespace smemlint::ptx {
namespace {

using llvm::Value;

/// `addc`, `subc` and `madc` take the flag in, and those with `.cc` set it.
void sumWithCarry(Emitter& e, Value* left, Value* right, bool subtracts) {
  auto& b = e.builder;
  Value* carried = e.statement().words.front().ends_with('c') ? b.CreateLoad(b.getInt1Ty(), e.carry())
                                                              : static_cast<Value*>(b.getFalse());
  Value* more = b.CreateZExt(carried, left->getType());
  Value* partial = subtracts ? b.CreateSub(left, right) : b.CreateAdd(left, right);
  Value* whole = subtracts ? b.CreateSub(partial, more) : b.CreateAdd(partial, more);
  if (e.has("cc"))
    b.CreateStore(subtracts ? b.CreateOr(b.CreateICmpULT(left, right), b.CreateICmpULT(partial, more))
                            : b.CreateOr(b.CreateICmpULT(partial, left), b.CreateICmpULT(whole, partial)),
                  e.carry());
  e.write(0, whole);
}

template <bool Subtracts> void addWithCarry(Emitter& e) {
  sumWithCarry(e, e.read(1, e.type().bits), e.read(2, e.type().bits), Subtracts);
}

void multiplyWithCarry(Emitter& e) {
  Value* left = e.read(1, e.type().bits);
  Value* right = e.read(2, e.type().bits);
  const ir::Opcode high = e.type().isSigned() ? ir::Opcode::MultiplyHighSigned : ir::Opcode::MultiplyHighUnsigned;
  sumWithCarry(e, e.has("hi") ? e.emit(high, {}, left->getType(), {left, right}) : e.builder.CreateMul(left, right),
               e.read(3, e.type().bits), false);
}

const Instruction CarryTable[] = {
    {"add.cc", addWithCarry<false>}, {"addc", addWithCarry<false>},    {"sub.cc", addWithCarry<true>},
    {"subc", addWithCarry<true>},    {"mad.lo.cc", multiplyWithCarry}, {"mad.hi.cc", multiplyWithCarry},
    {"madc", multiplyWithCarry},
};

} // namespace

std::span<const Instruction> carryInstructions() { return CarryTable; }

} // namespace smemlint::ptx
