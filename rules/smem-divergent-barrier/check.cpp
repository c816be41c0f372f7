#include "rules/common/witness.h"
#include "rules/common/wording.h"
#include "rules/registry.h"

#include <fmt/format.h>

#include <algorithm>

namespace smemlint::rules {
namespace {

using Kind = BarrierFault::Kind;

std::string messageFor(const KernelFacts& facts, const BarrierFault& fault) {
  const std::string waiting = threadText(fault.waiting, fault.evidence.block);
  const bool spins = facts.sites[fault.waiting.site].kind != SiteKind::Control;
  if (fault.kind == Kind::Illegal) return fmt::format("undefined behaviour: {} {}", waiting, fault.detail);
  if (fault.kind == Kind::SharedId && fault.other)
    return fmt::format(
        "two groups share barrier {}: nothing keeps {} from being counted with {}, in place of one of its group",
        fault.detail, waiting, threadText(*fault.other, fault.evidence.block));
  if (fault.kind == Kind::NeverEnds || !fault.other)
    return fmt::format("{} waits here for ever{}: {}", waiting, roundText(facts, fault.waiting, spins ? 1 : 0),
                       fault.detail);
  return fmt::format("divergent barrier: {} waits here{}, {} {} {}", waiting, roundText(facts, fault.waiting),
                     fault.kind == Kind::OthersExited ? "but" : "while", threadText(*fault.other, fault.evidence.block),
                     fault.kind == Kind::OthersExited ? "has left the kernel" : "waits at another __syncthreads()");
}

Finding report(const KernelFacts& facts, const BarrierFault& fault) {
  const Place& place = facts.sites[fault.waiting.site].place;
  Finding finding{.severity = severityOf(fault.evidence), .location = place.at, .message = messageFor(facts, fault)};
  addCallers(finding, place);
  if (fault.kind == Kind::OthersExited) {
    finding.severity = std::min(finding.severity, Severity::Warning);
    addAdvice(finding, place.at, "sm_70 and later tolerate this; --allow-exited-threads accepts it");
  } else if (fault.other) {
    const Place& other = facts.sites[fault.other->site].place;
    addNote(finding, other.at, threadText(*fault.other, fault.evidence.block) + " waits here");
    addCallers(finding, other);
  }
  addWitness(finding, facts, fault.evidence);
  return finding;
}

} // namespace

std::vector<Finding> findDivergentBarriers(const KernelFacts& facts, const Settings& settings) {
  std::vector<Finding> findings;
  // Threads that have left miss every later barrier too, and one report says so.
  bool exitReported = settings.allowExitedThreads;
  for (const BarrierFault& fault : facts.barrierFaults) {
    if (fault.kind == Kind::OthersExited && exitReported) continue;
    findings.push_back(report(facts, fault));
    exitReported |= fault.kind == Kind::OthersExited && findings.back().severity != Severity::Note;
  }
  return oneForEachPlace(std::move(findings));
}

} // namespace smemlint::rules
