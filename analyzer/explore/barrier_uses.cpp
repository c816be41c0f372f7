#include "analyzer/explore/barrier_uses.h"

#include <algorithm>

namespace smemlint {
namespace {

constexpr uint64_t RunSteps = 400'000;

bool isPlainBarrier(const Op& op) {
  return op.code == Opcode::Barrier && op.in[1] == 0 && op.mode.variant == variantOf(BarrierForm::Sync);
}

std::set<uint32_t> barriersAt(const Program& program, const std::set<Location>& places) {
  std::set<uint32_t> sites;
  for (const Op& op : program.ops)
    if (isPlainBarrier(op) && places.contains(program.sites[op.site].place.at)) sites.insert(op.site);
  return sites;
}

/// A pair of shared accesses that races without the barriers at `places`, and not with them.
std::optional<Collision> collisionWithout(const std::set<Location>& places, const LoweredKernel& lowered,
                                          const Survey& survey) {
  Program program = lowered.asWritten;
  const auto sites = barriersAt(program, places);
  for (Op& op : program.ops)
    if (op.code == Opcode::Barrier && sites.contains(op.site)) op = {.code = Opcode::Or, .result = program.slots};
  ++program.slots;
  for (const Trial& trial : survey.trials()) {
    Scenario scenario = trial.scenario;
    scenario.maxSteps = std::min(scenario.maxSteps, RunSteps);
    for (Collision collision : run(program, lowered.arrays, scenario, Purpose::Order).collisions) {
      const auto isSame = [&](const Collision& known) {
        return std::minmax(known.first.site, known.second.site) ==
               std::minmax(collision.first.site, collision.second.site);
      };
      collision.evidence.block = scenario.block;
      if (std::ranges::none_of(trial.result.collisions, isSame)) return collision;
    }
  }
  return std::nullopt;
}

/// A barrier can also serve other blocks or the host, through effects that are no pair of accesses in one block.
std::optional<Gap> otherPurposeIn(const Program& program) {
  for (const Op& op : program.ops) {
    const bool global = op.mode.kind != SiteKind::Control && program.accesses[op.detail].mayBeGlobal;
    const bool signals =
        op.code == Opcode::Fence || (global && (op.code == Opcode::Atomic || op.mode.order != Order::Plain));
    const bool times = op.code == Opcode::Special && op.mode.variant == variantOf(Special::Clock);
    if (signals || times || op.code == Opcode::AsyncCopy ||
        (op.code >= Opcode::MbarrierInit && op.code <= Opcode::MbarrierTest))
      return Gap{program.sites[op.site].place,
                 "the kernel has fences, global atomics, clocks or asynchronous operations, which it may order"};
  }
  return std::nullopt;
}

std::vector<Gap> doubtsWithout(const std::set<Location>& places, const Subject& subject, const Survey& survey) {
  const Program& program = subject.lowered.unsliced();
  if (subject.lowered.hasUnseenEffects)
    return {{{}, "the kernel has calls or instructions whose effect on global memory is not followed"}};
  if (const auto purpose = otherPurposeIn(program)) return {*purpose};
  const auto block = subject.sampler.fixesBlock() ? std::optional(survey.block()) : std::nullopt;
  Prover prover(
      {subject.kernel, program, subject.lowered.arrays, subject.sampler.space(block), barriersAt(program, places)},
      subject.effort());
  if (const auto& obstacle = prover.obstacle()) return {{program.sites[obstacle->first].place, obstacle->second}};
  for (const Question::Kind kind : {Question::Kind::Diverge, Question::Kind::Collide})
    for (const Question& question : prover.questions(kind))
      if (const Verdict verdict = prover.ask(question); verdict != Verdict::Impossible)
        return doubtsAbout(question, verdict, program.sites);
  return {};
}

} // namespace

std::vector<BarrierUse> barrierUsesOf(const Subject& subject, const Survey& survey, const KernelFacts& facts) {
  const Program& program = subject.lowered.asWritten;
  const bool sound = facts.raceFree && facts.collisions.empty() && facts.barrierFaults.empty();
  std::vector<BarrierUse> uses;
  // Of two barriers in a row each is redundant, but not both, so one that can go stays away.
  std::set<Location> removed;
  for (const Op& op : program.ops) {
    const Place& place = program.sites[op.site].place;
    if (!isPlainBarrier(op) ||
        std::ranges::any_of(uses, [&](const BarrierUse& use) { return use.place.at == place.at; }))
      continue;
    BarrierUse& use = uses.emplace_back(BarrierUse{.place = place});
    removed.insert(place.at);
    if (sound || subject.settings.explainBarriers) use.orders = collisionWithout(removed, subject.lowered, survey);
    if (!use.orders)
      use.doubts = sound ? doubtsWithout(removed, subject, survey)
                         : std::vector<Gap>{{{}, "the kernel was not proved free of races"}};
    use.redundant = !use.orders && use.doubts.empty();
    if (!use.redundant) removed.erase(place.at);
  }
  return uses;
}

} // namespace smemlint
