// Turns the user's nvcc or Clang flags into the arguments of one device-side parse.
#pragma once

#include "analyzer/model/settings.h"

#include <llvm/Support/Error.h>

namespace smemlint {

struct CompileCommand {
  std::vector<std::string> arguments; ///< For Clang's driver, without the program and the file.
  std::string architecture;
  std::optional<std::string> toolkit;
};

llvm::Expected<CompileCommand> compileCommand(const Settings& settings);

} // namespace smemlint
