#include "analyzer/fix/fix_search.h"

#include "analyzer/fix/layouts.h"
#include "analyzer/fix/orderings.h"
#include "analyzer/model/phases.h"
#include "analyzer/target/traffic.h"

#include <llvm/ADT/STLExtras.h>

namespace smemlint::fix {

bool addFixes(std::vector<Finding>& findings, const Analysed& file) {
  const InPhase phase(Phase::Fix);
  // What was not run cannot vouch for an edit.
  const auto isUnderstood = [&](const Finding& finding) {
    return llvm::none_of(file.report.kernels, [&](const KernelReport& each) {
      return each.status != Status::Analysed && concerns(finding, each.kernel.name);
    });
  };
  Attempts attempts(file);
  for (const Finding& finding : findings)
    if (isOpen(finding) && finding.rule == "smem-missing-barrier" && isUnderstood(finding))
      order(finding, findings, attempts);
  for (Finding& finding : findings)
    if (isOpen(finding) && finding.traffic) rules::narrowToMember(finding, file.outline);
  std::set<Location> laidOut;
  for (const Finding& finding : findings)
    if (isOpen(finding) && finding.conflict && finding.traffic && isUnderstood(finding) &&
        laidOut.insert(finding.traffic->arrays[finding.element.array].declared).second)
      layOut(finding, findings, attempts);
  return !attempts.isExhausted();
}

} // namespace smemlint::fix
