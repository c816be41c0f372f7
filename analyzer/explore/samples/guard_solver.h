// Finds values for the host's unknown variables that pass its guards, as near as it can to the values wanted.
#pragma once

#include "analyzer/explore/samples/host_tape.h"

#include <optional>

namespace smemlint::explore {

/// Values that meet most of the constraints, and from which a search starts if starting from the wanted ones does not
/// work.
struct Foothold {
  const Bindings& values;
  const std::vector<bool>& telling; ///< For each variable, whether it is then worth moving towards its wanted value.
};

/// One solver serves many related questions faster than a new one for each.
class GuardSolver {
public:
  explicit GuardSolver(Bindings pinned = {}) : tape(std::move(pinned)) {}

  /// Changes only `variables`, one at a time, to numbers that the constraints suggest. It can miss a solution.
  std::optional<Bindings> satisfy(const std::vector<HostExpression>& constraints,
                                  const std::vector<const HostNode*>& variables, const Bindings& wanted,
                                  std::optional<Foothold> known = std::nullopt);

  /// As `evaluate` gives them.
  std::vector<Number> valuesOf(const std::vector<HostExpression>& expressions, const Bindings& bindings);

  /// Removes the constraints that the search cannot meet together with the others, and counts them. `wanted` becomes
  /// the values that meet the rest.
  size_t dropUnsolved(std::vector<HostExpression>& constraints, const std::vector<const HostNode*>& variables,
                      Bindings& wanted);

private:
  std::optional<Bindings> search(const std::vector<HostTape::Index>& roots,
                                 const std::vector<const HostNode*>& variables, const Bindings& wanted,
                                 std::optional<Foothold> known);

  HostTape tape;
  bool isHard = false; ///< A search from the wanted values has failed, and taken long to.
};

} // namespace smemlint::explore
