// The PTX instructions that compute on registers.
#include "analyzer/input/ptx/maths_calls.h"
#include "analyzer/ir/address.h"

#include <llvm/IR/Intrinsics.h>

namespace smemlint::ptx {

using namespace ir;

namespace {

using Binary = llvm::Instruction::BinaryOps;
using Predicate = llvm::CmpInst::Predicate;
using llvm::StringRef;
using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

void opaque(Emitter& e) { e.emitUnknownResult(Opcode::Opaque); }

void maths(Emitter& e) {
  if (!emitPtxMaths(e)) opaque(e);
}

/// Whether the instruction is plain arithmetic on integers, floats or doubles. If not, it is emitted here.
bool plain(Emitter& e, bool reals = true) {
  const auto kind = e.type().kind;
  if (kind != 'h' && (reals || kind != 'f') && !e.has("sat") && !e.has("relu")) return true;
  maths(e);
  return false;
}

/// For `.f32x2`: `compute` gets the same half of each source.
void onBothHalves(Emitter& e, llvm::function_ref<Value*(llvm::ArrayRef<Value*>)> compute) {
  auto& b = e.builder;
  Value* result = b.getInt64(0);
  for (const unsigned shift : {0U, 32U}) {
    llvm::SmallVector<Value*> halves;
    for (size_t index = 1; index < std::max<size_t>(e.count(), 3); ++index)
      halves.push_back(
          b.CreateBitCast(b.CreateTrunc(b.CreateLShr(e.read(index, 64), shift), b.getInt32Ty()), b.getFloatTy()));
    result = b.CreateOr(
        result, b.CreateShl(b.CreateZExt(b.CreateBitCast(compute(halves), b.getInt32Ty()), b.getInt64Ty()), shift));
  }
  e.write(0, result);
}

template <Binary Unsigned, Binary Signed, Binary Real> void binary(Emitter& e) {
  if (e.has("f32x2")) return onBothHalves(e, [&](auto in) { return e.builder.CreateBinOp(Real, in[0], in[1]); });
  if (!plain(e)) return;
  const auto [kind, bits] = e.type();
  if (kind == 'f') return e.write(0, e.builder.CreateBinOp(Real, e.readReal(1, bits), e.readReal(2, bits)));
  e.write(0, e.builder.CreateBinOp(kind == 's' ? Signed : Unsigned, e.read(1, bits), e.read(2, bits)));
}

template <Binary Operation> void bitwise(Emitter& e) {
  e.write(0, e.builder.CreateBinOp(Operation, e.read(1, e.type().bits), e.read(2, e.type().bits)));
}

template <intrinsic::ID Unsigned, intrinsic::ID Signed, intrinsic::ID Real> void extreme(Emitter& e) {
  if (!plain(e)) return;
  const auto [kind, bits] = e.type();
  auto& b = e.builder;
  if (kind != 'f')
    return e.write(0, b.CreateBinaryIntrinsic(kind == 's' ? Signed : Unsigned, e.read(1, bits), e.read(2, bits)));
  if (e.has("xorsign")) return opaque(e);
  Value* result = nullptr;
  for (size_t index = 1; index < std::max<size_t>(e.count(), 3); ++index) {
    Value* next = e.readReal(index, bits);
    if (e.has("abs")) next = b.CreateUnaryIntrinsic(intrinsic::fabs, next);
    Value* chosen = result ? b.CreateBinaryIntrinsic(Real, result, next) : next;
    result = result && e.has("NaN")
                 ? b.CreateSelect(b.CreateFCmpUNO(result, next), llvm::ConstantFP::getNaN(next->getType()), chosen)
                 : chosen;
  }
  e.write(0, result);
}

Value* product(Emitter& e) {
  auto& b = e.builder;
  const auto type = e.type();
  Value* left = e.read(1, type.bits);
  Value* right = e.read(2, type.bits);
  if (StringRef(e.statement().words.front()).ends_with("24")) {
    const auto low = [&](Value* value) {
      return b.CreateIntCast(b.CreateTrunc(value, b.getIntNTy(24)), b.getInt64Ty(), type.isSigned());
    };
    return b.CreateTrunc(b.CreateLShr(b.CreateMul(low(left), low(right)), e.has("hi") ? 16 : 0), b.getInt32Ty());
  }
  if (e.has("hi"))
    return e.emit(type.isSigned() ? Opcode::MultiplyHighSigned : Opcode::MultiplyHighUnsigned, {}, left->getType(),
                  {left, right});
  auto* result = b.getIntNTy(std::min(64U, e.has("wide") ? 2 * type.bits : type.bits));
  return b.CreateMul(b.CreateIntCast(left, result, type.isSigned()), b.CreateIntCast(right, result, type.isSigned()));
}

template <bool Adds> void multiply(Emitter& e) {
  if (e.has("f32x2"))
    return onBothHalves(e, [&](auto in) {
      Value* value = e.builder.CreateFMul(in[0], in[1]);
      return Adds ? e.builder.CreateFAdd(value, in.back()) : value;
    });
  if (!plain(e)) return;
  const auto [kind, bits] = e.type();
  if (kind == 'f') {
    Value* value = e.builder.CreateFMul(e.readReal(1, bits), e.readReal(2, bits));
    return e.write(0, Adds ? e.builder.CreateFAdd(value, e.readReal(3, bits)) : value);
  }
  Value* value = product(e);
  e.write(0, Adds ? e.builder.CreateAdd(value, e.read(3, value->getType()->getIntegerBitWidth())) : value);
}

template <bool Absolute> void negate(Emitter& e) {
  if (!plain(e, false)) return;
  Value* value = e.read(1, e.type().bits);
  Value* negated = e.builder.CreateNeg(value);
  e.write(0, Absolute ? e.builder.CreateSelect(e.builder.CreateIsNeg(value), negated, value) : negated);
}

/// PTX clamps the amount to the width, where LLVM's shifts give poison.
Value* clampedShift(llvm::IRBuilderBase& b, Binary op, Value* value, Value* amount) {
  const unsigned bits = value->getType()->getIntegerBitWidth();
  Value* last = b.getInt32(bits - 1);
  Value* shifted = b.CreateBinOp(
      op, value, b.CreateZExtOrTrunc(b.CreateBinaryIntrinsic(intrinsic::umin, amount, last), value->getType()));
  if (op == Binary::AShr) return shifted;
  return b.CreateSelect(b.CreateICmpUGT(amount, last), b.getIntN(bits, 0), shifted);
}

template <bool Left> void shift(Emitter& e) {
  const Binary right = e.type().isSigned() ? Binary::AShr : Binary::LShr;
  e.write(0, clampedShift(e.builder, Left ? Binary::Shl : right, e.read(1, e.type().bits), e.read(2, 32)));
}

Value* joined(Emitter& e) {
  auto& b = e.builder;
  return b.CreateOr(b.CreateZExt(e.read(1, 32), b.getInt64Ty()),
                    b.CreateShl(b.CreateZExt(e.read(2, 32), b.getInt64Ty()), 32));
}

void funnelShift(Emitter& e) {
  auto& b = e.builder;
  Value* amount = e.has("clamp") ? b.CreateBinaryIntrinsic(intrinsic::umin, e.read(3, 32), b.getInt32(32))
                                 : b.CreateAnd(e.read(3, 32), 31);
  if (e.has("l")) amount = b.CreateSub(b.getInt32(32), amount);
  e.write(0, b.CreateTrunc(b.CreateLShr(joined(e), b.CreateZExt(amount, b.getInt64Ty())), b.getInt32Ty()));
}

void permute(Emitter& e) {
  if (e.statement().words.size() > 2) return opaque(e);
  auto& b = e.builder;
  Value* bytes = joined(e);
  Value* result = b.getInt32(0);
  for (uint64_t index = 0; index < 4; ++index) {
    Value* selector = b.CreateLShr(e.read(3, 64), 4 * index);
    Value* byte = b.CreateTrunc(b.CreateLShr(bytes, b.CreateShl(b.CreateAnd(selector, 7), 3)), b.getInt8Ty());
    byte = b.CreateSelect(b.CreateIsNull(b.CreateAnd(selector, 8)), byte, b.CreateAShr(byte, 7));
    result = b.CreateOr(result, b.CreateShl(b.CreateZExt(byte, b.getInt32Ty()), 8 * index));
  }
  e.write(0, result);
}

Value* lowBits(Emitter& e, size_t length) {
  Value* ones = llvm::Constant::getAllOnesValue(e.builder.getIntNTy(e.type().bits));
  return e.builder.CreateNot(clampedShift(e.builder, Binary::Shl, ones, e.builder.CreateAnd(e.read(length, 32), 255)));
}

void extractField(Emitter& e) {
  auto& b = e.builder;
  const auto type = e.type();
  Value* mask = lowBits(e, 3);
  Value* field = b.CreateAnd(mask, clampedShift(b, type.isSigned() ? Binary::AShr : Binary::LShr, e.read(1, type.bits),
                                                b.CreateAnd(e.read(2, 32), 255)));
  Value* sign = b.CreateXor(mask, b.CreateLShr(mask, 1));
  e.write(0, type.isSigned() ? b.CreateSub(b.CreateXor(field, sign), sign) : field);
}

void insertField(Emitter& e) {
  auto& b = e.builder;
  Value* position = b.CreateAnd(e.read(3, 32), 255);
  Value* mask = clampedShift(b, Binary::Shl, lowBits(e, 4), position);
  Value* field = b.CreateAnd(clampedShift(b, Binary::Shl, e.read(1, e.type().bits), position), mask);
  e.write(0, b.CreateOr(field, b.CreateAnd(e.read(2, e.type().bits), b.CreateNot(mask))));
}

/// `.wrap` takes a bit count modulo 32; `.clamp` leaves it to the shifts.
Value* bitCount(Emitter& e, size_t index) {
  return e.has("wrap") ? e.builder.CreateAnd(e.read(index, 32), 31) : e.read(index, 32);
}

Value* onesBelow(Emitter& e, size_t index) {
  return e.builder.CreateNot(clampedShift(e.builder, Binary::Shl, e.builder.getInt32(~0U), bitCount(e, index)));
}

void bitMask(Emitter& e) { e.write(0, clampedShift(e.builder, Binary::Shl, onesBelow(e, 2), bitCount(e, 1))); }

void extend(Emitter& e) {
  auto& b = e.builder;
  Value* mask = onesBelow(e, 2);
  Value* field = b.CreateAnd(e.read(1, 32), mask);
  Value* sign = b.CreateXor(mask, b.CreateLShr(mask, 1));
  e.write(0, e.type().isSigned() ? b.CreateSub(b.CreateXor(field, sign), sign) : field);
}

void logicTable(Emitter& e) {
  auto& b = e.builder;
  Value* result = b.getInt32(0);
  for (unsigned row = 0; row < 8; ++row) {
    Value* term = b.CreateSExt(b.CreateTrunc(b.CreateLShr(e.read(4, 32), row), b.getInt1Ty()), b.getInt32Ty());
    for (unsigned input = 0; input < 3; ++input) {
      Value* value = e.read(1 + input, 32);
      term = b.CreateAnd(term, (row & (4U >> input)) != 0 ? value : b.CreateNot(value));
    }
    result = b.CreateOr(result, term);
  }
  e.write(0, result);
}

struct Comparison {
  StringRef name;
  Predicate whenUnsigned;
  Predicate whenSigned;
  Predicate whenReal;
};

const Comparison Comparisons[] = {
    {"eq", Predicate::ICMP_EQ, Predicate::ICMP_EQ, Predicate::FCMP_OEQ},
    {"ne", Predicate::ICMP_NE, Predicate::ICMP_NE, Predicate::FCMP_ONE},
    {"lt", Predicate::ICMP_ULT, Predicate::ICMP_SLT, Predicate::FCMP_OLT},
    {"le", Predicate::ICMP_ULE, Predicate::ICMP_SLE, Predicate::FCMP_OLE},
    {"gt", Predicate::ICMP_UGT, Predicate::ICMP_SGT, Predicate::FCMP_OGT},
    {"ge", Predicate::ICMP_UGE, Predicate::ICMP_SGE, Predicate::FCMP_OGE},
    {"lo", Predicate::ICMP_ULT, Predicate::ICMP_ULT, Predicate::FCMP_OLT},
    {"ls", Predicate::ICMP_ULE, Predicate::ICMP_ULE, Predicate::FCMP_OLE},
    {"hi", Predicate::ICMP_UGT, Predicate::ICMP_UGT, Predicate::FCMP_OGT},
    {"hs", Predicate::ICMP_UGE, Predicate::ICMP_UGE, Predicate::FCMP_OGE},
};

void setPredicate(Emitter& e) {
  const auto* row = llvm::find_if(Comparisons, [&](const Comparison& known) { return e.has(known.name); });
  if (row == std::end(Comparisons) || e.type().kind == 'h') return maths(e);
  auto& b = e.builder;
  const auto [kind, bits] = e.type();
  Value* holds =
      kind == 'f' ? b.CreateFCmp(row->whenReal, e.readReal(1, bits), e.readReal(2, bits))
                  : b.CreateICmp(kind == 's' ? row->whenSigned : row->whenUnsigned, e.read(1, bits), e.read(2, bits));
  Value* other = e.count() > 3 ? e.read(3, 1) : b.getTrue();
  const Binary notOr = e.has("xor") ? Binary::Xor : Binary::And;
  for (const auto& target : e.elements(0)) {
    e.write(target, b.CreateBinOp(e.has("or") ? Binary::Or : notOr, holds, other));
    holds = b.CreateNot(holds);
  }
}

const std::pair<StringRef, intrinsic::ID> Roundings[] = {
    {"rni", intrinsic::rint}, {"rzi", intrinsic::trunc}, {"rmi", intrinsic::floor}, {"rpi", intrinsic::ceil}};

/// Moving a half's bits into a float leaves its exponent 112 too small, also for subnormals.
Value* widenHalf(Emitter& e) {
  auto& b = e.builder;
  Value* half = b.CreateZExt(e.read(1, 16), b.getInt32Ty());
  if (e.has("bf16")) return b.CreateShl(half, 16);
  Value* magnitude = b.CreateShl(b.CreateAnd(half, 0x7fff), 13);
  Value* finite =
      b.CreateFMul(b.CreateBitCast(magnitude, b.getFloatTy()), llvm::ConstantFP::get(b.getFloatTy(), 0x1p112));
  Value* wide = b.CreateSelect(b.CreateICmpUGE(magnitude, b.getInt32(0x7c00 << 13)), b.CreateOr(magnitude, 0x7f800000),
                               b.CreateBitCast(finite, b.getInt32Ty()));
  return b.CreateOr(wide, b.CreateShl(b.CreateAnd(half, 0x8000), 16));
}

void convert(Emitter& e) {
  if (e.statement().text == "cvt.f32.f16" || e.statement().text == "cvt.f32.bf16") return e.write(0, widenHalf(e));
  auto& b = e.builder;
  const auto from = e.type(0);
  const auto to = e.type(1);
  if (from.kind == 'h' || to.kind == 'h' || e.has("sat") || e.has("pack")) return maths(e);
  auto* real = to.bits == 32 ? b.getFloatTy() : b.getDoubleTy();
  auto* integer = b.getIntNTy(to.bits);
  if (from.isInteger()) {
    Value* value = e.read(1, from.bits);
    if (to.isInteger()) return e.write(0, b.CreateIntCast(value, integer, from.isSigned()), to.isSigned());
    return e.write(0, from.isSigned() ? b.CreateSIToFP(value, real) : b.CreateUIToFP(value, real));
  }
  Value* value = e.readReal(1, from.bits);
  for (const auto& [name, rounding] : Roundings)
    if (e.has(name)) value = b.CreateUnaryIntrinsic(rounding, value);
  if (!to.isInteger()) return e.write(0, b.CreateFPCast(value, real));
  e.write(0, to.isSigned() ? b.CreateFPToSI(value, integer) : b.CreateFPToUI(value, integer), to.isSigned());
}

void convertAddress(Emitter& e) {
  if (!e.has("shared")) return e.write(0, e.read(1, e.type().bits));
  const bool toShared = e.has("to");
  e.write(0, e.builder.CreateAddrSpaceCast(e.pointer(1, toShared ? 0 : device::SharedSpace),
                                           e.builder.getPtrTy(toShared ? device::SharedSpace : 0)));
}

void testSpace(Emitter& e) {
  auto& b = e.builder;
  Value* space = b.CreateLShr(e.read(1, 64), address::SpaceShift);
  const auto is = [&](uint64_t base) { return b.CreateICmpEQ(space, b.getInt64(base >> address::SpaceShift)); };
  if (e.has("shared"))
    e.write(0, is(address::Shared));
  else if (e.has("local"))
    e.write(0, is(address::Local));
  else if (e.has("global"))
    e.write(0, b.CreateNot(b.CreateOr(is(address::Shared), is(address::Local))));
  else
    opaque(e);
}

template <intrinsic::ID Function> void unary(Emitter& e) {
  e.write(0, e.builder.CreateUnaryIntrinsic(Function, e.read(1, e.type().bits)));
}

Value* leadingZeros(Emitter& e) {
  return e.builder.CreateBinaryIntrinsic(intrinsic::ctlz, e.read(1, e.type().bits), e.builder.getFalse());
}

void findBit(Emitter& e) {
  auto& b = e.builder;
  const unsigned bits = e.type().bits;
  Value* value = e.read(1, bits);
  if (e.type().isSigned()) value = b.CreateXor(value, b.CreateAShr(value, bits - 1));
  Value* zeros = b.CreateBinaryIntrinsic(intrinsic::ctlz, value, b.getFalse());
  e.write(0, e.has("shiftamt") ? b.CreateOr(zeros, b.CreateSExt(b.CreateIsNull(value), value->getType()))
                               : b.CreateSub(b.getIntN(bits, bits - 1), zeros));
}

void sumOfDifference(Emitter& e) {
  auto& b = e.builder;
  const ScalarType type = e.type();
  Value* left = e.read(1, type.bits);
  Value* right = e.read(2, type.bits);
  Value* less = type.isSigned() ? b.CreateICmpSLT(left, right) : b.CreateICmpULT(left, right);
  e.write(0,
          b.CreateAdd(e.read(3, type.bits), b.CreateSelect(less, b.CreateSub(right, left), b.CreateSub(left, right))));
}

void selectBySign(Emitter& e) {
  auto& b = e.builder;
  Value* first = e.type().kind == 'f' ? b.CreateFCmpOGE(e.readReal(3, 32), llvm::ConstantFP::getZero(b.getFloatTy()))
                                      : b.CreateIsNotNeg(e.read(3, 32));
  e.write(0, b.CreateSelect(first, e.read(1, e.type(1).bits), e.read(2, e.type(1).bits)));
}

void copySign(Emitter& e) {
  const unsigned bits = e.type().bits;
  const llvm::APInt sign = llvm::APInt::getSignMask(bits);
  e.write(0,
          e.builder.CreateOr(e.builder.CreateAnd(e.read(1, bits), sign), e.builder.CreateAnd(e.read(2, bits), ~sign)));
}

void dotProduct(Emitter& e) {
  auto& b = e.builder;
  Value* sum = e.read(3, 32);
  for (const unsigned shift : {0U, 8U, 16U, 24U}) {
    const auto byte = [&](size_t index) {
      return b.CreateIntCast(b.CreateTrunc(b.CreateLShr(e.read(index, 32), shift), b.getInt8Ty()), b.getInt32Ty(),
                             e.type(2 - index).isSigned());
    };
    sum = b.CreateAdd(sum, b.CreateMul(byte(1), byte(2)));
  }
  e.write(0, sum);
}

void findSetBit(Emitter& e) {
  e.write(0, e.emit(Opcode::FindSetBit, {}, e.builder.getInt32Ty(), {e.read(1, 32), e.read(2, 32), e.read(3, 32)}));
}

void move(Emitter& e) {
  if (e.has("b128")) return e.writeWide(0, e.readWide(1));
  e.write(0, e.read(1, e.type().bits));
}

void matrixProduct(Emitter& e) { e.emitUnknownResult(Opcode::Opaque, flag::MixesLanes); }

const Instruction ArithmeticTable[] = {
    {"mov", move},
    {"add", binary<Binary::Add, Binary::Add, Binary::FAdd>},
    {"sub", binary<Binary::Sub, Binary::Sub, Binary::FSub>},
    {"div", binary<Binary::UDiv, Binary::SDiv, Binary::FDiv>},
    {"rem", binary<Binary::URem, Binary::SRem, Binary::FRem>},
    {"mul", multiply<false>},
    {"mul24", multiply<false>},
    {"mad", multiply<true>},
    {"mad24", multiply<true>},
    {"fma", multiply<true>},
    {"min", extreme<intrinsic::umin, intrinsic::smin, intrinsic::minnum>},
    {"max", extreme<intrinsic::umax, intrinsic::smax, intrinsic::maxnum>},
    {"neg", negate<false>},
    {"abs", negate<true>},
    {"and", bitwise<Binary::And>},
    {"or", bitwise<Binary::Or>},
    {"xor", bitwise<Binary::Xor>},
    {"not", [](Emitter& e) { e.write(0, e.builder.CreateNot(e.read(1, e.type().bits))); }},
    {"lop3", logicTable},
    {"shl", shift<true>},
    {"shr", shift<false>},
    {"shf", funnelShift},
    {"prmt", permute},
    {"bfe", extractField},
    {"bfi", insertField},
    {"bfind", findBit},
    {"bmsk", bitMask},
    {"szext", extend},
    {"fns", findSetBit},
    {"popc", unary<intrinsic::ctpop>},
    {"brev", unary<intrinsic::bitreverse>},
    {"clz", [](Emitter& e) { e.write(0, leadingZeros(e)); }},
    {"setp", setPredicate},
    {"selp",
     [](Emitter& e) {
       e.write(0, e.builder.CreateSelect(e.read(3, 1), e.read(1, e.type().bits), e.read(2, e.type().bits)));
     }},
    {"cvt", convert},
    {"cvta", convertAddress},
    {"isspacep", testSpace},
    {"mma", matrixProduct},
    {"wmma.mma", matrixProduct},
    {"movmatrix", matrixProduct},
    {"sad", sumOfDifference},
    {"set", maths},
    {"slct", selectBySign},
    {"cnot", [](Emitter& e) { e.write(0, e.builder.CreateIsNull(e.read(1, e.type().bits))); }},
    {"dp4a", dotProduct},
    {"dp2a", opaque},
    {"testp", opaque},
    {"copysign", copySign},
    {"rcp", maths},
    {"sqrt", maths},
    {"rsqrt", maths},
    {"sin", maths},
    {"cos", maths},
    {"tanh", maths},
    {"lg2", maths},
    {"ex2", maths},
    {"createpolicy", opaque},
    {"vadd", opaque},
    {"vadd2", opaque},
    {"vadd4", opaque},
    {"vsub", opaque},
    {"vsub2", opaque},
    {"vsub4", opaque},
    {"vabsdiff", opaque},
    {"vabsdiff2", opaque},
    {"vabsdiff4", opaque},
    {"vavrg2", opaque},
    {"vavrg4", opaque},
    {"vmin", opaque},
    {"vmin2", opaque},
    {"vmin4", opaque},
    {"vmax", opaque},
    {"vmax2", opaque},
    {"vmax4", opaque},
    {"vset", opaque},
    {"vset2", opaque},
    {"vset4", opaque},
    {"vshl", opaque},
    {"vshr", opaque},
    {"vmad", opaque},
};

} // namespace

std::span<const Instruction> arithmeticInstructions() { return ArithmeticTable; }

} // namespace smemlint::ptx
