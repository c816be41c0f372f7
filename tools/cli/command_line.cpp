#include "tools/cli/command_line.h"

#include "analyzer/model/values.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>

namespace smemlint::cli {
namespace {

namespace cl = llvm::cl;
using llvm::StringRef;
using Format = CommandLine::Format;
using Colour = CommandLine::Colour;

enum class FailOn : uint8_t { Error, Warning, Never };

constexpr const char* Overview = R"(finds bank conflicts, races and missing barriers in CUDA shared memory

Inputs are .cu files, headers, .ptx files (from nvcc, Triton or CuTe DSL) and folders.

EXAMPLES:
  smemlint .                                   Analyse every CUDA source under this folder
  smemlint kernel.cu -- -Iinclude -DTILE=32    Give the compiler's flags
  smemlint -p build                            Take the files and flags from compile_commands.json
  smemlint ~/.triton/cache                     Analyse the .ptx files that Triton has compiled
  smemlint --show 42 kernel.cu                 Draw the banks or the race of line 42
  smemlint --diff kernel.cu                    Print the fixes; --fix applies them
  smemlint --since origin/main .               Report only what this branch has added
  smemlint --explain smem-race                 Read about a rule
  smemlint lsp                                 Run as a language server

EXIT STATUS:
  0  No finding at or above --fail-on
  1  Findings, or what --require-proof or --require-coverage asks for is lacking
  2  Wrong usage, an option that matches nothing, or a file or kernel that could not be analysed
)";

struct Options {
  cl::list<std::string> inputs{cl::Positional, cl::desc("<files or folders> [-- nvcc or clang flags]")};
  cl::opt<Format> format{"format", cl::desc("The report's format"),
                         cl::values(clEnumValN(Format::Text, "text", "As Clang's diagnostics (the default)"),
                                    clEnumValN(Format::Json, "json", "For programs"),
                                    clEnumValN(Format::Sarif, "sarif", "For GitHub's code scanning"),
                                    clEnumValN(Format::Gitlab, "gitlab", "For GitLab's Code Quality"),
                                    clEnumValN(Format::Github, "github", "Annotations for GitHub Actions"),
                                    clEnumValN(Format::Html, "html", "One page for a browser"))};
  cl::list<std::string> shown{"show", cl::value_desc("[file:]line"),
                              cl::desc("Draw the bank maps and races of this line, or of 'all' findings")};
  cl::opt<bool> fix{"fix", cl::desc("Apply the verified fixes, and report what is left")};
  cl::opt<bool> diff{"diff", cl::desc("Print what --fix would change, in place of the report")};
  cl::opt<std::string> exportedFixes{"export-fixes", cl::value_desc("file"),
                                     cl::desc("Write what --fix would change, for clang-apply-replacements")};
  cl::opt<FixEffort> fixes{
      "fixes", cl::init(FixEffort::Quick), cl::desc("How long to search for the fixes in a report"),
      cl::values(clEnumValN(FixEffort::None, "none", ""), clEnumValN(FixEffort::Quick, "quick", "The default"),
                 clEnumValN(FixEffort::Thorough, "thorough", "As --fix does"))};
  cl::opt<std::string> baseline{"baseline", cl::value_desc("file"),
                                cl::desc("Report only findings that are new or worse than in this file")};
  cl::opt<std::string> newBaseline{"write-baseline", cl::value_desc("file"),
                                   cl::desc("Accept all present findings into this file")};
  cl::opt<std::string> revision{"since", cl::value_desc("revision"),
                                cl::desc("Report only findings that are new or worse than at this git revision")};
  cl::opt<bool> withIncluders{"with-includers",
                              cl::desc("Analyse each named header through the sources that include it")};
  cl::opt<std::string> configuration{"config", cl::value_desc("file"),
                                     cl::desc("In place of the .smemlint above each source; 'none' reads none")};
  cl::opt<std::string> newDatabase{"write-database", cl::value_desc("folder"),
                                   cl::desc("Write a compile_commands.json for clang-tidy and clangd, and exit")};
  cl::opt<std::string> explain{"explain", cl::value_desc("rule"), cl::desc("Print a rule's page, and exit")};
  cl::opt<bool> listChecks{"list-checks", cl::desc("Print the rules that are on, and exit")};
  cl::opt<std::string> output{"o", cl::value_desc("file"), cl::desc("Write the report here, not to standard output")};
  cl::opt<Colour> colour{"color", cl::desc("When to colour the text"),
                         cl::values(clEnumValN(Colour::Auto, "auto", "On a terminal, without NO_COLOR (the default)"),
                                    clEnumValN(Colour::Always, "always", ""), clEnumValN(Colour::Never, "never", ""))};
  cl::opt<std::string> checks{"checks", cl::value_desc("globs"), cl::desc("The rules to run, as in '-*,smem-race'")};
  cl::opt<std::string> architecture{"arch", cl::value_desc("sm_90"),
                                    cl::desc("Default: the newest that the flags name, else what the source needs")};
  cl::opt<BankModel> bankModel{"bank-model", cl::desc("How banks serve a warp"),
                               cl::values(clEnumValN(BankModel::Modern, "modern", "32 banks of 4 bytes (the default)"),
                                          clEnumValN(BankModel::Kepler64, "kepler64", "32 banks of 8 bytes"),
                                          clEnumValN(BankModel::Tesla16, "tesla16", "16 banks, by half-warps"))};
  cl::opt<std::string> toolkit{"toolkit", cl::value_desc("folder"),
                               cl::desc("The CUDA toolkit, or 'none' for the bundled headers")};
  cl::opt<std::string> kernels{"kernel", cl::value_desc("glob"), cl::init("*"),
                               cl::desc("Only kernels whose plain name matches")};
  cl::opt<std::string> block{"block", cl::value_desc("x[,y[,z]]"), cl::desc("Override the launch's block")};
  cl::opt<std::string> grid{"grid", cl::value_desc("x[,y[,z]]"), cl::desc("Override the launch's grid")};
  cl::opt<std::string> blockIndex{"block-index", cl::value_desc("x[,y[,z]]"),
                                  cl::desc("Analyse only this block of the grid")};
  cl::list<std::string> arguments{"arg", cl::value_desc("name=value"), cl::desc("Override a kernel argument")};
  cl::opt<unsigned> sharedBytes{"shared-bytes", cl::value_desc("n"), cl::desc("Override the dynamic shared size")};
  cl::opt<bool> prove{"prove", cl::desc("Also spend solver time on proofs")};
  cl::opt<bool> requireProof{"require-proof", cl::desc("As --prove, with exit status 1 unless every kernel is proved")};
  cl::opt<bool> requireCoverage{"require-coverage",
                                cl::desc("Exit status 1 while shared-memory code is neither run nor dead")};
  cl::opt<bool> explainBarriers{"explain-barriers",
                                cl::desc("As --prove --notes, with a note on what each block barrier orders")};
  cl::opt<unsigned> solverLimit{"solver-limit", cl::value_desc("n"), cl::init(Settings().solverLimit),
                                cl::desc("Z3's resource units for one question of a proof")};
  cl::opt<bool> notes{"notes", cl::desc("Also report findings of severity 'note'")};
  cl::opt<double> minWaste{"min-waste", cl::value_desc("percent"),
                           cl::desc("An array that wastes less of its kernel's wavefronts gets notes (default 1)")};
  cl::opt<bool> allowExited{"allow-exited-threads", cl::desc("Accept barriers that only exited threads miss")};
  cl::opt<FailOn> failOn{"fail-on", cl::init(FailOn::Warning), cl::desc("The findings that give exit status 1"),
                         cl::values(clEnumValN(FailOn::Error, "error", ""),
                                    clEnumValN(FailOn::Warning, "warning", "And errors (the default)"),
                                    clEnumValN(FailOn::Never, "never", ""))};
  cl::opt<uint64_t> maxSteps{"max-steps", cl::value_desc("n"), cl::init(Settings().maxSteps),
                             cl::desc("Warp instructions after which a block's run is given up")};
  cl::opt<unsigned> jobs{"j", cl::Prefix, cl::value_desc("n"), cl::desc("Cores to use (default: all)")};
  cl::opt<bool> noCache{"no-cache", cl::desc("Read and write no cache")};
  cl::opt<std::string> cacheFolder{"cache-dir", cl::value_desc("folder"),
                                   cl::desc("Default: smemlint in the user's cache folder")};
  cl::opt<std::string> database{"p", cl::value_desc("folder"), cl::desc("The folder with compile_commands.json")};
  cl::opt<std::string> trace{"launches", cl::value_desc("file"),
                             cl::desc("Also analyse the launches in a PyTorch profiler trace or an Nsight CSV export")};
  cl::opt<std::string> shard{"shard", cl::value_desc("i/n"),
                             cl::desc("Analyse only the i-th of n shares of the files")};
  cl::opt<bool> merge{"merge", cl::desc("The inputs are JSON reports; join them into one")};
  cl::opt<unsigned> timeLimit{"time-limit", cl::value_desc("seconds"), cl::init(Settings().timeLimit),
                              cl::desc("Processor time for one file; 0 is no limit")};
  cl::list<std::string> limits{"limit", cl::value_desc("name=n"),
                               cl::desc("Change file-size, nesting, recursion, macros, kernel-size or memory")};
  cl::opt<bool> printFlags{"print-flags", cl::desc("Print the arguments that Clang would get, and exit")};
  cl::opt<driver::View> dumpIr{"dump-ir", cl::ValueOptional, cl::desc("Print each kernel's program, and exit"),
                               cl::values(clEnumValN(driver::View::AsWritten, "", ""),
                                          clEnumValN(driver::View::AsWritten, "written", "For races (the default)"),
                                          clEnumValN(driver::View::AsCompiled, "compiled", "For cost"))};
  cl::opt<bool> help{"help", cl::desc("Print this text")};
  cl::alias shortHelp{"h", cl::aliasopt(help)};
  cl::opt<bool> version{"version", cl::desc("Print the version")};
};

llvm::Expected<Dim3> blockOf(StringRef text) {
  const auto block = parseBlock(text);
  if (!block) return llvm::createStringError("--block: '" + text + "' is not of the form X[,Y[,Z]]");
  if (!isLaunchable(*block))
    return llvm::createStringError("--block: '" + text +
                                   "' cannot be launched: a block has 1 to 1024 threads, and Z is at most 64");
  return *block;
}

llvm::Expected<Shard> shardOf(StringRef text) {
  Shard shard;
  const auto [index, count] = text.split('/');
  if (index.getAsInteger(10, shard.index) || count.getAsInteger(10, shard.count) || shard.index < 1 ||
      shard.index > shard.count)
    return llvm::createStringError("--shard: '" + text + "' is not of the form I/N, with I from 1 to N");
  return shard;
}

std::optional<std::string> cacheFolderOf(const Options& options) {
  if (options.noCache) return std::nullopt;
  if (!options.cacheFolder.empty()) return options.cacheFolder;
  llvm::SmallString<128> folder;
  return llvm::sys::path::cache_directory(folder) ? std::optional((folder + "/smemlint").str()) : std::nullopt;
}

llvm::Error readGrid(const Options& options, Settings& settings) {
  if (options.grid.getNumOccurrences() > 0) {
    settings.grid = parseBlock(options.grid);
    if (!settings.grid || llvm::any_of(*settings.grid, [](uint32_t extent) { return extent - 1 >= INT32_MAX; }))
      return llvm::createStringError("--grid: '" + options.grid + "' is not of the form X[,Y[,Z]], each at least 1");
  }
  if (options.blockIndex.getNumOccurrences() == 0) return llvm::Error::success();
  settings.blockIndex = parseBlock(options.blockIndex);
  if (!settings.blockIndex || llvm::any_of(*settings.blockIndex, [](uint32_t index) { return index >= INT32_MAX; }))
    return llvm::createStringError("--block-index: '" + options.blockIndex + "' is not of the form X[,Y[,Z]]");
  for (size_t axis = 0; axis < 3; ++axis) {
    if (axis > StringRef(options.blockIndex).count(',')) (*settings.blockIndex)[axis] = 0;
    if (settings.grid && (*settings.blockIndex)[axis] >= (*settings.grid)[axis])
      return llvm::createStringError("--block-index: '" + options.blockIndex + "' lies outside the grid of --grid");
  }
  return llvm::Error::success();
}

llvm::Error readLimits(const Options& options, Limits& limits) {
  for (const StringRef text : options.limits) {
    const auto [name, value] = text.split('=');
    const auto* known = llvm::find_if(LimitNames, [&](const auto& each) { return name == each.first; });
    if (known == LimitNames.end())
      return llvm::createStringError("--limit: '" + name + "' is none of " +
                                     llvm::join(llvm::make_first_range(LimitNames), ", "));
    if (value.getAsInteger(10, limits.*known->second) || limits.*known->second == 0)
      return llvm::createStringError("--limit: '" + text + "' is not of the form NAME=N, with N at least 1");
  }
  return llvm::Error::success();
}

llvm::Error readSettings(const Options& options, Settings& settings) {
  settings.bankModel = options.bankModel;
  settings.checks = options.checks;
  settings.kernels = options.kernels;
  settings.notes = options.notes || options.explainBarriers;
  settings.prove = options.prove || options.requireProof || options.explainBarriers;
  settings.explainBarriers = options.explainBarriers;
  settings.solverLimit = options.solverLimit;
  if (settings.solverLimit == 0) return llvm::createStringError("--solver-limit must be at least 1");
  if (options.minWaste.getNumOccurrences() > 0) settings.minWaste = options.minWaste;
  if (!isPercentage(options.minWaste)) return llvm::createStringError("--min-waste takes a percentage from 0 to 100");
  settings.allowExitedThreads = options.allowExited;
  settings.maxSteps = options.maxSteps;
  settings.jobs = options.jobs;
  settings.fixes = options.fixes;
  settings.readsConfiguration = options.configuration != "none";
  if (options.configuration.getNumOccurrences() > 0) settings.configuration = options.configuration;
  settings.timeLimit = options.timeLimit;
  settings.cacheFolder = cacheFolderOf(options);
  if (options.database.getNumOccurrences() > 0) settings.database = options.database;
  if (options.trace.getNumOccurrences() > 0) settings.trace = options.trace;
  if (options.shard.getNumOccurrences() > 0) {
    if (auto error = shardOf(options.shard).moveInto(settings.shard)) return error;
    // The merge decides whether notes are shown, and counts those that are not.
    settings.notes |= options.format == Format::Json;
  }
  if (settings.maxSteps == 0) return llvm::createStringError("--max-steps must be at least 1");
  if (options.toolkit.getNumOccurrences() > 0) settings.toolkit = options.toolkit;
  if (options.sharedBytes.getNumOccurrences() > 0) settings.sharedBytes = options.sharedBytes;
  if (options.architecture.getNumOccurrences() > 0) {
    if (!isArchitecture(options.architecture))
      return llvm::createStringError("--arch: '" + options.architecture +
                                     "' is not of the form sm_90, sm_90a or sm_100f");
    settings.architecture = options.architecture;
  }
  if (options.block.getNumOccurrences() > 0)
    if (auto error = blockOf(options.block).moveInto(settings.block)) return error;
  if (auto error = readGrid(options, settings)) return error;
  if (auto error = readLimits(options, settings.limits)) return error;
  for (const StringRef argument : options.arguments) {
    const auto [name, text] = argument.split('=');
    const auto value = parseNumber(text);
    if (name.empty() || !value)
      return llvm::createStringError("--arg: '" + argument + "' is not of the form NAME=NUMBER");
    settings.arguments[name.str()] = *value;
  }
  return llvm::Error::success();
}

llvm::Error readShown(const Options& options, CommandLine& line) {
  for (const StringRef text : options.shown) {
    report::Shown& shown = line.shown.emplace_back();
    if (text == "all") continue;
    const size_t colon = text.rfind(':');
    if (colon != StringRef::npos) shown.file = llvm::sys::path::remove_leading_dotslash(text.take_front(colon));
    if (text.drop_front(colon + 1).getAsInteger(10, shown.line) || shown.line == 0)
      return llvm::createStringError("--show: '" + text + "' is none of LINE, FILE:LINE and all");
    line.settings.mapsAccesses = true;
  }
  if (!line.shown.empty() && line.format != Format::Text)
    return llvm::createStringError("--show draws only in --format text");
  return llvm::Error::success();
}

CommandLine::Action actionOf(const Options& options, bool serves) {
  using enum CommandLine::Action;
  if (options.help || options.version) return Done;
  if (options.explain.getNumOccurrences() > 0) return Explain;
  if (options.listChecks) return ListChecks;
  if (options.printFlags) return PrintFlags;
  if (options.dumpIr.getNumOccurrences() > 0) return DumpIr;
  if (options.newDatabase.getNumOccurrences() > 0) return WriteDatabase;
  if (serves) return Serve;
  return options.merge ? Merge : Analyse;
}

llvm::Error checkCombination(const Options& options, const CommandLine& line) {
  const std::pair<bool, const char*> clashes[] = {
      {line.makesFixes() && (options.merge || line.settings.shard),
       "fixes need the whole project, not --merge or --shard"},
      {options.fix && (options.diff || !line.exportedFixes.empty()),
       "--fix goes with neither --diff nor --export-fixes"},
      {line.makesFixes() && !(line.baseline + line.revision).empty(),
       "fixes cannot be limited by --baseline or --since"},
      {options.withIncluders && line.action != CommandLine::Action::Analyse && line.action != CommandLine::Action::Done,
       "--with-includers goes only with an analysis"},
      {!line.revision.empty() && options.merge, "--since goes with the analysis of each shard, not with --merge"},
      {!line.newBaseline.empty() && (line.settings.shard || !(line.baseline + line.revision).empty()),
       "--write-baseline needs all findings, so it goes with none of --shard, --baseline and --since"},
      {line.action == CommandLine::Action::DumpIr && (options.merge || line.makesFixes() || !line.output.empty()),
       "--dump-ir prints to standard output, and goes with none of -o, --merge and the fixes"},
      {line.action == CommandLine::Action::Serve && !line.inputs.empty(), "lsp takes no files; the editor sends them"},
      {line.action <= CommandLine::Action::WriteDatabase && line.inputs.empty() &&
           (options.merge || options.database.empty()),
       "no file or folder was given; --help lists the options"},
  };
  for (const auto& [holds, message] : clashes)
    if (holds) return llvm::createStringError(message);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<CommandLine> readCommandLine(llvm::ArrayRef<const char*> arguments) {
  // The LLVM library registers thousands of options of its own, some only when they are first asked for.
  cl::getRegisteredOptions();
  cl::ResetCommandLineParser();
  Options options;
  const auto own = arguments.take_until([](StringRef argument) { return argument == "--"; });
  std::vector<const char*> words = own;
  const bool serves = words.size() > 1 && StringRef(words[1]) == "lsp";
  if (serves) words.erase(words.begin() + 1);
  // Editors' clients add it.
  if (serves) llvm::erase_if(words, [](StringRef word) { return word == "--stdio"; });
  std::string complaint;
  llvm::raw_string_ostream complaints(complaint);
  if (!cl::ParseCommandLineOptions(static_cast<int>(words.size()), words.data(), Overview, &complaints, nullptr,
                                   nullptr, true)) {
    StringRef text = StringRef(complaint).rtrim();
    text.consume_front("smemlint: ");
    return llvm::createStringError(text.empty() ? "wrong usage; --help lists the options" : text);
  }

  CommandLine line{.action = actionOf(options, serves),
                   .inputs = options.inputs,
                   .format = options.format,
                   .colour = options.colour,
                   .output = options.output,
                   .takesIncluders = options.withIncluders,
                   .requiresProof = options.requireProof,
                   .requiresCoverage = options.requireCoverage,
                   .subject = options.explain.empty() ? options.newDatabase.getValue() : options.explain.getValue(),
                   .view = options.dumpIr,
                   .appliesFixes = options.fix,
                   .printsDiff = options.diff,
                   .exportedFixes = options.exportedFixes,
                   .baseline = options.baseline,
                   .newBaseline = options.newBaseline,
                   .revision = options.revision};
  if (options.help) cl::PrintHelpMessage();
  if (options.version) llvm::outs() << "smemlint " SMEMLINT_VERSION "\n";
  if (options.failOn != FailOn::Never)
    line.failOn = options.failOn == FailOn::Error ? Severity::Error : Severity::Warning;
  if (own.size() < arguments.size())
    llvm::append_range(line.settings.compilerFlags, arguments.drop_front(own.size() + 1));
  if (auto error = readSettings(options, line.settings)) return error;
  if (auto error = readShown(options, line)) return error;
  if (auto error = checkCombination(options, line)) return error;
  return line;
}

} // namespace smemlint::cli
