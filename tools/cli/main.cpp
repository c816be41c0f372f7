// The smemlint program.
#include "analyzer/input/cuda/command/flags.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/project/clang_database.h"
#include "analyzer/project/configuration.h"
#include "analyzer/project/output.h"
#include "analyzer/project/selection.h"
#include "tools/cli/check.h"
#include "tools/cli/status.h"
#include "tools/lsp/server.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace smemlint::cli {
namespace {

int print(llvm::StringRef text) {
  auto error = project::writeWhole("-", text);
  return error ? complain(std::move(error)) : Clean;
}

int printFlags(const Settings& settings) {
  auto command = cuda::compileCommand(settings);
  return command ? print(llvm::join(command->arguments, "\n") + "\n") : complain(command.takeError());
}

int explain(const std::string& rule) {
  for (const RulePage& page : rules::rulePages())
    if (page.id == rule || page.id == "smem-" + rule) return print(page.text);
  return complain("--explain: no rule is named '" + rule + "'; did you mean '" +
                  project::nearestOf(project::ruleIds(), rule) + "'?");
}

int listChecks(const CommandLine& line) {
  project::Configurations configurations(line.settings);
  const std::string input = line.inputs.empty() ? "." : line.inputs.front();
  auto configuration = configurations.forSource(llvm::sys::fs::is_directory(input) ? input + "/any.cu" : input);
  if (!configuration) return complain(configuration.takeError());
  auto rules = project::selectRules(configuration->under(line.settings).checks);
  if (!rules) return complain("--checks: " + toString(rules.takeError()));
  std::string text;
  for (const RulePage& page : rules::rulePages())
    if (std::ranges::count(*rules, page.id, &rules::Rule::id) > 0)
      text += fmt::format("{:25}{}\n", page.id, llvm::join(llvm::split(page.summary, '\n'), " "));
  return print(text);
}

int writeDatabase(const CommandLine& line) {
  const std::string path = line.subject + "/compile_commands.json";
  if (llvm::sys::fs::exists(path) && !llvm::StringRef(sources::readSource(path)).contains("smemlint_compat.h"))
    return complain("--write-database: '" + path + "' is a build's own database; name another folder");
  auto text = project::clangDatabase(line.inputs, line.settings);
  if (!text) return complain(text.takeError());
  auto error = llvm::errorCodeToError(llvm::sys::fs::create_directories(line.subject));
  if (!error) error = project::writeWhole(path, *text);
  return error ? complain("cannot write '" + path + "': " + toString(std::move(error))) : Clean;
}

int dumpIr(const CommandLine& line) {
  std::string text;
  llvm::Error failures = driver::dumpIr(line.inputs, line.settings, line.view, text);
  const int status = print(text);
  return failures ? complain(std::move(failures)) : status;
}

int run(const CommandLine& line) {
  using enum CommandLine::Action;
  switch (line.action) {
  case Analyse:
  case Merge: return check(line);
  case DumpIr: return dumpIr(line);
  case WriteDatabase: return writeDatabase(line);
  case Serve: return lsp::serve(line.settings);
  case PrintFlags: return printFlags(line.settings);
  case Explain: return explain(line.subject);
  case ListChecks: return listChecks(line);
  case Done: break;
  }
  return Clean;
}

} // namespace
} // namespace smemlint::cli

// NOLINTNEXTLINE(bugprone-exception-escape): fmt throws only on a bad format, and those are checked when compiling.
int main(int count, const char** arguments) {
#ifdef __GLIBC__
  // Runs and solvers take and free large blocks in quick turns, which glibc would each time return to the system.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  // A thread's heap would otherwise grow by one system call for every few pages.
  mallopt(M_TOP_PAD, 64 << 20);
  mallopt(M_MXFAST, 0);
#endif
  auto line = smemlint::cli::readCommandLine({arguments, static_cast<size_t>(count)});
  return line ? smemlint::cli::run(*line) : smemlint::cli::complain(line.takeError());
}
