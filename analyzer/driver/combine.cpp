#include "analyzer/driver/combine.h"

#include "analyzer/driver/ranking.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace smemlint {

Report combine(std::vector<Report> parts, bool keepNotes) {
  Report whole;
  std::map<std::string, std::pair<FileReport, std::vector<KernelReport>>> byPath;
  std::set<Location> covered;
  for (Report& part : parts) {
    if (part.toolkit) whole.toolkit = part.toolkit;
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
  if (!keepNotes)
    whole.hiddenNotes =
        std::erase_if(whole.findings, [](const Finding& finding) { return finding.severity == Severity::Note; });
  return whole;
}

} // namespace smemlint
