// Values of host code as expressions over its variables, so that a launch keeps their relations.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace smemlint::inline model {

/// Wide enough for every 64-bit integer and every double.
using Number = long double;

struct HostNode;
using HostExpression = std::shared_ptr<const HostNode>;

enum class HostOp : uint8_t {
  Constant,
  Named,  ///< A variable whose definition is its operand. An option may still pin it.
  Input,  ///< Read from the program's input: any value that passes the guards really occurs.
  Unseen, ///< Set by code that is not in sight. Its operands are what it was computed from.
  Lost,   ///< Likewise by code that was not followed, so that it may well have only one value.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Less,
  Equal,
  Minimum,
  Maximum,
  Ceiling,
  Floor,
  Truncate,
  Wrap,      ///< To an integer of `value` bits, negative for a signed one.
  Round,     ///< To a real of `value` bits.
  Logarithm, ///< To the base `value`, or the natural one for 0.
  Power,
  CountBits,
  Select,
};

struct HostNode {
  HostOp op = HostOp::Constant;
  Number value = 0;
  std::vector<HostExpression> operands;
  unsigned depth = 0;
  bool integral = false; ///< An unknown that is certain to be a whole number.

  bool isUnknown() const { return op == HostOp::Input || op == HostOp::Unseen || op == HostOp::Lost; }
};

/// Deeper expressions become unknowns, which bounds every recursion over them.
constexpr unsigned MaxHostDepth = 400;

/// Values given to unknown or pinned variables.
using Bindings = std::unordered_map<const HostNode*, Number>;

HostExpression hostConstant(Number value);
HostExpression hostVariable(HostOp origin, std::vector<HostExpression> operands = {});
HostExpression hostOperation(HostOp op, std::vector<HostExpression> operands, Number value = 0);
HostExpression hostNot(const HostExpression& condition);
HostExpression hostAnd(const HostExpression& left, const HostExpression& right);
HostExpression hostOr(const HostExpression& left, const HostExpression& right);

/// One operation of `evaluate`. `literal` is the node's own value.
Number applyHost(HostOp op, Number literal, Number left, Number right);
Number selectHost(Number condition, Number whenTrue, Number whenFalse);

/// NaN where the host would divide by zero, or where an unknown that matters has no binding.
Number evaluate(const HostExpression& expression, const Bindings& bindings = {});

/// Every node that the value rests on, each once, stopping at bound and unknown variables.
std::vector<const HostNode*> nodesOf(const HostExpression& expression, const Bindings& bindings = {});

/// The unknown variables among `nodesOf` that have no binding.
std::vector<const HostNode*> unknownsOf(const HostExpression& expression, const Bindings& bindings = {});

/// The variable that `expression` merely copies, or null.
const HostNode* copiedVariable(const HostExpression& expression);

int64_t toInteger(Number value);
Number wholePartOf(Number value);

} // namespace smemlint::inline model
