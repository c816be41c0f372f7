#include "analyzer/model/host_expression.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <memory_resource>
#include <unordered_set>

namespace smemlint::inline model {
namespace {

constexpr Number Undefined = std::numeric_limits<Number>::quiet_NaN();

Number wrap(Number value, int bits) {
  const int unused = 64 - std::abs(bits);
  const uint64_t raised = static_cast<uint64_t>(toInteger(value)) << unused;
  return bits < 0 ? static_cast<Number>(static_cast<int64_t>(raised) >> unused) : static_cast<Number>(raised >> unused);
}

/// In double precision, as the host's library has it.
Number logarithm(double value, Number base) {
  if (value <= 0) return Undefined;
  if (base == 2) return std::log2(value);
  return base == 10 ? std::log10(value) : std::log(value);
}

Number powerOfTwo(Number exponent) { return static_cast<double>(uint64_t{1} << (toInteger(exponent) & 63)); }

Number floorOf(Number value) {
  const Number whole = wholePartOf(value);
  return whole > value ? whole - 1 : whole;
}

Number remainderOf(Number a, Number b) {
  const bool areSmallIntegers =
      std::max(std::fabs(a), std::fabs(b)) < 0x1p53L && toInteger(a) == a && toInteger(b) == b;
  return areSmallIntegers && b != 0 ? toInteger(a) % toInteger(b) : std::fmod(a, b);
}

Number apply(HostOp op, Number literal, Number a, Number b) {
  switch (op) {
  case HostOp::Add: return a + b;
  case HostOp::Subtract: return a - b;
  case HostOp::Multiply: return a * b;
  case HostOp::Divide: return b == 0 ? Undefined : a / b;
  case HostOp::Remainder: return remainderOf(a, b);
  case HostOp::ShiftLeft: return a * powerOfTwo(b);
  case HostOp::ShiftRight: return floorOf(a / powerOfTwo(b));
  case HostOp::BitAnd: return toInteger(a) & toInteger(b);
  case HostOp::BitOr: return toInteger(a) | toInteger(b);
  case HostOp::BitXor: return toInteger(a) ^ toInteger(b);
  case HostOp::Less: return a < b ? 1 : 0;
  case HostOp::Equal: return a == b ? 1 : 0;
  case HostOp::Minimum: return std::min(a, b);
  case HostOp::Maximum: return std::max(a, b);
  case HostOp::Ceiling: return -floorOf(-a);
  case HostOp::Floor: return floorOf(a);
  case HostOp::Truncate: return wholePartOf(a);
  case HostOp::Wrap: return wrap(a, static_cast<int>(literal));
  case HostOp::Round: return literal == 32 ? static_cast<float>(a) : static_cast<double>(a);
  case HostOp::Logarithm: return logarithm(static_cast<double>(a), literal);
  case HostOp::Power: return std::pow(static_cast<double>(a), static_cast<double>(b));
  case HostOp::CountBits: return std::popcount(static_cast<uint64_t>(toInteger(a)));
  default: return Undefined;
  }
}

using Memo = std::pmr::unordered_map<const HostNode*, Number>;
/// Enough for most expressions, of which a search evaluates millions.
using Scratch = std::array<std::byte, 8192>;

Number valueOf(const HostNode& node, const Bindings& bindings, Memo& memo) {
  if (node.op == HostOp::Constant) return node.value;
  if (const auto bound = bindings.find(&node); bound != bindings.end()) return bound->second;
  if (node.isUnknown()) return Undefined;
  if (const auto known = memo.find(&node); known != memo.end()) return known->second;
  const auto operand = [&](size_t index) { return valueOf(*node.operands[index], bindings, memo); };
  const Number first = operand(0);
  Number result = first;
  if (node.op == HostOp::Select) {
    result = std::isnan(first) ? selectHost(first, operand(1), operand(2)) : operand(first != 0 ? 1 : 2);
  } else if (node.op != HostOp::Named && !std::isnan(first)) {
    result = applyHost(node.op, node.value, first, node.operands.size() > 1 ? operand(1) : 0);
  }
  return memo[&node] = result;
}

HostExpression make(HostNode node) {
  for (const auto& operand : node.operands) node.depth = std::max(node.depth, operand->depth + 1);
  if (node.depth > MaxHostDepth) node = {.op = HostOp::Lost};
  return std::make_shared<const HostNode>(std::move(node));
}

HostExpression truthOf(const HostExpression& value) { return hostNot(hostNot(value)); }

} // namespace

Number applyHost(HostOp op, Number literal, Number left, Number right) {
  return std::isnan(left) || std::isnan(right) ? Undefined : apply(op, literal, left, right);
}

Number selectHost(Number condition, Number whenTrue, Number whenFalse) {
  if (std::isnan(condition) && whenTrue != whenFalse) return Undefined;
  return condition != 0 ? whenTrue : whenFalse;
}

int64_t toInteger(Number value) {
  if (std::fabs(value) < 0x1p53L) return static_cast<int64_t>(static_cast<double>(value));
  if (!std::isfinite(value)) return 0;
  const Number size = std::fabs(value);
  const auto magnitude = static_cast<uint64_t>(size < 0x1p64L ? size : std::fmod(size, 0x1p64L));
  return static_cast<int64_t>(value < 0 ? -magnitude : magnitude);
}

// The library's function switches the processor's rounding mode twice, which takes far longer than this.
Number wholePartOf(Number value) {
  if (std::isnan(value) || std::fabs(value) >= 0x1p63L) return value;
  if (std::fabs(value) >= 0x1p53L) return static_cast<int64_t>(value);
  const Number near = toInteger(value);
  return std::fabs(near) <= std::fabs(value) ? near : near - (value < 0 ? -1 : 1);
}

HostExpression hostConstant(Number value) { return make({.value = value}); }

HostExpression hostVariable(HostOp origin, std::vector<HostExpression> operands) {
  return make({.op = origin, .operands = std::move(operands)});
}

HostExpression hostOperation(HostOp op, std::vector<HostExpression> operands, Number value) {
  const auto constant = [](const HostExpression& operand) { return operand->op == HostOp::Constant; };
  if (op == HostOp::Select && constant(operands[0])) return operands[operands[0]->value != 0 ? 1 : 2];
  if (op == HostOp::Select && operands[1] == operands[2]) return operands[1];
  const bool folds = std::ranges::all_of(operands, constant);
  const auto node = make({.op = op, .value = value, .operands = std::move(operands)});
  return folds ? hostConstant(evaluate(node)) : node;
}

HostExpression hostNot(const HostExpression& condition) {
  return hostOperation(HostOp::Equal, {condition, hostConstant(0)});
}

HostExpression hostAnd(const HostExpression& left, const HostExpression& right) {
  return hostOperation(HostOp::Select, {left, truthOf(right), hostConstant(0)});
}

HostExpression hostOr(const HostExpression& left, const HostExpression& right) {
  return hostOperation(HostOp::Select, {left, hostConstant(1), truthOf(right)});
}

Number evaluate(const HostExpression& expression, const Bindings& bindings) {
  Scratch scratch;
  std::pmr::monotonic_buffer_resource memory(scratch.data(), scratch.size());
  Memo memo(&memory);
  return valueOf(*expression, bindings, memo);
}

std::vector<const HostNode*> nodesOf(const HostExpression& expression, const Bindings& bindings) {
  std::vector<const HostNode*> nodes{expression.get()};
  Scratch scratch;
  std::pmr::monotonic_buffer_resource memory(scratch.data(), scratch.size());
  std::pmr::unordered_set<const HostNode*> seen(&memory);
  seen.insert(expression.get());
  for (size_t next = 0; next < nodes.size(); ++next) {
    if (nodes[next]->isUnknown() || bindings.contains(nodes[next])) continue;
    for (const auto& operand : nodes[next]->operands)
      if (seen.insert(operand.get()).second) nodes.push_back(operand.get());
  }
  return nodes;
}

std::vector<const HostNode*> unknownsOf(const HostExpression& expression, const Bindings& bindings) {
  if (!std::isnan(evaluate(expression, bindings))) return {};
  auto nodes = nodesOf(expression, bindings);
  std::erase_if(nodes, [&](const HostNode* node) { return !node->isUnknown() || bindings.contains(node); });
  return nodes;
}

const HostNode* copiedVariable(const HostExpression& expression) {
  const HostNode* variable = nullptr;
  for (const HostNode* node = expression.get();; node = node->operands.front().get()) {
    if (node->isUnknown()) return node;
    if (node->op == HostOp::Named)
      variable = node;
    else if (node->op != HostOp::Wrap && node->op != HostOp::Round)
      return variable;
  }
}

} // namespace smemlint::inline model
