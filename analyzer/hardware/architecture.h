// How much shared memory one block may have on each architecture.
#pragma once

#include <cstdint>
#include <string_view>

namespace smemlint::hardware {

/// More than this must be dynamic, and asked for at run time.
constexpr uint64_t MaxStaticBytes = uint64_t{48} * 1024;

/// `architecture` is as in `sm_90a`. One that is not listed gets the limit of the nearest older one.
uint64_t maxSharedBytes(std::string_view architecture);

} // namespace smemlint::hardware
