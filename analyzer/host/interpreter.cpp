#include "analyzer/host/interpreter.h"

#include "analyzer/host/frame.h"
#include "analyzer/host/library/cuda.h"
#include "analyzer/host/library/stand_ins.h"
#include "analyzer/host/library/standard.h"
#include "analyzer/host/unknown_code.h"
#include "analyzer/model/host_marks.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/SaveAndRestore.h>

namespace smemlint::host {
namespace {

/// For a call or a loop that launches nothing.
constexpr uint64_t MaxHelperSteps = 150'000;
/// A function whose calls of this length add up to twice those steps is not run again.
constexpr uint64_t LongCall = 4'000;
constexpr size_t MaxCallDepth = 160;
constexpr size_t MaxRecursion = 40;

Globals launchFunctionsOf(const llvm::Module& module) {
  Globals found;
  for (const llvm::Function& function : module)
    if (hasMark(function, mark::Kernel) || isLaunchFunction(function)) found.insert(&function);
  return found;
}

} // namespace

Interpreter::Interpreter(llvm::Module& module, const HostProgram& program)
    : module(module), program(program), memory(terms, paths, module.getDataLayout(), steps),
      references(module, launchFunctionsOf(module)) {
  for (const llvm::GlobalVariable& variable : module.globals())
    if (variable.hasAttribute(mark::Device) && !variable.use_empty()) deviceVariables.insert(&variable);
}

Body& Interpreter::bodyOf(const llvm::Function& function) {
  return bodies.try_emplace(&function, const_cast<llvm::Function&>(function), references)
      .first->second; // NOLINT: the module is ours.
}

State Interpreter::split(State& state, Term condition) {
  State holding = state;
  if (const auto decided = paths.decide(state.path, condition)) {
    (*decided ? state : holding) = {.live = false};
    return holding;
  }
  steps += 4 + (lengthOf(state.path) / 4);
  holding.path = paths.assume(state.path, condition);
  state.path = paths.assume(state.path, terms.negate(condition));
  return holding;
}

// The paths that parted last are joined first, which lets their guards cancel.
std::optional<Interpreter::Outcome> Interpreter::join(std::vector<Outcome> outcomes) {
  std::erase_if(outcomes, [](const Outcome& each) { return !each.state.live; });
  if (outcomes.empty()) return std::nullopt;
  if (outcomes.size() == 1) return std::move(outcomes.front());
  // In this order, each path's nearest relative is its neighbour.
  std::ranges::sort(outcomes, [](const Outcome& one, const Outcome& other) {
    const Path start = sharedStart(one.state.path, other.state.path);
    const auto firstAfter = [&](Path path) {
      while (path != start && path->earlier != start) path = path->earlier;
      return path == start ? 0 : path->serial;
    };
    return firstAfter(one.state.path) < firstAfter(other.state.path);
  });
  std::vector<Outcome> stack;
  const auto kinship = [&](const Outcome& one, const Outcome& other) {
    return lengthOf(sharedStart(one.state.path, other.state.path));
  };
  const auto joinLast = [&] {
    Outcome second = std::move(stack.back());
    stack.pop_back();
    const Term isFirst = memory.join(stack.back().state, second.state);
    for (const auto& [own, other] : llvm::zip(stack.back().values, second.values))
      own = own && other ? terms.select(isFirst, own, other) : own ? own : other;
    steps += 4;
  };
  for (Outcome& next : outcomes) {
    while (stack.size() > 1 && kinship(stack.end()[-2], stack.back()) >= kinship(stack.back(), next)) joinLast();
    stack.push_back(std::move(next));
  }
  while (stack.size() > 1) joinLast();
  return std::move(stack.front());
}

bool Interpreter::within(llvm::function_ref<void()> work) {
  const llvm::SaveAndRestore share(limit, steps + std::min(MaxHelperSteps, (limit - std::min(limit, steps)) / 2));
  const llvm::SaveAndRestore depth(protections, protections + 1);
  work();
  return !isSpent();
}

Location Interpreter::here() const {
  for (const llvm::CallBase* site : llvm::reverse(sites))
    if (const llvm::DILocation* at = site->getDebugLoc();
        at && at->getLine() != 0 && !hasMark(*site->getFunction(), mark::Library))
      return {at->getFilename().str(), at->getLine(), at->getColumn()};
  return {};
}

bool Interpreter::isRunning(const llvm::Function& function) const {
  return llvm::any_of(stack, [&](const Entered& each) { return each.function == &function; });
}

std::vector<const llvm::Function*> Interpreter::runningExternals() const {
  std::vector<const llvm::Function*> running;
  for (const Entered& each : stack)
    if (each.function->hasExternalLinkage()) running.push_back(each.function);
  return running;
}

// A recursion is followed while its arguments are known, or no unknown has steered it.
bool Interpreter::mayEnter(const Call& call) const {
  const bool isSettled = llvm::all_of(call.arguments, [](Term each) { return each->isKnown(); });
  size_t depth = 0;
  for (const Entered& each : stack) {
    if (each.function != call.callee) continue;
    for (Path guard = call.state.path; !isSettled && lengthOf(guard) > lengthOf(each.path); guard = guard->earlier)
      if (!guard->essential->isKnown()) return false;
    ++depth;
  }
  return depth < MaxRecursion && stack.size() < MaxCallDepth && spentOn.lookup(call.callee) < 2 * MaxHelperSteps &&
         call.arguments.size() >= call.callee->arg_size();
}

Term Interpreter::enter(Call& call) {
  if (!mayEnter(call) || !bodyOf(*call.callee).canRun()) return skipCall(call);
  Term result = nullptr;
  const auto run = [&] {
    stack.push_back({call.callee, call.state.path});
    result = Frame(*this, *call.callee, call.thrown).run(call.arguments, call.state, false);
    stack.pop_back();
  };
  if (protections > 0 || references.mayLaunch(*call.callee)) {
    run();
    return result;
  }
  const State before = call.state;
  const size_t thrown = call.thrown.size();
  const uint64_t start = steps;
  const bool finished = within(run);
  if (steps - start > LongCall) spentOn[call.callee] += steps - start;
  if (finished) return result;
  call.state = before;
  call.thrown.resize(thrown);
  return skipCall(call);
}

Term Interpreter::call(Call& call) {
  if (hasMark(*call.callee, mark::Kernel)) return launchByChevrons(call);
  if (call.callee->isDeclaration() || hasMark(*call.callee, mark::Library)) {
    if (const Term result = callCuda(call)) return result;
    if (const Term result = callStandIn(call)) return result;
    if (const Term result = callStandard(call)) return result;
  }
  const auto run = [&] { return call.callee->isDeclaration() ? callUnknown(call) : enter(call); };
  if (!onlyEndsProgram(call)) return run();
  // The checks of a program make such a call hundreds of times.
  auto ending = std::tuple(call.callee, memory.escapedFunctions().size(), functionsInReachOf(call));
  const size_t before = seen.launches.size();
  const Term result = harmlessEndings.contains(ending) ? terms.constant(0) : run();
  if (seen.launches.size() == before && !isSpent()) harmlessEndings.insert(std::move(ending));
  call.state = {.live = false};
  return result;
}

bool Interpreter::onlyEndsProgram(const Call& call) const {
  const llvm::Function& callee = *call.callee;
  return call.site && callee.doesNotReturn() && catching == 0 && !hasMark(callee, mark::Library) &&
         !(program.forProofs ? references.mayLaunch(callee) : references.launchesByName(callee));
}

// A pointer that cannot be traced may lead to any function of its type that has escaped.
Term Interpreter::callAnyEscaped(Call& call) {
  memory.spreadEscapes(call.state);
  const size_t before = seen.launches.size();
  for (const ObjectId object : std::vector(memory.escapedFunctions())) {
    const auto* function = llvm::dyn_cast_or_null<llvm::Function>(memory[object].global);
    if (!function || function->isDeclaration() || function->getFunctionType() != &call.type() ||
        !references.mayLaunch(*function))
      continue;
    State own = call.state;
    std::vector<State> thrown;
    Call one{*this, own, thrown, call.site, function, call.arguments};
    // Virtual destructors call each other, and would be tried in every order.
    const llvm::SaveAndRestore depth(guesses, guesses + 1);
    if (guesses > 1 || isSpent() || isRunning(*function) || !references.launchesByName(*function))
      seen.unfollowed.insert(function);
    else
      enter(one);
  }
  for (LoggedLaunch& launch : llvm::drop_begin(seen.launches, before))
    launch.standing = std::max(launch.standing, Launch::Standing::OnSomeInput);
  return callUnknown(call, Lost);
}

Term Interpreter::call(Call call, Term pointer) {
  const Targets targets = memory.resolve(call.state, pointer);
  std::vector<Outcome> outcomes;
  for (const Target& target : targets) {
    State own = &target == &targets.back() ? std::move(call.state) : split(call.state, target.condition);
    if (!own.live || !target.object || isSpent()) continue;
    Call one{*this,
             own,
             call.thrown,
             call.site,
             llvm::dyn_cast_or_null<llvm::Function>(memory[*target.object].global),
             call.arguments,
             call.configuration};
    if (!one.callee && !call.site) {
      skipCode(*this, own, {.written = {one.arguments.begin(), one.arguments.end()}}, call.thrown);
      seen.callsUnknownFunction = true;
      outcomes.push_back({std::move(own), {nullptr}});
      continue;
    }
    const Term result = one.callee ? this->call(one) : call.configuration ? launchByChevrons(one) : callAnyEscaped(one);
    outcomes.push_back({std::move(own), {result}});
  }
  auto joined = join(std::move(outcomes));
  call.state = joined ? std::move(joined->state) : State{.live = false};
  return joined && joined->values.front() ? joined->values.front() : terms.constant(0);
}

bool Interpreter::runRoot(const llvm::Function& function, llvm::ArrayRef<Term> arguments, State& state, bool isLast) {
  if (!bodyOf(function).canRun() && !function.isVarArg()) return false;
  std::vector<State> thrown;
  stack = {{&function, state.path}};
  const Term result = Frame(*this, function, thrown).run(arguments, state, isLast && !references.hasLaunchPointers());
  stack.clear();
  if (result) memory.escape(result);
  return !isSpent();
}

} // namespace smemlint::host
