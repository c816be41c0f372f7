#include "analyzer/explore/settled.h"

#include "analyzer/ir/ordering.h"

namespace smemlint::explore {

using namespace ir;

namespace {

/// The test at `pc` lies in a loop that does nothing else, and that carries no value. How often it fails so has no
/// effect.
bool onlySpins(const Campaign& campaign, uint32_t pc) {
  const Program& program = campaign.program();
  const auto someRun = [&](auto holds) {
    return std::ranges::any_of(campaign.runs(), [&](const Run& run) { return holds(run.result); });
  };
  const auto isOwn = [&](const Edge& edge) {
    return edge.polling != Polling::No && edge.pollSite == program.ops[pc].site && !edge.enters;
  };
  const bool wasRepeated = std::ranges::any_of(program.ops, [&](const Op& op) {
    return op.code == Opcode::Branch && std::ranges::any_of(program.edgesOf(op), isOwn) &&
           someRun(
               [&](const auto& result) { return result.edgesTaken[op.detail] && result.edgesTaken[op.detail + 1]; });
  });
  bool loops = false;
  for (uint32_t at = 0; at < program.ops.size(); ++at)
    for (const Edge& edge : program.edgesOf(program.ops[at])) {
      if (!isOwn(edge)) continue;
      if (edge.polling != Polling::Waits || !edge.moves.empty()) return false;
      loops |= edge.repeats.has_value();
      for (uint32_t inner = edge.target; edge.repeats && inner < at; ++inner)
        if (const Op& op = program.ops[inner];
            inner != pc && !isPure(op.code) && !endsBlock(op.code) && op.code != Opcode::Assume &&
            (!wasRepeated || someRun([&](const auto& result) { return result.reached[op.site]; })))
          return false;
    }
  return loops;
}

} // namespace

bool isSettledByRuns(const Campaign& campaign) {
  const Program& program = campaign.program();
  // Runs grant tensor cores, and arrivals from other blocks, what the hardware does and the ISA does not promise.
  const bool isCluster = volume(campaign.runs().front().sample.cluster) > 1;
  if (std::ranges::any_of(program.ops, [&](const Op& op) {
        return op.code == Opcode::MmaRead || op.code == Opcode::TensorUse ||
               (isCluster && op.code == Opcode::MbarrierTest);
      }))
    return false;
  // Other arguments may turn a generic pointer to shared memory, though they have decided nothing so far.
  const auto mayTurnShared = [&](const Op& op) {
    return hasAccess(op.code) && program.accesses[op.detail].space == Space::Either &&
           !campaign.runs().front().result.reached[op.site];
  };
  if (std::ranges::any_of(program.ops, mayTurnShared) &&
      std::ranges::count(program.ops, Opcode::Argument, &Op::code) > 0)
    return false;
  if (campaign.influence() == 0) return true;
  for (uint32_t pc = 0; pc < program.ops.size(); ++pc)
    if (program.ops[pc].code == Opcode::MbarrierTest && campaign.runs().front().result.reached[program.ops[pc].site] &&
        !onlySpins(campaign, pc))
      return false;
  return campaign.influence() == unknown::Schedule && std::ranges::all_of(campaign.runs(), [](const Run& run) {
           return run.result.onlyWaitsVary && !run.result.phasesVary && run.result.ending == simulate::Ending::Finished;
         });
}

} // namespace smemlint::explore
