// Turns a launch, the user's options and a choice of sample into a sample that the host could really produce.
#pragma once

#include "analyzer/explore/samples/guard_solver.h"
#include "analyzer/observe/run.h"
#include "analyzer/prove/problem.h"

#include <algorithm>
#include <bit>

namespace smemlint::explore {

/// What a pointer argument is. Only a kernel that inspects it gets the last three.
enum class PointerKind : uint8_t { Null, Aligned, WordAligned, Unaligned, Aliased };

struct Recipe {
  int64_t size = 0;        ///< What every unknown integer is set to, as far as the guards allow.
  int64_t guardedSize = 0; ///< If not 0, the same for the program's inputs that a guard bounds.
  int64_t grid = 3;        ///< For what only the grid depends on. Three gives a first, a middle and a last block.
  double real = 2;         ///< What every unknown real is set to.
  bool flags = true;
  int spread = 0; ///< If not 0, the sizes all differ, in one of two orders by its sign.
  bool lastBlock = false;
  bool nullPointers = false; ///< Those that the kernel tests.
  bool lastWarpFirst = false;
  bool typical = false; ///< Sizes that cover the block, as callers usually pass.
  uint64_t scatter = 0; ///< If not 0, it seeds a size for each variable, and the block, in place of the above.
  simulate::DataKind data = simulate::DataKind::Varied;
  std::optional<uint64_t> everyDatum;
  bool onlySomeData = false; ///< `everyDatum` replaces only some.
  std::optional<double> everyReal;
  std::vector<simulate::ChosenData> chosenData;
  Bindings inputs;                        ///< Wanted in place of the sizes above.
  std::optional<Dim3> blockIndex;         ///< As far as the grid goes.
  std::map<size_t, PointerKind> pointers; ///< By parameter, in place of `nullPointers`.
  bool copiedData = false;                ///< Memory holds what the host has copied there, as far as that is known.
  std::optional<size_t> challenges;       ///< It repeats this run on mild data.
  bool magnifies = false;                 ///< It repeats the first run with larger sizes.
  std::map<size_t, int64_t> arguments;    ///< By parameter: values that it must take.
  std::optional<prove::Inputs> found;     ///< What the solver chose, which comes before all of the above.
};

/// Two rounds of a loop that strides by the block, and of any tile up to the block's size.
inline Recipe typicalRecipe(const Dim3& block) {
  return {.size = static_cast<int64_t>(2 * std::bit_ceil(std::max<uint64_t>(volume(block), 128))), .typical = true};
}

class Sampler {
public:
  /// `seen` and `annotation` may be null.
  Sampler(const Kernel& kernel, const Launch* seen, const Annotation* annotation, const ir::LoweredKernel& lowered,
          const Settings& settings, uint64_t dynamicLimit);

  /// One for a block that is fixed, and otherwise the plausible ones that the host can produce, likeliest first.
  const std::vector<Dim3>& blocks() const { return shapes; }
  BlockSource blockSource() const { return source; }
  /// `blocks` are only some of those that the launch may have.
  bool choosesBlock() const { return blockIsChosen; }
  /// The program comes to this launch only on some inputs, or not at all.
  bool isUncertain() const { return launch.standing != Launch::Standing::Real; }
  bool isDormant() const { return launch.standing == Launch::Standing::Dormant; }
  /// No values were found that pass them all, so the samples may be ones that the host refuses.
  bool ignoresGuards() const { return hasDroppedGuards; }
  bool hasCopiedData() const { return !launch.data.empty(); }
  /// The dynamic size rests on an unchecked value that the kernel is not given. Typical samples take it to suffice.
  bool trustsSharedBytes() const { return sizeIsOnTrust; }
  const Dim3& clusterShape() const { return cluster; }
  bool guessesCluster() const { return clusterIsGuess; }
  std::optional<uint64_t> fixedDynamicBytes() const;

  /// Without `block`, for any that the launch allows.
  prove::LaunchSpace space(const std::optional<Dim3>& block) const;
  bool fixesBlock() const;

  std::optional<simulate::Sample> sampleFor(const Dim3& block, const Recipe& recipe) const;

  /// A sample for the same sample that states each input and the block's index, so that one of them can be changed.
  std::optional<Recipe> restated(const simulate::Sample& sample, const Recipe& recipe) const;
  /// The host's variables that these unknowns are computed from.
  std::vector<const HostNode*> inputsBehind(Unknowns unknowns) const;
  bool isInspected(size_t parameter) const { return lowered.hints.inspected.contains(parameter); }
  bool isTestedForNull(size_t parameter) const { return !lowered.hints.comparedWith[parameter].empty(); }

  /// A dynamic size beyond `limit` that the guards on the program's input accept, though they bound it.
  std::optional<uint64_t> acceptedExcess(const HostExpression& limit) const;
  /// A dynamic size that the launch can have, and that `cudaFuncSetAttribute` has not allowed.
  std::optional<RefusedSize> refusedSize(uint64_t staticBytes) const;

  const std::vector<Parameter>& parameters() const { return kernel.parameters; }
  Unknowns ofParameter(size_t index) const { return argumentUnknowns[index]; }
  Unknowns unseen() const { return unseenBits; }
  /// Those of the unseen that the host computes in a way that was not followed.
  Unknowns lost() const { return lostBits; }
  Unknowns accepted() const { return acceptedBits; }

  std::vector<NamedValue> describe(const simulate::Sample& sample, Unknowns wanted) const;
  /// The options that make a run take the values that the solver found for this sample.
  std::string optionsFor(const simulate::Sample& sample, const prove::Inputs& found) const;
  /// The same for the values of these unknowns. Empty if no option can give them.
  std::string optionsFor(const simulate::Sample& sample, Unknowns wanted) const;

private:
  static HostExpression equals(const HostExpression& expression, Number value) {
    return hostOperation(HostOp::Equal, {expression, hostConstant(value)});
  }
  static uint32_t extentOf(Number value) {
    return static_cast<uint32_t>(std::clamp<int64_t>(toInteger(value), 0, INT32_MAX));
  }

  void applyOptions();
  void fillIn(const Annotation& annotation);
  void pin(HostExpression& expression, Number value);
  void collectVariables(const std::set<size_t>& usedArguments);
  void findBounded();
  void solveGuards();
  bool isAccepted(const HostNode* variable) const;
  void classify(const HostExpression& expression, Unknowns bits);
  void chooseBlocks();
  Bindings wantedBy(const Recipe& recipe) const;
  std::optional<Bindings> bind(const Dim3& block, const Recipe& recipe) const;
  std::shared_ptr<const simulate::CopiedBytes> copiedBytes() const;
  void findPlainArguments();
  bool isDegenerate(const simulate::Sample& sample) const;
  uint64_t pointerFor(size_t index, const Recipe& recipe) const;
  simulate::Sampled argumentOf(size_t index, Number value, const Recipe& recipe) const;

  const Kernel& kernel;
  const ir::LoweredKernel& lowered;
  const Settings& settings;
  uint64_t dynamicLimit = 0;
  Launch launch;
  std::vector<HostExpression> replaced; ///< Keeps the variables in `pinned` alive.
  Bindings pinned;
  mutable GuardSolver solver;
  std::vector<const HostNode*> variables;
  std::vector<bool> telling;             ///< For each of them, whether it can change a run.
  std::set<const HostNode*> ofArguments; ///< The variables that the arguments or the block use.
  std::set<const HostNode*> ofReals;
  std::set<const HostNode*> ofFlags;
  std::set<const HostNode*> guarded;
  std::set<const HostNode*> sizeGrid; ///< The grid is computed from them, and is no mere copy.
  std::map<const HostNode*, Unknowns> feeds;
  std::set<const HostNode*> bounded;       ///< From above, by a guard.
  Bindings passing;                        ///< Values that pass the guards.
  std::map<Dim3, Bindings> producing;      ///< Such values that also give a block.
  std::set<const HostNode*> checkedUnseen; ///< Inputs that pass through a check that was not followed.
  std::array<bool, 3> gridIsOpen{};
  bool knowsSharedBytes = true;
  bool sizeIsOnTrust = false;
  bool hasDroppedGuards = false;
  bool sizeIsStated = false; ///< By an option or a comment.
  bool blockIsChosen = false;
  bool constrainsBlock = true;
  bool clusterIsGuess = false;
  Dim3 cluster{1, 1, 1};
  std::vector<Dim3> shapes;
  BlockSource source = BlockSource::Launch;
  std::vector<Unknowns> argumentUnknowns;
  Unknowns unseenBits = unknown::Pointers;
  Unknowns acceptedBits = 0;
  Unknowns lostBits = 0;
  std::vector<size_t> plainArguments; ///< Integers that moderate inputs keep moderate, unlike a hash or a reciprocal.
};

} // namespace smemlint::explore
