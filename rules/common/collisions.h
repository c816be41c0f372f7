// Sorts unordered pairs of accesses into races and missing barriers, and words what both rules say of them.
#pragma once

#include "analyzer/model/finding.h"

namespace smemlint {

enum class Remedy : uint8_t { Synchronise, Restructure };

/// The pairs that need this remedy, each with its accesses in program order.
std::vector<Collision> collisionsNeeding(Remedy remedy, const KernelFacts& facts);

/// "thread 32 reads 's[0]', which thread 0 writes on line 12"
std::string pairText(const KernelFacts& facts, const Collision& collision);

struct Wording {
  std::string message;
  std::string advice;
};

/// One finding for each place where a later access stands, listing every access that it collides with.
std::vector<Finding> reportCollisions(const KernelFacts& facts, const std::vector<Collision>& collisions,
                                      Wording (*word)(const KernelFacts&, const Collision&));

} // namespace smemlint
