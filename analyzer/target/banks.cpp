#include "analyzer/target/banks.h"

#include <algorithm>

namespace smemlint::target {
namespace {

/// An access wider than a bank occupies several neighbouring ones, which then act as one *column*.
struct Geometry {
  unsigned bankBytes;
  unsigned columnShift;
  unsigned columns;
  unsigned groupLanes;
  unsigned requests = 1;
};

Geometry geometryOf(BankModel model, unsigned bytes) {
  const unsigned bankBytes = model == BankModel::Kepler64 ? 8 : 4;
  const unsigned banks = model == BankModel::Tesla16 ? 16 : 32;
  const unsigned columnBytes = std::clamp(std::bit_ceil(bytes), bankBytes, 32U);
  const unsigned columns = banks * bankBytes / columnBytes;
  const auto shift = static_cast<unsigned>(std::countr_zero(columnBytes));
  // Compute capability 1.x splits a wide access into one request for each word, still by half-warps.
  if (model == BankModel::Tesla16) return {bankBytes, shift, columns, 16, columnBytes / bankBytes};
  return {bankBytes, shift, columns, columns};
}

bool pairsWith(const WarpAccess& access, unsigned distance) {
  for (const unsigned lane : EachLane(access.lanes))
    if (hasLane(access.lanes, lane ^ distance) && access.address[lane] != access.address[lane ^ distance]) return false;
  return true;
}

bool mayPair(BankModel model, const WarpAccess& access) {
  return model == BankModel::Modern && access.instruction == Instruction::Load && access.bytes > 4;
}

bool countsEveryLane(Instruction instruction) {
  return instruction != Instruction::Load && instruction != Instruction::Store &&
         instruction != Instruction::CountingAtomic;
}

template <class Visit> void forEachGroup(LaneMask lanes, unsigned groupLanes, Visit visit) {
  for (unsigned first = 0; first < WarpSize; first += groupLanes)
    if (const LaneMask group = lanes & (firstLanes(groupLanes) << first); group != 0) visit(group);
}

/// The wavefronts of one group, and the lanes in its fullest column.
template <class Address>
std::pair<unsigned, LaneMask> fullestColumn(const Geometry& geometry, LaneMask group, const Address* address,
                                            bool everyLane) {
  PerLane<LaneMask> members;
  PerLane<uint8_t> depth;
  LaneMask used = 0;
  unsigned fullest = (address[firstLane(group)] >> geometry.columnShift) & (geometry.columns - 1);
  for (const unsigned lane : EachLane(group)) {
    const auto word = address[lane] >> geometry.columnShift;
    const unsigned column = word & (geometry.columns - 1);
    if (!hasLane(used, column)) {
      used |= laneBit(column);
      members[column] = laneBit(lane);
      depth[column] = 1;
      continue;
    }
    bool shares = false;
    for (LaneMask others = everyLane ? 0 : members[column]; others != 0 && !shares; others &= others - 1)
      shares = address[firstLane(others)] >> geometry.columnShift == word;
    members[column] |= laneBit(lane);
    if (!shares && ++depth[column] > depth[fullest]) fullest = column;
  }
  return {depth[fullest], members[fullest]};
}

Geometry geometryOf(BankModel model, const WarpAccess& access) {
  Geometry geometry = geometryOf(model, access.bytes);
  if (mayPair(model, access) && (pairsWith(access, 1) || pairsWith(access, 2))) geometry.groupLanes *= 2;
  if (access.instruction == Instruction::CompareAndSwap) geometry.requests *= 2;
  return geometry;
}

Cost costOfOnePass(BankModel model, const WarpAccess& access) {
  const Geometry geometry = geometryOf(model, access);
  Cost cost;
  forEachGroup(access.lanes, geometry.groupLanes, [&](LaneMask group) {
    const auto [ways, crowd] =
        fullestColumn(geometry, group, access.address.data(), countsEveryLane(access.instruction));
    // A copy also passes through the banks of the cache that holds its source.
    const unsigned sourceWays =
        access.instruction == Instruction::Copy ? fullestColumn(geometry, group, access.source, true).first : 1;
    cost.wavefronts += std::max(ways, sourceWays) * geometry.requests;
    cost.ideal += geometry.requests;
    if (ways <= cost.ways) return;
    cost.ways = ways;
    cost.crowd = crowd;
    cost.bank = access.address[firstLane(crowd)] % (geometry.columns << geometry.columnShift) / geometry.bankBytes;
  });
  return cost;
}

/// Lanes move together when they go from one 128-byte line to one row of banks by the same permutation.
unsigned transfersOf(const WarpAccess& access) {
  const auto route = [&](unsigned lane) {
    return std::tuple(access.source[lane] / 128, access.address[lane] / 128,
                      (access.source[lane] ^ access.address[lane]) / 16 % 8);
  };
  unsigned transfers = 0;
  for (LaneMask rest = access.lanes; rest != 0; ++transfers) {
    const auto first = route(firstLane(rest));
    for (const unsigned lane : EachLane(rest))
      if (route(lane) == first) rest &= ~laneBit(lane);
  }
  return transfers;
}

/// The lanes that succeed in one round of ATOMS.CAST.SPIN: in each group the first lane of each bank tries, and fails
/// only if an earlier group has just changed its word.
LaneMask winnersOf(const Geometry& geometry, const WarpAccess& access, bool oneForEachBank) {
  LaneMask winners = 0;
  forEachGroup(access.lanes, geometry.groupLanes, [&](LaneMask group) {
    LaneMask tried = 0;
    for (const unsigned lane : EachLane(group)) {
      const uint32_t word = access.address[lane] >> geometry.columnShift;
      bool wins = !oneForEachBank || !hasLane(tried, word % geometry.columns);
      tried |= laneBit(word % geometry.columns);
      for (const unsigned other : EachLane(winners)) wins &= access.address[other] >> geometry.columnShift != word;
      if (wins) winners |= laneBit(lane);
    }
  });
  return winners;
}

/// An atomic on less than a word loads once, and then repeats an ordinary compare-and-swap of the word.
Cost costOfLoop(BankModel model, WarpAccess access) {
  const bool spins = access.bytes >= 4;
  Cost total = costOfOnePass(model, access);
  total.wavefronts = 0;
  for (bool first = true; access.lanes != 0; first = false) {
    access.instruction = Instruction::Load;
    const Cost load = costOfOnePass(model, access);
    access.instruction = Instruction::CompareAndSwap;
    const Cost swap = costOfOnePass(model, access);
    total.wavefronts += (spins || first ? load.wavefronts : 0) + (spins ? swap.ideal : swap.wavefronts);
    if (first) total.ideal = load.ideal + swap.ideal;
    access.lanes &= ~winnersOf(geometryOf(model, access.bytes), access, spins);
  }
  return total;
}

} // namespace

Cost costOf(BankModel model, const WarpAccess& access) {
  if (access.instruction == Instruction::LoopedAtomic) return costOfLoop(model, access);
  Cost cost = costOfOnePass(model, access);
  if (access.instruction == Instruction::BypassingCopy)
    cost.wavefronts = std::max(cost.wavefronts, transfersOf(access));
  return cost;
}

BankMap mapOf(BankModel model, const WarpAccess& access) {
  const Geometry geometry = geometryOf(model, access);
  const unsigned span = (1U << geometry.columnShift) / geometry.bankBytes;
  BankMap map{.banks = geometry.columns * span, .span = span, .lanes = access.lanes};
  unsigned turns = 0;
  forEachGroup(access.lanes, geometry.groupLanes, [&](LaneMask group) {
    const unsigned first = turns;
    PerLane<std::vector<uint32_t>> words;
    for (const unsigned lane : EachLane(group)) {
      const uint32_t word = access.address[lane] >> geometry.columnShift;
      std::vector<uint32_t>& served = words[word % geometry.columns];
      const size_t turn =
          countsEveryLane(access.instruction) ? served.size() : std::ranges::find(served, word) - served.begin();
      if (turn == served.size()) served.push_back(word);
      map.bank[lane] = word % geometry.columns * span;
      map.turn[lane] = first + turn;
      turns = std::max(turns, map.turn[lane] + 1U);
    }
  });
  return map;
}

std::pair<unsigned, unsigned> rangeOf(BankModel model, const WarpAccess& access, uint64_t arrayBytes) {
  const Geometry geometry = geometryOf(model, access.bytes);
  const uint64_t rowBytes = geometry.columns << geometry.columnShift;
  const uint64_t rows = (arrayBytes + rowBytes - 1) / rowBytes;
  WarpAccess best = access;
  WarpAccess worst = access;
  for (const unsigned lane : EachLane(access.lanes)) {
    const unsigned rank = std::popcount(access.lanes & firstLanes(lane));
    best.address[lane] = countsEveryLane(access.instruction) ? lane << geometry.columnShift : 0;
    worst.address[lane] = rank % std::max<uint64_t>(rows, 1) * rowBytes;
  }
  return {costOf(model, best).wavefronts, costOf(model, worst).wavefronts};
}

} // namespace smemlint::target
