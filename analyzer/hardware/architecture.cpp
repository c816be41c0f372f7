#include "analyzer/hardware/architecture.h"

#include <charconv>
#include <utility>

namespace smemlint::hardware {

uint64_t maxSharedBytes(std::string_view architecture) {
  // Compute capability and KiB, from the CUDA programming guide's table of technical specifications.
  constexpr std::pair<unsigned, uint64_t> Limits[] = {{70, 96},  {75, 64}, {80, 163}, {86, 99},
                                                      {87, 163}, {88, 99}, {90, 227}, {120, 99}};
  architecture.remove_prefix(architecture.find('_') + 1);
  unsigned capability = 0;
  std::from_chars(architecture.data(), architecture.data() + architecture.size(), capability);
  uint64_t bytes = MaxStaticBytes;
  for (const auto& [first, kibibytes] : Limits)
    if (capability >= first) bytes = kibibytes * 1024;
  return bytes;
}

} // namespace smemlint::hardware
