// Turns the user's nvcc or Clang flags into the arguments of one device-side parse.
#pragma once

#include "analyzer/model/settings.h"

#include <llvm/Support/Error.h>

namespace smemlint {

/// An entry of a compile database.
struct BuildFlags {
  std::string directory;
  std::vector<std::string> words;
};

struct CompileCommand {
  std::vector<std::string> arguments; ///< For Clang's driver, without the program and the file.
  std::string architecture;
  bool namesArchitecture = false; ///< Otherwise `architecture` is the default.
  std::optional<std::string> toolkit;
};

/// The settings' own flags come after those of the build.
llvm::Expected<CompileCommand> compileCommand(const Settings& settings, const BuildFlags& build = {});

} // namespace smemlint
