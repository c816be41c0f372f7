#include "analyzer/simulate/loops/strides.h"

#include <numeric>

namespace smemlint::simulate {

using namespace ir;

namespace {

using Kind = Stride::Kind;
using Wide = __int128_t;

/// A value that changes its course sooner is called unknown, which harms only if something is decided by it.
constexpr uint64_t MinHorizon = 2;
constexpr unsigned MinTruncatedBits = 16;

int64_t signedOf(uint64_t value, unsigned bits) { return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits); }

uint64_t magnitudeOf(int64_t step) { return step < 0 ? -static_cast<uint64_t>(step) : step; }

Stride wishForMultiple(int64_t step, uint64_t modulus) {
  return Stride::unknown(modulus / std::gcd(magnitudeOf(step), modulus));
}

bool isMultiple(int64_t step, uint64_t modulus) { return modulus != 0 && magnitudeOf(step) % modulus == 0; }

/// The power of two above all of the value's bits; 0 if there is none.
uint64_t modulusAbove(uint64_t value) { return maskOf(std::bit_width(value)) + 1; }

uint64_t clamped(Wide periods) { return static_cast<uint64_t>(std::clamp<Wide>(periods, 0, Strides::Endless)); }

} // namespace

Stride Stride::linear(uint64_t step, unsigned bits) {
  const int64_t reduced = signedOf(step, bits);
  return reduced == 0 ? Stride() : Stride{Kind::Linear, static_cast<uint8_t>(bits), reduced};
}

class Strides::Rule {
public:
  Rule(Strides& strides, const Registers& registers, LaneMask lanes)
      : strides(strides), registers(registers), lanes(lanes) {}

  Stride resultOf(const Op& op) {
    const Stride any = strides.ofOperands(op, lanes);
    const auto isUnknown = [&](Slot slot) { return strides.of(slot, lanes).kind == Kind::Unknown; };
    if (any.isInvariant() || std::ranges::any_of(op.in, isUnknown)) return any;
    switch (op.code) {
    case Opcode::Add: return sum(widened(op.in[0], op.bits), widened(op.in[1], op.bits), 1, op.bits);
    case Opcode::Subtract: return sum(widened(op.in[0], op.bits), widened(op.in[1], op.bits), -1, op.bits);
    case Opcode::Index:
      return sum(widened(op.in[0], 64), exact(op.in[1], op.bits, true), registers.scalar(op.in[2]), 64);
    case Opcode::SignExtend:
      return sum({}, exact(op.in[0], op.bits, true), 1, std::bit_width(registers.scalar(op.in[1])));
    case Opcode::Multiply:
    case Opcode::And:
    case Opcode::Or:
    case Opcode::Xor:
      return strides.of(op.in[1], lanes).isInvariant() ? combined(op, op.in[0], op.in[1])
                                                       : combined(op, op.in[1], op.in[0]);
    case Opcode::DivideUnsigned:
    case Opcode::DivideSigned:
    case Opcode::RemainderUnsigned:
    case Opcode::RemainderSigned:
    case Opcode::ShiftLeft:
    case Opcode::ShiftRightUnsigned:
    case Opcode::ShiftRightSigned: return combined(op, op.in[0], op.in[1]);
    case Opcode::Equal:
    case Opcode::NotEqual:
    case Opcode::LessUnsigned:
    case Opcode::LessOrEqualUnsigned:
    case Opcode::LessSigned:
    case Opcode::LessOrEqualSigned: return compared(op);
    case Opcode::PopCount:
    case Opcode::LeadingZeros:
    case Opcode::TrailingZeros:
    case Opcode::BitReverse:
    case Opcode::FindSetBit:
    case Opcode::MultiplyHighUnsigned:
    case Opcode::MultiplyHighSigned:
    case Opcode::Select:
    CASES_OF(REAL)
    CASES_OF(CONTEXT)
    CASES_OF(EFFECT) break;
    }
    return any;
  }

  Stride widened(Slot slot, unsigned bits) {
    const Stride stride = strides.of(slot, lanes);
    return sum({}, stride.bits < bits ? exact(slot, bits, false) : stride, 1, bits);
  }

private:
  static Stride sum(Stride left, Stride right, uint64_t factor, unsigned bits) {
    if (left.kind == Kind::Unknown) return left;
    if (right.kind == Kind::Unknown) return right;
    return Stride::linear(left.step + (right.step * factor), bits);
  }

  Wide valueOf(Slot slot, unsigned lane, unsigned bits, bool isSigned) const {
    const uint64_t value = registers.at(slot, lane);
    return isSigned ? Wide{signedOf(value, bits)} : Wide{value};
  }

  /// `periodsIn` gives a lane's horizon.
  Stride within(Stride stride, auto periodsIn) {
    uint64_t least = Endless;
    for (const unsigned lane : EachLane(lanes)) least = std::min(least, clamped(periodsIn(lane)));
    if (least < MinHorizon) return Stride::unknown();
    strides.periods = std::min(strides.periods, least);
    return stride;
  }

  Stride between(Slot slot, unsigned bits, bool isSigned, Wide lowest, Wide highest) {
    const Stride stride = strides.of(slot, lanes);
    return within(stride, [&](unsigned lane) {
      const Wide value = valueOf(slot, lane, bits, isSigned);
      return value < lowest || value > highest ? 0 : ((stride.step > 0 ? highest : lowest) - value) / stride.step;
    });
  }

  /// The stride of a value as a whole number, until it wraps.
  Stride exact(Slot slot, unsigned bits, bool isSigned) {
    const Stride stride = strides.of(slot, lanes);
    if (stride.kind != Kind::Linear) return stride;
    if (isSigned && stride.bits > bits) return Stride::unknown();
    if (!isSigned || stride.bits < bits) return between(slot, bits, false, 0, maskOf(stride.bits));
    return between(slot, bits, true, -Wide{maskOf(bits - 1)} - 1, maskOf(bits - 1));
  }

  Stride compared(const Op& op) {
    const bool isSigned = has(op.code, property::Signed);
    const Stride left = exact(op.in[0], op.bits, isSigned);
    const Stride right = exact(op.in[1], op.bits, isSigned);
    if (left.kind == Kind::Unknown || right.kind == Kind::Unknown) return Stride::unknown();
    const Wide step = Wide{left.step} - right.step;
    if (step == 0) return {};
    return within({}, [&](unsigned lane) -> Wide {
      Wide gap = valueOf(op.in[0], lane, op.bits, isSigned) - valueOf(op.in[1], lane, op.bits, isSigned);
      if (!has(op.code, property::Ranks)) return gap % step == 0 && gap / step <= 0 ? (-gap / step) - 1 : Endless;
      if (op.code == Opcode::LessOrEqualUnsigned || op.code == Opcode::LessOrEqualSigned) --gap;
      if ((gap < 0) != (step > 0)) return Endless;
      return gap < 0 ? (-gap - 1) / step : gap / -step;
    });
  }

  Stride combined(const Op& op, Slot moving, Slot other) {
    if (!strides.of(other, lanes).isInvariant()) return Stride::unknown();
    const Stride stride = strides.of(moving, lanes);
    const bool uniform = registers.isUniform(other, lanes);
    uint64_t value = 0;
    for (const unsigned lane : EachLane(lanes)) value |= registers.at(other, lane);
    if (op.code == Opcode::And) return masked(stride, value, uniform);
    if (op.code == Opcode::Or || op.code == Opcode::Xor) {
      if (std::bit_width(value) >= stride.bits) return Stride::unknown();
      return isMultiple(stride.step, modulusAbove(value)) ? stride : wishForMultiple(stride.step, modulusAbove(value));
    }
    const bool shifts = has(op.code, property::Shifts);
    if (!uniform || (shifts && value >= op.bits)) return Stride::unknown();
    if (shifts) value = uint64_t{1} << value;
    if (op.code == Opcode::Multiply || op.code == Opcode::ShiftLeft)
      return sum({}, widened(moving, op.bits), value, op.bits);
    return divided(op, moving, value);
  }

  static Stride masked(Stride stride, uint64_t mask, bool uniform) {
    const uint64_t modulus = modulusAbove(mask);
    if (isMultiple(stride.step, modulus)) return {};
    // A mask that has all bits from some bit up truncates, and rounds down.
    const unsigned width = std::min<unsigned>(stride.bits, std::bit_width(mask));
    const uint64_t unit = mask & -mask;
    if (uniform && width >= MinTruncatedBits && ((mask | (unit - 1)) & maskOf(width)) == maskOf(width))
      return isMultiple(stride.step, unit) ? Stride::linear(stride.step, width) : wishForMultiple(stride.step, unit);
    return wishForMultiple(stride.step, modulus);
  }

  Stride divided(const Op& op, Slot moving, uint64_t divisor) {
    const int64_t step = strides.of(moving, lanes).step;
    const bool truncates = op.code == Opcode::DivideSigned || op.code == Opcode::RemainderSigned;
    if (divisor == 0 || divisor > maskOf(op.bits - 1)) return Stride::unknown();
    // A pointer moves for ever without changing the bits that name its space.
    if (op.code == Opcode::ShiftRightUnsigned && divisor / MaxPeriod > magnitudeOf(step) &&
        exact(moving, op.bits, false).kind == Kind::Linear)
      return within({}, [&](unsigned lane) {
        const uint64_t rest = registers.at(moving, lane) % divisor;
        return (step > 0 ? divisor - 1 - rest : rest) / magnitudeOf(step);
      });
    if (!isMultiple(step, divisor)) return wishForMultiple(step, divisor);
    Stride stride = exact(moving, op.bits, truncates || op.code == Opcode::ShiftRightSigned);
    // Signed division rounds the other way below zero.
    if (truncates && stride.kind == Kind::Linear) stride = between(moving, op.bits, true, 0, maskOf(op.bits - 1));
    if (stride.kind == Kind::Unknown) return stride;
    if (op.code == Opcode::RemainderUnsigned || op.code == Opcode::RemainderSigned) return {};
    return Stride::linear(step / static_cast<int64_t>(divisor), op.bits);
  }

  Strides& strides;
  const Registers& registers;
  LaneMask lanes;
};

Stride Strides::of(Slot slot, LaneMask lanes) const {
  const Entry& entry = entries[slot];
  if ((lanes & (entry.moving | entry.lost)) == 0) return {};
  return (lanes & ~entry.moving) == 0 || entry.stride.kind == Kind::Unknown ? entry.stride : Stride::unknown();
}

Stride Strides::widened(const Registers& registers, Slot slot, LaneMask lanes, unsigned bits) {
  return Rule(*this, registers, lanes).widened(slot, bits);
}

Stride Strides::ofOperands(const Op& op, LaneMask lanes) const {
  Stride all;
  for (const Slot slot : op.in)
    if (const Stride own = of(slot, lanes); !own.isInvariant()) all = Stride::unknown(std::lcm(all.wish, own.wish));
  return all;
}

void Strides::set(Slot slot, LaneMask lanes, Stride stride) {
  if (slot == 0) return;
  Entry& entry = entries[slot];
  entry.moving &= ~lanes;
  entry.lost &= ~lanes;
  if (stride.isInvariant()) return;
  if (stride != entry.stride) entry.lost |= std::exchange(entry.moving, 0);
  entry.stride = stride;
  entry.moving |= lanes;
}

void Strides::follow(const Op& op, const Registers& registers, LaneMask lanes) {
  if (op.code == Opcode::Select && of(op.in[0], lanes).isInvariant()) {
    LaneMask chosen = 0;
    for (const unsigned lane : EachLane(lanes)) chosen |= registers.at(op.in[0], lane) != 0 ? laneBit(lane) : 0;
    set(op.result, chosen, of(op.in[1], chosen));
    return set(op.result, lanes & ~chosen, of(op.in[2], lanes & ~chosen));
  }
  const bool isClock = op.code == Opcode::Special && op.mode.variant == variantOf(Special::Clock);
  set(op.result, lanes, isClock ? Stride::unknown() : Rule(*this, registers, lanes).resultOf(op));
}

} // namespace smemlint::simulate
