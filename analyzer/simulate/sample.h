// The inputs of one run: a launch, its arguments, and what global memory holds.
#pragma once

#include "analyzer/ir/program.h"
#include "analyzer/model/settings.h"

#include <map>
#include <set>

namespace smemlint::simulate {

/// A value together with the unknowns that it is a sample of.
struct Sampled {
  uint64_t value = 0;
  Unknowns unknowns = 0;
};

/// The kinds of contents that global memory is given. `Sparse` has few bytes set, as masks do, and reals below 1.
enum class DataKind : uint8_t { Varied, Tiny, Wide, SomeNegative, Distinct, Ascending, Sparse };

/// Stretches of global memory, by address.
using CopiedBytes = std::map<uint64_t, std::vector<uint8_t>>;

/// Contents that the search gives to one word of global memory, or to a whole allocation.
struct ChosenData {
  uint64_t address = 0;
  ir::Part element;
  bool isWhole = false;
  int64_t value = 0;
  int64_t step = 0; ///< From one element to the next.

  auto key() const { return std::tuple(address, isWhole, value, step); }
  bool operator==(const ChosenData& other) const { return key() == other.key(); }
};

constexpr uint32_t FewDataRounds = 36;

struct Sample {
  Dim3 block{1, 1, 1};
  Dim3 grid{1, 1, 1};
  Dim3 cluster{1, 1, 1};
  Dim3 blockIndex{};
  std::array<Unknowns, 3> gridUnknowns{};
  std::vector<Sampled> arguments;
  std::optional<Sampled> dynamicBytes;
  uint64_t sharedLimit = 0; ///< Bounds dynamic arrays when `dynamicBytes` is not known.
  DataKind data = DataKind::Varied;
  std::optional<uint64_t> everyDatum; ///< Replaces every integer that is read from global memory.
  bool onlySomeData = false;          ///< It replaces only one in four.
  std::optional<double> everyReal;
  std::vector<ChosenData> chosen;            ///< It comes before those, and a later entry before an earlier one.
  std::shared_ptr<const CopiedBytes> copied; ///< What the host has put there, which comes before all of these.
  std::set<uint32_t> racingReads;            ///< By site. Their values are marked as `Raced`.
  bool lastWarpFirst = false;
  bool takesTurns = false;    ///< A warp lets the others run after each wait on an mbarrier, even one that has ended.
  bool onlyFirstWarp = false; ///< Of each block. Such a run shows which way the code goes, and its faults mean nothing.
  bool recordsPatterns = false;
  BankModel bankModel = BankModel::Modern;
  uint64_t maxSteps = 0; ///< Skipped rounds take none.
  /// A loop that only sampled data keeps going is left after this many rounds; it may never end on such data.
  uint32_t maxDataRounds = 300;
  /// From here on, such loops get only `FewDataRounds`. If one has had more already, the run is out of steps instead.
  uint64_t maxStepsOnData = UINT64_MAX;
  bool skipsRounds = true;
  /// Loops that are known to repeat their addresses and branches. Their rounds are skipped even if values are lost.
  std::map<uint32_t, uint32_t> periodicLoops;
  std::map<uint32_t, uint32_t> tensorBytes; ///< By site: what a tensor copy is taken to move.
};

} // namespace smemlint::simulate
