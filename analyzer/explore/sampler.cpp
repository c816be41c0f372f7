#include "analyzer/explore/sampler.h"

#include "analyzer/execute/arithmetic.h"
#include "analyzer/explore/block_guess.h"
#include "analyzer/lower/address.h"

#include <fmt/format.h>
#include <utility>

#include <bit>
#include <cmath>

namespace smemlint {
namespace {

constexpr Number RealSample = 2;
constexpr Number Unbounded = 1 << 24;
constexpr int64_t ProbeSize = 512;
constexpr Number ScatteredSizes[] = {1, 1, 1, 2, 2, 3, 4, 7, 16, 32, 64, 100, 128, 512, 1024, 4096};
constexpr size_t MaxNodes = 1000;

HostExpression equals(const HostExpression& expression, Number value) {
  return hostOperation(HostOp::Equal, {expression, hostConstant(value)});
}
HostExpression exceeds(const HostExpression& expression, Number value) {
  return hostOperation(HostOp::Less, {hostConstant(value), expression});
}

Launch unseenLaunch(const Kernel& kernel) {
  const auto unseen = [] { return hostVariable(HostOp::Unseen, ""); };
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
    if (isIntricate(expression) && std::isnan(evaluate(expression))) expression = hostVariable(HostOp::Unseen, "", {expression});
  };
  std::ranges::for_each(launch.grid, forget);
  std::ranges::for_each(launch.block, forget);
  std::ranges::for_each(launch.arguments, forget);
  std::ranges::for_each(launch.guards, forget);
  forget(launch.sharedBytes);
}

uint32_t extentOf(Number value) { return static_cast<uint32_t>(std::clamp<int64_t>(toInteger(value), 0, INT32_MAX)); }

std::string spell(const Parameter& parameter, uint64_t bits) {
  if (parameter.kind == Parameter::Kind::Flag) return bits != 0 ? "true" : "false";
  if (parameter.kind != Parameter::Kind::Real) return std::to_string(static_cast<int64_t>(bits));
  return parameter.bytes == 4 ? fmt::format("{}", std::bit_cast<float>(static_cast<uint32_t>(bits)))
                              : fmt::format("{}", std::bit_cast<double>(bits));
}

} // namespace

Sampler::Sampler(const Kernel& kernel, const Launch* seen, const Annotation* annotation, const LoweredKernel& lowered,
                 const Settings& settings, uint64_t dynamicLimit)
    : kernel(kernel), lowered(lowered), settings(settings), dynamicLimit(dynamicLimit),
      launch(seen ? *seen : unseenLaunch(kernel)),
      clusterIsGuess(!kernel.cluster && !launch.cluster && lowered.hints.usesCluster),
      cluster(kernel.cluster.value_or(launch.cluster.value_or(Dim3{2, 1, 1}))) {
  // Only a kernel that looks beyond its block needs the others to be run.
  if (!lowered.hints.usesCluster) cluster = {1, 1, 1};
  forgetIntricateParts(launch);
  applyOptions();
  if (annotation) fillIn(*annotation);
  solver = GuardSolver(pinned);
  for (unsigned axis = 0; axis < 3; ++axis) gridIsOpen[axis] = std::isnan(evaluate(launch.grid[axis], pinned));
  collectVariables();
  chooseBlocks();

  unsigned next = 0;
  for (size_t index = 0; index < kernel.parameters.size(); ++index) {
    const bool pointer = kernel.parameters[index].kind == Parameter::Kind::Pointer;
    const bool open = !unknownsOf(launch.arguments[index], pinned).empty();
    argumentUnknowns.push_back(open ? unknown::Pointers : 0);
    if (!open || pointer) continue;
    argumentUnknowns.back() = unknown::argument(next++);
    classify(launch.arguments[index], argumentUnknowns.back());
  }
  for (const auto& extent : launch.grid) classify(extent, unknown::Grid | unknown::BlockIndex);
  classify(launch.sharedBytes, unknown::SharedBytes);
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
    knowsSharedBytes = !changed || sharedBefore != evaluate(launch.sharedBytes, pinned);
    source = BlockSource::Option;
  }
  for (unsigned axis = 0; settings.grid && axis < 3; ++axis) pin(launch.grid[axis], (*settings.grid)[axis]);
  if (settings.sharedBytes) {
    replaced.push_back(std::exchange(launch.sharedBytes, hostConstant(*settings.sharedBytes)));
    knowsSharedBytes = true;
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
  if (annotation.sharedBytes && isOpen(launch.sharedBytes)) pin(launch.sharedBytes, *annotation.sharedBytes);
}

void Sampler::collectVariables() {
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
  for (const auto& extent : launch.block) add(extent, &ofArguments);
  for (const auto* variable : unknownsOf(launch.sharedBytes, pinned))
    knowsSharedBytes &= variable->op == HostOp::Input || ofArguments.contains(variable);
  if (knowsSharedBytes) add(launch.sharedBytes, &ofArguments);
  for (const auto& extent : launch.grid) add(extent, nullptr);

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
  solveGuards();
}

// Samples ignore the guards that defeat the search, and so count as values that callers may never pass.
void Sampler::solveGuards() {
  passing = wantedBy({.size = ProbeSize});
  if (solver.dropUnsolved(launch.guards, variables, passing) > 0) {
    checkedUnseen.insert(variables.begin(), variables.end());
    knowsSharedBytes &= unknownsOf(launch.sharedBytes, pinned).empty();
  }
  
}

void Sampler::classify(const HostExpression& expression, Unknowns bits) {
  for (const auto* variable : unknownsOf(expression, pinned))
    (variable->op == HostOp::Input && !checkedUnseen.contains(variable) ? acceptedBits : unseenBits) |= bits;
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
  for (uint32_t threads = 1; open && fixed[0] == 0 && threads <= kernel.launchBound.value_or(MaxBlockThreads); threads *= 2)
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
  if (shapes.empty() && isLaunchable(unusual) && volume(unusual) <= kernel.launchBound.value_or(MaxBlockThreads) && isProducible(unusual)) shapes.push_back(unusual);

  if (shapes.empty()) {
    // No launchable block passes the guards, so all are ignored.
    shapes = plausible.empty() ? std::vector{fixed} : plausible;
    launch.guards.clear();
    checkedUnseen.insert(variables.begin(), variables.end());
    constrainsBlock = isProducible(shapes.front());
    // A guard may be what ties the dynamic size to the kernel's needs.
    knowsSharedBytes &= constrainsBlock && unknownsOf(launch.sharedBytes, pinned).empty();
  }
  if (open && (producing.size() != 1 || launch.guards.empty()))
    source = kernel.launchBound && volume(shapes.front()) == *kernel.launchBound ? BlockSource::LaunchBounds
                                                                                 : BlockSource::Guess;
}

Bindings Sampler::wantedBy(const Sample& sample) const {
  Bindings wanted = pinned;
  for (const auto* variable : variables) {
    Number value = ofArguments.contains(variable) ? sample.size : sample.grid;
    
    if (sample.guardedSize != 0 && variable->op == HostOp::Input && guarded.contains(variable))
      value = sample.guardedSize;
    if (sample.scatter != 0) value = ScatteredSizes[mix(sample.scatter, wanted.size() + 3) % std::size(ScatteredSizes)];
    if (ofReals.contains(variable)) value = RealSample;
    if (ofFlags.contains(variable) && !sample.flags) value = 0;
    wanted[variable] = value;
  }
  return wanted;
}

std::optional<Bindings> Sampler::bind(const Dim3& block, const Sample& sample) const {
  std::vector<HostExpression> constraints = launch.guards;
  for (unsigned axis = 0; axis < 3 && constrainsBlock; ++axis) {
    constraints.push_back(equals(launch.block[axis], block[axis]));
    if (gridIsOpen[axis]) constraints.push_back(exceeds(launch.grid[axis], 0));
  }
  if (knowsSharedBytes && !unknownsOf(launch.sharedBytes, pinned).empty())
    constraints.push_back(hostNot(exceeds(launch.sharedBytes, dynamicLimit)));
  for (const auto& [index, value] : sample.arguments) constraints.push_back(equals(launch.arguments[index], value));
  for (unsigned axis = 0; settings.blockIndex && axis < 3; ++axis)
    constraints.push_back(exceeds(launch.grid[axis], (*settings.blockIndex)[axis]));
  const Bindings& known = producing.contains(block) ? producing.at(block) : passing;
  if (!sample.found) return solver.satisfy(constraints, variables, wantedBy(sample), &known);

  for (const auto& [index, value] : sample.found->arguments)
    if (kernel.parameters[index].kind != Parameter::Kind::Pointer) constraints.push_back(equals(launch.arguments[index], value));
  for (unsigned axis = 0; axis < 3; ++axis)
    if (gridIsOpen[axis]) constraints.push_back(equals(launch.grid[axis], sample.found->grid[axis]));
  Bindings solved = known;
  for (const auto& [variable, value] : sample.found->variables) solved[variable] = value;
  return solver.satisfy(constraints, variables, wantedBy(sample), &solved);
}

bool Sampler::fixesBlock() const {
  return std::ranges::none_of(launch.block, [&](const auto& extent) { return std::isnan(evaluate(extent, pinned)); });
}

LaunchSpace Sampler::space(const std::optional<Dim3>& block) const {
  return {launch, pinned, argumentUnknowns, block, settings.blockIndex, lowered.hints.usesAxis, knowsSharedBytes, dynamicLimit};
}

std::optional<uint64_t> Sampler::fixedDynamicBytes() const {
  const Number bytes = evaluate(launch.sharedBytes, pinned);
  if (std::isnan(bytes) || !knowsSharedBytes) return std::nullopt;
  return toInteger(bytes);
}

std::optional<uint64_t> Sampler::acceptedExcess() const {
  if (!knowsSharedBytes || (acceptedBits & ~unseenBits & unknown::SharedBytes) == 0) return std::nullopt;
  const auto above = [&](Number bytes) {
    std::vector<HostExpression> constraints = launch.guards;
    constraints.push_back(exceeds(launch.sharedBytes, bytes));
    Bindings wanted = pinned;
    for (const auto* variable : variables) wanted[variable] = Unbounded;
    return solver.satisfy(constraints, variables, std::move(wanted));
  };
  const auto bindings = above(Unbounded / 2) ? std::nullopt : above(dynamicLimit);
  if (!bindings) return std::nullopt;
  return toInteger(evaluate(launch.sharedBytes, *bindings));
}

Sampled Sampler::argumentOf(size_t index, Number value, const Sample& sample) const {
  const Parameter& parameter = kernel.parameters[index];
  if (parameter.kind == Parameter::Kind::Pointer) value = evaluate(launch.arguments[index], pinned);
  Sampled argument{.value = static_cast<uint64_t>(toInteger(value)), .unknowns = argumentUnknowns[index]};
  const bool chosen = sample.found && sample.found->arguments.contains(index);
  const bool null = chosen ? sample.found->arguments.at(index) == 0 : sample.nullPointers && !lowered.hints.comparedWith[index].empty();
  if (parameter.kind == Parameter::Kind::Pointer)
    argument.value = (std::isnan(value) ? null : value == 0) ? 0 : address::ofGlobal(index);
  if (parameter.kind == Parameter::Kind::Real)
    argument.value = parameter.bytes == 4 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                                          : std::bit_cast<uint64_t>(static_cast<double>(value));
  return argument;
}

std::optional<Scenario> Sampler::scenarioFor(const Dim3& block, const Sample& sample) const {
  const auto bindings = bind(block, sample);
  if (!bindings) return std::nullopt;
  Scenario scenario{.block = block,
                    .cluster = cluster,
                    .sharedLimit = dynamicLimit,
                    .data = sample.data,
                    .everyDatum = sample.everyDatum,
                    .lastWarpFirst = sample.lastWarpFirst,
                    .bankModel = settings.bankModel};
  const auto grid = solver.valuesOf({launch.grid.begin(), launch.grid.end()}, *bindings);
  for (unsigned axis = 0; axis < 3; ++axis) {
    const uint32_t extent = std::max(1U, extentOf(grid[axis]));
    scenario.grid[axis] = (extent + cluster[axis] - 1) / cluster[axis] * cluster[axis];
    scenario.blockIndex[axis] = sample.lastBlock ? scenario.grid[axis] - 1 : 0;
    if (sample.scatter != 0) scenario.blockIndex[axis] = mix(sample.scatter, axis) % scenario.grid[axis];
    if (sample.found) scenario.blockIndex[axis] = sample.found->blockIndex[axis];
    if (settings.blockIndex) scenario.blockIndex[axis] = (*settings.blockIndex)[axis];
    scenario.gridUnknowns[axis] = gridIsOpen[axis] ? unknown::Grid : 0;
  }
  const auto values = solver.valuesOf(launch.arguments, *bindings);
  for (size_t index = 0; index < kernel.parameters.size(); ++index) scenario.arguments.push_back(argumentOf(index, values[index], sample));
  if (knowsSharedBytes)
    scenario.dynamicBytes = {extentOf(evaluate(launch.sharedBytes, *bindings)),
                             fixedDynamicBytes() ? 0 : unknown::SharedBytes};
  return scenario;
}

std::vector<NamedValue> Sampler::describe(const Scenario& scenario, Unknowns wanted) const {
  std::vector<NamedValue> values;
  for (size_t index = 0; index < kernel.parameters.size(); ++index) {
    const Parameter& parameter = kernel.parameters[index];
    const Sampled& argument = scenario.arguments[index];
    if ((argument.unknowns & wanted) == 0) continue;
    if (parameter.kind != Parameter::Kind::Pointer)
      values.push_back({parameter.name, spell(parameter, argument.value)});
    else if (argument.value == 0)
      values.push_back({parameter.name, "nullptr"});
  }
  const auto shape = [&](const Dim3& along) {
    return scenario.grid[1] * scenario.grid[2] == 1 ? std::to_string(along[0])
                                                    : fmt::format("({}, {}, {})", along[0], along[1], along[2]);
  };
  if ((wanted & unknown::Grid) != 0) values.push_back({"gridDim", shape(scenario.grid)});
  if ((wanted & unknown::BlockIndex) != 0) values.push_back({"blockIdx", shape(scenario.blockIndex)});
  if ((wanted & unknown::SharedBytes) != 0 && scenario.dynamicBytes)
    values.push_back({"dynamic shared bytes", std::to_string(scenario.dynamicBytes->value)});
  return values;
}

std::string Sampler::optionsFor(const Scenario& scenario, const Inputs& found) const {
  const auto shape = [](const Dim3& along, uint32_t usual) {
    return along[1] == usual && along[2] == usual ? std::to_string(along[0]) : fmt::format("{}", fmt::join(along, ","));
  };
  std::string options = "--kernel " + kernel.plainName;
  if (!fixesBlock()) options += " --block " + shape(scenario.block, 1);
  if (scenario.blockIndex != Dim3{})
    options += fmt::format(" --grid {} --block-index {}", shape(scenario.grid, 1), shape(scenario.blockIndex, 0));
  else if (scenario.gridUnknowns != std::array<Unknowns, 3>{} && found.usesGrid)
    options += " --grid " + shape(scenario.grid, 1);
  for (const auto& [index, value] : found.arguments)
    if (kernel.parameters[index].kind != Parameter::Kind::Pointer || value == 0)
      options += fmt::format(" --arg {}={}", kernel.parameters[index].name, value);
  return options;
}

} // namespace smemlint
