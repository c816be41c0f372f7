#include "analyzer/execute/drift.h"

#include <numeric>

namespace smemlint {
namespace {

using Kind = Drift::Kind;
using Wide = __int128_t;

/// A value that changes its course sooner is called unknown, which harms only if something is decided by it.
constexpr uint64_t MinHorizon = 2;
constexpr unsigned MinTruncatedBits = 16;

int64_t signedOf(uint64_t value, unsigned bits) { return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits); }

uint64_t magnitudeOf(int64_t step) { return step < 0 ? -static_cast<uint64_t>(step) : step; }

Drift wishForMultiple(int64_t step, uint64_t modulus) {
  return Drift::unknown(modulus / std::gcd(magnitudeOf(step), modulus));
}

bool isMultiple(int64_t step, uint64_t modulus) { return modulus != 0 && magnitudeOf(step) % modulus == 0; }

/// The power of two above all of the value's bits; 0 if there is none.
uint64_t modulusAbove(uint64_t value) { return maskOf(std::bit_width(value)) + 1; }

uint64_t clamped(Wide periods) { return static_cast<uint64_t>(std::clamp<Wide>(periods, 0, Drifts::Endless)); }

} // namespace

Drift Drift::linear(uint64_t step, unsigned bits) {
  const int64_t reduced = signedOf(step, bits);
  return reduced == 0 ? Drift() : Drift{Kind::Linear, static_cast<uint8_t>(bits), reduced};
}

class Drifts::Rule {
public:
  Rule(Drifts& drifts, const Registers& registers, LaneMask lanes)
      : drifts(drifts), registers(registers), lanes(lanes) {}

  Drift resultOf(const Op& op) {
    const Drift any = drifts.ofOperands(op, lanes);
    const auto isUnknown = [&](Slot slot) { return drifts.of(slot, lanes).kind == Kind::Unknown; };
    if (any.isSteady() || std::ranges::any_of(op.in, isUnknown)) return any;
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
      return drifts.of(op.in[1], lanes).isSteady() ? combined(op, op.in[0], op.in[1])
                                                   : combined(op, op.in[1], op.in[0]);
    default: break;
    }
    if (op.code >= Opcode::Equal && op.code <= Opcode::LessOrEqualSigned) return compared(op);
    return op.code <= Opcode::ShiftRightSigned ? combined(op, op.in[0], op.in[1]) : any;
  }

  Drift widened(Slot slot, unsigned bits) {
    const Drift drift = drifts.of(slot, lanes);
    return sum({}, drift.bits < bits ? exact(slot, bits, false) : drift, 1, bits);
  }

private:
  static Drift sum(Drift left, Drift right, uint64_t factor, unsigned bits) {
    if (left.kind == Kind::Unknown) return left;
    if (right.kind == Kind::Unknown) return right;
    return Drift::linear(left.step + (right.step * factor), bits);
  }

  Wide valueOf(Slot slot, unsigned lane, unsigned bits, bool isSigned) const {
    const uint64_t value = registers.at(slot, lane);
    return isSigned ? Wide{signedOf(value, bits)} : Wide{value};
  }

  /// `periodsIn` gives a lane's horizon.
  Drift within(Drift drift, auto periodsIn) {
    uint64_t least = Endless;
    for (const unsigned lane : EachLane(lanes)) least = std::min(least, clamped(periodsIn(lane)));
    if (least < MinHorizon) return Drift::unknown();
    drifts.periods = std::min(drifts.periods, least);
    return drift;
  }

  Drift between(Slot slot, unsigned bits, bool isSigned, Wide lowest, Wide highest) {
    const Drift drift = drifts.of(slot, lanes);
    return within(drift, [&](unsigned lane) {
      const Wide value = valueOf(slot, lane, bits, isSigned);
      return value < lowest || value > highest ? 0 : ((drift.step > 0 ? highest : lowest) - value) / drift.step;
    });
  }

  /// The drift of a value as a whole number, until it wraps.
  Drift exact(Slot slot, unsigned bits, bool isSigned) {
    const Drift drift = drifts.of(slot, lanes);
    if (drift.kind != Kind::Linear) return drift;
    if (isSigned && drift.bits > bits) return Drift::unknown();
    if (!isSigned || drift.bits < bits) return between(slot, bits, false, 0, maskOf(drift.bits));
    return between(slot, bits, true, -Wide{maskOf(bits - 1)} - 1, maskOf(bits - 1));
  }

  Drift compared(const Op& op) {
    const bool isSigned = op.code >= Opcode::LessSigned;
    const Drift left = exact(op.in[0], op.bits, isSigned);
    const Drift right = exact(op.in[1], op.bits, isSigned);
    if (left.kind == Kind::Unknown || right.kind == Kind::Unknown) return Drift::unknown();
    const Wide step = Wide{left.step} - right.step;
    if (step == 0) return {};
    return within({}, [&](unsigned lane) -> Wide {
      Wide gap = valueOf(op.in[0], lane, op.bits, isSigned) - valueOf(op.in[1], lane, op.bits, isSigned);
      if (op.code <= Opcode::NotEqual) return gap % step == 0 && gap / step <= 0 ? (-gap / step) - 1 : Endless;
      if (op.code == Opcode::LessOrEqualUnsigned || op.code == Opcode::LessOrEqualSigned) --gap;
      if ((gap < 0) != (step > 0)) return Endless;
      return gap < 0 ? (-gap - 1) / step : gap / -step;
    });
  }

  Drift combined(const Op& op, Slot moving, Slot other) {
    if (!drifts.of(other, lanes).isSteady()) return Drift::unknown();
    const Drift drift = drifts.of(moving, lanes);
    const bool uniform = registers.isUniform(other, lanes);
    uint64_t value = 0;
    for (const unsigned lane : EachLane(lanes)) value |= registers.at(other, lane);
    if (op.code == Opcode::And) return masked(drift, value, uniform);
    if (op.code == Opcode::Or || op.code == Opcode::Xor) {
      if (std::bit_width(value) >= drift.bits) return Drift::unknown();
      return isMultiple(drift.step, modulusAbove(value)) ? drift : wishForMultiple(drift.step, modulusAbove(value));
    }
    const bool shifts = op.code >= Opcode::ShiftLeft;
    if (!uniform || (shifts && value >= op.bits)) return Drift::unknown();
    if (shifts) value = uint64_t{1} << value;
    if (op.code == Opcode::Multiply || op.code == Opcode::ShiftLeft)
      return sum({}, widened(moving, op.bits), value, op.bits);
    return divided(op, moving, value);
  }

  static Drift masked(Drift drift, uint64_t mask, bool uniform) {
    const uint64_t modulus = modulusAbove(mask);
    if (isMultiple(drift.step, modulus)) return {};
    // A mask that has all bits from some bit up truncates, and rounds down.
    const unsigned width = std::min<unsigned>(drift.bits, std::bit_width(mask));
    const uint64_t unit = mask & -mask;
    if (uniform && width >= MinTruncatedBits && ((mask | (unit - 1)) & maskOf(width)) == maskOf(width))
      return isMultiple(drift.step, unit) ? Drift::linear(drift.step, width) : wishForMultiple(drift.step, unit);
    return wishForMultiple(drift.step, modulus);
  }

  Drift divided(const Op& op, Slot moving, uint64_t divisor) {
    const int64_t step = drifts.of(moving, lanes).step;
    const bool truncates = op.code == Opcode::DivideSigned || op.code == Opcode::RemainderSigned;
    if (divisor == 0 || divisor > maskOf(op.bits - 1)) return Drift::unknown();
    if (!isMultiple(step, divisor)) return wishForMultiple(step, divisor);
    Drift drift = exact(moving, op.bits, truncates || op.code == Opcode::ShiftRightSigned);
    // Signed division rounds the other way below zero.
    if (truncates && drift.kind == Kind::Linear) drift = between(moving, op.bits, true, 0, maskOf(op.bits - 1));
    if (drift.kind == Kind::Unknown) return drift;
    if (op.code == Opcode::RemainderUnsigned || op.code == Opcode::RemainderSigned) return {};
    return Drift::linear(step / static_cast<int64_t>(divisor), op.bits);
  }

  Drifts& drifts;
  const Registers& registers;
  LaneMask lanes;
};

Drift Drifts::of(Slot slot, LaneMask lanes) const {
  const Entry& entry = entries[slot];
  if ((lanes & (entry.drifting | entry.lost)) == 0) return {};
  return (lanes & ~entry.drifting) == 0 || entry.drift.kind == Kind::Unknown ? entry.drift : Drift::unknown();
}

Drift Drifts::widened(const Registers& registers, Slot slot, LaneMask lanes, unsigned bits) {
  return Rule(*this, registers, lanes).widened(slot, bits);
}

Drift Drifts::ofOperands(const Op& op, LaneMask lanes) const {
  Drift all;
  for (const Slot slot : op.in)
    if (const Drift own = of(slot, lanes); !own.isSteady()) all = Drift::unknown(std::lcm(all.wish, own.wish));
  return all;
}

void Drifts::set(Slot slot, LaneMask lanes, Drift drift) {
  if (slot == 0) return;
  Entry& entry = entries[slot];
  entry.drifting &= ~lanes;
  entry.lost &= ~lanes;
  if (drift.isSteady()) return;
  if (drift != entry.drift) entry.lost |= std::exchange(entry.drifting, 0);
  entry.drift = drift;
  entry.drifting |= lanes;
}

void Drifts::follow(const Op& op, const Registers& registers, LaneMask lanes) {
  if (op.code == Opcode::Select && of(op.in[0], lanes).isSteady()) {
    LaneMask chosen = 0;
    for (const unsigned lane : EachLane(lanes)) chosen |= registers.at(op.in[0], lane) != 0 ? laneBit(lane) : 0;
    set(op.result, chosen, of(op.in[1], chosen));
    return set(op.result, lanes & ~chosen, of(op.in[2], lanes & ~chosen));
  }
  const bool isClock = op.code == Opcode::Special && op.mode.variant == variantOf(Special::Clock);
  set(op.result, lanes, isClock ? Drift::unknown() : Rule(*this, registers, lanes).resultOf(op));
}

} // namespace smemlint
