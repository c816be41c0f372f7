#include "analyzer/simulate/loops/steady_locals.h"

#include "analyzer/simulate/addresses.h"

namespace smemlint::simulate {

using namespace ir;

std::span<SteadyLocals::Byte> SteadyLocals::bytesOf(const Program& program, const At& at, const Part& part,
                                                    unsigned lane) {
  const auto position = localPosition(program, lane, at.operand(0, lane), part);
  if (!position) return {};
  bytes.resize(program.localBytes * WarpSize);
  return std::span(bytes).subspan(*position, part.bytes());
}

bool SteadyLocals::load(const Program& program, const At& at, const Part& part) {
  if (isOverrun) return false;
  for (const unsigned lane : EachLane(at.split.lanes)) {
    const std::span<Byte> own = bytesOf(program, at, part, lane);
    if (own.empty()) continue;
    // Data is likely to be overwritten, and may differ between rounds anyway.
    const bool isData = (at.warp.local.unknownsAt(own.data() - bytes.data(), own.size()) & unknown::Data) != 0;
    if (isData || std::ranges::count(own, Byte::Moving) != 0) return false;
  }
  for (const unsigned lane : EachLane(at.split.lanes))
    for (Byte& byte : bytesOf(program, at, part, lane))
      if (byte == Byte::Untouched) {
        byte = Byte::Trusted;
        hasTrusted = true;
      }
  return true;
}

void SteadyLocals::store(const Program& program, const At& at, const Part& part, bool isInvariant) {
  for (const unsigned lane : EachLane(at.split.lanes)) {
    const std::span<Byte> own = bytesOf(program, at, part, lane);
    isOverwritten |= std::ranges::count(own, Byte::Trusted) != 0;
    std::ranges::fill(own, isInvariant ? Byte::Steady : Byte::Moving);
  }
}

} // namespace smemlint::simulate
