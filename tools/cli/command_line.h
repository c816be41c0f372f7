// Reads the program's arguments.
#pragma once

#include "analyzer/driver/dump_ir.h"
#include "analyzer/model/finding.h"
#include "analyzer/model/settings.h"
#include "analyzer/report/text.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace smemlint::cli {

struct CommandLine {
  enum class Action : uint8_t { Analyse, Merge, DumpIr, WriteDatabase, Serve, PrintFlags, Explain, ListChecks, Done };
  enum class Format : uint8_t { Text, Json, Sarif, Gitlab, Github, Html };
  enum class Colour : uint8_t { Auto, Always, Never };

  Action action = Action::Analyse;
  std::vector<std::string> inputs;
  Settings settings;
  Format format = Format::Text;
  Colour colour = Colour::Auto;
  std::string output;
  std::optional<Severity> failOn;
  bool takesIncluders = false;
  bool requiresProof = false;
  bool requiresCoverage = false;
  std::string subject; ///< The rule to explain, or the folder for the database.
  std::vector<report::Shown> shown;
  driver::View view = driver::View::AsWritten;

  bool appliesFixes = false;
  bool printsDiff = false;
  std::string exportedFixes;

  std::string baseline;
  std::string newBaseline;
  std::string revision;

  bool makesFixes() const { return appliesFixes || printsDiff || !exportedFixes.empty(); }
};

/// Answers --help and --version itself. Call it once.
llvm::Expected<CommandLine> readCommandLine(llvm::ArrayRef<const char*> arguments);

} // namespace smemlint::cli
