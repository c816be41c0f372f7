// What the prover is asked about, and what it answers. Nothing here is Z3's.
#pragma once

#include "analyzer/ir/program.h"
#include "analyzer/model/launch.h"

#include <set>
#include <unordered_map>

namespace smemlint::prove {

/// The prover can leave the block open, which a run cannot. It reuses a bit that its terms have no other need for.
constexpr Unknowns OpenBlock = unknown::Schedule;

/// A larger size overflows ordinary index arithmetic. No sample has one, and no loop is taken to repeat for one.
constexpr int64_t MaxSize = 1 << 29;

/// Everything that a launch may be.
struct LaunchSpace {
  Launch launch;
  Bindings pinned;
  std::vector<Unknowns> argumentUnknowns;
  std::optional<Dim3> block; ///< Without it, any that the launch allows.
  std::optional<Dim3> blockIndex;
  std::array<bool, 3> usesAxis{}; ///< An axis of the block that is open and not used is taken to be 1.
  bool knowsSharedBytes = false;
  uint64_t sharedLimit = 0;
  std::set<size_t> inspected; ///< The pointer parameters that may have any address.
};

struct Problem {
  const Kernel& kernel;
  const ir::Program& program;
  const std::vector<SharedArray>& arrays;
  LaunchSpace space;
  /// By site. With any, races are those that these barriers may prevent, in global memory too.
  std::set<uint32_t> ignoredBarriers;

  bool includesGlobalMemory() const { return !ignoredBarriers.empty(); }
};

/// One launch, and one block of it.
struct Inputs {
  Dim3 block{};
  Dim3 grid{};
  Dim3 blockIndex{};
  bool usesGrid = false;
  std::map<size_t, int64_t> arguments;                   ///< By parameter, for those that matter. A pointer is 0 or 1.
  std::map<uint64_t, std::pair<unsigned, int64_t>> data; ///< Integers in global memory, by address, with their bits.
  Bindings variables;                                    ///< The host's, that give these.
};

struct Question {
  enum class Kind : uint8_t {
    Reach,   ///< Can the access or barrier run?
    Repeat,  ///< Can it run after the first round of the loop whose depth `otherSite` gives?
    Overrun, ///< Can it leave its array?
    Race,    ///< Can the two accesses race?
    Diverge, ///< Can threads disagree on a branch that decides whether they come to a barrier, the second site?
  };

  Kind kind = Kind::Reach;
  uint32_t site = 0;
  uint32_t otherSite = 0;
  Unknowns address = 0;
  Unknowns control = 0;
  size_t first = 0; ///< Which executions of the sites are meant.
  size_t second = 0;
};

enum class Verdict : uint8_t {
  Impossible,
  Possible, ///< In the prover's model, which allows more than the kernel does.
  Unknown,  ///< The solver ran out of its resources.
};

struct Answer {
  Verdict verdict = Verdict::Unknown;
  uint64_t units = 0;           ///< That it has cost.
  std::vector<uint64_t> values; ///< In a model: of the arguments of each use of a symbol, and then of the use.
};

/// What searches have learnt, by the hash of a formula's shape. A proof must not rest on a hash.
using Answers = std::unordered_map<uint64_t, Answer>;

/// In Z3's resource units.
struct Effort {
  uint64_t question = 0;
  uint64_t total = 0;
  bool isForSearch = false;   ///< Many small questions, where a proof has a few hard ones.
  Answers* answers = nullptr; ///< If given, known answers take no time, and cost the units that they did at first.
};

} // namespace smemlint::prove
