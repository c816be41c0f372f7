// The smemlint program.
#include "analyzer/compile/flags.h"
#include "analyzer/compile/source_text.h"
#include "analyzer/driver/analyse.h"
#include "analyzer/driver/output.h"
#include "analyzer/report/json.h"
#include "analyzer/report/text.h"
#include "tools/cli/command_line.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace smemlint {
namespace {

constexpr int Clean = 0;
constexpr int Findings = 1;
constexpr int Trouble = 2;
constexpr size_t MaxErrorsShown = 5;

int complain(const llvm::Twine& message) {
  llvm::errs() << "smemlint: error: " << message << "\n";
  return Trouble;
}

int complain(llvm::Error error) { return complain(toString(std::move(error))); }

/// `smemlint -o *.cu` must not cost the user a source file.
bool isSource(const CommandLine& line) {
  const auto isOutput = [&](const std::string& input) { return llvm::sys::fs::equivalent(input, line.output); };
  return llvm::any_of(line.inputs, isOutput) ||
         llvm::is_contained({".cu", ".cuh", ".h", ".hpp", ".cpp"}, llvm::sys::path::extension(line.output));
}

llvm::Error write(const Report& report, const CommandLine& line) {
  const bool onTerminal =
      line.output.empty() && llvm::outs().has_colors() && llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  const bool colour =
      line.colour == CommandLine::Colour::Auto ? onTerminal : line.colour == CommandLine::Colour::Always;
  const std::string text =
      line.format == CommandLine::Format::Json ? jsonReport(report) : textReport(report, colour, readSource);

  return writeWhole(line.output.empty() ? "-" : line.output, text);
}

void showProgress(size_t done, size_t total) {
  if (total < 2 || !llvm::errs().is_displayed()) return;
  llvm::errs() << "\r\x1b[K";
  if (done < total) llvm::errs() << "smemlint: " << done << " of " << total << " files";
}

/// Names each cause of exit status 2 on standard error, whatever the report's format and rules are.
bool complainOfTrouble(const Report& report) {
  bool trouble = !report.unmatchedOptions.empty();
  for (const FileReport& file : report.files) {
    if (file.status != Status::Failed) continue;
    trouble = true;
    if (!file.read) {
      complain("cannot read '" + file.path + "': " + (file.errors.empty() ? "" : file.errors.front().message));
      continue;
    }
    complain("no kernel could be recovered from '" + file.path + "'");
    for (const std::string& header : file.missing) llvm::errs() << file.path << ": '" << header << "' was not found\n";
    for (const auto& [at, message] : llvm::ArrayRef(file.errors).take_front(MaxErrorsShown))
      llvm::errs() << (at.line == 0 ? file.path : at.file + ":" + llvm::utostr(at.line) + ":" + llvm::utostr(at.column))
                   << ": error: " << message << "\n";
  }
  for (const KernelReport& entry : report.kernels) {
    if (entry.status != Status::Failed) continue;
    trouble = true;
    complain("'" + entry.kernel.name + "' was not analysed: " + (entry.gaps.empty() ? "" : entry.gaps.front().message));
  }
  for (const std::string& message : report.unmatchedOptions) complain(message);
  return trouble;
}

bool complainOfMissingProofs(const Report& report) {
  llvm::SetVector<llvm::StringRef> names;
  for (const KernelReport& entry : report.kernels)
    if (entry.races != Races::NoneProved) names.insert(entry.kernel.name);
  for (const llvm::StringRef name : names) complain("--require-proof: '" + name + "' was not proved free of races");
  return !names.empty();
}

int printFlags(const Settings& settings) {
  auto command = compileCommand(settings);
  if (!command) return complain(command.takeError());
  llvm::outs() << llvm::join(command->arguments, "\n") << "\n";
  return Clean;
}

int run(const CommandLine& line) {
  if (line.action == CommandLine::Action::Done) return Clean;
  if (line.action == CommandLine::Action::PrintFlags) return printFlags(line.settings);
  if (isSource(line))
    return complain("-o: '" + line.output + "' is an input or a source file, and would be overwritten");

  auto report = line.action == CommandLine::Action::Merge ? mergeReports(line.inputs, line.settings)
                                                          : analyse(line.inputs, line.settings, showProgress);
  if (!report) return complain(report.takeError());
  if (report->shard || std::ranges::any_of(report->files, &FileReport::read))
    if (auto error = write(*report, line)) return complain("cannot write the report: " + toString(std::move(error)));
  if (complainOfTrouble(*report)) return Trouble;
  if (line.requiresProof && complainOfMissingProofs(*report)) return Findings;
  const auto fails = [&](const Finding& finding) { return line.failOn && finding.severity >= *line.failOn; };
  return llvm::any_of(report->findings, fails) ? Findings : Clean;
}

} // namespace
} // namespace smemlint

int main(int count, const char** arguments) {
#ifdef __GLIBC__
  // Runs and solvers take and free large blocks in quick turns, which glibc would each time return to the system.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  mallopt(M_MXFAST, 0);
#endif
  auto line = smemlint::readCommandLine({arguments, static_cast<size_t>(count)});
  return line ? smemlint::run(*line) : smemlint::complain(line.takeError());
}
