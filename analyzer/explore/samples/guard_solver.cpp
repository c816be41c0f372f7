#include "analyzer/explore/samples/guard_solver.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace smemlint::explore {
namespace {

using Index = HostTape::Index;

/// Entries recomputed in one search. Most that get this far have no solution.
constexpr size_t MaxWork = 400'000;
constexpr size_t MuchWork = 30'000;
constexpr size_t RepairWork = 4'000;
constexpr double MaxCandidate = 1 << 30;
constexpr size_t MaxAnswers = 1 << 14;

/// The nearest come first. Zero passes most upper bounds, but leaves a kernel nothing to do, so it comes last.
std::vector<double> candidatesNear(double wanted, const std::vector<double>& landmarks) {
  std::vector<std::pair<double, double>> ranked;
  const auto add = [&](double value) {
    if (value < 0 || value > MaxCandidate || value == wanted) return;
    const double ratio = (value + 1) / (std::fabs(wanted) + 1);
    ranked.emplace_back(value == 0 ? HUGE_VAL : std::max(ratio, 1 / ratio), value);
  };
  add(0);
  for (unsigned power = 0; power <= 20; ++power) add(1U << power);
  for (const double landmark : landmarks) {
    for (const double near : {landmark - 1, landmark, landmark + 1}) add(near);
    if (landmark <= 1) continue;
    add(std::ceil(wanted / landmark) * landmark);
    add(std::floor(wanted / landmark) * landmark);
  }
  std::ranges::sort(ranked);
  std::vector<double> candidates;
  for (const auto& [rank, value] : ranked)
    if (candidates.empty() || candidates.back() != value) candidates.push_back(value);
  return candidates;
}

class SolverSearch {
public:
  SolverSearch(HostTape& tape, std::vector<Index> roots, const std::vector<const HostNode*>& free, Bindings& bindings)
      : tape(tape), roots(std::move(roots)), entries(tape.below(this->roots)), bindings(bindings) {
    llvm::DenseMap<const HostNode*, Index> indices;
    for (const Index index : entries)
      if (tape[index].variable) indices[tape[index].variable] = index;
    for (size_t rank = 0; rank < free.size(); ++rank)
      if (const auto own = indices.find(free[rank]); own != indices.end()) {
        variables.push_back({own->second, rank});
        indices.erase(own);
      }
    tape.bind(entries, bindings);
  }

  bool run() {
    for (bool improved = true; improved && distance() > 0;) {
      improved = false;
      for (const Index root : roots)
        while (tape[root].distance[1] > 0 && improve(root)) improved = true;
    }
    return distance() == 0;
  }

  /// From a solution, moves each telling variable in turn as near to its wanted value as those before it allow.
  void approach(const Bindings& wanted, const std::vector<bool>& telling) {
    Bindings result = wanted;
    for (Variable& variable : variables) variable.settled = false;
    for (Variable& variable : variables) {
      const HostNode* node = tape[variable.index].variable;
      variable.settled = true;
      const Number value = wanted.at(node);
      if (telling[variable.rank] && tape[variable.index].value != value && !moveTo(variable, value))
        moveNear(variable, value);
      result[node] = tape[variable.index].value;
    }
    bindings = std::move(result);
  }

  size_t effort() const { return work; }

private:
  struct Variable {
    Index index = 0;
    size_t rank = 0;               ///< In the caller's list.
    std::vector<Index> dependents; ///< Found on first use.
    bool settled = false;          ///< It has met one constraint at the cost of another, which others must now meet.
  };

  struct Move {
    Variable* variable;
    Number before;
    bool wasSettled;
  };

  const std::vector<Variable*>& variablesOf(Index root) {
    const auto [entry, added] = ofRoots.try_emplace(root);
    if (!added) return entry->second;
    const std::vector<Index> own = tape.below(std::array{root});
    for (Variable& variable : variables)
      if (std::ranges::binary_search(own, variable.index)) entry->second.push_back(&variable);
    return entry->second;
  }

  unsigned distance() const {
    unsigned total = 0;
    for (const Index root : roots) total += tape[root].distance[1];
    return total;
  }

  void assign(const Variable& variable, Number value) { work += tape.change(variable.index, value) + roots.size(); }

  /// Lets the variables that are not settled make up for it, and leaves all as it was if they cannot.
  bool moveTo(Variable& variable, Number value) {
    moves = {{&variable, tape[variable.index].value, variable.settled}};
    assign(variable, value);
    work = MaxWork - RepairWork;
    const bool solved = run();
    for (const Move& move : llvm::reverse(moves)) {
      if (!solved) assign(*move.variable, move.before);
      move.variable->settled = move.wasSettled;
    }
    return solved;
  }

  void moveNear(Variable& variable, Number wanted) {
    const Number original = tape[variable.index].value;
    for (const double candidate : candidatesNear(static_cast<double>(wanted), {static_cast<double>(original)})) {
      assign(variable, candidate);
      if (distance() == 0) return;
    }
    assign(variable, original);
  }

  /// The values of what the variable is combined with or compared to.
  std::vector<double> landmarksOf(Variable& variable) {
    if (variable.dependents.empty()) variable.dependents = tape.above(variable.index);
    std::vector<double> landmarks;
    for (const Index dependent : variable.dependents)
      for (const Index operand : tape[dependent].operands)
        if (std::isfinite(tape[operand].value))
          landmarks.push_back(std::trunc(static_cast<double>(tape[operand].value)));
    std::ranges::sort(landmarks);
    landmarks.erase(std::ranges::unique(landmarks).begin(), landmarks.end());
    return landmarks;
  }

  /// Makes the best change to one variable of a failing constraint, if any helps or at least moves the failure.
  bool improve(Index root) {
    if (work > MaxWork) return false;
    const unsigned before = distance();
    const unsigned ideal = before - tape[root].distance[1];
    std::pair best(before, false);
    std::optional<std::pair<Variable*, Number>> chosen;
    std::optional<std::pair<Variable*, Number>> sideways;
    for (Variable& variable : llvm::make_pointee_range(variablesOf(root))) {
      if (best <= std::pair(ideal, false) || work > MaxWork) break;
      if (variable.settled) continue;
      const Number original = tape[variable.index].value;
      assign(variable, original);
      for (const double candidate : candidatesNear(static_cast<double>(original), landmarksOf(variable))) {
        assign(variable, candidate);
        const std::pair now(distance(), candidate == 0);
        if (now < best) chosen = {&variable, candidate};
        best = std::min(best, now);
        if (!sideways && now == std::pair(before, false) && tape[root].distance[1] == 0)
          sideways = {&variable, candidate};
        if (now.first <= ideal || work > MaxWork) break;
      }
      assign(variable, original);
    }
    if (!chosen && !sideways) return false;
    const auto [variable, value] = chosen ? *chosen : *sideways;
    moves.push_back({variable, tape[variable->index].value, std::exchange(variable->settled, !chosen)});
    assign(*variable, value);
    bindings[tape[variable->index].variable] = value;
    return true;
  }

  HostTape& tape;
  std::vector<Index> roots;
  std::vector<Index> entries;
  std::vector<Variable> variables; ///< In the caller's order.
  std::unordered_map<Index, std::vector<Variable*>> ofRoots;
  std::vector<Move> moves; ///< Since the start of the last `moveTo`.
  Bindings& bindings;
  size_t work = 0;
};

std::vector<Index> rootsOf(HostTape& tape, const std::vector<HostExpression>& constraints) {
  std::vector<Index> roots;
  for (const auto& constraint : constraints)
    if (const Index root = tape.add(constraint); std::ranges::find(roots, root) == roots.end()) roots.push_back(root);
  return roots;
}

/// Whether one value must equal two constants, as it must for most blocks that are tried against a `switch`.
bool contradict(const HostTape& tape, const std::vector<Index>& roots) {
  std::map<Index, Index> required;
  for (const Index root : roots) {
    auto [value, constant, unused] = tape[root].operands;
    if (tape[root].op != HostOp::Equal || tape[constant].op != HostOp::Constant || tape[constant].value < 0) continue;
    while (tape[value].op == HostOp::Wrap && std::fabs(tape[value].literal) >= 32) value = tape[value].operands[0];
    if (required.try_emplace(value, constant).first->second != constant) return true;
  }
  return false;
}

struct Answer {
  std::optional<std::vector<std::pair<const HostNode*, Number>>> changes; ///< To the wanted values.
  bool isHard = false;
};

size_t hashOf(const Bindings& bindings) {
  size_t sum = 0;
  for (const auto& [variable, value] : bindings) sum += llvm::hash_combine(variable, explore::hashOf(value));
  return sum;
}

} // namespace

std::optional<Bindings> GuardSolver::satisfy(const std::vector<HostExpression>& constraints,
                                             const std::vector<const HostNode*>& variables, const Bindings& wanted,
                                             std::optional<Foothold> known) {
  const auto roots = rootsOf(tape, constraints);
  if (contradict(tape, roots)) return std::nullopt;
  llvm::hash_code question = llvm::hash_combine(
      isHard, hashOf(wanted),
      known ? llvm::hash_combine(hashOf(known->values), std::hash<std::vector<bool>>()(known->telling))
            : llvm::hash_code(0),
      llvm::hash_combine_range(variables));
  for (const Index root : roots) question = llvm::hash_combine(question, tape[root].shape);
  // The launches of a template's instantiations, and those of an edited file, ask the same again and again.
  thread_local std::unordered_map<size_t, Answer> answers;
  if (answers.size() == MaxAnswers) answers.clear();
  const auto [entry, added] = answers.try_emplace(question);
  Answer& answer = entry->second;
  if (added) {
    const auto found = search(roots, variables, wanted, known);
    answer.isHard = isHard;
    if (!found) return std::nullopt;
    answer.changes.emplace();
    for (const auto& [variable, value] : *found)
      if (!wanted.contains(variable) || wanted.at(variable) != value) answer.changes->emplace_back(variable, value);
  }
  isHard = answer.isHard;
  if (!answer.changes) return std::nullopt;
  Bindings found = wanted;
  for (const auto& [variable, value] : *answer.changes) found[variable] = value;
  return found;
}

std::optional<Bindings> GuardSolver::search(const std::vector<Index>& roots,
                                            const std::vector<const HostNode*>& variables, const Bindings& wanted,
                                            std::optional<Foothold> known) {
  if (!known || !isHard) {
    Bindings found = wanted;
    SolverSearch direct(tape, roots, variables, found);
    if (direct.run()) return found;
    isHard |= known && direct.effort() > MuchWork;
  }
  if (!known) return std::nullopt;
  Bindings found = known->values;
  SolverSearch repair(tape, roots, variables, found);
  if (!repair.run()) return std::nullopt;
  repair.approach(wanted, known->telling);
  return found;
}

std::vector<Number> GuardSolver::valuesOf(const std::vector<HostExpression>& expressions, const Bindings& bindings) {
  std::vector<Index> roots;
  roots.reserve(expressions.size());
  for (const auto& expression : expressions) roots.push_back(tape.add(expression));
  tape.bind(tape.below(roots), bindings);
  std::vector<Number> values;
  values.reserve(roots.size());
  for (const Index root : roots) values.push_back(tape[root].value);
  return values;
}

size_t GuardSolver::dropUnsolved(std::vector<HostExpression>& constraints,
                                 const std::vector<const HostNode*>& variables, Bindings& wanted) {
  SolverSearch(tape, rootsOf(tape, constraints), variables, wanted).run();
  return std::erase_if(constraints, [&](const auto& each) { return tape[tape.add(each)].distance[1] > 0; });
}

} // namespace smemlint::explore
