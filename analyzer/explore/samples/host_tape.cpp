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

HostTape::HostTape(Bindings pinned) : pinned(std::move(pinned)), entries{{.distance = distanceOf(0, Hopeless)}} {}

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
  std::vector<uint8_t>& needed = marks;
  needed.assign(entries.size(), 0);
  for (const Index root : roots) needed[root] = 1;
  std::vector<Index> found;
  for (Index index = entries.size(); index-- > 1;) {
    if (needed[index] == 0) continue;
    found.push_back(index);
    for (const Index operand : entries[index].operands) needed[operand] = 1;
  }
  std::ranges::reverse(found);
  return found;
}

std::vector<HostTape::Index> HostTape::above(Index variable, std::span<const Index> among) const {
  std::vector<uint8_t>& moved = marks;
  moved.assign(entries.size(), 0);
  moved[variable] = 1;
  std::vector<Index> found;
  for (const Index index : among.subspan(std::ranges::upper_bound(among, variable) - among.begin())) {
    const auto [first, second, third] = entries[index].operands;
    moved[index] = moved[first] | moved[second] | moved[third];
    if (moved[index] != 0) found.push_back(index);
  }
  return found;
}

void HostTape::set(Index variable, Number value) {
  entries[variable].value = value;
  entries[variable].distance = distanceOf(value, 1);
}

size_t HostTape::change(Index variable, Number value, std::span<const Index> dependents) {
  set(variable, value);
  changedAt.resize(entries.size());
  changedAt[variable] = ++changes;
  size_t computed = 0;
  for (const Index index : dependents) {
    Entry& entry = entries[index];
    const auto [first, second, third] = entry.operands;
    if (std::max({changedAt[first], changedAt[second], changedAt[third]}) != changes) continue;
    const std::pair before(entry.value, entry.distance);
    compute(entry);
    ++computed;
    if (before != std::pair(entry.value, entry.distance)) changedAt[index] = changes;
  }
  return computed;
}

void HostTape::bind(std::span<const Index> needed, const Bindings& bindings) {
  for (const Index index : needed) {
    Entry& entry = entries[index];
    if (entry.variable)
      set(index, bindings.contains(entry.variable) ? bindings.at(entry.variable) : NAN);
    else if (entry.op != HostOp::Constant)
      compute(entry);
  }
}

} // namespace smemlint::explore
