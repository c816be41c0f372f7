// Notes which edges and sites a run comes to.
#include "analyzer/ir/address.h"
#include "analyzer/observe/observers.h"
#include "analyzer/simulate/arithmetic.h"

#include <utility>

namespace smemlint::observe {

using namespace ir;

namespace {

constexpr size_t MaxBuffers = 12;
constexpr size_t MaxWords = 6;
constexpr size_t MaxSoughtData = 3;

class Branches : Observation {
public:
  explicit Branches(const Observation& run) : Observation(run), comparisons(machine.warps.size()) {}

  void on(const event::Comparing& event) {
    const At& at = event.at;
    if (at.op.bits > 1) comparisons[at.warp.id] = &at.op;
    if ((event.unknowns & unknown::RawData) == 0 || (at.op.code != Opcode::Equal && at.op.code != Opcode::NotEqual))
      return;
    for (const unsigned side : {0U, 1U})
      if ((at.unknownsOf(side) & unknown::Data) == 0 && result.soughtData.size() < MaxSoughtData)
        result.soughtData.insert(at.firstOperand(side));
  }

  void on(const event::Branching& event) {
    const At& at = event.at;
    const Op* comparison = std::exchange(comparisons[at.warp.id], nullptr);
    const Unknowns unknowns = event.condition | at.split.control;
    const auto distance = [&] {
      if (!comparison || unknowns == 0 || !notesPaths(purpose)) return uint64_t{0};
      return std::min(simulate::gapBetweenOperands(*comparison, at.warp.registers, at.split.lanes), FarAway - 1);
    };
    for (unsigned arm = 0; arm < 2; ++arm) {
      const uint32_t edge = at.op.detail + arm;
      Approach& approach = result.approaches[edge];
      approach.unknowns |= unknowns;
      result.edgeUnknowns[edge] |= event.condition;
      if (event.taken != (arm == 0 ? 0 : at.split.lanes)) {
        result.edgesTaken[edge] = true;
        if (const auto depth = machine.program.edges[edge].leaves)
          result.noteExit(edge, at.split.rounds[*depth], at.split.rounds[*depth] < 2 ? distance() : 0);
      } else if (!result.edgesTaken[edge]) {
        approach.distance = std::min(approach.distance, distance());
      }
    }
  }

private:
  std::vector<const Op*> comparisons; ///< Each warp's latest, until a branch has used it.
};

class Visits : Observation {
public:
  explicit Visits(const Observation& run) : Observation(run) {}

  void on(const event::Executing& event) {
    const uint32_t site = event.at.op.site;
    result.noteVisit(site, machine.program.sites[site].loops.size(), event.at.split.rounds);
  }

  void on(const event::DataRead& event) {
    const uint64_t start = address::allocationOf(event.address);
    if (event.part.type == Part::Type::Pointer || start == 0 || start >= address::EndOfGlobals ||
        (result.reads.size() == MaxBuffers && !result.reads.contains(start)))
      return;
    BufferReads& buffer = result.reads.try_emplace(start, BufferReads{event.part}).first->second;
    if (event.value && buffer.words.size() < MaxWords)
      buffer.words.try_emplace(event.address, event.part, *event.value);
  }
};

} // namespace

Coverage::Coverage(const Program& program)
    : visits(program.sites.size()), edgesTaken(program.edges.size()), edgeUnknowns(program.edges.size()),
      approaches(program.edges.size()) {}

void Coverage::noteVisit(uint32_t site, size_t depth, const Rounds& rounds) {
  visits[site] |= Visited;
  for (size_t level = 0; level < depth; ++level)
    if (rounds[level] != 0) visits[site] |= 1U << level;
}

void Coverage::noteExit(uint32_t edge, uint32_t round, uint64_t distance) {
  Approach& approach = approaches[edge];
  approach.exitRounds |= 1U << std::min(round, 2U);
  if (round < approach.latestExit) return;
  approach.exitDistance = round > approach.latestExit ? distance : std::min(distance, approach.exitDistance);
  approach.latestExit = round;
}

void observeCoverage(event::Bus& bus, const Observation& run) {
  bus.add<Branches>(run);
  if (notesPaths(run.purpose)) bus.add<Visits>(run);
}

} // namespace smemlint::observe
