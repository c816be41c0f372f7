// Says for which values of an argument an access conflicts. Banks repeat, so 32 neighbouring values tell all.
#pragma once

#include "analyzer/explore/survey.h"

namespace smemlint {

class ArgumentDependence {
public:
  ArgumentDependence(const Sampler& sampler, const LoweredKernel& lowered) : sampler(sampler), lowered(lowered) {}

  /// Empty unless one argument decides the access's addresses, and changes its conflict.
  std::string of(const AccessCost& cost, const Trial& trial);

private:
  using WaysByPlace = std::map<std::pair<Location, SiteKind>, unsigned>;

  const std::map<int64_t, WaysByPlace>& measure(size_t parameter, const Trial& trial);

  const Sampler& sampler;
  const LoweredKernel& lowered;
  std::map<size_t, std::map<int64_t, WaysByPlace>> measured; ///< By parameter and value.
};

} // namespace smemlint
