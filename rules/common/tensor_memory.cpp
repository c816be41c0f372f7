#include "rules/common/tensor_memory.h"

#include "rules/common/witness.h"
#include "rules/common/wording.h"

#include <fmt/format.h>

namespace smemlint::rules {

Finding reportTensorMemory(const KernelFacts& facts, const BadAccess& access, std::string_view heading) {
  const Place& place = facts.sites[access.step.site].place;
  const Dim3& block = access.evidence.block;
  Finding finding{.severity = severityOf(access.evidence),
                  .location = place.at,
                  .message = fmt::format("{}{} {}", heading, threadText(access.step, block), access.detail)};
  addCallers(finding, place);
  if (access.other) {
    const Place& other = facts.sites[access.other->site].place;
    addNote(finding, other.at,
            fmt::format("{} starts that here{}", threadText(*access.other, block), roundText(facts, *access.other)));
    addCallers(finding, other);
  }
  addAdvice(finding, place.at, access.remedy);
  addWitness(finding, facts, access.evidence);
  return finding;
}

} // namespace smemlint::rules
