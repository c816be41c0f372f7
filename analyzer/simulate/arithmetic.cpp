#include "analyzer/simulate/arithmetic.h"

#include "analyzer/ir/address.h"
#include "analyzer/ir/real_functions.h"
#include "analyzer/simulate/maths.h"

namespace smemlint::simulate {

using namespace ir;

namespace {

using Word = uint64_t;

int64_t signedOf(Word value, unsigned bits) { return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits); }

double realOf(Word value, unsigned bits) {
  return bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(value)) : std::bit_cast<double>(value);
}

/// Saturates, as the GPU does.
Word integerOf(double value, Word mask, bool isSigned) {
  if (std::isnan(value)) return 0;
  const Word highest = isSigned ? mask >> 1 : mask;
  if (value >= static_cast<double>(highest)) return highest;
  if (value >= 0) return static_cast<Word>(value);
  if (!isSigned) return 0;
  return (-value > static_cast<double>(highest) ? ~highest : -static_cast<Word>(-value)) & mask;
}

uint8_t relationOf(double left, double right) {
  if (left < right) return relation::Less;
  if (left > right) return relation::Greater;
  return left == right ? relation::Equal : relation::Unordered;
}

Word reversed(Word value, unsigned bits) {
  Word result = 0;
  for (unsigned bit = 0; bit < bits; ++bit) result = (result << 1) | ((value >> bit) & 1);
  return result;
}

Word findSetBit(Word mask, Word base, int64_t count) {
  constexpr Word None = 0xFFFF'FFFF;
  if (count == 0) return base < 32 && hasLane(mask, base) ? base : None;
  const int64_t step = count > 0 ? 1 : -1;
  for (Word bit = base; bit < 32; bit += step) {
    count -= hasLane(mask, bit) ? step : 0;
    if (count == 0) return bit;
  }
  return None;
}

/// Opaque results are bit patterns that also make moderate halves, floats and doubles.
Word moderate(Word hash) { return (hash & 0x3FEF'FFFF'3F7F'3BFF) | 0x3F80'0000'3C00'0000; }

/// If the divisor is one positive power of two in all lanes.
IN_LANE_LOOP inline std::optional<unsigned> shiftFor(const Op& division, const Registers& registers, LaneMask lanes) {
  const Word divisor = registers.scalar(division.in[1]);
  if (!registers.isUniform(division.in[1], lanes) || !std::has_single_bit(divisor) ||
      signedOf(divisor, division.bits) <= 0)
    return std::nullopt;
  return std::countr_zero(divisor);
}

int64_t towardsZero(int64_t value, unsigned shift) {
  return (value + ((value >> 63) & static_cast<int64_t>(maskOf(shift)))) >> shift;
}

// These round the same when they are computed on floats, and not on doubles first.
constexpr auto FloatAdd = findRealFunction("fadd");
constexpr auto FloatSubtract = findRealFunction("fsub");
constexpr auto FloatMultiply = findRealFunction("fmul");
constexpr auto FloatDivide = findRealFunction("fdiv");

auto ofFloats(auto function) {
  return [function](Word a, Word b) -> Word {
    const float value =
        function(std::bit_cast<float>(static_cast<uint32_t>(a)), std::bit_cast<float>(static_cast<uint32_t>(b)));
    return std::isnan(value) ? maskOf(31) : std::bit_cast<uint32_t>(value);
  };
}

class Lanewise {
public:
  Lanewise(const Op& op, Registers& registers, LaneMask lanes) : op(op), registers(registers), lanes(lanes) {}

  /// Inactive lanes are computed too, which lets the loop be vectorised, so `function` must accept any values.
  template <bool OftenUniform = false, class Function> IN_LANE_LOOP void operator()(Function function) const {
    apply<OftenUniform>(function, std::make_index_sequence<arityOf<Function>()>());
  }

private:
  template <class Function> static constexpr size_t arityOf() {
    if constexpr (std::is_invocable_v<Function, Word>)
      return 1;
    else if constexpr (std::is_invocable_v<Function, Word, Word>)
      return 2;
    else
      return std::is_invocable_v<Function, Word, Word, Word> ? 3 : 4;
  }

  template <bool OftenUniform, class Function, size_t... Operand>
  IN_LANE_LOOP void apply(Function function, std::index_sequence<Operand...> /*operands*/) const {
    if ((registers.isUniform(op.in[Operand], lanes) && ...))
      return registers.set(op.result, lanes, static_cast<Word>(function(registers.scalar(op.in[Operand])...)));
    const std::array operands{registers.lanes(op.in[Operand]).data()...};
    if (Word* direct = OftenUniform ? nullptr : registers.whole(op.result, lanes)) {
      // The result may replace an operand, but each lane reads only its own.
#pragma clang loop vectorize(assume_safety)
      for (unsigned lane = 0; lane < WarpSize; ++lane) direct[lane] = function(operands[Operand][lane]...);
      return;
    }
    alignas(64) PerLane<Word> results;
    for (unsigned lane = 0; lane < WarpSize; ++lane) results[lane] = function(operands[Operand][lane]...);
    if constexpr (OftenUniform)
      registers.setMaybeUniform(op.result, lanes, results);
    else
      registers.set(op.result, lanes, results);
  }

  const Op& op;
  Registers& registers;
  LaneMask lanes;
};

} // namespace

Word bitsOf(double value, unsigned bits) {
  // The GPU has one NaN, so that a + b and b + a always agree.
  if (std::isnan(value)) return ~Word{0} >> (65 - bits);
  return bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value)) : std::bit_cast<Word>(value);
}

namespace {

IN_LANE_LOOP inline void computeOnLanes(const Op& op, Registers& registers, LaneMask lanes) {
  const Lanewise each(op, registers, lanes);
  const auto narrowing = [&](auto function) IN_LANE_LOOP { each.operator()<true>(function); };
  const unsigned bits = op.bits;
  const Word mask = maskOf(bits);
  const uint8_t variant = op.mode.variant;
  const bool isSigned = op.mode.has(flag::Signed);
  const auto sign = [bits](Word value) { return signedOf(value, bits); };
  switch (op.code) {
  case Opcode::Add: return each([=](Word a, Word b) { return (a + b) & mask; });
  case Opcode::Subtract: return each([=](Word a, Word b) { return (a - b) & mask; });
  case Opcode::Multiply: return each([=](Word a, Word b) { return (a * b) & mask; });
  case Opcode::DivideUnsigned:
    if (const auto shift = shiftFor(op, registers, lanes)) return narrowing([by = *shift](Word a) { return a >> by; });
    return narrowing([](Word a, Word b) { return b == 0 ? 0 : a / b; });
  case Opcode::RemainderUnsigned:
    if (shiftFor(op, registers, lanes)) return each([](Word a, Word b) { return a & (b - 1); });
    return each([](Word a, Word b) { return b == 0 ? 0 : a % b; });
  case Opcode::DivideSigned:
    if (const auto shift = shiftFor(op, registers, lanes))
      return narrowing([=, by = *shift](Word a) { return static_cast<Word>(towardsZero(sign(a), by)) & mask; });
    return narrowing([=](Word a, Word b) {
      return (sign(b) == 0 || sign(b) == -1 ? a * b : static_cast<Word>(sign(a) / sign(b))) & mask;
    });
  case Opcode::RemainderSigned:
    if (const auto shift = shiftFor(op, registers, lanes))
      return each(
          [=, by = *shift](Word a) { return (a - (static_cast<Word>(towardsZero(sign(a), by)) << by)) & mask; });
    return each([=](Word a, Word b) {
      return sign(b) == 0 || sign(b) == -1 ? 0 : static_cast<Word>(sign(a) % sign(b)) & mask;
    });
  case Opcode::ShiftLeft: return each([=](Word a, Word b) { return b < bits ? (a << b) & mask : 0; });
  case Opcode::ShiftRightUnsigned: return narrowing([=](Word a, Word b) { return b < bits ? a >> b : 0; });
  case Opcode::ShiftRightSigned:
    return narrowing([=](Word a, Word b) { return static_cast<Word>(sign(a) >> std::min<Word>(b, 63)) & mask; });
  case Opcode::And: return each([](Word a, Word b) { return a & b; });
  case Opcode::Or: return each([](Word a, Word b) { return a | b; });
  case Opcode::Xor: return each([](Word a, Word b) { return a ^ b; });
  case Opcode::Equal: return each([](Word a, Word b) { return a == b; });
  case Opcode::NotEqual: return each([](Word a, Word b) { return a != b; });
  case Opcode::LessUnsigned: return each([](Word a, Word b) { return a < b; });
  case Opcode::LessOrEqualUnsigned: return each([](Word a, Word b) { return a <= b; });
  case Opcode::LessSigned: return each([=](Word a, Word b) { return sign(a) < sign(b); });
  case Opcode::LessOrEqualSigned: return each([=](Word a, Word b) { return sign(a) <= sign(b); });
  case Opcode::SignExtend: return each([=](Word a, Word wide) { return static_cast<Word>(sign(a)) & wide; });
  case Opcode::PopCount: return each([](Word a) { return std::popcount(a); });
  case Opcode::LeadingZeros: return each([=](Word a) { return bits - std::bit_width(a); });
  case Opcode::TrailingZeros: return each([=](Word a) { return std::countr_zero(a | ~mask); });
  case Opcode::BitReverse: return each([=](Word a) { return reversed(a, bits); });
  case Opcode::FindSetBit: return each([=](Word a, Word b, Word c) { return findSetBit(a, b, sign(c)); });
  case Opcode::MultiplyHighUnsigned:
    return each([=](Word a, Word b) { return static_cast<Word>((__uint128_t{a} * b) >> bits); });
  case Opcode::MultiplyHighSigned:
    return each([=](Word a, Word b) { return static_cast<Word>((__int128_t{sign(a)} * sign(b)) >> bits) & mask; });
  case Opcode::Index:
    return each([=, scale = registers.scalar(op.in[2]), offset = registers.scalar(op.in[3])](Word base, Word index) {
      return base + (static_cast<Word>(sign(index)) * scale) + offset;
    });
  case Opcode::Select: return each([](Word condition, Word a, Word b) { return condition != 0 ? a : b; });
  case Opcode::Real:
    if (bits == 32 && variant == FloatAdd) return each(ofFloats(std::plus()));
    if (bits == 32 && variant == FloatSubtract) return each(ofFloats(std::minus()));
    if (bits == 32 && variant == FloatMultiply) return each(ofFloats(std::multiplies()));
    if (bits == 32 && variant == FloatDivide) return each(ofFloats(std::divides()));
    return each([=, function = RealFunctions[variant].compute](Word a, Word b) {
      return bitsOf(function(realOf(a, bits), realOf(b, bits)), bits);
    });
  case Opcode::RealCompare:
    return each([=](Word a, Word b) { return (relationOf(realOf(a, bits), realOf(b, bits)) & variant) != 0; });
  case Opcode::RealResize: return each([=](Word a) { return bitsOf(realOf(a, bits), 96 - bits); });
  case Opcode::IntegerToReal:
    return each([=](Word a) {
      return bitsOf(isSigned ? static_cast<double>(static_cast<int64_t>(a)) : static_cast<double>(a), bits);
    });
  case Opcode::RealToInteger:
    return each([=](Word a, Word wide) { return integerOf(realOf(a, bits), wide, isSigned); });
  case Opcode::Maths:
    return each([=](Word a, Word b, Word c, Word form) {
      return computeMaths(variant, std::bit_cast<MathsForm>(form), {a, b, c});
    });
  case Opcode::Opaque:
    return each([=](Word a, Word b, Word c, Word d) { return moderate(mix(mix(a, b), mix(c, d))) & maskOf(bits); });
  CASES_OF(CONTEXT)
  CASES_OF(EFFECT) break;
  }
  std::abort();
}

} // namespace

void compute(const Op& op, Registers& registers, LaneMask lanes) {
  vectorised([&]() IN_LANE_LOOP { computeOnLanes(op, registers, lanes); });
}

uint64_t gapBetweenOperands(const Op& comparison, const Registers& registers, LaneMask lanes) {
  const auto [left, right, third, fourth] = comparison.in;
  if (registers.isUniform(left, lanes) && registers.isUniform(right, lanes)) lanes = laneBit(firstLane(lanes));
  uint64_t least = UINT64_MAX;
  for (const unsigned lane : EachLane(lanes)) {
    const Word a = registers.at(left, lane);
    const Word b = registers.at(right, lane);
    least = std::min(
        least, comparison.code == Opcode::RealCompare
                   ? integerOf(std::fabs(realOf(a, comparison.bits) - realOf(b, comparison.bits)), maskOf(64), false)
                   : std::min((a - b) & maskOf(comparison.bits), (b - a) & maskOf(comparison.bits)));
  }
  return least;
}

uint64_t combine(Combine how, unsigned bits, Word old, Word value, Word expected) {
  const bool lessSigned = signedOf(old, bits) < signedOf(value, bits);
  switch (how) {
  case Combine::Exchange: return value;
  case Combine::CompareExchange: return old == expected ? value : old;
  case Combine::Add: return (old + value) & maskOf(bits);
  case Combine::Subtract: return (old - value) & maskOf(bits);
  case Combine::And: return old & value;
  case Combine::Or: return old | value;
  case Combine::Xor: return old ^ value;
  case Combine::MinSigned: return lessSigned ? old : value;
  case Combine::MaxSigned: return lessSigned ? value : old;
  case Combine::MinUnsigned: return std::min(old, value);
  case Combine::MaxUnsigned: return std::max(old, value);
  case Combine::Increment: return old >= value ? 0 : old + 1;
  case Combine::Decrement: return old == 0 || old > value ? value : old - 1;
  case Combine::AddReal: return bitsOf(realOf(old, bits) + realOf(value, bits), bits);
  case Combine::MinReal: return bitsOf(std::fmin(realOf(old, bits), realOf(value, bits)), bits);
  case Combine::MaxReal: return bitsOf(std::fmax(realOf(old, bits), realOf(value, bits)), bits);
  case Combine::Other: break;
  }
  return moderate(mix(old, value)) & maskOf(bits);
}

uint64_t sampleOf(DataKind kind, uint64_t key, const Part& part) {
  const Word hash = mix(key, variantOf(kind));
  if (part.type == Part::Type::Pointer) return address::ofGlobal((1U << 13) + (hash % (1U << 13)));
  const bool negative = (hash >> 60) < 4;
  // Every magnitude is as likely as any other, so that thresholds of all sizes are crossed.
  const auto magnitude = [&](unsigned widest) { return 1 + ((hash >> 8) % maskOf(1 + (hash % widest))); };
  Word value = (hash >> 8) & maskOf(31);
  if (kind == DataKind::Tiny)
    value = hash % 4;
  else if (kind == DataKind::Wide && negative)
    value = magnitude(31);
  else if (kind != DataKind::Wide && kind != DataKind::Distinct)
    value = magnitude(8);
  if (kind == DataKind::Ascending) value = 1 + (key / part.bytes() % (1U << 16));
  if (kind == DataKind::Sparse && part.bits <= 8) value = hash % 8 == 0 ? 1 : 0;
  if (part.type == Part::Type::Real) {
    const double fraction = kind == DataKind::Tiny ? 0.5 : static_cast<double>(1 + ((hash >> 40) % 1024)) / 1024;
    if (kind == DataKind::Sparse) return bitsOf(fraction, part.bits);
    return bitsOf(static_cast<double>(value) * fraction * (negative && kind != DataKind::Wide ? -1 : 1), part.bits);
  }
  return (kind == DataKind::SomeNegative && negative ? ~Word{0} : value) & maskOf(part.bits);
}

uint64_t mix(uint64_t left, uint64_t right) {
  const __uint128_t product = __uint128_t{left ^ 0x9E37'79B9'7F4A'7C15} * (right * 2 + 0xD1B5'4A32'D192'ED03);
  const Word folded = static_cast<Word>(product) ^ static_cast<Word>(product >> 64);
  const Word stirred = (folded ^ (folded >> 29)) * 0xBF58'476D'1CE4'E5B9;
  return stirred ^ (stirred >> 32);
}

} // namespace smemlint::simulate
