#include "analyzer/explore/configurations.h"

#include "analyzer/explore/guard_solver.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace smemlint {
namespace {

constexpr size_t MaxConfigurations = 16;
constexpr size_t MaxSplits = 256;
constexpr Number FirstGuess = 512;

/// Rebuilds expressions with one condition decided, keeping shared parts shared.
class Decider {
public:
  Decider(const HostExpression& condition, bool holds) : rebuilt{{condition.get(), hostConstant(holds ? 1 : 0)}} {}

  HostExpression operator()(const HostExpression& expression) {
    if (const auto known = rebuilt.find(expression.get()); known != rebuilt.end()) return known->second;
    if (expression->isUnknown()) return expression;
    std::vector<HostExpression> operands = expression->operands;
    for (auto& operand : operands) operand = (*this)(operand);
    HostExpression result = expression;
    if (operands != expression->operands)
      result = expression->op == HostOp::Named ? hostVariable(HostOp::Named, expression->name, operands)
                                               : hostOperation(expression->op, operands, expression->value);
    return rebuilt[expression.get()] = result;
  }

private:
  std::unordered_map<const HostNode*, HostExpression> rebuilt;
};

/// The outermost open condition that selects part of the value.
HostExpression choiceIn(const HostExpression& expression, std::set<const HostNode*>& seen) {
  if (expression->isUnknown() || !seen.insert(expression.get()).second) return nullptr;
  if (expression->op == HostOp::Select) {
    const Number condition = evaluate(expression->operands[0]);
    if (!std::isnan(condition)) return choiceIn(expression->operands[condition != 0 ? 1 : 2], seen);
    return expression->operands[0];
  }
  for (const auto& operand : expression->operands)
    if (auto choice = choiceIn(operand, seen)) return choice;
  return nullptr;
}

Launch decided(Launch launch, const HostExpression& condition, bool holds) {
  Decider decide(condition, holds);
  for (auto& extent : launch.grid) extent = decide(extent);
  for (auto& extent : launch.block) extent = decide(extent);
  for (auto& argument : launch.arguments) argument = decide(argument);
  launch.sharedBytes = decide(launch.sharedBytes);
  launch.guards.push_back(holds ? condition : hostNot(condition));
  return launch;
}

/// Only the guards that share a variable with the choices count: the search may fail on unrelated ones.
bool isFeasible(const Launch& launch, size_t firstChoice) {
  std::vector<const HostNode*> variables;
  std::vector<HostExpression> guards;
  Bindings wanted;
  for (size_t index = launch.guards.size(); index-- > 0;) {
    const auto own = unknownsOf(launch.guards[index]);
    if (index < firstChoice && std::ranges::none_of(own, [&](const auto* each) { return wanted.contains(each); }))
      continue;
    guards.push_back(launch.guards[index]);
    for (const auto* variable : own)
      if (wanted.try_emplace(variable, FirstGuess).second) variables.push_back(variable);
  }
  return satisfy(guards, variables, wanted).has_value();
}

} // namespace

std::vector<Launch> configurationsOf(const Launch& launch) {
  std::vector<Launch> done;
  std::vector<Launch> pending{launch};
  for (size_t splits = 0; !pending.empty(); ++splits) {
    if (splits == MaxSplits || done.size() == MaxConfigurations) return {launch};
    const Launch next = std::move(pending.back());
    pending.pop_back();
    HostExpression choice;
    std::set<const HostNode*> seen;
    for (const auto& extent : next.block)
      if (!choice) choice = choiceIn(extent, seen);
    if (!choice) done.push_back(next);
    for (const bool holds : {false, true})
      if (choice)
        if (Launch part = decided(next, choice, holds); isFeasible(part, launch.guards.size()))
          pending.push_back(std::move(part));
  }
  return done.empty() ? std::vector{launch} : done;
}

} // namespace smemlint
