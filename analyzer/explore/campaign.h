// Runs one block shape on as many samples as its unknowns call for.
#pragma once

#include "analyzer/explore/checked_run.h"
#include "analyzer/explore/samples/sampler.h"

namespace smemlint::explore {

enum class Checks : uint8_t { None, All };

struct Run {
  Recipe recipe;
  simulate::Sample sample;
  observe::RunResult result;
  Checks checks = Checks::All; ///< With none, the result says only where it went.
};

/// Each thread's own data lets it through to one store, as in `if (keys[t] == wanted) slot = t`.
bool mayNeedEqualData(const Race& race);

/// Data decides whether it happens, as with a length that is too large or offsets that descend.
bool mayNeedBadData(const BadAccess& access);

/// Data is in the address, within a range that the kernel itself sets.
bool mayHoldForEveryDatum(const Evidence& evidence);

/// As far as the `relevant` unknowns go.
bool isSame(const simulate::Sample& left, const simulate::Sample& right, Unknowns relevant);

class Campaign {
public:
  /// Runs the first sample that the kernel accepts.
  Campaign(const Kernel& kernel, RunCache& cache, const Sampler& sampler, const Dim3& block, uint64_t maxSteps);

  /// The first sample was accepted and came to an end.
  bool canWiden() const;
  /// Runs the samples that vary whatever has influenced a run.
  void widen();

  /// Runs each sample with a fault that `mayNeedBadData` or whose address follows data again, on data that any kernel
  /// would expect.
  void challengeData();

  /// Runs larger sizes while some ring of mbarriers is in its first lap, where no stage is used again.
  void challengeLaps();
  /// Runs a sample again with warps that take turns, if chance may have decided which phase a wait saw.
  void challengeOrder();
  /// Runs a typical sample again with far larger sizes, if it overruns an array only in a later round of a loop.
  void challengeSizes();

  /// Runs what the solver found, in its block shape and without keeping it. Nothing if the host or the kernel rejects
  /// it.
  std::optional<Run> replay(const prove::Inputs& inputs, uint64_t steps, Checks checks) const;
  /// Runs a sample without keeping or checking it. Whatever `steps` is, it may take half as long again as the first.
  Run probe(const Recipe& recipe, simulate::Sample sample, uint64_t steps) const;
  /// The same for only its first steps.
  Run begin(const Recipe& recipe, simulate::Sample sample, uint64_t steps) const;
  /// The same for the first warp alone, which is much shorter. Nothing if that warp cannot do without the others.
  std::optional<Run> scout(const Recipe& recipe, simulate::Sample sample) const;
  /// Runs what was scouted with all the warps, and with enough steps for each to come as far.
  Run repeatInFull(const Run& scouted) const;
  /// It is checked first, if it has not been.
  void keep(Run run);

  const ir::Program& program() const { return lowered.asWritten; }
  const Dim3& block() const { return shape; }
  /// The first is in block 0. It is the only one that can have been rejected; there is none if no sample was found.
  const std::vector<Run>& runs() const { return done; }
  /// All that some input might cover. There must be a run.
  const observe::Coverage& possible() const;
  /// No run has had a race.
  bool isQuiet() const;
  bool cutShort() const { return wasCutShort; }
  Unknowns influence() const;
  /// The unknowns of the branches that have gone only one way so far, and may go the other.
  Unknowns unexplored() const;

private:
  /// The steps that a run on sampled sizes gets. Past them the first sample is shrunk, and a further one is cut short.
  static constexpr uint64_t SampleSteps = 400'000;
  /// A first sample that needs more gets fewer rounds of the loops that only data keeps going.
  static constexpr uint64_t StepsOnData = 1'000'000;
  /// No further sample is started once those after the first have taken this many.
  static constexpr uint64_t CampaignSteps = 1'500'000;

  Run runOn(const Recipe& recipe, simulate::Sample sample, uint64_t steps, Checks checks = Checks::All) const;
  Run checked(Run run) const;
  std::optional<Run> attempt(const Recipe& recipe, uint64_t steps, Checks checks = Checks::All) const;
  std::optional<Run> firstRun(Recipe recipe) const;
  std::optional<Run> runToEnd(const Recipe& recipe) const;
  Run endLoops(Run first) const;
  Run passAssertions(Run best) const;
  void followNewRuns();
  void add(const Recipe& recipe);
  void varyBlocks(const Recipe& base);
  void varyData(const Recipe& base);
  void challengeUnseenValues();
  void scatter(Recipe recipe);
  void tryCopiedData(Recipe recipe);
  void tryComparedValues(const Recipe& base);
  std::vector<int64_t> valuesFor(size_t parameter) const;

  const Kernel& kernel;
  RunCache& cache;
  const ir::LoweredKernel& lowered;
  const Sampler& sampler;
  Dim3 shape;
  uint64_t maxSteps;
  uint64_t stepsSpent = 0;
  bool wasCutShort = false;
  size_t followedRuns = 0;
  Followed followed;
  mutable std::optional<observe::Coverage> reachable;
  std::vector<Run> done;
};

} // namespace smemlint::explore
