// What the runs of one kernel showed. Rules turn these facts into findings.
#pragma once

#include "analyzer/model/kernel.h"
#include "analyzer/model/pictures.h"
#include "analyzer/model/site.h"
#include "analyzer/model/unknowns.h"

#include <algorithm>
#include <memory>
#include <set>

namespace smemlint::target {
struct Traffic;
}

namespace smemlint::inline model {

struct NamedValue {
  std::string name;
  std::string value;

  bool operator==(const NamedValue&) const = default;
};

/// What a witness needed, and how widely it held.
struct Evidence {
  Unknowns address = 0; ///< The unknowns that decide where it happens.
  Unknowns control = 0; ///< The unknowns that decide whether it is reached.
  Dim3 block{};
  std::vector<NamedValue> values; ///< The samples taken for those unknowns.
  bool sampled = false;           ///< It needed something that the program does not fix.
  bool unseenAddress = false;     ///< An address depends on a value that only unseen code sets.
  bool unseenControl = false;
  bool inEverySample = false; ///< Of the samples that reached the code.
  bool inEveryTypicalSample = false;
  bool inSomeTypicalSample = false;
  bool forEveryDatum = false;         ///< Data is in its address, but none of the kinds of data avoids it.
  bool onlyWithOverrun = false;       ///< Every sample that showed it also left an array through unseen values.
  std::optional<Dim3> avoidedByBlock; ///< Another plausible shape for a guessed block, which does not show it.
  std::string options;                ///< The command line that repeats a witness that the solver found.
  std::string precondition;           ///< Proved to exclude it, as in "n <= 1024".
  std::string dependence;             ///< How a conflict varies with an argument.
};

/// One thread at one instruction.
struct Step {
  uint32_t site = 0;
  uint32_t thread = 0; ///< Linear, within its block.
  uint32_t rank = 0;   ///< Of its block in the cluster.
  Rounds rounds{};
};

struct Element {
  uint32_t array = 0;
  int64_t offset = 0; ///< In bytes from the array's start.
};

/// What would order two accesses, from the cheapest up within each family.
enum class Missing : uint8_t {
  FormalProxyFence,   ///< The ISA asks for one, and NVIDIA's own libraries do without.
  ProxyFenceToRefill, ///< Before an asynchronous write. It comes early so as to hide no pair that is not ordered at
                      ///< all.
  WarpBarrier,
  BlockBarrier,
  ClusterBarrier,
  ClusterScope,
  WarpBarrierBeforeArrival,
  Fence,
  ProxyFence,
  CopyWait,
  BarrierWait,
  BulkWait,
  MmaWait,
  ProductCommit,
  StoreWait,
};

/// A barrier, wait or fence that a thread went through.
struct SyncEvent {
  Step step;
  const char* name = "";
  bool meetsOthers = false;
};

/// The nearest synchronisations of a thread on either side of an access, in the order of the run.
struct SyncContext {
  std::vector<SyncEvent> before;
  std::vector<SyncEvent> after;
};

/// Two accesses to one byte that nothing orders, at least one of them a write.
struct Race {
  Step first;
  Step second;
  Element element;
  Missing missing = Missing::BlockBarrier;
  bool sameRound = false;      ///< Both lie in the same iteration of every loop that they share.
  bool exclusive = false;      ///< They lie on different arms of a branch.
  bool valuesAgree = false;    ///< Both are stores, of the same value in every run.
  bool bothFollowData = false; ///< Data decides each of the two addresses.
  bool staysInWarp = false;    ///< The two threads share a warp in every launch, and on all data.
  Evidence evidence;
  std::array<SyncContext, 2> around; ///< `first` and `second`.
};

struct BarrierFault {
  enum class Kind : uint8_t {
    DifferentSites, ///< `other` waits at another `__syncthreads`.
    OthersExited,   ///< `other` has left the kernel.
    NeverEnds,      ///< No thread can end the wait.
    Illegal,        ///< The ISA leaves it undefined, as `detail` says.
    SharedId,       ///< `other` comes to the same named barrier, and nothing keeps it out of this group.
  };

  Kind kind = Kind::NeverEnds;
  Step waiting;
  std::optional<Step> other;
  std::string detail;
  Evidence evidence;
};

struct BadAccess {
  enum class Kind : uint8_t {
    OutOfBounds,
    FarPrefetch, ///< Out of bounds and never used, but beyond all the block's memory too.
    Misaligned,
    OddSize, ///< Of a bulk copy, in `limit`.
    Uninitialized,
    BlockNotStarted,
    BlockHasExited,
    OutlivesBlock,
    // In tensor memory, which has no `element`. `detail` says what the thread does.
    TensorRace,
    TensorBounds,
  };

  Kind kind = Kind::OutOfBounds;
  Step step;
  Element element;
  uint64_t limit = 0;             ///< The array's size, the alignment needed, or the other block's rank.
  std::optional<uint64_t> member; ///< Where the member of a struct starts, if it is that which is overrun.
  std::optional<Location> use;    ///< Where an unwritten value is used.
  bool mayWork = false;           ///< The ISA rules it out, and the machine code that it becomes may not.
  std::optional<Step> other;      ///< The earlier use of the tensor memory.
  std::string detail;
  std::string remedy;
  Evidence evidence;
};

struct Wavefronts {
  uint64_t taken = 0;
  uint64_t ideal = 0;
  uint64_t worst = 0;   ///< Above `taken` when data decides the addresses; `taken` is then the best case.
  uint64_t typical = 0; ///< On the sample's own data, so equal to both unless data decides.

  bool operator==(const Wavefronts&) const = default;
  Wavefronts operator*(uint64_t count) const { return {taken * count, ideal * count, worst * count, typical * count}; }
  Wavefronts& operator+=(const Wavefronts& other) {
    taken += other.taken;
    ideal += other.ideal;
    worst += other.worst;
    typical += other.typical;
    return *this;
  }
};

enum class Precision : uint8_t { Exact, Estimate, Range };

/// The lanes of one warp that meet in the most crowded bank.
struct BankWitness {
  unsigned ways = 1;
  uint32_t warp = 0;
  uint32_t lanes = 0;
  unsigned bank = 0;
  bool oneWord = false; ///< They are atomics on a single word.
  std::array<Element, 2> elements;
  std::optional<BankMap> map;
};

/// The cost of one access as compiled, with its unrolled copies summed.
struct AccessCost {
  Site site;
  Wavefronts wavefronts;
  Precision precision = Precision::Exact;
  BankWitness witness;
  Evidence evidence;
  double share = 0; ///< Of a conflict: what it wastes, as a part of all wavefronts of its run.
};

/// The 32-byte sectors of global memory that the warps take at one place.
struct SectorCost {
  Site site;
  uint64_t requests = 0;
  uint64_t sectors = 0;
  uint64_t ideal = 0;
  std::optional<int64_t> stride; ///< The bytes from one lane to the next in the worst request, if they are all alike.
  unsigned excess = 0;           ///< The sectors that this request takes beyond its ideal.
  Evidence evidence;

  /// A run of bytes that starts inside a sector takes one more, and no order of the lanes would change that.
  bool isWasteful() const { return sectors >= 2 * ideal && excess > 1; }
};

/// Hashes of the values that a run has read from shared memory and written to global memory.
struct Digest {
  std::vector<uint64_t> soFar; ///< After 1, 2, 4 and so on of its accesses.
  std::optional<uint64_t> whole;

  /// As far as both runs came.
  bool agreesWith(const Digest& other) const {
    const auto [own, theirs] = std::ranges::mismatch(soFar, other.soFar);
    return whole && other.whole ? whole == other.whole : own == soFar.end() || theirs == other.soFar.end();
  }
};

/// Something that the analysis did not understand or could not finish.
struct Gap {
  Place place;
  std::string reason;
};

/// What one block barrier is for.
struct BarrierUse {
  Place place;
  bool redundant = false;     ///< Proved to order nothing.
  std::optional<Race> orders; ///< What a run without it showed.
  std::vector<Gap> doubts;    ///< Otherwise, why it could not be proved redundant.
};

/// Something that no run did, though some input might.
struct OpenGoal {
  enum class Kind : uint8_t { Access, Barrier, SecondRound };

  Kind kind = Kind::Access;
  Location location;
  std::vector<std::string> parameters; ///< Those that the nearest branch depends on.
  bool dependsOnData = false;

  auto operator<=>(const OpenGoal&) const = default;
};

enum class BlockSource : uint8_t { Launch, Option, Annotation, LaunchBounds, Guess };

/// A dynamic size that makes a launch fail, as the kernel has not been allowed that much.
struct RefusedSize {
  uint64_t bytes = 0;
  std::optional<uint64_t> allowed; ///< By `cudaFuncSetAttribute`.
  bool isCertain = false;          ///< Otherwise some input gives it.
};

struct SharedBudget {
  uint64_t staticBytes = 0;
  std::optional<uint64_t> dynamicBytes;  ///< Where the program fixes it.
  std::optional<uint64_t> acceptedBytes; ///< A dynamic size that is too large, and that some input gives.
  std::optional<RefusedSize> refused;
  uint64_t staticLimit = 0;
  uint64_t totalLimit = 0;
  std::string architecture;
};

struct KernelFacts {
  Kernel kernel;
  std::optional<Location> launch;
  Dim3 block{1, 1, 1};
  BlockSource blockSource = BlockSource::Guess;
  bool blockVaries = false;        ///< The launch may have other blocks too.
  std::optional<Gap> unseenLaunch; ///< Why the kernel may have launches besides those that were found.
  std::vector<NamedValue> values;  ///< The arguments that `costs` are for.
  std::vector<SharedArray> arrays;
  SharedBudget budget;
  std::vector<Site> sites; ///< As written; `Step::site` indexes them, in program order.

  std::vector<AccessCost> costs;                  ///< Of block 0.
  std::vector<AccessCost> conflicts;              ///< From every sample, each with the first sample that showed it.
  std::shared_ptr<const target::Traffic> traffic; ///< Behind `costs`, where fixes for conflicts may be sought.
  std::vector<SectorCost> uncoalesced;            ///< Only where a rule asks for them.
  Digest digest;                                  ///< Of the sample of `costs`, where the settings ask for it.
  std::vector<Race> races;
  std::vector<BarrierFault> barrierFaults;
  std::vector<BadAccess> badAccesses;

  std::vector<BarrierUse> barriers;

  std::vector<Gap> unproved; ///< What stood in the way of a proof that was attempted.
  std::vector<Gap> gaps;
  std::vector<Gap> assumptions;
  std::vector<Location> unreached; ///< Accesses that no sample executed.
  std::vector<Location> dead;      ///< Those of them that this launch cannot reach.
  std::vector<OpenGoal> openGoals;
  std::set<std::pair<OpenGoal::Kind, Location>> metGoals;
  std::vector<Location> unsureBarriers; ///< Those that not all threads were shown to come to.
  uint64_t steps = 0;                   ///< Of all samples.
  uint64_t checkedSteps = 0;            ///< Of all runs that sought faults, which the check of an edit would repeat.
  bool isIdle = false;                  ///< The program never makes this launch, and the kernel would refuse it.
  bool failed = false;                  ///< Nothing could be run; `gaps` says why.
  bool cutShort = false;                ///< A further sample was stopped or left out for want of steps.
  bool raceFree = false;                ///< Proved: by the solver, or by a run in which no unknown or guess took part.
};

} // namespace smemlint::inline model
