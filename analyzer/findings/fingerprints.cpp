#include "analyzer/findings/fingerprints.h"

#include "analyzer/input/sources/source_text.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace smemlint::findings {
namespace {

using llvm::StringRef;

std::string digestOf(std::initializer_list<StringRef> parts) {
  return fmt::format("{:016x}", sources::hashOf(llvm::join(parts, "\n")));
}

StringRef withoutArguments(StringRef kernel) { return kernel.split('<').first; }

} // namespace

std::string fingerprintOf(const Finding& finding, const sources::Project& project, const SourceLines& sources) {
  const std::string real = sources::realPathOf(finding.location.file);
  StringRef path = real;
  if (!path.consume_front(project.folder() + "/")) path = path.substr(path.rfind('/') + 1);
  std::string code = StringRef(sources.at(finding.location.file, finding.location.line))
                         .split(isPython(path) ? "#" : "//")
                         .first.str();
  std::erase_if(code, llvm::isSpace);
  // Which of several kernels gives the witness can change with any edit.
  const StringRef kernel = withoutArguments(finding.kernel);
  const bool inOne = llvm::all_of(finding.alsoIn, [&](StringRef other) { return withoutArguments(other) == kernel; });
  return digestOf(
      {finding.rule, path, inOne ? kernel : "", code, finding.conflict && finding.conflict->writes ? "w" : ""});
}

std::string codeFingerprintOf(const Finding& finding, const SourceIndex& index, StatementTexts& statements) {
  return digestOf({finding.rule,
                   index.functionAround(finding.location).value_or(withoutArguments(finding.kernel).str()),
                   statements.at(finding.location), finding.conflict && finding.conflict->writes ? "w" : ""});
}

std::set<std::string> faultsOf(const Finding& finding, const SourceIndex& index, StatementTexts& statements) {
  if (finding.conflict) return {};
  const auto textAt = [&](const Location& at) {
    return index.functionAround(at).value_or("") + "\n" + statements.at(at);
  };
  std::set<std::string> faults;
  for (const RacePlaces& pair : finding.pairs) {
    const auto add = [&](StringRef missing) {
      faults.insert(digestOf({finding.rule, missing, textAt(pair.first.at), textAt(pair.second.at)}));
    };
    // What is left of a race after half of its fix is not new, so every race has the first.
    add("");
    if (pair.missing != Missing::WarpBarrier) add("beyond the warp");
  }
  if (!faults.empty()) return faults;
  const auto function = index.functionAround(finding.location);
  const bool inKernel = function && withoutArguments(finding.kernel).ends_with(*function);
  return {digestOf({codeFingerprintOf(finding, index, statements), inKernel ? finding.kernel : ""})};
}

std::set<std::string> vendoredFingerprintsOf(const Finding& finding, const sources::Project& project,
                                             const SourceLines& sources) {
  std::set<std::string> fingerprints;
  for (const Location& line : finding.vendoredLines)
    for (const std::string& kernel : {finding.kernel, std::string()})
      fingerprints.insert(fingerprintOf(
          {.rule = finding.rule, .kernel = kernel, .location = line, .conflict = finding.conflict}, project, sources));
  return fingerprints;
}

void numberFingerprints(std::vector<Finding>& findings) {
  std::multimap<Location, Finding*> inOrder;
  for (Finding& finding : findings) inOrder.emplace(finding.location, &finding);
  std::map<std::string, unsigned> counts;
  for (const auto& [at, finding] : inOrder) {
    // Reports of earlier versions have none.
    const std::string hash = finding->fingerprint.empty() ? digestOf({finding->rule, at.file, finding->kernel})
                                                          : withoutNumber(finding->fingerprint);
    finding->fingerprint = fmt::format("{}:{}", hash, ++counts[hash]);
  }
}

} // namespace smemlint::findings
