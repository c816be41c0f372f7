#include "analyzer/driver/analyse.h"

#include "analyzer/driver/analyse_file.h"
#include "analyzer/driver/inputs.h"
#include "analyzer/driver/ranking.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ThreadPool.h>

namespace smemlint {
namespace {

/// An option that matches nothing is probably mistyped, and would make a run look clean.
std::vector<std::string> findUnmatchedOptions(const Report& report, const Settings& settings) {
  std::vector<std::string> unmatched;
  const auto hasTemplates = [](const FileReport& file) { return !file.skipped.empty(); };
  if (settings.kernels != "*" && report.kernels.empty() && llvm::none_of(report.files, hasTemplates))
    unmatched.push_back("--kernel: no kernel's name matches '" + settings.kernels + "'");
  for (const auto& argument : settings.arguments) {
    const auto takesIt = [&](const KernelReport& entry) {
      return std::ranges::count(entry.kernel.parameters, argument.first, &Parameter::name) > 0;
    };
    if (!report.kernels.empty() && llvm::none_of(report.kernels, takesIt))
      unmatched.push_back("--arg: no kernel has a parameter named '" + argument.first + "'");
  }
  return unmatched;
}

} // namespace

llvm::Expected<Report> analyse(const std::vector<std::string>& inputs, const Settings& settings) {
  auto command = compileCommand(settings);
  if (!command) return command.takeError();
  auto selection = select(settings);
  if (!selection) return selection.takeError();

  std::vector<FileResult> results;
  for (FileReport& source : findSources(inputs)) results.push_back({.file = std::move(source)});
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(settings.jobs));
  for (FileResult& result : results)
    if (result.file.read) pool.async([&] { result = analyseFile(result.file.path, *command, *selection, settings); });
  pool.wait();

  Report report{.toolkit = command->toolkit, .architecture = command->architecture};
  for (FileResult& result : results) {
    report.files.push_back(std::move(result.file));
    llvm::move(result.kernels, std::back_inserter(report.kernels));
    llvm::move(result.findings, std::back_inserter(report.findings));
  }
  report.findings = mergeAndRank(std::move(report.findings));
  if (!settings.notes)
    report.hiddenNotes =
        std::erase_if(report.findings, [](const Finding& finding) { return finding.severity == Severity::Note; });
  report.unmatchedOptions = findUnmatchedOptions(report, settings);
  return report;
}

} // namespace smemlint
