#include "analyzer/explore/samples/host_tape.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace smemlint::explore {
namespace {

/// The distance of what no variable can change.
constexpr unsigned Hopeless = 1000;

std::array<unsigned, 2> distanceOf(Number value, unsigned change) {
  return {value == 0 ? 0 : change, value != 0 && !std::isnan(value) ? 0 : change};
}

} // namespace

llvm::hash_code hashOf(Number value) {
  const auto rough = static_cast<double>(value);
  return llvm::hash_combine(std::bit_cast<uint64_t>(rough),
                            std::bit_cast<uint64_t>(static_cast<double>(value - rough)));
}

HostTape::HostTape(Bindings pinned) : pinned(std::move(pinned)), entries{{.distance = distanceOf(0, Hopeless)}} {
  users.emplace_back();
}

HostTape::Index HostTape::add(const HostExpression& expression) {
  if (const auto known = added.find(expression); known != added.end()) return known->second;
  Entry entry{.op = expression->op, .literal = expression->value};
  if (const auto given = pinned.find(expression.get()); given != pinned.end()) {
    entry = {.literal = given->second};
  } else if (expression->isUnknown()) {
    entry.variable = expression.get();
  } else {
    for (size_t at = 0; at < expression->operands.size(); ++at) entry.operands[at] = add(expression->operands[at]);
  }
  const Index index = entry.op == HostOp::Named ? entry.operands[0] : intern(entry);
  return added[expression] = index;
}

HostTape::Index HostTape::intern(Entry entry) {
  const auto isConstant = [&](Index index) { return entries[index].op == HostOp::Constant; };
  if (entry.op == HostOp::Constant && entry.literal == 0) return 0;
  if (entry.op == HostOp::Constant || entry.variable) {
    entry.value = entry.literal;
    entry.distance = distanceOf(entry.value, entry.variable ? 1 : Hopeless);
  } else {
    compute(entry);
    if (std::ranges::all_of(entry.operands, isConstant)) return intern({.literal = entry.value});
  }
  const Number key = std::isnan(entry.literal) ? HUGE_VALL : entry.literal;
  const auto [known, fresh] = interned.try_emplace({entry.op, entry.operands, entry.variable, key}, entries.size());
  if (!fresh) return known->second;
  const auto [first, second, third] = entry.operands;
  entry.shape = llvm::hash_combine(entry.op, entry.variable, hashOf(key), entries[first].shape, entries[second].shape,
                                   entries[third].shape);
  for (const Index operand : entry.operands)
    if (!isConstant(operand)) users[operand].push_back(known->second);
  users.emplace_back();
  entries.push_back(entry);
  return known->second;
}

void HostTape::compute(Entry& entry) const {
  const Entry& first = entries[entry.operands[0]];
  const Entry& second = entries[entry.operands[1]];
  if (entry.op == HostOp::Select) {
    const Entry& third = entries[entry.operands[2]];
    entry.value = selectHost(first.value, second.value, third.value);
    for (const unsigned wanted : {0U, 1U})
      entry.distance[wanted] =
          std::min({first.distance[1] + second.distance[wanted], first.distance[0] + third.distance[wanted], Hopeless});
    return;
  }
  entry.value = applyHost(entry.op, entry.literal, first.value, second.value);
  const bool negates = entry.op == HostOp::Equal && entry.operands[1] == 0;
  entry.distance = negates ? std::array{first.distance[1], first.distance[0]} : distanceOf(entry.value, 1);
}

std::vector<HostTape::Index> HostTape::below(std::span<const Index> roots) const {
  llvm::BitVector needed(entries.size());
  for (const Index root : roots) needed.set(root);
  std::vector<Index> found;
  for (int index = needed.find_last(); index > 0; index = needed.find_prev(index))
    for (const Index operand : entries[found.emplace_back(index)].operands) needed.set(operand);
  std::ranges::reverse(found);
  return found;
}

template <class Visit> void HostTape::propagate(Index start, Visit visit) {
  Index last = start;
  const auto addUsersOf = [&](Index index) {
    for (const Index user : users[index]) {
      if (!bound.test(user)) continue;
      pending.set(user);
      last = std::max(last, user);
    }
  };
  addUsersOf(start);
  for (Index index = start; index < last;) {
    index = pending.find_first_in(index + 1, last + 1);
    pending.reset(index);
    if (visit(index)) addUsersOf(index);
  }
}

std::vector<HostTape::Index> HostTape::above(Index variable) {
  std::vector<Index> found;
  propagate(variable, [&](Index index) { return found.push_back(index), true; });
  return found;
}

void HostTape::set(Index variable, Number value) {
  entries[variable].value = value;
  entries[variable].distance = distanceOf(value, 1);
}

size_t HostTape::change(Index variable, Number value) {
  set(variable, value);
  size_t computed = 0;
  propagate(variable, [&](Index index) {
    Entry& entry = entries[index];
    const std::pair before(entry.value, entry.distance);
    compute(entry);
    ++computed;
    return before != std::pair(entry.value, entry.distance);
  });
  return computed;
}

void HostTape::bind(std::span<const Index> needed, const Bindings& bindings) {
  bound.reset();
  bound.resize(entries.size());
  pending.resize(entries.size());
  for (const Index index : needed) {
    Entry& entry = entries[index];
    bound.set(index);
    if (entry.variable)
      set(index, bindings.contains(entry.variable) ? bindings.at(entry.variable) : NAN);
    else if (entry.op != HostOp::Constant)
      compute(entry);
  }
}

} // namespace smemlint::explore
