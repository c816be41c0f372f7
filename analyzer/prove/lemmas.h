// Facts about products and remainders that always hold, and that a solver would take long to find bit by bit.
#pragma once

#include "analyzer/prove/terms.h"

namespace smemlint {

Term lemmasFor(const Term& formula);

} // namespace smemlint
