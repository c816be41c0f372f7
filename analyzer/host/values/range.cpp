#include "analyzer/host/values/range.h"

#include <algorithm>
#include <bit>

namespace smemlint::host {
namespace {

constexpr Range Truth{0, 1};

/// For an operation that is monotonic in each operand.
Range corners(HostOp op, Number literal, const Range& left, const Range& right) {
  Range range{HUGE_VALL, -HUGE_VALL};
  for (const Number a : {left.low, left.high})
    for (const Number b : {right.low, right.high}) {
      const Number value = applyHost(op, literal, a, b);
      if (std::isnan(value)) return {};
      range = range.joined({value, value});
    }
  return range;
}

Range ofBits(HostOp op, const Range& left, const Range& right) {
  if (op == HostOp::BitAnd && (left.low >= 0 || right.low >= 0))
    return {0, std::min(left.low >= 0 ? left.high : HUGE_VALL, right.low >= 0 ? right.high : HUGE_VALL)};
  const Number most = std::max({left.high, right.high, -left.low - 1, -right.low - 1});
  if (most >= 0x1p63L) return rangeOfInteger(-64);
  const Number top = std::bit_ceil(static_cast<uint64_t>(most) + 1);
  return {left.low >= 0 && right.low >= 0 ? 0 : -top, top - 1};
}

} // namespace

Range rangeOfInteger(int bits) {
  const Number count = std::ldexp(1.0, std::abs(bits));
  return bits < 0 ? Range{-count / 2, (count / 2) - 1} : Range{0, count - 1};
}

Range rangeOf(HostOp op, Number literal, const Range& left, const Range& right) {
  if (left.isSingle() && right.isSingle()) {
    const Number value = applyHost(op, literal, left.low, right.low);
    return std::isfinite(value) ? Range{value, value} : Range{};
  }
  switch (op) {
  case HostOp::Add:
  case HostOp::Subtract:
  case HostOp::Multiply:
  case HostOp::Less:
  case HostOp::Minimum:
  case HostOp::Maximum:
  case HostOp::Ceiling:
  case HostOp::Floor:
  case HostOp::Truncate:
  case HostOp::Round: return corners(op, literal, left, right);
  case HostOp::Divide: return right.excludesZero() ? corners(op, literal, left, right) : Range{};
  case HostOp::ShiftLeft:
  case HostOp::ShiftRight: return corners(op, literal, left, Range{0, 63}.holds(right) ? right : Range{0, 63});
  case HostOp::Remainder: {
    const Number most = std::max(right.high, -right.low) - 1;
    return {std::clamp(left.low, std::min(-most, 0.0L), 0.0L), std::clamp(left.high, 0.0L, std::max(most, 0.0L))};
  }
  case HostOp::BitAnd:
  case HostOp::BitOr:
  case HostOp::BitXor: return ofBits(op, left, right);
  case HostOp::Equal: return left.high < right.low || right.high < left.low ? Range{0, 0} : Truth;
  case HostOp::Wrap: {
    const Range all = rangeOfInteger(static_cast<int>(literal));
    return all.holds(left) ? Range{wholePartOf(left.low), wholePartOf(left.high)} : all;
  }
  case HostOp::Logarithm: return left.low > 0 ? corners(op, literal, left, right) : Range{};
  case HostOp::CountBits: return {0, 64};
  case HostOp::Power:
  case HostOp::Constant:
  case HostOp::Named:
  case HostOp::Input:
  case HostOp::Unseen:
  case HostOp::Lost:
  case HostOp::Select: return {};
  }
  return {};
}

} // namespace smemlint::host
