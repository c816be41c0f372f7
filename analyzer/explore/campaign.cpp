#include "analyzer/explore/campaign.h"

#include "analyzer/explore/goals/argument_bounds.h"
#include "analyzer/explore/goals/dead_code.h"

#include <algorithm>
#include <bit>
#include <span>

namespace smemlint::explore {

using namespace ir;

namespace {

constexpr int64_t LargeGrid = 264;
constexpr int64_t SmallestSize = 32;
constexpr int64_t PartOfWarp = 24;
constexpr int64_t SmallInput = 4;
constexpr int64_t LargeSize = 1 << 14;
constexpr int64_t LargeGuardedSize = 1 << 20;
constexpr size_t MaxRuns = 32;
constexpr uint64_t MaxScatteredSamples = 200;
constexpr uint64_t MaxScatteredFirsts = 24;
constexpr size_t MaxValuesForParameter = 8;
constexpr unsigned MaxAssertionRounds = 8;

constexpr double MaskedScore = -1e9;

constexpr Unknowns Sizes = unknown::Arguments | unknown::Grid | unknown::SharedBytes;

/// So that a NaN equals itself.
std::optional<uint64_t> bitsIn(std::optional<double> real) {
  return real ? std::optional(std::bit_cast<uint64_t>(*real)) : std::nullopt;
}

int64_t raggedSize(int64_t whole) { return whole + (whole / 8) + 5; }

} // namespace

bool isSame(const simulate::Sample& left, const simulate::Sample& right, Unknowns relevant) {
  const auto same = [&](const simulate::Sampled& one, const simulate::Sampled& other) {
    return (one.unknowns & relevant) == 0 || one.value == other.value;
  };
  return std::ranges::equal(left.arguments, right.arguments, same) && left.data == right.data &&
         left.everyDatum == right.everyDatum && left.onlySomeData == right.onlySomeData &&
         bitsIn(left.everyReal) == bitsIn(right.everyReal) && left.chosen == right.chosen &&
         left.lastWarpFirst == right.lastWarpFirst &&
         ((relevant & unknown::BlockIndex) == 0 || left.blockIndex == right.blockIndex) &&
         ((relevant & unknown::Grid) == 0 || left.grid == right.grid) &&
         left.dynamicBytes.value_or(simulate::Sampled{}).value ==
             right.dynamicBytes.value_or(simulate::Sampled{}).value;
}

bool mayNeedEqualData(const Race& race) {
  return race.first.site == race.second.site && (race.evidence.control & unknown::LaneData) != 0;
}

Campaign::Campaign(const Kernel& kernel, RunCache& cache, const Sampler& sampler, const Dim3& block, uint64_t maxSteps)
    : kernel(kernel), cache(cache), lowered(cache.lowered()), sampler(sampler), shape(block), maxSteps(maxSteps) {
  if (auto first = firstRun(typicalRecipe(block))) done.push_back(endLoops(passAssertions(std::move(*first))));
  // A guessed block that overruns an array is seldom kept.
  if (!done.empty() && done.front().result.badAccesses.empty()) followNewRuns();
}

void Campaign::followNewRuns() {
  for (; followedRuns < done.size(); ++followedRuns)
    if (Run& run = done[followedRuns]; run.result.ending != simulate::Ending::Rejected)
      followValues(cache, run.sample, run.result, followed, followedRuns == 0);
}

Run Campaign::runOn(const Recipe& recipe, simulate::Sample sample, uint64_t steps, Checks checks) const {
  sample.maxSteps = std::min(steps, maxSteps);
  // A small sample fills few stages, whose distances would bound its tensor copies.
  if (!done.empty()) sample.tensorBytes = done.front().sample.tensorBytes;
  observe::RunResult result = checks == Checks::All ? checkedRun(cache, sample) : uncheckedRun(cache, sample);
  return {recipe, std::move(sample), std::move(result), checks};
}

Run Campaign::checked(Run run) const {
  if (run.checks == Checks::All) return run;
  const uint64_t steps = run.sample.maxSteps;
  if (done.empty()) run.sample.tensorBytes.clear();
  return runOn(run.recipe, std::move(run.sample), steps);
}

std::optional<Run> Campaign::attempt(const Recipe& recipe, uint64_t steps, Checks checks) const {
  auto sample = sampler.sampleFor(recipe.found ? recipe.found->block : shape, recipe);
  if (!sample) return std::nullopt;

  return runOn(recipe, std::move(*sample), steps, checks);
}

std::optional<Run> Campaign::firstRun(Recipe recipe) const {
  std::optional<Run> run;
  for (Unknowns open = sampler.unseen() | sampler.accepted(); (open & (unknown::Arguments | unknown::Grid)) != 0;) {
    auto sample = sampler.sampleFor(shape, recipe);
    if (!sample) return std::nullopt;
    // After one sample that was too long, the next may well be too.
    if (!run || !isSame(run->sample, *sample, run->result.influence))
      run = runOn(recipe, std::move(*sample), SampleSteps, run ? Checks::None : Checks::All);
    if (!simulate::isLong(run->result, run->sample)) return checked(std::move(*run));
    // A larger grid leaves one block less to do, also where the run ended before it looked at the grid.
    open &= run->result.influence | (recipe.grid < LargeGrid ? unknown::Grid : 0);
    if ((open & unknown::Grid) != 0 && recipe.grid < LargeGrid)
      recipe.grid = LargeGrid;
    else if ((open & unknown::Arguments) != 0 && recipe.size > SmallestSize)
      recipe.size /= 4;
    else if (std::popcount(open & unknown::Arguments) > 2 && recipe.size > SmallInput)
      recipe.size /= 2; // Many sizes may multiply.
    else
      break;
  }
  return runToEnd(recipe);
}

// Loops that data keeps going multiply when they nest, and their later rounds are only further samples of the data.
std::optional<Run> Campaign::runToEnd(const Recipe& recipe) const {
  auto sample = sampler.sampleFor(shape, recipe);
  if (!sample) return std::nullopt;
  simulate::Sample impatient = *sample;
  impatient.maxStepsOnData = StepsOnData;
  Run run = runOn(recipe, std::move(impatient), maxSteps);
  run.sample.maxStepsOnData = sample->maxStepsOnData;
  const bool mustRestart =
      run.result.ending == simulate::Ending::OutOfSteps && !run.result.endless && run.result.steps <= maxSteps;
  if (!mustRestart && !run.result.hasFewDataRounds) return run;
  run.sample.maxDataRounds = sample->maxDataRounds = simulate::FewDataRounds;
  if (mustRestart) run = runOn(recipe, std::move(*sample), maxSteps);
  run.result.sampledRounds = true;
  return run;
}

// A search through data that the kernel takes to be sorted may never end on any other.
Run Campaign::endLoops(Run first) const {
  if (!first.result.endless || (first.result.influence & unknown::Data) == 0) return first;
  Recipe sorted = first.recipe;
  sorted.data = simulate::DataKind::Ascending;
  auto other = attempt(sorted, SampleSteps);
  return other && other->result.ending == simulate::Ending::Finished ? std::move(*other) : std::move(first);
}

// Each round changes one argument so that the run gets past the assertion that stopped it.
Run Campaign::passAssertions(Run best) const {
  for (unsigned round = 0; round < MaxAssertionRounds && best.result.ending == simulate::Ending::Rejected; ++round) {
    std::vector<Recipe> changes;
    for (size_t index = 0; index < kernel.parameters.size(); ++index) {
      if ((sampler.ofParameter(index) & best.result.influence & unknown::Arguments) == 0) continue;
      std::vector<int64_t> values = valuesFor(index);
      values.insert(values.end(),
                    {best.recipe.size / 2, best.recipe.size * 2, SmallestSize, static_cast<int64_t>(volume(shape))});
      std::ranges::sort(values, std::greater());
      for (const int64_t value : values) changes.emplace_back(best.recipe).arguments[index] = value;
    }
    const auto advances = [&](const Recipe& recipe) {
      auto run = firstRun(recipe);
      if (!run || (run->result.ending == simulate::Ending::Rejected && run->result.endSite <= best.result.endSite))
        return false;
      best = std::move(*run);
      return true;
    };
    if (std::ranges::none_of(changes, advances)) break;
  }
  // A quotient of equal sizes may be the zero that something is divided by.
  for (Recipe recipe = best.recipe;
       best.result.ending == simulate::Ending::Rejected && ++recipe.scatter <= MaxScatteredFirsts;)
    if (auto run = attempt(recipe, SampleSteps); run && run->result.ending == simulate::Ending::Finished) return *run;
  return best;
}

void Campaign::add(const Recipe& recipe) {
  auto sample = done.size() < MaxRuns ? sampler.sampleFor(shape, recipe) : std::nullopt;
  if (!sample || std::ranges::any_of(done, [&](const Run& run) { return isSame(run.sample, *sample, influence()); }))
    return;
  wasCutShort |= stepsSpent >= CampaignSteps;
  if (stepsSpent >= CampaignSteps) return;
  Run run = runOn(recipe, std::move(*sample), SampleSteps);
  stepsSpent += run.result.steps;
  // The largest sizes are there to overrun arrays, and need not finish.
  wasCutShort |= run.result.ending == simulate::Ending::OutOfSteps && recipe.size < LargeSize;
  if (run.result.ending != simulate::Ending::Rejected) keep(std::move(run));
}

std::optional<Run> Campaign::replay(const prove::Inputs& inputs, uint64_t steps, Checks checks) const {
  auto run = attempt({.size = done.empty() ? SmallestSize : done.front().recipe.size, .found = inputs}, steps, checks);
  return run && run->result.ending != simulate::Ending::Rejected ? run : std::nullopt;
}

void Campaign::keep(Run run) {
  done.push_back(checked(std::move(run)));
  followNewRuns();
}

Run Campaign::probe(const Recipe& recipe, simulate::Sample sample, uint64_t steps) const {
  sample.maxDataRounds = simulate::FewDataRounds;
  const uint64_t likeFirst = done.front().result.steps * 3 / 2;
  return runOn(recipe, std::move(sample), std::max(std::clamp(steps, SampleSteps / 4, SampleSteps), likeFirst),
               Checks::None);
}

Run Campaign::begin(const Recipe& recipe, simulate::Sample sample, uint64_t steps) const {
  sample.maxDataRounds = simulate::FewDataRounds;
  return runOn(recipe, std::move(sample), steps, Checks::None);
}

std::optional<Run> Campaign::scout(const Recipe& recipe, simulate::Sample sample) const {
  sample.maxDataRounds = simulate::FewDataRounds;
  sample.maxSteps = std::min(SampleSteps, maxSteps);
  sample.onlyFirstWarp = true;
  observe::RunResult result = cache.run(program(), sample, observe::Purpose::Paths);
  if (result.ending == simulate::Ending::Stuck) return std::nullopt;
  return Run{recipe, std::move(sample), std::move(result), Checks::None};
}

Run Campaign::repeatInFull(const Run& scouted) const {
  simulate::Sample sample = scouted.sample;
  sample.onlyFirstWarp = false;
  const uint64_t warps = (volume(shape) + WarpSize - 1) / WarpSize;
  return runOn(scouted.recipe, std::move(sample), scouted.result.steps * warps * 9 / 8);
}

bool Campaign::canWiden() const {
  return !done.empty() && done.front().result.ending != simulate::Ending::Rejected &&
         done.front().result.ending != simulate::Ending::OutOfSteps;
}

void Campaign::widen() {
  followNewRuns();
  if (!canWiden()) return;
  Recipe base = done.front().recipe;
  // The first run has left out the later rounds of loops on data, of which an overrun may need hundreds.
  if (done.front().sample.maxDataRounds == simulate::FewDataRounds)
    if (auto start = attempt(base, StepsOnData)) {
      start->recipe.typical = false;
      keep(std::move(*start));
    }
  base.scatter = 0;
  const auto vary = [&](Unknowns when, auto change) {
    Recipe recipe = base;
    recipe.typical = false;
    change(recipe);
    if ((influence() & when) != 0) add(recipe);
  };
  const Unknowns sizes = Sizes | (sampler.accepted() & unknown::BlockIndex);
  const bool sizedAtRunTime =
      sampler.trustsSharedBytes() || done.front().sample.dynamicBytes.value_or(simulate::Sampled{}).unknowns != 0;
  for (const bool last : {false, true})
    vary(sizes | unknown::BlockIndex, [&](Recipe& recipe) {
      recipe.size = raggedSize(recipe.size);
      recipe.flags = last;
      recipe.lastBlock = last;
      recipe.typical = true;
    });
  for (const int64_t small : {PartOfWarp, int64_t{1}}) vary(sizes, [&](Recipe& recipe) { recipe.size = small; });
  // A loop that strides by the grid has its second round soonest in a grid of one block.
  for (const bool null : {false, true})
    vary(null && (influence() & unknown::Pointers) == 0 ? 0 : unknown::Grid, [&](Recipe& recipe) {
      recipe.grid = 1;
      recipe.nullPointers = null;
    });
  if (sizedAtRunTime) add({.size = PartOfWarp, .arguments = base.arguments});
  vary(sampler.accepted() & Sizes, [](Recipe& recipe) {
    recipe.size = LargeSize;
    recipe.guardedSize = LargeGuardedSize;
  });
  // Inputs that are independent may also be small one at a time.
  const Unknowns inputs = sampler.accepted() & influence() & unknown::Arguments;
  for (size_t index = 0; std::popcount(inputs) > 1 && index < kernel.parameters.size(); ++index)
    vary(sampler.ofParameter(index) & inputs, [&](Recipe& recipe) { recipe.arguments[index] = SmallInput; });
  for (size_t index = 0; index < kernel.parameters.size(); ++index)
    vary(sampler.ofParameter(index) & inputs & ~sampler.unseen(), [&](Recipe& recipe) { recipe.arguments[index] = 0; });
  varyData(base);
  // What a wait or a lock orders depends on who gets there first.
  if (done.front().result.waited) vary(unknown::Schedule, [](Recipe& recipe) { recipe.lastWarpFirst = true; });
  vary(unknown::Pointers & unexplored(), [](Recipe& recipe) { recipe.nullPointers = true; });
  for (const PointerKind kind : {PointerKind::WordAligned, PointerKind::Unaligned, PointerKind::Aliased})
    vary(unknown::Pointers & unexplored(), [&](Recipe& recipe) {
      for (const size_t index : lowered.hints.inspected) recipe.pointers[index] = kind;
    });
  // Probabilities and rates lie between 0 and 1.
  vary(unknown::Arguments & unexplored(), [](Recipe& recipe) { recipe.real = 0.25; });
  tryComparedValues(base);
  for (const int spread : {1, -1})
    if (std::popcount(influence() & unknown::Arguments) > 1)
      vary(sizes, [&](Recipe& recipe) { recipe.spread = spread; });
  varyBlocks(base);
  scatter(base);
  tryCopiedData(base);
  for (const Run& run : done) {
    if (run.result.soughtData.empty() || std::ranges::none_of(run.result.races, mayNeedEqualData)) continue;
    Recipe distinct = run.recipe;
    distinct.data = simulate::DataKind::Distinct;
    distinct.everyDatum.reset();
    distinct.chosenData.clear();
    distinct.typical = false;
    if (auto other = attempt(distinct, SampleSteps); other && other->result.ending != simulate::Ending::Rejected)
      keep(std::move(*other));
    return;
  }
}

// The first and the last block have been run. This adds an inner one, and the other corners and edges of a plane.
void Campaign::varyBlocks(const Recipe& base) {
  const Dim3 grid = done.front().sample.grid;
  Recipe recipe = base;
  recipe.typical = false;
  constexpr std::array<std::pair<uint32_t, uint32_t>, 7> Halves{
      {{1, 1}, {2, 0}, {0, 2}, {1, 0}, {0, 1}, {2, 1}, {1, 2}}};
  for (const auto& [x, y] : std::span(Halves).first(grid[0] > 1 && grid[1] > 1 ? Halves.size() : 1)) {
    // Further blocks seldom differ, so only short runs are spent on them.
    if ((influence() & unknown::BlockIndex) == 0 || (stepsSpent > SampleSteps && x * y != 1)) return;
    recipe.blockIndex = {(grid[0] - 1) * x / 2, (grid[1] - 1) * y / 2, (grid[2] - 1) / 2};
    add(recipe);
  }
}

void Campaign::varyData(const Recipe& base) {
  const auto vary = [&](bool when, auto change) {
    Recipe recipe = base;
    recipe.typical = false;
    change(recipe);
    if (when) add(recipe);
  };
  const auto isOpen = [&] { return (unexplored() & unknown::Data) != 0; };
  const observe::RunResult first = done.front().result;
  for (const simulate::DataKind data :
       {simulate::DataKind::Tiny, simulate::DataKind::Wide, simulate::DataKind::SomeNegative})
    vary((first.addressInfluence & unknown::Data) != 0 || isOpen(), [&](Recipe& recipe) { recipe.data = data; });
  vary(isOpen(), [](Recipe& recipe) { recipe.data = simulate::DataKind::Sparse; });
  for (const uint64_t value : first.soughtData) vary(isOpen(), [&](Recipe& recipe) { recipe.everyDatum = value; });
  // A barrier under a test of each thread's own datum needs data on which the threads disagree.
  const bool splitsBarrier =
      std::ranges::any_of(lowered.asWritten.sites, [](const Site& site) { return !site.splitBy.empty(); });
  for (const uint64_t value : first.soughtData)
    vary(splitsBarrier && (first.influence & unknown::LaneData) != 0, [&](Recipe& recipe) {
      recipe.everyDatum = value;
      recipe.onlySomeData = true;
    });

  // Integers that a whole warp reads are sizes like the arguments: lengths, or offsets whose differences are.
  const int64_t ragged = raggedSize(base.size);
  std::vector<simulate::ChosenData> lengths;
  std::vector<simulate::ChosenData> offsets;
  bool readsReals = false;
  for (const auto& [start, buffer] : first.reads) {
    readsReals |= buffer.element.type == Part::Type::Real;
    if (buffer.words.empty() || buffer.element.type != Part::Type::Integer || buffer.element.bits < 32) continue;
    lengths.push_back({start, buffer.element, true, ragged});
    if (buffer.words.size() > 1) offsets.push_back({start, buffer.element, true, 0, ragged});
  }
  for (const auto& chosen : {lengths, offsets})
    vary(!chosen.empty() && (first.influence & ~first.addressInfluence & unknown::Data) != 0,
         [&](Recipe& recipe) { recipe.chosenData = chosen; });
  // Masked scores all tie, with each other and with what fills a ragged tile.
  vary(readsReals && (first.addressInfluence & unknown::Data) != 0, [&](Recipe& recipe) {
    recipe.size = ragged;
    recipe.everyReal = MaskedScore;
  });
}

// Some kernels leave at once unless their arguments differ from each other in some way. Such runs are short.
void Campaign::scatter(Recipe recipe) {
  const auto reachesMemory = [&](const Run& run) {
    for (size_t site = 0; site < run.result.reached.size(); ++site)
      if (run.result.reached[site] && lowered.asWritten.sites[site].kind != SiteKind::Control) return true;
    return false;
  };
  if (lowered.arrays.empty() || unexplored() == 0 || std::ranges::any_of(done, reachesMemory)) return;
  recipe.typical = false;
  uint64_t steps = 0;
  for (recipe.scatter = 1; recipe.scatter <= MaxScatteredSamples && steps < CampaignSteps; ++recipe.scatter) {
    auto run = attempt(recipe, SampleSteps, Checks::None);
    steps += run ? run->result.steps : 0;
    if (run && run->result.ending != simulate::Ending::Rejected && reachesMemory(*run)) return keep(std::move(*run));
  }
}

void Campaign::tryComparedValues(const Recipe& base) {
  for (size_t index = 0; index < kernel.parameters.size(); ++index)
    for (const int64_t value : valuesFor(index)) {
      if ((sampler.ofParameter(index) & unexplored() & unknown::Arguments) == 0) break;
      Recipe recipe = base;
      recipe.typical = false;
      recipe.arguments[index] = value;
      add(recipe);
    }
}

std::vector<int64_t> Campaign::valuesFor(size_t parameter) const {
  if (kernel.parameters[parameter].kind == Parameter::Kind::Flag) return {0, 1};
  std::vector<int64_t> values;
  for (const int64_t offset : {0, 1, -1})
    for (const int64_t constant : lowered.hints.comparedWith[parameter])
      if (constant >= 0 && constant <= LargeGuardedSize && constant + offset >= 0 &&
          std::ranges::find(values, constant + offset) == values.end())
        values.push_back(constant + offset);
  values.resize(std::min(values.size(), MaxValuesForParameter));
  return values;
}

bool Campaign::isQuiet() const {
  return std::ranges::all_of(done, [](const Run& run) { return run.result.races.empty(); });
}

const observe::Coverage& Campaign::possible() const {
  const Run& first = done.front();
  if (!reachable && first.result.ending == simulate::Ending::Finished && first.result.influence == 0)
    reachable = first.result;
  if (!reachable)
    reachable = possibleCoverage(lowered.asWritten, first.sample, argumentBounds(kernel, sampler.space(shape)));
  return *reachable;
}

Unknowns Campaign::influence() const {
  Unknowns all = 0;
  for (const auto& run : done) all |= run.result.influence;
  return all;
}

Unknowns Campaign::unexplored() const {
  Unknowns open = 0;
  for (size_t edge = 0; edge < lowered.asWritten.edges.size(); ++edge) {
    const auto takes = [&](const Run& run) { return run.result.edgesTaken[edge]; };
    if (std::ranges::any_of(done, takes) || !possible().edgesTaken[edge]) continue;
    for (const auto& run : done) open |= run.result.edgeUnknowns[edge];
  }
  return open;
}

} // namespace smemlint::explore
