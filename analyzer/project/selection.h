// Which rules and kernels the user's globs select.
#pragma once

#include "rules/registry.h"

#include <llvm/Support/GlobPattern.h>

namespace smemlint::project {

struct Selection {
  std::vector<rules::Rule> rules;
  llvm::GlobPattern kernels; ///< It refers to the settings' text.

  bool followsGlobalMemory() const { return !std::ranges::all_of(rules, &rules::Rule::isOfSharedMemory); }
};

llvm::Expected<Selection> select(const Settings& settings);
llvm::Expected<std::vector<rules::Rule>> selectRules(llvm::StringRef checks);

std::vector<llvm::StringRef> ruleIds();

/// The name that was most likely meant.
llvm::StringRef nearestOf(const std::vector<llvm::StringRef>& names, llvm::StringRef given);

} // namespace smemlint::project
