#include "analyzer/prove/prover.h"

#include "analyzer/prove/formulas.h"
#include "analyzer/prove/lemmas.h"
#include "analyzer/prove/solver.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace smemlint::prove {

using namespace ir;

namespace {

using Variable = LaunchTerms::Variable;

constexpr uint64_t ModerateSizes[] = {1 << 10, 1 << 16, (1U << 31) - 1};
/// Encoding one op takes about as long as this many of the solver's units.
constexpr uint64_t UnitsForOp = 300;
constexpr size_t PassesOverLoops = 4;

Term atMost(const Variable& variable, uint64_t bound) {
  return z3::ule(resized(variable.term, 64), variable.term.ctx().bv_val(bound, 64));
}

} // namespace

struct Prover::State {
  State(Problem given, Effort effort)
      : problem(std::move(given)), flow(problem.program, problem.ignoredBarriers), obstacle(flow.obstacle()),
        launch(context, problem, dependence), solver(context, effort), maxSteps(effort.total / UnitsForOp),
        isForSearch(effort.isForSearch) {}

  /// Null if the program cannot be encoded, and then there is an obstacle.
  Formulas* encoded() {
    if (std::exchange(wasTried, true) || !flow.isEncodable()) return formulas ? &*formulas : nullptr;
    auto trace = traceOf(problem, flow, launch, dependence, maxSteps);
    if (!trace) {
      obstacle = {0, "the kernel is too large for the solver's limit; --solver-limit raises it"};
      return nullptr;
    }
    formulas.emplace(problem, flow, launch, dependence, std::move(*trace));
    const auto divergences = formulas->warpDivergences();
    if (divergences &&
        std::ranges::all_of(*divergences, [&](const Formula& each) { return decide(each) == Verdict::Impossible; }))
      formulas->trustWarpBarriers();
    const Term always = context.bool_val(true);
    formulas->findRings(
        [&](const Term& claim) { return decide({claim, launch.limits(), always}) == Verdict::Impossible; });
    return &*formulas;
  }

  Term whole(const Formula& formula) { return formula.core && formula.reached && formula.facts && launch.guarantees(); }

  /// The looser forms of a question are mostly easier. Once one has been too hard, a search asks only the question
  /// itself.
  Verdict decide(const Formula& formula) {
    const Term bare = formula.core && formula.reached;
    std::vector<Term> forms;
    if (const auto looser = withoutProducts(bare && formula.facts)) forms.push_back(*looser);
    forms.push_back(bare);
    if (!formula.facts.is_true()) forms.emplace_back(bare && formula.facts);
    const bool hasGuarantees = !launch.guarantees().is_true();
    if (hasGuarantees) forms.push_back(whole(formula));
    for (const Term& form : llvm::drop_end(forms)) {
      const Verdict verdict = solver.check(form);
      if (verdict == Verdict::Impossible) return verdict;
      if (verdict == Verdict::Unknown && isForSearch) break;
    }
    const Verdict verdict = solver.check(forms.back());
    return verdict == Verdict::Impossible && hasGuarantees && !canLaunch() ? Verdict::Unknown : verdict;
  }

  /// A stride times the round is hard. The second round has no such product, and later ones need the second to go on.
  Verdict decideRepeat(Formula formula, const Term& round) {
    for (const Variable& variable : variablesIn(formula)) formula.core = formula.core && atMost(variable, MaxSize);
    for (const Term& input : launch.inputsOfGrid()) formula.core = formula.core && atMost({.term = input}, MaxSize);
    if (constantOf(round)) return decide(formula);
    Substitution second(context);
    second.add(round, context.bv_val(1, 32));
    Verdict verdict = solver.check(second(whole(formula)).simplify());
    if (verdict != Verdict::Impossible) return verdict;
    const Term later = whole(formula) && z3::ugt(round, 1);
    const auto looser = withoutProducts(later);
    verdict = looser && solver.check(*looser) == Verdict::Impossible ? Verdict::Impossible : solver.check(later);
    return verdict == Verdict::Impossible && !canLaunch() ? Verdict::Unknown : verdict;
  }

  /// Guarantees that contradict each other would prove anything.
  bool canLaunch() {
    if (!launchable) launchable = solver.check(launch.limits() && launch.guarantees()) == Verdict::Possible;
    return *launchable;
  }

  std::vector<Variable> variablesIn(const Formula& formula) const {
    std::set<unsigned> used;
    for (const Term& symbol : symbolsOf(formula.core && formula.reached && formula.facts)) used.insert(symbol.id());
    std::vector<Variable> variables = launch.variables();
    std::erase_if(variables, [&](const Variable& variable) { return !used.contains(variable.term.id()); });
    return variables;
  }

  /// Adds the tightest of a few bounds on the inputs that leaves a model.
  std::optional<Term> moderate(const Formula& formula) {
    for (const uint64_t size : ModerateSizes) {
      Term bounded = whole(formula);
      for (const Variable& variable : variablesIn(formula)) bounded = bounded && atMost(variable, size);
      for (const Term& datum : dataIn(formula.core && formula.reached && formula.facts))
        bounded = bounded && atMost({.term = datum}, size);
      const Verdict verdict = solver.check(bounded);
      if (verdict != Verdict::Impossible) return verdict == Verdict::Possible ? std::optional(bounded) : std::nullopt;
    }
    return std::nullopt;
  }

  uint64_t valueOf(const Term& term) const { return *constantOf(solver.model().eval(term, true)); }

  /// The least value of `term` in a model of `formula`, given such a model, and whether all below it are excluded.
  /// The search for it starts at `guess`.
  std::pair<uint64_t, bool> least(const Term& formula, const Term& term, uint64_t guess) {
    uint64_t low = 0;
    uint64_t high = valueOf(term);
    while (low < high) {
      const uint64_t middle = guess >= low && guess < high ? guess : low + ((high - low) / 2);
      const Verdict verdict = solver.check(formula && z3::ule(term, context.bv_val(middle, widthOf(term))));
      if (verdict == Verdict::Unknown) return {high, false};
      if (verdict == Verdict::Possible)
        high = valueOf(term);
      else
        low = middle + 1;
    }
    return {high, true};
  }

  /// `matters` must still be possible under the bound: that a kernel is safe while it does nothing is no advice.
  std::optional<std::string> boundOn(const Variable& variable, const Term& fault, const Term& matters) {
    // Beyond this, indices overflow.
    constexpr uint64_t Largest = 1 << 24;
    const Term value = resized(variable.term, 64);
    const Term ordinary = fault && atMost(variable, Largest);
    for (const bool upper : {true, false}) {
      const uint64_t most = variable.unknowns == OpenBlock ? MaxBlockThreads - (upper ? 1 : 0) : ModerateSizes[1] - 1;
      // A fault beyond every bound that is worth giving spares the search for the nearest.
      const Verdict beyond = solver.check(ordinary && (upper ? atMost(variable, 2) : !atMost(variable, most - 1)));
      if (beyond == Verdict::Possible) continue;
      if (beyond == Verdict::Unknown || solver.check(ordinary) != Verdict::Possible) return std::nullopt;
      const Term distance = upper ? value : Term(context.bv_val(most, 64) - value);
      const auto [nearest, exact] = least(ordinary, distance, upper ? ModerateSizes[0] : most - ModerateSizes[0]);
      const uint64_t bound = upper ? nearest - 1 : most - nearest + 1;
      const Term inside =
          upper ? atMost(variable, bound) : Term(!atMost(variable, bound - 1) && atMost(variable, Largest));
      if (exact && bound > 1 && bound <= most && solver.check(matters && inside) == Verdict::Possible)
        return fmt::format("{} {} {}", variable.name, upper ? "<=" : ">=", bound);
    }
    return std::nullopt;
  }

  z3::context context;
  Problem problem;
  Flow flow;
  std::optional<std::pair<uint32_t, std::string>> obstacle;
  Dependence dependence;
  LaunchTerms launch;
  Solver solver;
  size_t maxSteps;
  bool isForSearch;
  bool wasTried = false;
  std::optional<Formulas> formulas;
  std::optional<bool> launchable;
};

Prover::Prover(Problem problem, Effort effort) : state(std::make_unique<State>(std::move(problem), effort)) {}
Prover::~Prover() = default;

llvm::Error Prover::with(Problem problem, Effort effort, llvm::function_ref<void(Prover&)> use) {
  try {
    Prover prover(std::move(problem), effort);
    use(prover);
  } catch (const z3::exception& failure) {
    return llvm::createStringError(fmt::format("the solver failed: {}", failure.msg()));
  }
  return llvm::Error::success();
}

bool Prover::mayFit(const Program& program, Effort effort) {
  return program.ops.size() * PassesOverLoops * UnitsForOp < effort.total;
}

const std::optional<std::pair<uint32_t, std::string>>& Prover::obstacle() const {
  if (!state->obstacle) state->encoded();
  return state->obstacle;
}

bool Prover::isSpent() const { return state->solver.isSpent(); }

std::vector<Question> Prover::questions(Question::Kind kind) {
  return state->encoded() ? state->formulas->questions(kind) : std::vector<Question>();
}

Verdict Prover::ask(const Question& question) {
  if (isSpent()) return Verdict::Unknown;
  const Formula formula = state->formulas->formulaOf(question);
  return question.kind == Question::Kind::Repeat ? state->decideRepeat(formula, state->formulas->roundOf(question))
                                                 : state->decide(formula);
}

std::optional<Inputs> Prover::inputsFor(const Question& question) {
  const Formula formula = state->formulas->formulaOf(question);
  if (!state->moderate(formula)) return std::nullopt;
  return state->launch.inputsIn(state->solver.model(), formula.core && formula.reached && formula.facts);
}

std::optional<Inputs> Prover::smallestInputsFor(const Question& question) {
  const Formula formula = state->formulas->formulaOf(question);
  auto narrowed = state->moderate(formula);
  if (!narrowed) return std::nullopt;
  for (const Variable& variable : state->variablesIn(formula))
    narrowed = *narrowed && atMost(variable, state->least(*narrowed, variable.term, 1).first);
  return state->launch.inputsIn(state->solver.model(), formula.core && formula.reached && formula.facts);
}

std::optional<std::string> Prover::precondition(const std::vector<Question>& questions, Unknowns unknowns) {
  if (questions.empty()) return std::nullopt;
  Term fault = state->context.bool_val(false);
  for (const Question& question : questions) fault = either(fault, state->whole(state->formulas->formulaOf(question)));
  Question reach = questions.front();
  reach.kind = Question::Kind::Reach;
  const Term matters = state->whole(state->formulas->formulaOf(reach));
  // The other questions about a fault are no easier than one that was too hard.
  const unsigned undecided = state->solver.undecided();
  for (const Variable& variable : state->variablesIn(state->formulas->formulaOf(questions.front())))
    if ((variable.unknowns & unknowns) != 0 && widthOf(variable.term) > 1 && state->solver.undecided() == undecided)
      if (auto bound = state->boundOn(variable, fault, matters)) return bound;
  return std::nullopt;
}

std::optional<std::vector<Dim3>> Prover::blocks(size_t most) {
  std::vector<Dim3> found;
  Term rest = state->launch.limits() && state->launch.guarantees();
  for (Verdict verdict = state->solver.check(rest); verdict != Verdict::Impossible;
       verdict = state->solver.check(rest)) {
    if (verdict == Verdict::Unknown || found.size() == most) return std::nullopt;
    const Dim3& block = found.emplace_back(state->launch.inputsIn(state->solver.model(), rest).block);
    Term same = state->context.bool_val(true);
    for (uint8_t axis = 0; axis < 3; ++axis)
      same = same && *state->launch.special(static_cast<Special>(variantOf(Special::BlockShape) + axis)) ==
                         static_cast<int>(block[axis]);
    rest = rest && !same;
  }
  return found.empty() ? std::nullopt : std::optional(found);
}

} // namespace smemlint::prove
