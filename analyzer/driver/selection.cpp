#include "analyzer/driver/selection.h"

#include <llvm/ADT/StringExtras.h>

namespace smemlint {
namespace {

llvm::Expected<llvm::GlobPattern> globOf(llvm::StringRef option, llvm::StringRef text) {
  auto glob = llvm::GlobPattern::create(text);
  if (glob) return glob;
  return llvm::createStringError(option + ": '" + text + "' is no glob: " + toString(glob.takeError()));
}

} // namespace

llvm::Expected<Selection> select(const Settings& settings) {
  const auto rules = allRules();
  std::vector<bool> enabled(rules.size(), true);
  for (llvm::StringRef item : llvm::split(settings.checks, ',')) {
    item = item.trim();
    if (item.empty()) continue;
    const bool enables = !item.consume_front("-");
    auto glob = globOf("--checks", item);
    if (!glob) return glob.takeError();
    bool matched = false;
    std::vector<llvm::StringRef> ids;
    for (const auto& [index, rule] : llvm::enumerate(rules)) {
      ids.emplace_back(rule.id);
      if (!glob->match(rule.id)) continue;
      matched = true;
      enabled[index] = enables;
    }
    if (!matched)
      return llvm::createStringError("--checks: '" + item + "' matches no rule; the rules are " +
                                     llvm::join(ids, ", "));
  }

  auto kernels = globOf("--kernel", settings.kernels);
  if (!kernels) return kernels.takeError();
  Selection selection{.kernels = std::move(*kernels)};
  for (const auto& [index, rule] : llvm::enumerate(rules))
    if (enabled[index]) selection.rules.push_back(rule);
  return selection;
}

} // namespace smemlint
