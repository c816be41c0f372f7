#include "analyzer/findings/combine.h"

#include "analyzer/findings/fingerprints.h"
#include "analyzer/findings/ranking.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace smemlint::findings {

Report combine(std::vector<Report> parts) {
  Report whole;
  std::map<std::string, std::pair<FileReport, std::vector<KernelReport>>> byPath;
  std::set<Location> covered;
  for (Report& part : parts) {
    if (part.toolkit) whole.toolkit = part.toolkit;
    whole.restsOn.merge(part.restsOn);
    whole.excludedFiles += part.excludedFiles;
    whole.knownFindings += part.knownFindings;
    std::set<std::string> fresh;
    for (FileReport& file : part.files) {
      covered.insert(file.covered.begin(), file.covered.end());
      if (byPath.try_emplace(file.path, file, std::vector<KernelReport>()).second) fresh.insert(file.path);
    }
    for (KernelReport& entry : part.kernels)
      if (fresh.contains(entry.source)) byPath[entry.source].second.push_back(std::move(entry));
    llvm::move(part.findings, std::back_inserter(whole.findings));
  }

  for (auto& [path, entry] : byPath) {
    // What one file leaves unused in a header, another may have analysed.
    std::erase_if(entry.first.skipped, [&](const Skipped& code) { return covered.contains(code.location); });
    whole.files.push_back(std::move(entry.first));
    llvm::move(entry.second, std::back_inserter(whole.kernels));
  }
  whole.findings = mergeAndRank(std::move(whole.findings));
  numberFingerprints(whole.findings);
  return whole;
}

void hideNotes(Report& report) {
  report.hiddenNotes =
      std::erase_if(report.findings, [](const Finding& finding) { return finding.severity == Severity::Note; });
}

void withdrawUnconfirmedFixes(Report& report) {
  std::map<std::string, std::set<std::pair<std::string, Dim3>>> launches;
  std::map<std::string, std::set<const KernelReport*>> users;
  for (const KernelReport& entry : report.kernels) {
    launches[entry.source].emplace(entry.kernel.name, entry.block);
    for (const AccessCost& access : entry.accesses) users[access.site.place.at.file].insert(&entry);
  }
  for (Finding& finding : report.findings) {
    if (!finding.editingFix()) continue;
    Fix& fix = finding.fixes.front();
    const auto isUnchecked = [&](const KernelReport* entry) {
      return !launches[fix.source].contains({entry->kernel.name, entry->block});
    };
    if (llvm::none_of(users[fix.location.file], isUnchecked)) continue;
    fix.message += "; that holds for " + fix.source + ", and --diff checks it for the other files";
    fix.edits.clear();
    fix.basis.clear();
  }
}

} // namespace smemlint::findings
