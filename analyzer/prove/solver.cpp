#include "analyzer/prove/solver.h"

#include "analyzer/prove/lemmas.h"
#include "analyzer/prove/shapes.h"

#include <unordered_set>
#include <utility>

namespace smemlint::prove {
namespace {

/// Setting up a question takes about as long as this many units.
constexpr uint64_t Overhead = 3'000;
/// On public programs, Z3 decides no formula that has more gates than the limit allows at this rate.
constexpr uint64_t UnitsForGate = 15;

uint64_t resourcesOf(const z3::solver& solver) {
  const z3::stats statistics = solver.statistics();
  for (unsigned index = 0; index < statistics.size(); ++index)
    if (statistics.key(index) == "rlimit count")
      return statistics.is_uint(index) ? statistics.uint_value(index)
                                       : static_cast<uint64_t>(statistics.double_value(index));
  return 0;
}

/// Roughly how large a circuit the products and quotients of a formula become, which Z3's limit hardly counts.
uint64_t gatesOf(const Term& formula) {
  uint64_t gates = 0;
  std::unordered_set<unsigned> seen;
  for (std::vector<z3::expr> pending{formula}; !pending.empty();) {
    const z3::expr term = pending.back();
    pending.pop_back();
    if (!term.is_app() || !seen.insert(term.id()).second) continue;
    unsigned variables = 0;
    for (unsigned index = 0; index < term.num_args(); ++index)
      variables += pending.emplace_back(term.arg(index)).is_numeral() ? 0 : 1;
    const uint64_t width = term.is_bv() ? term.get_sort().bv_size() : 1;
    const Z3_decl_kind kind = term.decl().decl_kind();
    if (kind == Z3_OP_BMUL && variables > 1) gates += width * width / 2;
    if (kind >= Z3_OP_BSDIV && kind <= Z3_OP_BSMOD && !term.arg(1).is_numeral()) gates += width * width;
  }
  return gates;
}

z3::solver newSolver(z3::context& context, bool isForSearch) {
  z3::params shifts(context);
  shifts.set("mul2concat", true);
  const z3::tactic simplify = z3::with(z3::tactic(context, "simplify"), shifts);
  z3::tactic tactic = simplify;
  for (const char* step : {"propagate-values", "solve-eqs", "elim-uncnstr", "ackermannize_bv"})
    tactic = tactic & z3::tactic(context, step);
  // Within a small limit, the general core takes half the time of the SAT solver, and decides more.
  if (isForSearch) return (tactic & simplify & z3::tactic(context, "smt")).mk_solver();
  return (tactic & simplify & z3::tactic(context, "bit-blast") & z3::tactic(context, "sat")).mk_solver();
}

} // namespace

Answer Solver::ask(const Term& formula, uint64_t limit) {
  if (!solver) solver = newSolver(context, effort.isForSearch);
  // Setting a parameter of the solver takes longer than most questions.
  context.set("rlimit", std::to_string(limit).c_str());
  solver->reset();
  solver->add(formula && lemmasFor(formula));
  const z3::check_result result = solver->check();
  const uint64_t count = std::max(counted, resourcesOf(*solver));
  const uint64_t spent = count - std::exchange(counted, count);
  if (result == z3::unknown) return {Verdict::Unknown, limit};
  if (result == z3::sat) found = solver->get_model();
  return {result == z3::sat ? Verdict::Possible : Verdict::Impossible, spent};
}

Answer Solver::recall(const Term& formula, uint64_t limit) {
  const Shape shape(formula);
  if (const auto known = effort.answers->find(shape.hash); known != effort.answers->end()) {
    const Answer& answer = known->second;
    if (answer.verdict == Verdict::Possible) found = modelOf(context, shape, answer.values);
    if (answer.verdict != Verdict::Unknown || answer.units >= limit) return answer;
  }
  const Answer answer = ask(formula, limit);
  if (auto values = answer.verdict == Verdict::Possible ? valuesIn(model(), shape) : std::vector<uint64_t>())
    (*effort.answers)[shape.hash] = {answer.verdict, answer.units, std::move(*values)};
  return answer;
}

Verdict Solver::check(const Term& formula) {
  if (formula.is_false() || refuted.contains(formula.id())) return Verdict::Impossible;
  if (isSpent()) return Verdict::Unknown;
  const uint64_t limit = std::min(effort.question, effort.total);
  if (gatesOf(formula) * UnitsForGate > effort.question) {
    effort.total -= limit;
    ++tooHard;
    return Verdict::Unknown;
  }
  const Answer answer = effort.answers ? recall(formula, limit) : ask(formula, limit);
  effort.total -= std::min(effort.total, Overhead + answer.units);
  if (answer.verdict == Verdict::Unknown) ++tooHard;
  if (answer.verdict == Verdict::Impossible) refuted.emplace(formula.id(), formula);
  return answer.verdict;
}

} // namespace smemlint::prove
