#include "analyzer/launch/host_walker.h"
#include "analyzer/launch/scalars.h"

#include <cmath>

#include <clang/AST/StmtCXX.h>

namespace smemlint {

using llvm::dyn_cast;
using llvm::isa;

namespace {

constexpr unsigned MaxRoundsRun = 64;
constexpr size_t MaxOpenRounds = 32;

bool isStraightArithmetic(const clang::Stmt* statement) {
  return !statement || (!isa<clang::CallExpr, clang::BreakStmt, clang::ContinueStmt, clang::GotoStmt, clang::ReturnStmt,
                             clang::ArraySubscriptExpr>(statement) &&
                        llvm::all_of(statement->children(), isStraightArithmetic));
}

} // namespace

void HostWalker::walkRoot(const clang::FunctionDecl& function) {
  state = {};
  effort = 0;
  HostValue object;
  std::vector<HostValue> arguments;
  for (const auto* parameter : function.parameters())
    arguments.push_back(unknown(parameter->getType().getNonReferenceType(), parameter->getNameAsString(),
                                function.isMain() ? HostOp::Input : HostOp::Unseen));
  enter(function, arguments, object);
}

void HostWalker::walk(const clang::Stmt* statement) {
  if (!statement) return;
  if (const auto* label = dyn_cast<clang::SwitchCase>(statement)) return walkCase(*label);
  if (const auto* label = dyn_cast<clang::LabelStmt>(statement)) {
    // A goto may arrive with any values, and past any guard.
    state.reachable = true;
    state.guards.clear();
    forgetChangedIn(frames.back().function->getBody());
    return walk(label->getSubStmt());
  }
  if (!state.reachable && !isa<clang::CompoundStmt>(statement)) return;

  if (const auto* expression = dyn_cast<clang::Expr>(statement)) {
    valueOf(expression);
  } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
    for (const auto* declaration : declarations->decls())
      if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) declare(*variable);
  } else if (const auto* branch = dyn_cast<clang::IfStmt>(statement)) {
    walkIf(*branch);
  } else if (const auto* choice = dyn_cast<clang::SwitchStmt>(statement)) {
    walkSwitch(*choice);
  } else if (const auto* counted = dyn_cast<clang::ForStmt>(statement)) {
    walk(counted->getInit());
    walkLoop(*counted, counted->getCond(), counted->getBody());
  } else if (const auto* loop = dyn_cast<clang::WhileStmt>(statement)) {
    walkLoop(*loop, loop->getCond(), loop->getBody());
  } else if (const auto* ranged = dyn_cast<clang::CXXForRangeStmt>(statement)) {
    walkLoop(*ranged, nullptr, ranged->getBody());
  } else if (const auto* repeat = dyn_cast<clang::DoStmt>(statement)) {
    const HostValue again = constantOf(*repeat->getCond());
    if (!again.empty() && again.begin()->second->value == 0)
      walkBreakable(repeat->getBody());
    else
      walkLoop(*repeat, nullptr, repeat->getBody());
  } else if (const auto* result = dyn_cast<clang::ReturnStmt>(statement)) {
    const HostValue value = valueOf(result->getRetValue());
    state.variables[frames.back().function] = value;
    leaveTo(frames.back().returned);
  } else if (isa<clang::BreakStmt>(statement) && !frames.back().broken.empty()) {
    leaveTo(frames.back().broken.back());
  } else if (isa<clang::ContinueStmt, clang::GotoStmt>(statement)) {
    state.reachable = false;
  } else if (const auto* attempt = dyn_cast<clang::CXXTryStmt>(statement)) {
    walk(attempt->getTryBlock());
  } else {
    for (const auto* child : statement->children()) walk(child);
  }
}

void HostWalker::leaveTo(HostState& target) {
  target.merge(state);
  state.reachable = false;
}

void HostWalker::declare(const clang::VarDecl& variable) {
  const auto type = variable.getType();
  if (type->isReferenceType() && !type.getNonReferenceType().isConstQualified()) {
    if (const auto slot = slotOf(variable.getInit())) escaped.insert(slot->variable);
    escaped.insert(&variable);
  }
  if (const auto* list = llvm::dyn_cast_or_null<clang::InitListExpr>(variable.getInit());
      list && type->isArrayType() && ast.getBaseElementType(type)->isVoidPointerType()) {
    argumentArrays[&variable] = list;
    return;
  }
  const HostValue value = valueOf(variable.getInit());
  if (variable.isStaticLocal() && !type.isConstQualified())
    forget(variable);
  else
    bind(variable, value);
}

void HostWalker::walkIf(const clang::IfStmt& branch) {
  walk(branch.getInit());
  walk(branch.getConditionVariableDeclStmt());
  const HostExpression condition = scalarOf(branch.getCond());
  HostState other = state;
  state.assume(condition);
  walk(branch.getThen());
  std::swap(state, other);
  state.assume(hostNot(condition));
  walk(branch.getElse());
  other.merge(std::move(state));
  state = std::move(other);
}

void HostWalker::walkSwitch(const clang::SwitchStmt& choice) {
  walk(choice.getInit());
  walk(choice.getConditionVariableDeclStmt());
  const HostExpression value = scalarOf(choice.getCond());
  std::map<const clang::SwitchCase*, HostExpression> cases;
  const clang::SwitchCase* fallback = nullptr;
  HostExpression none = hostConstant(1);
  for (const auto* label = choice.getSwitchCaseList(); label; label = label->getNextSwitchCase()) {
    const auto* numbered = dyn_cast<clang::CaseStmt>(label);
    if (!numbered) {
      fallback = label;
      continue;
    }
    cases[label] = hostOperation(HostOp::Equal, {value, scalarOf(numbered->getLHS())});
    none = hostAnd(none, hostNot(cases[label]));
  }
  cases[fallback] = none;
  HostState skipped = state;
  frames.back().switches.push_back(state);
  frames.back().cases.push_back(std::move(cases));
  state.reachable = false;
  walkBreakable(choice.getBody());
  frames.back().switches.pop_back();
  frames.back().cases.pop_back();
  skipped.assume(none);
  if (!fallback) state.merge(std::move(skipped));
}

void HostWalker::walkCase(const clang::SwitchCase& label) {
  if (const auto& frame = frames.back(); !frame.cases.empty() && frame.cases.back().contains(&label)) {
    HostState entered = frame.switches.back();
    entered.assume(frame.cases.back().at(&label));
    state.merge(std::move(entered));
  }
  walk(label.getSubStmt());
}

void HostWalker::walkBreakable(const clang::Stmt* body) {
  frames.back().broken.push_back({.reachable = false});
  walk(body);
  state.merge(std::move(frames.back().broken.back()));
  frames.back().broken.pop_back();
}

// A loop that is certain to be short, such as one that finds a logarithm, is run as a nest of `if` statements.
bool HostWalker::runLoop(const clang::Expr* condition, const clang::Stmt* body, const clang::Expr* step) {
  const HostState before = state;
  std::vector<HostState> left;
  for (unsigned round = 0; round < MaxRoundsRun; ++round) {
    const HostExpression goesOn = scalarOf(condition);
    const Number known = evaluate(goesOn);
    if (known == 0) {
      for (HostState& earlier : llvm::reverse(left)) state.merge(std::move(earlier));
      return true;
    }
    if (std::isnan(known)) {
      if (left.size() == MaxOpenRounds) break;
      left.emplace_back(state).assume(hostNot(goesOn));
      state.assume(goesOn);
    }
    walk(body);
    valueOf(step);
  }
  state = before;
  return false;
}

// One pass stands for every iteration, since all that the loop changes is unknown in it and after it.
void HostWalker::walkLoop(const clang::Stmt& loop, const clang::Expr* condition, const clang::Stmt* body) {
  const auto* counted = dyn_cast<clang::ForStmt>(&loop);
  if (condition && isStraightArithmetic(&loop) && runLoop(condition, body, counted ? counted->getInc() : nullptr))
    return;
  const HostState before = state;
  const auto forgetChanged = [&] {
    for (const auto* child : loop.children())
      if (!counted || child != counted->getInit()) forgetChangedIn(child);
  };
  const auto* ranged = dyn_cast<clang::CXXForRangeStmt>(&loop);
  const HostValue element = ranged ? anyElementOf(ranged->getRangeInit()) : HostValue{};
  forgetChanged();
  if (ranged) bind(*ranged->getLoopVariable(), element);
  if (counted) chooseRound(*counted, before);
  if (condition) state.assume(scalarOf(condition));
  walkBreakable(body);
  state = before;
  forgetChanged();
}

HostValue HostWalker::anyElementOf(const clang::Expr* range) {
  if (const auto* list =
          llvm::dyn_cast_or_null<clang::CXXStdInitializerListExpr>(range ? range->IgnoreImplicit() : nullptr))
    range = list->getSubExpr();
  if (!range || range->getType().isNull() || !range->getType()->isConstantArrayType()) return {};
  return elementOf(*range, hostVariable(HostOp::Input, "round"));
}

// A short loop over constants, as in `for (int threads = 32; threads <= 512; threads *= 2)`, gives its counter exactly
// those values.
void HostWalker::chooseRound(const clang::ForStmt& loop, const HostState& before) {
  const auto* declarations = llvm::dyn_cast_or_null<clang::DeclStmt>(loop.getInit());
  const auto* counter =
      declarations && declarations->isSingleDecl() ? dyn_cast<clang::VarDecl>(declarations->getSingleDecl()) : nullptr;
  if (!counter || !counter->getType()->isIntegerType() || !loop.getCond() || !before.variables.contains(counter))
    return;
  const HostState general = state;
  state.variables[counter] = before.variables.at(counter);
  forgetChangedIn(loop.getBody());
  std::vector<Number> values;
  Number goesOn = evaluate(scalarOf(loop.getCond()));
  while (goesOn == 1 && values.size() < MaxArrayLength) {
    values.push_back(evaluate(state.variables[counter][0]));
    valueOf(loop.getInc());
    goesOn = evaluate(scalarOf(loop.getCond()));
  }
  state = general;
  if (goesOn != 0 || values.empty() || llvm::any_of(values, [](Number value) { return std::isnan(value); })) return;
  const HostExpression round = hostVariable(HostOp::Input, "round");
  HostExpression value = hostConstant(values.back());
  for (size_t at = values.size() - 1; at-- > 0;)
    value = hostOperation(HostOp::Select,
                          {hostOperation(HostOp::Equal, {round, hostConstant(at)}), hostConstant(values[at]), value});
  bind(*counter, {{0, value}});
}

// Any use of a variable other than reading it, or binding a constant reference to it, may change it.
void HostWalker::forgetChangedIn(const clang::Stmt* statement) {
  if (!statement || isa<clang::UnaryExprOrTypeTraitExpr>(statement)) return;
  if (const auto* cast = dyn_cast<clang::ImplicitCastExpr>(statement)) {
    const bool reads = cast->getCastKind() == clang::CK_LValueToRValue || cast->getType().isConstQualified();
    const auto* read = reads ? cast->getSubExpr()->IgnoreParens() : nullptr;
    if (cast->getType()->isPointerType() && cast->getType()->getPointeeType().isConstQualified() && addressedBy(*cast))
      read = addressedBy(*cast);
    if (slotOf(read)) return;
    if (const auto* element = llvm::dyn_cast_or_null<clang::ArraySubscriptExpr>(read))
      if (slotOf(element->getBase()->IgnoreParenImpCasts())) return forgetChangedIn(element->getIdx());
  }
  if (isa<clang::CXXThisExpr>(statement) && frames.back().object &&
      !llvm::cast<clang::Expr>(statement)->getType()->getPointeeType().isConstQualified())
    forget(*frames.back().object);
  if (const auto* lambda = dyn_cast<clang::LambdaExpr>(statement)) return forgetChangedIn(lambda->getBody());
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(statement))
    if (const auto* variable = dyn_cast<clang::VarDecl>(reference->getDecl());
        variable && !variable->getType().getNonReferenceType().isConstQualified())
      forget(*variable);
  for (const auto* child : statement->children()) forgetChangedIn(child);
}

} // namespace smemlint
