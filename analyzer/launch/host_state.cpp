#include "analyzer/launch/host_state.h"

#include <algorithm>
#include <cmath>

namespace smemlint {
namespace {

HostExpression conjunction(const std::vector<HostExpression>& guards, size_t first) {
  if (first == guards.size()) return hostConstant(1);
  HostExpression all = guards[first];
  for (size_t next = first + 1; next < guards.size(); ++next) all = hostAnd(all, guards[next]);
  return all;
}

bool negates(const HostExpression& negation, const HostExpression& condition) {
  return negation->op == HostOp::Equal && negation->operands[0] == condition && evaluate(negation->operands[1]) == 0;
}

} // namespace

HostValue select(const HostExpression& condition, const HostValue& whenTrue, const HostValue& whenFalse) {
  HostValue merged;
  for (const auto& [offset, scalar] : whenTrue)
    if (const auto other = whenFalse.find(offset); other != whenFalse.end())
      merged[offset] = hostOperation(HostOp::Select, {condition, scalar, other->second});
  return merged;
}

void HostState::assume(const HostExpression& condition) {
  const Number known = evaluate(condition);
  if (std::isnan(known))
    guards.push_back(condition);
  else if (known == 0)
    reachable = false;
}

void HostState::merge(HostState other) {
  if (!other.reachable) return;
  if (!reachable) {
    *this = std::move(other);
    return;
  }
  const size_t common = std::ranges::mismatch(guards, other.guards).in1 - guards.begin();
  const HostExpression mine = conjunction(guards, common);
  const HostExpression theirs = conjunction(other.guards, common);
  // Paths that no guard tells apart were split by something that was not followed.
  const bool distinct = common < guards.size() && common < other.guards.size();
  const HostExpression choice = distinct ? mine : hostVariable(HostOp::Unseen, "");
  for (auto& [variable, value] : other.variables) {
    const auto [own, added] = variables.try_emplace(variable, value);
    if (!added && own->second != value) own->second = select(choice, own->second, value);
  }
  guards.resize(common);
  if (distinct && !negates(mine, theirs) && !negates(theirs, mine)) assume(hostOr(mine, theirs));
}

} // namespace smemlint
