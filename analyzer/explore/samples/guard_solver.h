// Finds values for the host's unknown variables that pass its guards, as near as it can to the values wanted.
#pragma once

#include "analyzer/explore/samples/host_tape.h"

#include <optional>

namespace smemlint::explore {

/// One solver serves many related questions faster than a new one for each.
class GuardSolver {
public:
  explicit GuardSolver(Bindings pinned = {}) : tape(std::move(pinned)) {}

  /// Changes only `variables`, one at a time, to numbers that the constraints suggest. It can miss a solution.
  /// `known` meets most of the constraints, and is where the search starts if starting from `wanted` does not work.
  std::optional<Bindings> satisfy(const std::vector<HostExpression>& constraints,
                                  const std::vector<const HostNode*>& variables, const Bindings& wanted,
                                  const Bindings* known = nullptr);

  /// As `evaluate` gives them.
  std::vector<Number> valuesOf(const std::vector<HostExpression>& expressions, const Bindings& bindings);

  /// Removes the constraints that the search cannot meet together with the others, and counts them. `wanted` becomes
  /// the values that meet the rest.
  size_t dropUnsolved(std::vector<HostExpression>& constraints, const std::vector<const HostNode*>& variables,
                      Bindings& wanted);

private:
  std::optional<Bindings> search(const std::vector<HostTape::Index>& roots,
                                 const std::vector<const HostNode*>& variables, const Bindings& wanted,
                                 const Bindings* known);

  HostTape tape;
  bool isHard = false; ///< A search from the wanted values has failed, and taken long to.
};

} // namespace smemlint::explore
