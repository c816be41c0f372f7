#include "analyzer/host/values/terms.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>

#include <bit>

namespace smemlint::host {
namespace {

/// A known value keeps its relation to the variables that it was computed from only to this depth.
constexpr unsigned MaxKnownDepth = 16;
constexpr unsigned MaxChoices = 64;

bool isLiteral(Term term) { return term->op == HostOp::Constant; }
bool isLiteral(Term term, Number value) { return isLiteral(term) && term->value == value; }

bool givesWhole(HostOp op, llvm::ArrayRef<Term> operands) {
  if (op == HostOp::Select) return operands[1]->whole && operands[2]->whole;
  if (op == HostOp::Divide || op == HostOp::Logarithm || op == HostOp::Power) return false;
  const bool keeps = op == HostOp::Add || op == HostOp::Subtract || op == HostOp::Multiply || op == HostOp::Minimum ||
                     op == HostOp::Maximum || op == HostOp::Round;
  return !keeps || llvm::all_of(operands, [](Term each) { return each->whole; });
}

/// As `rest + number`. `rest` is null for a plain number.
std::pair<Term, Number> splitNumber(Term term) {
  if (isLiteral(term)) return {nullptr, term->value};
  if (term->op == HostOp::Add && isLiteral(term->operand(1))) return {term->operand(0), term->operand(1)->value};
  return {term, 0};
}

unsigned codeOf(HostOp op, Number literal) {
  return (static_cast<unsigned>(op) << 8U) | static_cast<uint8_t>(toInteger(literal));
}

auto keyOf(Term term) {
  const auto operand = [&](size_t index) { return index < term->operands.size() ? term->operand(index) : nullptr; };
  return std::tuple(codeOf(term->op, term->value), operand(0), operand(1), operand(2));
}

} // namespace

Term Terms::keep(Node node, llvm::ArrayRef<Term> operands) {
  node.operands.reserve(operands.size());
  node.serial = nodes.size() + 1;
  for (const Term operand : operands) {
    node.operands.push_back(expression(operand));
    node.depth = std::max(node.depth, operand->depth + 1);
    if (node.isUnknown()) continue;
    node.hasPointer |= operand->hasPointer && node.op != HostOp::Less && node.op != HostOp::Equal;
    node.newest = std::max(node.newest, operand->newest);
    node.hasLost |= operand->hasLost;
    node.hasIncidental |= operand->hasIncidental;
  }
  if (node.isUnknown()) node.newest = node.serial;
  if (node.isKnown()) node.choices = 1;
  return nodes.emplace_back(std::make_shared<const Node>(std::move(node))).get();
}

Term Terms::constant(Number value) {
  if (!std::isfinite(value)) return unknown(Lost, {Scalar::Kind::Real, 64});
  const auto rough = static_cast<double>(value) + 0.0;
  // The low bits of a whole number's double are all zero, which the table would hash badly.
  const auto swapped = [](double part) { return llvm::byteswap(std::bit_cast<uint64_t>(part)); };
  Term& known = constants[{swapped(rough), swapped(static_cast<double>(value - rough) + 0.0)}];
  if (known) return known;
  Node node{{.value = value}, {value, value}};
  node.whole = wholePartOf(value) == value;
  node.hasPointer = node.pointer = value >= FirstAddress && value < FirstAddress + (MaxObjects * ObjectSpan);
  return known = keep(std::move(node), {});
}

Term Terms::unknown(Origin origin, Scalar type, llvm::ArrayRef<Term> from) {
  Node node{{.op = origin.op, .integral = type.kind != Scalar::Kind::Real}};
  node.whole = node.integral;
  node.hasPointer = node.pointer = type.kind == Scalar::Kind::Pointer;
  node.hasLost = origin.op == HostOp::Lost;
  node.hasIncidental = origin.incidental;
  node.cause = origin.cause;
  llvm::SmallVector<Term> sources;
  llvm::copy_if(from, std::back_inserter(sources),
                [](Term each) { return each->newest != 0 && !each->hasPointer && each->depth < MaxHostDepth / 2; });
  const Term variable = keep(std::move(node), sources);
  if (type.kind != Scalar::Kind::Integer) return variable;
  return type.bits == 1 ? truthOf(variable) : wrap(variable, -static_cast<int>(std::min(type.bits, 64U)));
}

Term Terms::standIn(Term term, Origin origin, Scalar type) {
  if (const Term known = standIns.lookup(term)) return known;
  return standIns[term] = unknown(origin, type);
}

Term Terms::named(Term value, const void* source) {
  if (!value->isKnown() || value->pointer || value->op == HostOp::Named || value->depth >= MaxKnownDepth) return value;
  Node node{{.op = HostOp::Named}, value->range, source};
  node.whole = value->whole;
  return keep(std::move(node), value);
}

Term Terms::intern(HostOp op, llvm::ArrayRef<Term> operands, Number literal, Range range) {
  unsigned depth = 0;
  bool rests = false;
  for (const Term operand : operands) {
    depth = std::max(depth, operand->depth + 1);
    rests |= operand->newest != 0;
  }
  if (range.isSingle() && (rests || depth == 1 || depth > MaxKnownDepth)) return constant(range.low);
  const Key key{codeOf(op, literal), operands[0], operands.size() > 1 ? operands[1] : nullptr,
                operands.size() > 2 ? operands[2] : nullptr};
  uint32_t slot = llvm::DenseMapInfo<Key>::getHashValue(key) >> 1U;
  for (; const uint32_t serial = operations.lookup(slot); ++slot)
    if (const Term known = nodes[serial - 1].get(); keyOf(known) == key) return known;
  Node node{{.op = op, .value = literal}, range};
  node.whole = givesWhole(op, operands) || (range.isSingle() && wholePartOf(range.low) == range.low);
  if (op == HostOp::Add || op == HostOp::Select)
    node.pointer = llvm::any_of(operands.take_back(2), [](Term each) { return each->pointer; });
  if (op == HostOp::Select && operands[1]->choices != 0 && operands[2]->choices != 0 &&
      operands[1]->choices + operands[2]->choices <= MaxChoices)
    node.choices = operands[1]->choices + operands[2]->choices;
  // A pointer must keep the objects that it may lead to, and launches leave out what is too deep.
  const bool isLost = !rests ? !range.isSingle() : depth > MaxHostDepth / 2 && !node.pointer;
  if (!isLost) {
    const Term fresh = keep(std::move(node), operands);
    operations[slot] = fresh->serial;
    return fresh;
  }
  if (const Term known = lostOperations.lookup(key)) return known;
  const bool isTruth = node.whole && Range{0, 1}.holds(range);
  return lostOperations[key] = unknown(Lost, isTruth ? Flag : node.whole ? Size : Scalar{Scalar::Kind::Real, 64});
}

Term Terms::apply(HostOp op, Term left, Term right, Number literal) {
  if (!left->isKnown() || (right && !right->isKnown()) || op == HostOp::Wrap)
    if (const Term simpler = simplify(op, left, right, literal)) return simpler;
  const Range range = rangeOf(op, literal, left->range, right ? right->range : Range{0, 0});
  return right ? intern(op, {left, right}, literal, range) : intern(op, left, literal, range);
}

// Numbers move outward, so that two pointers into one object differ by their offsets alone.
Term Terms::simplifySum(HostOp op, Term left, Term right) {
  const auto [a, aNumber] = splitNumber(left);
  const auto [b, bNumber] = splitNumber(right);
  if (op == HostOp::Add) {
    if (!b) return bNumber == 0 ? left : aNumber != 0 ? add(a, constant(aNumber + bNumber)) : nullptr;
    if (!a) return add(right, left);
    return aNumber != 0 || bNumber != 0 ? add(add(a, b), constant(aNumber + bNumber)) : nullptr;
  }
  if (!b) return add(left, constant(-bNumber));
  if (!a) return bNumber != 0 ? apply(op, constant(aNumber - bNumber), b) : nullptr;
  if (aNumber != 0 || bNumber != 0) return add(apply(op, a, b), constant(aNumber - bNumber));
  if (a == b) return constant(0);
  return a->op == HostOp::Add && a->operand(0) == b ? a->operand(1) : nullptr;
}

Term Terms::simplify(HostOp op, Term left, Term right, Number literal) {
  // What selects among known values still does so after an operation with a known value.
  if (left->op == HostOp::Select && left->choices > 1 && (!right || right->isKnown()) && !left->isTruth())
    return select(left->operand(0), apply(op, left->operand(1), right, literal),
                  apply(op, left->operand(2), right, literal));
  switch (op) {
  case HostOp::Add:
  case HostOp::Subtract: return simplifySum(op, left, right);
  case HostOp::Multiply:
    if (isLiteral(left)) return apply(op, right, left);
    return isLiteral(right, 1) ? left : nullptr;
  case HostOp::Divide:
    if (left->op == HostOp::Multiply && left->operand(1) == right && right->range.excludesZero())
      return left->operand(0);
    return isLiteral(right, 1) ? left : nullptr;
  case HostOp::Less: return left == right ? truth(false) : nullptr;
  case HostOp::Equal:
    if (left == right) return truth(true);
    if (left->isKnown()) return equal(right, left);
    if (right->is(1) && left->isTruth()) return left;
    return right->is(0) && left->negated() && left->negated()->isTruth() ? left->negated() : nullptr;
  case HostOp::Minimum:
  case HostOp::Maximum:
    if (left->range.high <= right->range.low || left == right) return op == HostOp::Minimum ? left : right;
    if (right->range.high <= left->range.low) return op == HostOp::Minimum ? right : left;
    return nullptr;
  case HostOp::Ceiling:
  case HostOp::Floor:
  case HostOp::Truncate: return left->whole ? left : nullptr;
  case HostOp::Round:
    return (left->op == op && left->value <= literal) || left->isUnknown() || (literal == 64 && left->whole) ? left
                                                                                                             : nullptr;
  case HostOp::Wrap:
    if (left->pointer && literal == -64) return left;
    if (left->whole && rangeOfInteger(static_cast<int>(literal)).holds(left->range)) return left;
    return left->op == op && std::fabs(left->value) >= std::fabs(literal)
               ? wrap(left->operand(0), static_cast<int>(literal))
               : nullptr;
  default: return nullptr;
  }
}

Term Terms::select(Term condition, Term whenTrue, Term whenFalse) {
  if (condition->isKnown()) return condition->is(0) ? whenFalse : whenTrue;
  if (whenTrue->op == HostOp::Select && whenTrue->operand(0) == condition) whenTrue = whenTrue->operand(1);
  if (whenFalse->op == HostOp::Select && whenFalse->operand(0) == condition) whenFalse = whenFalse->operand(2);
  if (whenTrue == whenFalse) return whenTrue;
  if (const Term inner = condition->negated(); inner && inner->isTruth()) return select(inner, whenFalse, whenTrue);
  if (whenTrue->is(1) && whenFalse->is(0)) return truthOf(condition);
  if (whenTrue->is(0) && whenFalse->is(1)) return negate(condition);
  if (condition->op == HostOp::Less && !whenTrue->pointer) {
    const auto same = [](Term one, Term other) {
      return one == other || (one->isKnown() && other->is(one->range.low));
    };
    if (same(condition->operand(0), whenTrue) && same(condition->operand(1), whenFalse))
      return apply(HostOp::Minimum, whenTrue, whenFalse);
    if (same(condition->operand(1), whenTrue) && same(condition->operand(0), whenFalse))
      return apply(HostOp::Maximum, whenTrue, whenFalse);
  }
  return intern(HostOp::Select, {condition, whenTrue, whenFalse}, 0, whenTrue->range.joined(whenFalse->range));
}

Term Terms::both(Term left, Term right) {
  if (left == right) return left;
  return left->negated() == right || right->negated() == left ? truth(false) : select(left, right, truth(false));
}

Term Terms::either(Term left, Term right) {
  if (left == right) return left;
  return left == negate(right) ? truth(true) : select(left, truth(true), right);
}

Term Terms::rewrite(Term term, llvm::function_ref<Term(Term)> replace) {
  llvm::DenseMap<Term, Term> done;
  return rewrite(term, replace, done);
}

Term Terms::rewrite(Term term, llvm::function_ref<Term(Term)> replace, llvm::DenseMap<Term, Term>& done) {
  if (term->newest == 0) return term;
  if (const Term known = done.lookup(term)) return known;
  Term result = replace(term);
  if (!result && term->isUnknown()) result = term;
  if (!result) {
    const auto part = [&](size_t index) {
      return index < term->operands.size() ? rewrite(term->operand(index), replace, done) : nullptr;
    };
    const Term first = part(0);
    const Term second = part(1);
    result = term->op == HostOp::Select ? select(first, second, part(2)) : apply(term->op, first, second, term->value);
  }
  return done[term] = result;
}

void walk(Term term, llvm::function_ref<bool(Term)> visit) {
  llvm::SmallPtrSet<Term, 16> seen{term};
  llvm::SmallVector<Term> pending{term};
  while (!pending.empty()) {
    const Term next = pending.pop_back_val();
    if (!visit(next) || next->isUnknown()) continue;
    for (size_t index = 0; index < next->operands.size(); ++index)
      if (seen.insert(next->operand(index)).second) pending.push_back(next->operand(index));
  }
}

std::vector<Term> unknownsIn(Term term) {
  std::vector<Term> found;
  walk(term, [&](Term part) {
    if (part->isUnknown()) found.push_back(part);
    return part->newest != 0;
  });
  return found;
}

} // namespace smemlint::host
