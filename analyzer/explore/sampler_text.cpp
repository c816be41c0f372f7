// Puts a scenario's values into words and options.
#include "analyzer/explore/sampler.h"

#include <fmt/format.h>

#include <bit>

namespace smemlint {
namespace {

std::string spell(const Parameter& parameter, uint64_t bits) {
  if (parameter.kind == Parameter::Kind::Flag) return bits != 0 ? "true" : "false";
  if (parameter.kind != Parameter::Kind::Real) return std::to_string(static_cast<int64_t>(bits));
  return parameter.bytes == 4 ? fmt::format("{}", std::bit_cast<float>(static_cast<uint32_t>(bits)))
                              : fmt::format("{}", std::bit_cast<double>(bits));
}

} // namespace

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
