// Reads the program's arguments.
#pragma once

#include "analyzer/model/finding.h"
#include "analyzer/model/settings.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace smemlint {

struct CommandLine {
  enum class Action : uint8_t { Analyse, Merge, PrintFlags, Done };
  enum class Format : uint8_t { Text, Json };
  enum class Colour : uint8_t { Auto, Always, Never };

  Action action = Action::Analyse;
  std::vector<std::string> inputs;
  Settings settings;
  Format format = Format::Text;
  Colour colour = Colour::Auto;
  std::string output;
  std::optional<Severity> failOn;
  bool requiresProof = false;
};

/// Answers --help and --version itself. Call it once.
llvm::Expected<CommandLine> readCommandLine(llvm::ArrayRef<const char*> arguments);

} // namespace smemlint
