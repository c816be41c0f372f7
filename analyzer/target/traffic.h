// The distinct accesses of one block's warps, and what they would cost with an array laid out otherwise.
#pragma once

#include "analyzer/model/facts.h"
#include "analyzer/target/banks.h"

namespace smemlint::target {

struct Pattern {
  uint32_t site = 0;
  uint32_t array = 0;
  uint32_t warp = 0; ///< The first that had it.
  WarpAccess access;
  uint64_t count = 0;
};

struct Traffic {
  std::vector<Pattern> patterns;
  std::map<uint32_t, Site> sites;
  std::map<uint32_t, unsigned> writtenBytes; ///< By site: the width that the source asks for, which no layout may part.
  std::vector<SharedArray> arrays;
  BankModel model = BankModel::Modern;
  uint64_t wavefronts = 0; ///< Of the whole kernel.
  uint64_t threads = 0;
  uint64_t sharedBytes = 0;
  std::string architecture;
  bool hasFixedLayouts = false; ///< The kernel has bulk copies or wgmma, whose hardware lays their memory out.
};

/// Sees an array as planes of `rows` by `columns` elements, and moves each element within its plane.
struct Relayout {
  enum class Kind : uint8_t { Swap, Pad, Swizzle };

  Kind kind = Kind::Pad;
  uint64_t elementBytes = 4;
  uint64_t rows = 1;
  uint64_t columns = 1;
  uint64_t pad = 0;
  /// A swizzle is `column ^ ((row >> shift) & mask) * unit`.
  unsigned shift = 0;
  uint64_t mask = 0;
  uint64_t unit = 1;
  uint64_t trim = 0; ///< The unused elements that a swizzle drops from the end of each row.

  /// A swizzle exchanges elements only within aligned groups of this many.
  uint64_t group() const { return (mask + 1) * unit; }
  uint64_t operator()(uint64_t offset) const;
};

/// The kernel's wavefronts. Nothing if they are no fewer, or if the layout breaks a vector that the source asks for.
std::optional<uint64_t> wavefrontsWith(const Traffic& traffic, uint32_t array, const Relayout& layout);

/// The wavefronts that the accesses to one array take beyond their ideal.
uint64_t wasteIn(const Traffic& traffic, uint32_t array);

} // namespace smemlint::target
