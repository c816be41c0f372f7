#include "rules/common/witness.h"
#include "rules/common/wording.h"
#include "rules/registry.h"

#include <fmt/format.h>

namespace smemlint::rules {

namespace {

std::string messageFor(const KernelFacts& facts, const BadAccess& access) {
  const std::string thread = threadText(access.step, access.evidence.block);
  const std::string element = elementText(facts, access.element);
  if (access.kind == BadAccess::Kind::OddSize)
    return fmt::format("misaligned size: {} starts a bulk copy of {} bytes at {}, which is no multiple of 16", thread,
                       access.limit, element);
  return fmt::format("misaligned access: {} {} {}, which is not on a {}-byte boundary", thread,
                     verbFor(facts.sites[access.step.site].kind), element, access.limit);
}

Finding report(const KernelFacts& facts, const BadAccess& access) {
  const Place& place = facts.sites[access.step.site].place;
  const SharedArray& array = facts.arrays[access.element.array];
  Finding finding{.severity = severityOf(access.evidence), .location = place.at, .message = messageFor(facts, access)};
  addCallers(finding, place);
  if (access.mayWork) {
    finding.severity = std::min(finding.severity, Severity::Warning);
    addAdvice(finding, place.at,
              "wmma needs a pointer on a 32-byte boundary, and a stride that is a multiple of 16 bytes");
  }
  if (const uint64_t start = access.kind == BadAccess::Kind::Misaligned ? array.offset % access.limit : 0; start != 0)
    addNote(finding, array.declared,
            fmt::format("'{}' itself starts {} bytes past a boundary; declare it with __align__({})", array.name, start,
                        access.limit));
  addWitness(finding, facts, access.evidence);
  return finding;
}

} // namespace

std::vector<Finding> findMisalignedAccesses(const KernelFacts& facts, const Settings& /*settings*/) {
  std::vector<Finding> findings;
  for (const BadAccess& access : facts.badAccesses)
    if (access.kind == BadAccess::Kind::Misaligned || access.kind == BadAccess::Kind::OddSize)
      findings.push_back(report(facts, access));
  return oneForEachPlace(std::move(findings));
}

} // namespace smemlint::rules
