#include "analyzer/explore/samples/configurations.h"

#include "analyzer/explore/samples/guard_solver.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <utility>

namespace smemlint::explore {
namespace {

constexpr size_t MaxConfigurations = 16;
constexpr ptrdiff_t MaxOpenConfigurations = 3;
constexpr size_t MaxSplits = 256;
constexpr Number FirstGuess = 512;

/// Rebuilds expressions with one value decided, keeping shared parts shared.
class Decider {
public:
  Decider(const HostNode* node, Number value) : depth(node->depth), rebuilt{{node, hostConstant(value)}} {}
  /// The value is only known not to be zero.
  explicit Decider(const HostNode* nonZero) : nonZero(nonZero), depth(nonZero->depth) {}

  HostExpression operator()(const HostExpression& expression) {
    if (const auto known = rebuilt.find(expression.get()); known != rebuilt.end()) return known->second;
    if (expression->isUnknown() || expression->depth <= depth) return expression;
    if (expression->op == HostOp::Select && expression->operands[0].get() == nonZero)
      return (*this)(expression->operands[1]);
    std::array<HostExpression, 3> parts;
    const std::span operands(parts.data(), expression->operands.size());
    std::ranges::transform(expression->operands, parts.begin(), std::ref(*this));
    HostExpression result = expression;
    if (!std::ranges::equal(operands, expression->operands))
      result = expression->op == HostOp::Named
                   ? hostVariable(HostOp::Named, {operands.begin(), operands.end()})
                   : hostOperation(expression->op, {operands.begin(), operands.end()}, expression->value);
    return rebuilt[expression.get()] = result;
  }

private:
  const HostNode* nonZero = nullptr;
  unsigned depth; ///< Of the value. Only deeper nodes can hold it.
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

Launch decided(Launch launch, Decider& decide) {
  for (auto& extent : launch.grid) extent = decide(extent);
  for (auto& extent : launch.block) extent = decide(extent);
  for (auto& argument : launch.arguments) argument = decide(argument);
  launch.sharedBytes = decide(launch.sharedBytes);
  if (launch.allowedBytes) launch.allowedBytes = decide(launch.allowedBytes);
  return launch;
}

/// A launch under some choices. Most are given up, so only the block is rebuilt at once.
struct Part {
  std::array<HostExpression, 3> block;
  std::vector<HostExpression> choices;
  std::vector<std::shared_ptr<Decider>> deciders;
  Bindings example; ///< For which the host makes them.

  Part with(const HostExpression& condition, bool holds) const {
    const bool isComparison = condition->op == HostOp::Equal || condition->op == HostOp::Less;
    Part part = *this;
    part.choices.push_back(holds ? condition : hostNot(condition));
    part.deciders.push_back(holds && !isComparison ? std::make_shared<Decider>(condition.get())
                                                   : std::make_shared<Decider>(condition.get(), holds ? 1 : 0));
    for (auto& extent : part.block) extent = (*part.deciders.back())(extent);
    return part;
  }

  Launch of(Launch launch) const {
    for (const auto& decide : deciders) launch = decided(std::move(launch), *decide);
    launch.guards.insert(launch.guards.end(), choices.begin(), choices.end());
    return launch;
  }
};

/// Under `case 128:` of a switch on the block's size, it no longer matters how the host came to that size.
Launch withRequiredBlock(Launch launch) {
  const auto origin = [](const HostNode* node) {
    while (node->op == HostOp::Named || (node->op == HostOp::Wrap && std::fabs(node->value) >= 32))
      node = node->operands[0].get();
    return node;
  };
  for (const HostExpression& guard : std::vector(launch.guards)) {
    if (guard->op != HostOp::Equal || !(evaluate(guard->operands[1]) > 0)) continue;
    const HostNode* required = origin(guard->operands[0].get());
    if (std::ranges::none_of(launch.block, [&](const auto& extent) { return origin(extent.get()) == required; }))
      continue;
    Decider decide(required, evaluate(guard->operands[1]));
    launch = decided(launch, decide);
  }
  return launch;
}

class Feasibility {
public:
  explicit Feasibility(const std::vector<HostExpression>& guards) : guards(guards) {}

  /// Only the guards that share a variable with the choices count: the search may fail on unrelated ones.
  bool findsExample(Part& part) {
    std::vector<const HostNode*> variables;
    std::vector<HostExpression> constraints;
    Bindings wanted;
    const auto add = [&](const HostExpression& constraint) {
      constraints.push_back(constraint);
      for (const auto* variable : variablesOf(constraint))
        if (wanted.try_emplace(variable, FirstGuess).second) variables.push_back(variable);
    };
    std::for_each(part.choices.rbegin(), part.choices.rend(), add);
    // Most that fail do so without the guards, and that question is the same for every instantiation.
    const auto mayHold = [this, constraints, variables, wanted] {
      return solver.satisfy(constraints, variables, wanted).has_value();
    };
    std::for_each(guards.rbegin(), guards.rend(), [&](const HostExpression& guard) {
      if (std::ranges::any_of(variablesOf(guard), [&](const auto* each) { return wanted.contains(each); })) add(guard);
    });
    // What has led to the earlier choices leads to one side of the last.
    part.example.insert(wanted.begin(), wanted.end());
    if (std::ranges::all_of(solver.valuesOf(constraints, part.example),
                            [](Number value) { return value != 0 && !std::isnan(value); }))
      return true;
    auto found = mayHold() ? solver.satisfy(constraints, variables, wanted) : std::nullopt;
    if (found) part.example = std::move(*found);
    return found.has_value();
  }

private:
  const std::vector<const HostNode*>& variablesOf(const HostExpression& constraint) {
    const auto [entry, added] = known.try_emplace(constraint);
    if (added) entry->second = unknownsOf(constraint);
    return entry->second;
  }

  const std::vector<HostExpression>& guards;
  GuardSolver solver;
  std::unordered_map<HostExpression, std::vector<const HostNode*>> known;
};

/// Whether some choices may make it a known number.
bool mayClose(const HostNode& node, std::unordered_map<const HostNode*, bool>& known) {
  if (node.isUnknown()) return false;
  if (const auto earlier = known.find(&node); earlier != known.end()) return earlier->second;
  const auto closes = [&](const HostExpression& operand) { return mayClose(*operand, known); };
  const bool result = node.op == HostOp::Select ? closes(node.operands[1]) || closes(node.operands[2])
                                                : std::ranges::all_of(node.operands, closes);
  return known[&node] = result;
}

bool staysOpen(const Part& part) {
  std::unordered_map<const HostNode*, bool> known;
  return !std::ranges::all_of(part.block, [&](const HostExpression& extent) { return mayClose(*extent, known); });
}

bool cannotStart(const std::array<HostExpression, 3>& block, Number most) {
  const Number threads = evaluate(block[0]) * evaluate(block[1]) * evaluate(block[2]);
  return threads > most || threads < 1;
}

} // namespace

std::vector<Launch> configurationsOf(const Launch& given, std::optional<unsigned> launchBound, bool coversAll) {
  const Launch launch = withRequiredBlock(given);
  Feasibility feasibility(launch.guards);
  std::vector<Part> parts;
  std::vector<Part> pending{{launch.block}};
  bool isDoubtful = false;
  ptrdiff_t open = 0;
  for (size_t splits = 0; !pending.empty(); ++splits) {
    if (splits == MaxSplits || parts.size() == MaxConfigurations) return {launch};
    const Part next = std::move(pending.back());
    pending.pop_back();
    const bool isHopeless = staysOpen(next);
    if (isHopeless && open > MaxOpenConfigurations) continue;
    HostExpression choice;
    std::set<const HostNode*> seen;
    for (const auto& extent : next.block)
      if (!choice) choice = choiceIn(extent, seen);
    if (!choice) parts.push_back(next);
    if (!choice && isHopeless) ++open;
    for (unsigned side = 0; choice && side < 2; ++side) {
      Part part = next.with(choice, side == 1);
      if (cannotStart(part.block, MaxBlockThreads)) continue;
      if (feasibility.findsExample(part))
        pending.push_back(std::move(part));
      else
        isDoubtful = true;
    }
  }
  std::vector<Launch> done;
  done.reserve(parts.size());
  for (const Part& part : parts) done.push_back(part.of(launch));
  // A block beyond the kernel's bound cannot start, so that choice is for another architecture's build of the kernel.
  const auto isTooLarge = [&](const Launch& each) { return launchBound && cannotStart(each.block, *launchBound); };
  if (!std::ranges::all_of(done, isTooLarge)) std::erase_if(done, isTooLarge);
  // Choices that still leave the block open tell nothing, and the launch as a whole stands for them.
  const auto isOpen = [](const Launch& each) {
    return std::ranges::any_of(each.block, [](const auto& extent) { return std::isnan(evaluate(extent)); });
  };
  // Such a choice may rest on a property of the device that was lost. The size must then still show that it does.
  for (Launch& each : done)
    if (isOpen(each)) each.sharedBytes = launch.sharedBytes;
  if (std::ranges::count_if(done, isOpen) > MaxOpenConfigurations) {
    std::erase_if(done, isOpen);
    done.push_back(launch);
  } else if (coversAll && isDoubtful) {
    // The search for values can miss a choice that the host makes. Only the solver may rule it out.
    done.push_back(launch);
  }
  return done.empty() ? std::vector{launch} : done;
}

} // namespace smemlint::explore
