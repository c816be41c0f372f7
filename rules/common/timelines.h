// Tells what the two threads of a race did around it.
#pragma once

#include "analyzer/model/finding.h"

namespace smemlint {

std::vector<Timeline> timelinesOf(const KernelFacts& facts, const Collision& collision);

} // namespace smemlint
