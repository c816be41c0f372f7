#include "analyzer/target/traffic.h"

namespace smemlint::target {
namespace {

/// The compiler gives up merging accesses that a layout parts, down to `leastBytes`.
std::optional<unsigned> costWith(BankModel model, const WarpAccess& access, uint32_t start, unsigned leastBytes,
                                 const Relayout& layout) {
  WarpAccess moved = access;
  bool whole = true;
  for (const unsigned lane : EachLane(access.lanes)) {
    const uint64_t offset = access.address[lane] - start;
    moved.address[lane] = start + layout(offset);
    whole &= moved.address[lane] % access.bytes == access.address[lane] % access.bytes;
    for (uint64_t byte = layout.elementBytes; byte < access.bytes && whole; byte += layout.elementBytes)
      whole = start + layout(offset + byte) == moved.address[lane] + byte;
    if (!whole) break;
  }
  if (whole) return costOf(model, moved).wavefronts;
  if (access.bytes <= leastBytes) return std::nullopt;
  WarpAccess half = access;
  half.bytes /= 2;
  const auto low = costWith(model, half, start, leastBytes, layout);
  for (const unsigned lane : EachLane(half.lanes)) half.address[lane] += half.bytes;
  const auto high = costWith(model, half, start, leastBytes, layout);
  return low && high ? std::optional(*low + *high) : std::nullopt;
}

} // namespace

uint64_t Relayout::operator()(uint64_t offset) const {
  const uint64_t index = offset / elementBytes;
  const uint64_t line = index / columns;
  const uint64_t column = index % columns;
  uint64_t moved = (line * (columns + pad)) + column;
  if (kind == Kind::Swap) moved = (line / rows * rows * columns) + (column * rows) + (line % rows);
  if (kind == Kind::Swizzle) moved = (line * (columns - trim)) + (column ^ ((((line % rows) >> shift) & mask) * unit));
  return (moved * elementBytes) + (offset % elementBytes);
}

std::optional<uint64_t> wavefrontsWith(const Traffic& traffic, uint32_t array, const Relayout& layout) {
  uint64_t before = 0;
  uint64_t after = 0;
  for (const Pattern& pattern : traffic.patterns) {
    if (pattern.array != array) continue;
    const unsigned leastBytes = traffic.writtenBytes.at(pattern.site);
    const auto cost = costWith(traffic.model, pattern.access, traffic.arrays[array].offset, leastBytes, layout);
    if (!cost) return std::nullopt;
    before += pattern.count * costOf(traffic.model, pattern.access).wavefronts;
    after += pattern.count * *cost;
  }
  if (after >= before || before - after > traffic.wavefronts) return std::nullopt;
  return traffic.wavefronts - (before - after);
}

uint64_t wasteIn(const Traffic& traffic, uint32_t array) {
  uint64_t waste = 0;
  for (const Pattern& pattern : traffic.patterns) {
    if (pattern.array != array) continue;
    const Cost cost = costOf(traffic.model, pattern.access);
    waste += pattern.count * (cost.wavefronts - cost.ideal);
  }
  return waste;
}

} // namespace smemlint::target
