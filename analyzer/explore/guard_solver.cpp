#include "analyzer/explore/guard_solver.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace smemlint {
namespace {

constexpr unsigned MaxChanges = 12;
/// Nodes evaluated in one search. Most that get this far have no solution.
constexpr size_t MaxWork = 1'000'000;
constexpr unsigned Hopeless = 1000;
constexpr Number MaxCandidate = 1 << 30;

/// How many comparisons must change for a condition to hold, which guides the search through `&&` and `||`.
class Distance {
public:
  explicit Distance(const Bindings& bindings) : bindings(bindings) {}

  unsigned to(const HostExpression& condition, bool wanted) {
    auto& own = memo[wanted ? 1 : 0];
    if (const auto known = own.find(condition.get()); known != own.end()) return known->second;
    const unsigned distance = compute(condition, wanted);
    return own[condition.get()] = distance;
  }

private:
  unsigned compute(const HostExpression& condition, bool wanted) {
    const auto& parts = condition->operands;
    if (condition->op == HostOp::Constant) return (condition->value != 0) == wanted ? 0 : Hopeless;
    if (condition->op == HostOp::Named && !bindings.contains(condition.get())) return to(parts[0], wanted);
    if (condition->op == HostOp::Equal && parts[1]->op == HostOp::Constant && parts[1]->value == 0)
      return to(parts[0], !wanted);
    if (condition->op == HostOp::Select)
      return std::min(
          {to(parts[0], true) + to(parts[1], wanted), to(parts[0], false) + to(parts[2], wanted), Hopeless});
    const Number value = evaluate(condition, bindings);
    return !std::isnan(value) && (value != 0) == wanted ? 0 : 1;
  }

  const Bindings& bindings;
  std::array<std::unordered_map<const HostNode*, unsigned>, 2> memo;
};

unsigned distanceOf(const std::vector<HostExpression>& constraints, const Bindings& bindings) {
  Distance distance(bindings);
  unsigned total = 0;
  for (const auto& constraint : constraints) total += distance.to(constraint, true);
  return total;
}

/// The constraints that one variable occurs in.
struct Affected {
  std::vector<HostExpression> constraints;
  unsigned distance = 0;
  size_t nodes = 0;
};

std::vector<Number> candidatesNear(Number wanted, const std::set<Number>& landmarks) {
  std::set<Number> all;
  for (unsigned power = 0; power <= 20; ++power) all.insert(1U << power);
  for (const Number landmark : landmarks) {
    all.insert({landmark - 1, landmark, landmark + 1});
    if (landmark > 1) all.insert({std::ceil(wanted / landmark) * landmark, std::floor(wanted / landmark) * landmark});
  }
  std::vector<Number> candidates;
  std::ranges::copy_if(all, std::back_inserter(candidates),
                       [](Number value) { return value >= 0 && value <= MaxCandidate; });
  std::ranges::sort(candidates, {}, [&](Number value) {
    return std::pair(value == 0 && wanted != 0, std::fabs(std::log((value + 1) / (std::fabs(wanted) + 1))));
  });
  return candidates;
}

} // namespace

std::optional<Bindings> satisfy(const std::vector<HostExpression>& constraints,
                                const std::vector<const HostNode*>& variables, Bindings wanted) {
  unsigned distance = distanceOf(constraints, wanted);
  size_t work = 0;
  for (unsigned change = 0; distance > 0 && change < MaxChanges; ++change) {
    std::set<Number> landmarks{0};
    std::unordered_map<const HostNode*, Affected> affected;
    for (const auto& constraint : constraints) {
      const unsigned own = distanceOf({constraint}, wanted);
      const auto nodes = nodesOf(constraint, wanted);
      for (const auto* node : nodes) {
        if (node->isUnknown()) {
          affected[node].constraints.push_back(constraint);
          affected[node].distance += own;
          affected[node].nodes += nodes.size();
        }
        const Number value = wanted.contains(node) ? wanted.at(node) : node->value;
        if ((node->op == HostOp::Constant || wanted.contains(node)) && std::isfinite(value))
          landmarks.insert(std::trunc(value));
      }
    }
    // Zero passes most upper bounds, but leaves a kernel nothing to do, so any other change is preferred.
    std::pair best(distance, false);
    std::optional<std::pair<const HostNode*, Number>> chosen;
    for (const auto* variable : variables) {
      const Affected& its = affected[variable];
      if (its.distance == 0 || best == std::pair(0U, false) || work > MaxWork) continue;
      const Number original = wanted.at(variable);
      for (const Number candidate : candidatesNear(original, landmarks)) {
        work += its.nodes;
        if (work > MaxWork) break;
        wanted[variable] = candidate;
        const std::pair now(distance - its.distance + distanceOf(its.constraints, wanted), candidate == 0);
        if (now < best) chosen = {variable, candidate};
        best = std::min(best, now);
        if (now.first == distance - its.distance) break;
      }
      wanted[variable] = original;
    }
    if (!chosen) break;
    distance = best.first;
    wanted[chosen->first] = chosen->second;
  }
  if (distance > 0) return std::nullopt;
  return wanted;
}

} // namespace smemlint
