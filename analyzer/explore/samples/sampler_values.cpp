// Gives values to what the launch leaves open.
#include "analyzer/explore/samples/sampler.h"
#include "analyzer/ir/address.h"
#include "analyzer/simulate/arithmetic.h"
#include "analyzer/target/architecture.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace smemlint::explore {

using namespace ir;

namespace {

constexpr Number Unbounded = 1 << 24;
constexpr Number ScatteredSizes[] = {1, 1, 1, 2, 2, 3, 4, 7, 16, 32, 64, 100, 128, 512, 1024, 4096};

/// Times the sample's size. All keep it a multiple of 8.
constexpr Number SpreadFactors[] = {2, 0.5, 0.125, 1, 0.25, 1.5, 0.0625, 0.75, 0.375, 1.25, 0.1875};

HostExpression exceeds(const HostExpression& expression, Number value) {
  return hostOperation(HostOp::Less, {hostConstant(value), expression});
}

} // namespace

Bindings Sampler::wantedBy(const Recipe& recipe) const {
  Bindings wanted = pinned;
  size_t rank = recipe.spread > 0 ? 0 : ofArguments.size() - 1;
  for (const auto* variable : variables) {
    Number value = ofArguments.contains(variable) ? recipe.size : recipe.grid;
    if (recipe.spread != 0 && ofArguments.contains(variable))
      value = std::ceil(value * SpreadFactors[std::exchange(rank, rank + recipe.spread) % std::size(SpreadFactors)]);
    if (recipe.guardedSize != 0 && (variable->op == HostOp::Input || isAccepted(variable)) &&
        guarded.contains(variable))
      value = recipe.guardedSize;
    if (recipe.scatter != 0)
      value = ScatteredSizes[simulate::mix(recipe.scatter, wanted.size() + 3) % std::size(ScatteredSizes)];
    if (ofReals.contains(variable)) value = recipe.real;
    if (ofFlags.contains(variable) && !recipe.flags) value = 0;
    wanted[variable] = recipe.inputs.contains(variable) ? recipe.inputs.at(variable) : value;
  }
  return wanted;
}

std::optional<Bindings> Sampler::bind(const Dim3& block, const Recipe& recipe) const {
  std::vector<HostExpression> constraints = launch.guards;
  for (unsigned axis = 0; axis < 3 && constrainsBlock; ++axis) {
    constraints.push_back(equals(launch.block[axis], block[axis]));
    if (gridIsOpen[axis]) constraints.push_back(exceeds(launch.grid[axis], 0));
  }
  if (knowsSharedBytes && !unknownsOf(launch.sharedBytes, pinned).empty())
    constraints.push_back(hostNot(exceeds(launch.sharedBytes, dynamicLimit)));
  for (const auto& [index, value] : recipe.arguments) constraints.push_back(equals(launch.arguments[index], value));
  for (unsigned axis = 0; settings.blockIndex && axis < 3; ++axis)
    constraints.push_back(exceeds(launch.grid[axis], (*settings.blockIndex)[axis]));
  const Bindings& known = producing.contains(block) ? producing.at(block) : passing;
  if (!recipe.found) return solver.satisfy(constraints, variables, wantedBy(recipe), Foothold{known, telling});

  for (const auto& [index, value] : recipe.found->arguments)
    if (kernel.parameters[index].kind != Parameter::Kind::Pointer)
      constraints.push_back(equals(launch.arguments[index], value));
  for (unsigned axis = 0; axis < 3; ++axis)
    if (gridIsOpen[axis]) constraints.push_back(equals(launch.grid[axis], recipe.found->grid[axis]));
  Bindings solved = known;
  for (const auto& [variable, value] : recipe.found->variables) solved[variable] = value;
  return solver.satisfy(constraints, variables, wantedBy(recipe), Foothold{solved, telling});
}

std::optional<Recipe> Sampler::restated(const simulate::Sample& sample, const Recipe& recipe) const {
  auto inputs = bind(sample.block, recipe);
  if (!inputs) return std::nullopt;
  Recipe plain{.size = recipe.size,
               .data = recipe.data,
               .everyDatum = recipe.everyDatum,
               .everyReal = recipe.everyReal,
               .chosenData = sample.chosen,
               .inputs = std::move(*inputs),
               .blockIndex = sample.blockIndex,
               .pointers = recipe.pointers};
  for (size_t index = 0; index < kernel.parameters.size(); ++index)
    if (sample.arguments[index].value == 0) plain.pointers[index] = PointerKind::Null;
  return plain;
}

std::vector<const HostNode*> Sampler::inputsBehind(Unknowns unknowns) const {
  std::vector<const HostNode*> inputs;
  std::ranges::copy_if(variables, std::back_inserter(inputs), [&](const HostNode* variable) {
    return feeds.contains(variable) && (feeds.at(variable) & unknowns) != 0;
  });
  return inputs;
}

void Sampler::findPlainArguments() {
  const auto one = solver.valuesOf(launch.arguments, wantedBy({.size = 24}));
  const auto other = solver.valuesOf(launch.arguments, wantedBy({.size = 37}));
  for (size_t index = 0; index < kernel.parameters.size(); ++index)
    if (kernel.parameters[index].kind == Parameter::Kind::Integer && kernel.parameters[index].bytes == 4 &&
        argumentUnknowns[index] != 0 && std::fabs(one[index]) < Unbounded && std::fabs(other[index]) < Unbounded)
      plainArguments.push_back(index);
}

bool Sampler::isDegenerate(const simulate::Sample& sample) const {
  return std::ranges::any_of(plainArguments, [&](size_t index) {
    return std::abs(int64_t{static_cast<int32_t>(sample.arguments[index].value)}) > prove::MaxSize;
  });
}

bool Sampler::fixesBlock() const {
  return std::ranges::none_of(launch.block, [&](const auto& extent) { return std::isnan(evaluate(extent, pinned)); });
}

prove::LaunchSpace Sampler::space(const std::optional<Dim3>& block) const {
  return {launch,
          pinned,
          argumentUnknowns,
          block,
          settings.blockIndex,
          lowered.hints.usesAxis,
          knowsSharedBytes && !sizeIsOnTrust,
          dynamicLimit,
          lowered.hints.inspected};
}

std::optional<uint64_t> Sampler::fixedDynamicBytes() const {
  const Number bytes = evaluate(launch.sharedBytes, pinned);
  if (std::isnan(bytes) || !knowsSharedBytes) return std::nullopt;
  return toInteger(bytes);
}

std::optional<RefusedSize> Sampler::refusedSize(uint64_t staticBytes) const {
  if (!launch.allowedBytes || sizeIsStated || staticBytes > target::MaxStaticBytes) return std::nullopt;
  const Number byDefault = target::MaxStaticBytes - staticBytes;
  const HostExpression limit =
      hostOperation(HostOp::Select, {launch.allowedBytes, launch.allowedBytes, hostConstant(byDefault)});
  const Number allowed = evaluate(launch.allowedBytes, pinned);
  const auto fixed = fixedDynamicBytes();
  const auto bytes = fixed ? (*fixed > evaluate(limit, pinned) ? fixed : std::nullopt) : acceptedExcess(limit);
  if (!bytes) return std::nullopt;
  return RefusedSize{*bytes, allowed > 0 ? std::optional<uint64_t>(toInteger(allowed)) : std::nullopt,
                     fixed && !isUncertain()};
}

std::optional<uint64_t> Sampler::acceptedExcess(const HostExpression& limit) const {
  if (!knowsSharedBytes || (acceptedBits & ~unseenBits & unknown::SharedBytes) == 0) return std::nullopt;
  const auto above = [&](const HostExpression& bytes) {
    std::vector<HostExpression> constraints = launch.guards;
    constraints.push_back(hostOperation(HostOp::Less, {bytes, launch.sharedBytes}));
    Bindings wanted = pinned;
    for (const auto* variable : variables) wanted[variable] = Unbounded;
    return solver.satisfy(constraints, variables, wanted);
  };
  const auto bindings = above(hostConstant(Unbounded / 2)) ? std::nullopt : above(limit);
  if (!bindings) return std::nullopt;
  return toInteger(evaluate(launch.sharedBytes, *bindings));
}

uint64_t Sampler::pointerFor(size_t index, const Recipe& recipe) const {
  PointerKind kind = recipe.nullPointers && isTestedForNull(index) ? PointerKind::Null : PointerKind::Aligned;
  if (recipe.pointers.contains(index)) kind = recipe.pointers.at(index);
  if (recipe.found && recipe.found->arguments.contains(index))
    kind = recipe.found->arguments.at(index) == 0 ? PointerKind::Null : PointerKind::Aligned;
  const Number given = evaluate(launch.arguments[index], pinned);
  if (std::isnan(given) ? kind == PointerKind::Null : given == 0) return 0;
  if (kind == PointerKind::Aliased) return address::ofGlobal(*lowered.hints.inspected.begin());
  return address::ofGlobal(index) + (kind == PointerKind::WordAligned ? 4 : 0) +
         (kind == PointerKind::Unaligned ? 1 : 0);
}

simulate::Sampled Sampler::argumentOf(size_t index, Number value, const Recipe& recipe) const {
  const Parameter& parameter = kernel.parameters[index];
  simulate::Sampled argument{.value = static_cast<uint64_t>(toInteger(value)), .unknowns = argumentUnknowns[index]};
  if (parameter.bytes < 4 && value > 0) argument.value &= maskOf(8 * parameter.bytes);
  if (parameter.kind == Parameter::Kind::Pointer) argument.value = pointerFor(index, recipe);
  if (parameter.kind == Parameter::Kind::Real)
    argument.value = parameter.bytes == 4 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                                          : std::bit_cast<uint64_t>(static_cast<double>(value));
  return argument;
}

std::shared_ptr<const simulate::CopiedBytes> Sampler::copiedBytes() const {
  simulate::CopiedBytes all;
  for (const CopiedData& data : launch.data)
    all[(data.parameter ? address::ofGlobal(*data.parameter)
                        : address::ofHostWritten(kernel.tables.at(data.variable))) +
        data.offset] = data.bytes;
  return std::make_shared<const simulate::CopiedBytes>(std::move(all));
}

std::optional<simulate::Sample> Sampler::sampleFor(const Dim3& block, const Recipe& recipe) const {
  const auto bindings = bind(block, recipe);
  if (!bindings) return std::nullopt;
  simulate::Sample sample{.block = block,
                          .cluster = cluster,
                          .sharedLimit = dynamicLimit,
                          .data = recipe.data,
                          .everyDatum = recipe.everyDatum,
                          .onlySomeData = recipe.onlySomeData,
                          .everyReal = recipe.everyReal,
                          .chosen = recipe.chosenData,
                          .copied = recipe.copiedData ? copiedBytes() : nullptr,
                          .lastWarpFirst = recipe.lastWarpFirst,
                          .bankModel = settings.bankModel};
  const auto grid = solver.valuesOf({launch.grid.begin(), launch.grid.end()}, *bindings);
  for (unsigned axis = 0; axis < 3; ++axis) {
    const uint32_t extent = std::max(1U, extentOf(grid[axis]));
    sample.grid[axis] = (extent + cluster[axis] - 1) / cluster[axis] * cluster[axis];
    sample.blockIndex[axis] = recipe.lastBlock ? sample.grid[axis] - 1 : 0;
    if (recipe.scatter != 0 && !recipe.typical)
      sample.blockIndex[axis] = simulate::mix(recipe.scatter, axis) % sample.grid[axis];
    if (recipe.blockIndex) sample.blockIndex[axis] = std::min((*recipe.blockIndex)[axis], sample.grid[axis] - 1);
    if (recipe.found) sample.blockIndex[axis] = recipe.found->blockIndex[axis];
    if (settings.blockIndex) sample.blockIndex[axis] = (*settings.blockIndex)[axis];
    sample.gridUnknowns[axis] = gridIsOpen[axis] ? unknown::Grid : 0;
  }
  if (recipe.found && !recipe.challenges)
    for (const auto& [address, datum] : recipe.found->data)
      sample.chosen.push_back({address, {.bits = static_cast<uint8_t>(datum.first)}, false, datum.second});
  const auto values = solver.valuesOf(launch.arguments, *bindings);
  for (size_t index = 0; index < kernel.parameters.size(); ++index)
    sample.arguments.push_back(argumentOf(index, values[index], recipe));
  if (knowsSharedBytes && !(sizeIsOnTrust && recipe.typical))
    sample.dynamicBytes = {extentOf(evaluate(launch.sharedBytes, *bindings)),
                           fixedDynamicBytes() ? 0 : unknown::SharedBytes};
  return recipe.typical || !isDegenerate(sample) ? std::optional(std::move(sample)) : std::nullopt;
}

} // namespace smemlint::explore
