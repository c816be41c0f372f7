#include "analyzer/host/values/paths.h"

#include <llvm/ADT/STLExtras.h>

namespace smemlint::host {
namespace {

constexpr unsigned RangeDepth = 4;
constexpr unsigned MaxSettledParts = 48;

bool holdsAsItIs(Term condition) { return !condition->negated() || !condition->negated()->isTruth(); }

std::array<Term, 4> subjectsOf(Term condition) {
  const Term test = holdsAsItIs(condition) ? condition : condition->negated();
  if (test->op != HostOp::Less && test->op != HostOp::Equal) return {condition, condition->negated()};
  return {condition, condition->negated(), test->operand(0), test->operand(1)};
}

/// What one guard says of `term` by comparing it with something.
Range narrowed(Range range, Term term, Term condition) {
  if (condition == term) return {1, 1};
  if (condition->negated() == term) return {0, 0};
  const bool holds = holdsAsItIs(condition);
  const Term test = holds ? condition : condition->negated();
  if (test->op != HostOp::Less && test->op != HostOp::Equal) return range;
  const bool isLeft = test->operand(0) == term;
  if (!isLeft && test->operand(1) != term) return range;
  const Term other = test->operand(isLeft ? 1 : 0);
  const Number gap = term->whole && other->whole ? 1 : 0;
  if (test->op == HostOp::Equal) {
    if (holds) return range.within(other->range);
    return {range.low + (other->is(range.low) ? gap : 0), range.high - (other->is(range.high) ? gap : 0)};
  }
  if (holds == isLeft) return range.within({.high = other->range.high - (holds ? gap : 0)});
  return range.within({.low = other->range.low + (holds ? gap : 0)});
}

llvm::SmallVector<Path> after(Path start, Path path) {
  llvm::SmallVector<Path> rest;
  for (; path != start; path = path->earlier) rest.push_back(path);
  std::ranges::reverse(rest);
  return rest;
}

} // namespace

Path sharedStart(Path first, Path second) {
  while (first != second) {
    Path& longer = lengthOf(first) >= lengthOf(second) ? first : second;
    longer = longer->earlier;
  }
  return first;
}

Path Paths::extend(Path path, Term exact, Term essential) {
  if (exact->is(1)) return path;
  const Guard& guard =
      guards.emplace_back(exact, essential, path, lengthOf(path) + 1, guards.size() + 1, subjectsOf(exact));
  for (const Term subject : guard.subjects) firstGuards.try_emplace(subject, guard.serial);
  return &guard;
}

Path Paths::assume(Path path, Term condition) {
  // A conjunction is a selection of which one side would make it false.
  const bool holds = !condition->negated();
  const Term choice = holds ? condition : condition->negated();
  const auto wanted = [&](Term part, bool value) { return value ? terms.truthOf(part) : terms.negate(part); };
  for (size_t side = 1; side <= 2 && choice->op == HostOp::Select && choice->isTruth(); ++side)
    if (choice->operand(side)->is(holds ? 0 : 1))
      return assume(assume(path, wanted(choice->operand(0), side == 2)), wanted(choice->operand(3 - side), holds));
  return extend(path, condition, condition->hasIncidental ? terms.truth(true) : condition);
}

Range Paths::rangeOf(Path path, Term term, unsigned depth) const {
  Range range = term->range;
  if (term->isKnown()) return range;
  if (depth > 0 && term->op == HostOp::Select) {
    const Range condition = rangeOf(path, term->operand(0), depth - 1);
    if (condition.isSingle()) range = rangeOf(path, term->operand(condition.low != 0 ? 1 : 2), depth - 1);
  } else if (depth > 0 && !term->isUnknown()) {
    const unsigned below = term->negated() ? depth : depth - 1;
    const Range right = term->operands.size() > 1 ? rangeOf(path, term->operand(1), below) : Range{0, 0};
    range = range.within(host::rangeOf(term->op, term->value, rangeOf(path, term->operand(0), below), right));
  }
  const size_t first = range.isSingle() ? 0 : firstGuards.lookup(term);
  for (; first != 0 && path && path->serial >= first; path = path->earlier) {
    if (!llvm::is_contained(path->subjects, term)) continue;
    range = narrowed(range, term, path->exact);
    if (range.isSingle()) break;
  }
  return range.low <= range.high ? range : term->range;
}

Range Paths::rangeOf(Path path, Term term) const { return rangeOf(path, term, RangeDepth); }

std::optional<bool> Paths::decide(Path path, Term condition) const {
  const Range range = rangeOf(path, condition);
  return range.isSingle() ? std::optional(range.low != 0) : std::nullopt;
}

Term Paths::settle(Path path, Term term) {
  unsigned parts = 0;
  return terms.rewrite(term, [&](Term part) {
    if (++parts > MaxSettledParts) return part;
    const Range range = rangeOf(path, part, part->isTruth() ? 1 : 0);
    return range.isSingle() ? terms.constant(range.low) : nullptr;
  });
}

Paths::Join Paths::join(Path first, Path second) {
  const Path start = sharedStart(first, second);
  const auto own = after(start, first);
  const auto other = after(start, second);
  const auto all = [&](llvm::ArrayRef<Path> rest, Term Guard::* part) {
    Term condition = terms.truth(true);
    for (const Path guard : llvm::reverse(rest)) condition = terms.both(guard->*part, condition);
    return condition;
  };
  const auto any = [&](Term Guard::* part) {
    if (own.empty() || other.empty() || own.front()->exact != terms.negate(other.front()->exact))
      return terms.either(all(own, part), all(other, part));
    const Term ifFirst = all(llvm::ArrayRef(own).drop_front(), part);
    const Term ifSecond = all(llvm::ArrayRef(other).drop_front(), part);
    const bool leavesOut = own.front()->*part != own.front()->exact;
    return leavesOut ? terms.either(ifFirst, ifSecond) : terms.select(own.front()->exact, ifFirst, ifSecond);
  };
  const Path path = extend(start, any(&Guard::exact), any(&Guard::essential));
  if (!own.empty() && !other.empty() && own.front()->exact == terms.negate(other.front()->exact))
    return {path, own.front()->exact};
  // Two paths that nothing tells apart come from code that was skipped.
  if (own.empty() || other.empty()) return {path, terms.unknown(Lost, Flag)};
  return {path, own.size() <= other.size() ? all(own, &Guard::exact) : terms.negate(all(other, &Guard::exact))};
}

} // namespace smemlint::host
