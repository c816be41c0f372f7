// Finds values for the host's unknown variables that pass its guards, as near as it can to the values wanted.
#pragma once

#include "analyzer/model/host_expression.h"

#include <optional>

namespace smemlint {

/// Changes only `variables`, one at a time, to numbers that the constraints suggest. It can miss a solution.
std::optional<Bindings> satisfy(const std::vector<HostExpression>& constraints,
                                const std::vector<const HostNode*>& variables, Bindings wanted);

} // namespace smemlint
