// Works out what the launch leaves open, and which blocks it can have.
#include "analyzer/explore/samples/sampler.h"

#include "analyzer/explore/samples/block_guess.h"
#include "analyzer/explore/samples/block_range.h"
#include "analyzer/explore/samples/launch_choice.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace smemlint::explore {

using namespace ir;

namespace {

constexpr int64_t ProbeSize = 512;
constexpr size_t MaxNodes = 1000;
constexpr Number Huge = 1 << 30;

Launch unseenLaunch(const Kernel& kernel) {
  const auto unseen = [] { return hostVariable(HostOp::Unseen); };
  Launch launch{
      .grid = {unseen(), unseen(), unseen()}, .block = {unseen(), unseen(), unseen()}, .sharedBytes = unseen()};
  for (const auto& parameter : kernel.parameters)
    launch.arguments.push_back(parameter.kind == Parameter::Kind::Flag ? hostNot(hostNot(unseen())) : unseen());
  return launch;
}

/// What the host looks up in a large table, by values that are not known, is as good as unknown.
void forgetIntricateParts(Launch& launch) {
  const auto isIntricate = [](const HostExpression& expression) { return nodesOf(expression).size() > MaxNodes; };
  const auto forget = [&](HostExpression& expression) {
    if (isIntricate(expression) && std::isnan(evaluate(expression)))
      expression = hostVariable(HostOp::Lost, {expression});
  };
  std::ranges::for_each(launch.grid, forget);
  std::ranges::for_each(launch.block, forget);
  std::ranges::for_each(launch.arguments, forget);
  std::ranges::for_each(launch.guards, forget);
  forget(launch.sharedBytes);
}

} // namespace

Sampler::Sampler(const Kernel& kernel, const Launch* seen, const Annotation* annotation, const LoweredKernel& lowered,
                 const Settings& settings, uint64_t dynamicLimit)
    : kernel(kernel), lowered(lowered), settings(settings), dynamicLimit(dynamicLimit),
      launch(seen ? *seen : unseenLaunch(kernel)), knowsSharedBytes(seen != nullptr),
      clusterIsGuess(!kernel.cluster && !launch.cluster && lowered.hints.usesCluster),
      cluster(kernel.cluster.value_or(launch.cluster.value_or(Dim3{lowered.hints.needsCluster ? 2U : 1U, 1, 1}))) {
  // Only a kernel that looks beyond its block needs the others to be run.
  if (!lowered.hints.usesCluster) cluster = {1, 1, 1};
  forgetIntricateParts(launch);
  applyOptions();
  if (annotation) fillIn(*annotation);
  for (size_t index = 0; index < kernel.parameters.size(); ++index)
    if (kernel.parameters[index].isTensorMap && std::isnan(evaluate(launch.arguments[index], pinned)))
      replaced.push_back(std::exchange(launch.arguments[index], hostConstant(0)));
  solver = GuardSolver(pinned);
  for (unsigned axis = 0; axis < 3; ++axis) gridIsOpen[axis] = std::isnan(evaluate(launch.grid[axis], pinned));
  std::set<size_t> used = argumentsUsedBy(lowered.asWritten);
  used.merge(argumentsUsedBy(lowered.asCompiled));
  if (lowered.withGlobalAccesses) used.merge(argumentsUsedBy(*lowered.withGlobalAccesses));
  collectVariables(used);
  chooseBlocks();

  // Arguments share bits once those run out, and a witness would then name some that play no part.
  unsigned next = 0;
  for (size_t index = 0; index < kernel.parameters.size(); ++index) {
    const bool pointer = kernel.parameters[index].kind == Parameter::Kind::Pointer;
    const bool open = (pointer || used.contains(index)) && !unknownsOf(launch.arguments[index], pinned).empty();
    argumentUnknowns.push_back(open || isInspected(index) ? unknown::Pointers : 0);
    if (!open || pointer) continue;
    argumentUnknowns.back() = unknown::argument(next++);
    classify(launch.arguments[index], argumentUnknowns.back());
  }
  for (const auto& extent : launch.grid) classify(extent, unknown::Grid | unknown::BlockIndex);
  classify(launch.sharedBytes, unknown::SharedBytes);
  findPlainArguments();
}

void Sampler::pin(HostExpression& expression, Number value) {
  if (const auto* variable = copiedVariable(expression)) pinned.try_emplace(variable, value);
  if (!unknownsOf(expression, pinned).empty()) launch.guards.push_back(equals(expression, value));
  replaced.push_back(std::exchange(expression, hostConstant(value)));
}

void Sampler::applyOptions() {
  for (size_t index = 0; index < kernel.parameters.size(); ++index)
    if (const auto given = settings.arguments.find(kernel.parameters[index].name); given != settings.arguments.end())
      pin(launch.arguments[index], given->second);
  if (settings.block) {
    const Number sharedBefore = evaluate(launch.sharedBytes, pinned);
    bool changed = false;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const Number before = evaluate(launch.block[axis], pinned);
      changed |= !std::isnan(before) && before != (*settings.block)[axis];
      pin(launch.block[axis], (*settings.block)[axis]);
    }
    // A size that did not follow the block was written for the other block.
    knowsSharedBytes &= !changed || sharedBefore != evaluate(launch.sharedBytes, pinned);
    source = BlockSource::Option;
  }
  for (unsigned axis = 0; settings.grid && axis < 3; ++axis) pin(launch.grid[axis], (*settings.grid)[axis]);
  if (settings.sharedBytes) {
    replaced.push_back(std::exchange(launch.sharedBytes, hostConstant(*settings.sharedBytes)));
    knowsSharedBytes = sizeIsStated = true;
  }
}

// A comment says only what the host and the options leave open.
void Sampler::fillIn(const Annotation& annotation) {
  const auto isOpen = [&](const HostExpression& expression) { return std::isnan(evaluate(expression, pinned)); };
  for (size_t index = 0; index < kernel.parameters.size(); ++index)
    if (const auto given = annotation.arguments.find(kernel.parameters[index].name);
        given != annotation.arguments.end() && isOpen(launch.arguments[index]))
      pin(launch.arguments[index], given->second);
  if (annotation.block && std::ranges::any_of(launch.block, isOpen)) {
    for (unsigned axis = 0; axis < 3; ++axis) pin(launch.block[axis], (*annotation.block)[axis]);
    source = BlockSource::Annotation;
  }
  if (annotation.sharedBytes && isOpen(launch.sharedBytes)) {
    pin(launch.sharedBytes, *annotation.sharedBytes);
    knowsSharedBytes = sizeIsStated = true;
  }
}

void Sampler::collectVariables(const std::set<size_t>& usedArguments) {
  std::set<const HostNode*> seen;
  const auto addVariable = [&](const HostNode* variable, std::set<const HostNode*>* role) {
    if (seen.insert(variable).second) variables.push_back(variable);
    if (role) role->insert(variable);
  };
  const auto add = [&](const HostExpression& expression, std::set<const HostNode*>* role) {
    for (const auto* variable : unknownsOf(expression, pinned)) addVariable(variable, role);
  };
  for (size_t index = 0; index < kernel.parameters.size(); ++index) {
    const auto kind = kernel.parameters[index].kind;
    if (kind != Parameter::Kind::Pointer) add(launch.arguments[index], &ofArguments);
    if (kind == Parameter::Kind::Flag) add(launch.arguments[index], &ofFlags);
    if (kind == Parameter::Kind::Real && copiedVariable(launch.arguments[index]))
      ofReals.insert(copiedVariable(launch.arguments[index]));
  }
  std::set<const HostNode*> given;
  for (const auto& argument : launch.arguments) given.insert(copiedVariable(argument));
  for (const auto& extent : launch.block) add(extent, &ofArguments);
  // A value that was lost, such as a property of the device, may have been compiled into the kernel.
  auto onlyOfSize = unknownsOf(launch.sharedBytes, pinned);
  std::erase_if(onlyOfSize, [&](const HostNode* variable) {
    return (variable->op == HostOp::Lost ? given : ofArguments).contains(variable);
  });
  if (knowsSharedBytes) add(launch.sharedBytes, &ofArguments);
  for (const auto& extent : launch.grid) add(extent, copiedVariable(extent) ? nullptr : &sizeGrid);

  std::set<const HostNode*> deciding;
  for (const auto& extent : llvm::concat<HostExpression>(launch.grid, launch.block)) add(extent, &deciding);
  if (knowsSharedBytes) add(launch.sharedBytes, &deciding);
  for (const size_t index : usedArguments)
    if (kernel.parameters[index].kind != Parameter::Kind::Pointer) add(launch.arguments[index], &deciding);

  // Only the guards that are linked to the launch's variables matter.
  std::vector<std::pair<HostExpression, std::vector<const HostNode*>>> rest;
  std::set<const HostNode*> inGuards;
  for (const auto& guard : std::exchange(launch.guards, {}))
    for (const auto* variable : rest.emplace_back(guard, unknownsOf(guard, pinned)).second) inGuards.insert(variable);
  for (const auto* variable : inGuards)
    for (const auto& checked : variable->operands)
      for (const auto* input : unknownsOf(checked, pinned)) checkedUnseen.insert(input);
  const auto isLinked = [&](const auto& guard) {
    return std::ranges::any_of(guard.second, [&](const auto* variable) { return seen.contains(variable); });
  };
  for (auto next = std::ranges::find_if(rest, isLinked); next != rest.end();
       next = std::ranges::find_if(rest, isLinked)) {
    for (const auto* variable : next->second) addVariable(variable, &guarded);
    launch.guards.push_back(next->first);
    rest.erase(next);
  }
  for (const HostNode* variable : variables) telling.push_back(deciding.contains(variable));
  findBounded();
  solveGuards();
  sizeIsOnTrust = !std::ranges::all_of(onlyOfSize, [&](const HostNode* variable) { return isAccepted(variable); });
}

// A bound may be another variable, as in `k <= columns`, if that has one itself.
void Sampler::findBounded() {
  std::vector<std::vector<const HostNode*>> unknowns;
  unknowns.reserve(launch.guards.size());
  for (const HostExpression& guard : launch.guards) unknowns.push_back(unknownsOf(guard, pinned));
  for (bool grew = true; std::exchange(grew, false);)
    for (size_t index = 0; index < unknowns.size(); ++index) {
      Bindings extreme = pinned;
      std::vector<const HostNode*> open;
      for (const HostNode* variable : unknowns[index]) {
        extreme[variable] = bounded.contains(variable) ? ProbeSize : Huge;
        if (!bounded.contains(variable)) open.push_back(variable);
      }
      if (open.size() == 1 && evaluate(launch.guards[index], extreme) == 0) grew = bounded.insert(open.front()).second;
    }
}

bool Sampler::isAccepted(const HostNode* variable) const {
  const bool isFlag = ofFlags.contains(variable);
  const bool isProvidedFor = bounded.contains(variable) || sizeGrid.contains(variable);
  return !checkedUnseen.contains(variable) && !isDormant() &&
         (variable->op == HostOp::Input || (variable->op == HostOp::Unseen && isProvidedFor && !isFlag));
}

// Samples ignore the guards that defeat the search, and so count as values that callers may never pass.
void Sampler::solveGuards() {
  passing = wantedBy({.size = ProbeSize});
  for (const auto& [variable, value] : launch.example)
    if (passing.contains(variable) && !pinned.contains(variable)) passing[variable] = value;
  if (solver.dropUnsolved(launch.guards, variables, passing) > 0) {
    hasDroppedGuards = true;
    checkedUnseen.insert(variables.begin(), variables.end());
    knowsSharedBytes &= unknownsOf(launch.sharedBytes, pinned).empty();
  }
}

void Sampler::classify(const HostExpression& expression, Unknowns bits) {
  for (const auto* variable : unknownsOf(expression, pinned)) {
    (isAccepted(variable) ? acceptedBits : unseenBits) |= bits;
    feeds[variable] |= bits;
    if (variable->op == HostOp::Lost) lostBits |= bits;
  }
}

void Sampler::chooseBlocks() {
  Dim3 fixed{};
  bool open = false;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const Number extent = evaluate(launch.block[axis], pinned);
    fixed[axis] = extentOf(extent);
    open |= std::isnan(extent);
  }
  const auto plausible = open ? plausibleBlocks(fixed, lowered.hints, kernel.launchBound) : std::vector{fixed};

  std::vector<Dim3> others;
  for (uint32_t threads = 1; open && fixed[0] == 0 && threads <= kernel.launchBound.value_or(MaxBlockThreads);
       threads *= 2)
    others.push_back({threads, std::max(1U, fixed[1]), std::max(1U, fixed[2])});
  const auto isProducible = [&](const Dim3& shape) {
    if (auto bindings = producing.contains(shape) ? std::nullopt : bind(shape, {.size = ProbeSize}))
      producing[shape] = std::move(*bindings);
    return producing.contains(shape);
  };
  std::ranges::copy_if(plausible, std::back_inserter(shapes), isProducible);
  // The others are needed only to tell whether the host has a choice.
  for (const auto& shape : others)
    if (shapes.size() < 2) isProducible(shape);
  if (shapes.empty())
    for (const auto& entry : producing) shapes.insert(shapes.begin(), entry.first);
  Dim3 unusual{};
  for (unsigned axis = 0; axis < 3; ++axis) unusual[axis] = extentOf(evaluate(launch.block[axis], passing));
  if (shapes.empty() && isLaunchable(unusual) && volume(unusual) <= kernel.launchBound.value_or(MaxBlockThreads) &&
      isProducible(unusual))
    shapes.push_back(unusual);

  if (shapes.empty()) {
    // No launchable block passes the guards, so all are ignored.
    shapes = plausible.empty() ? std::vector{fixed} : plausible;
    launch.guards.clear();
    checkedUnseen.insert(variables.begin(), variables.end());
    constrainsBlock = isProducible(shapes.front());
    // A guard may be what ties the dynamic size to the kernel's needs.
    knowsSharedBytes &= constrainsBlock && unknownsOf(launch.sharedBytes, pinned).empty();
  }
  blockIsChosen = open && (producing.size() != 1 || launch.guards.empty());
  const auto isFromInput = [&](const HostExpression& extent) {
    return std::ranges::all_of(unknownsOf(extent, pinned),
                               [](const HostNode* each) { return each->op == HostOp::Input; });
  };
  if (blockIsChosen && (!constrainsBlock || !(std::ranges::all_of(launch.block, isFromInput) || acceptsBlocks(launch))))
    source = kernel.launchBound && volume(shapes.front()) == *kernel.launchBound ? BlockSource::LaunchBounds
                                                                                 : BlockSource::Guess;
}

} // namespace smemlint::explore
