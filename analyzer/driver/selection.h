// Which rules and kernels the user's globs select.
#pragma once

#include "rules/registry.h"

#include <llvm/Support/GlobPattern.h>

namespace smemlint {

struct Selection {
  std::vector<Rule> rules;
  llvm::GlobPattern kernels; ///< It refers to the settings' text.
};

llvm::Expected<Selection> select(const Settings& settings);

} // namespace smemlint
