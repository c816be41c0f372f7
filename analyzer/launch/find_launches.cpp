#include "analyzer/launch/find_launches.h"

#include "analyzer/launch/host_walker.h"

#include <fmt/format.h>

namespace smemlint {
namespace {

struct Calls {
  std::vector<const clang::FunctionDecl*> callees;
  std::vector<const clang::CallExpr*> launches;
};

void collectCalls(const clang::Stmt* statement, Calls& calls) {
  if (!statement || llvm::isa<clang::LambdaExpr>(statement)) return;
  const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
  if (call && isLaunch(*call))
    calls.launches.push_back(call);
  else if (call && call->getDirectCallee())
    calls.callees.push_back(call->getDirectCallee()->getDefinition());
  else if (const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(statement))
    calls.callees.push_back(construction->getConstructor()->getDefinition());
  for (const auto* child : statement->children()) collectCalls(child, calls);
}

/// Equal for launches that differ only in which unknowns they use, and in guards.
class Signature {
public:
  explicit Signature(const Launch& launch) : text(fmt::format("{}:{}", launch.location.line, launch.location.column)) {
    for (const auto& part : launch.grid) add(part);
    for (const auto& part : launch.block) add(part);
    add(launch.sharedBytes);
    for (const auto& argument : launch.arguments) add(argument);
  }

  Signature withGuards(const Launch& launch) const {
    Signature longer = *this;
    for (const auto& guard : launch.guards) longer.add(guard);
    return longer;
  }

  bool operator==(const Signature& other) const { return text == other.text; }

private:
  void add(const HostExpression& expression) {
    if (const Number value = evaluate(expression); !std::isnan(value)) {
      text += fmt::format(" {}", value);
      return;
    }
    for (const auto* node : nodesOf(expression))
      text += fmt::format(" {}:{}:{}", static_cast<int>(node->op), node->value,
                          numbers.try_emplace(node, numbers.size()).first->second);
  }

  std::string text;
  std::map<const HostNode*, size_t> numbers;
};

void dropRepeats(std::vector<Launch>& launches) {
  std::vector<Signature> seen;
  std::vector<Launch> kept;
  for (Launch& launch : launches) {
    Signature signature(launch);
    if (const auto same = llvm::find(seen, signature); same != seen.end()) {
      Launch& first = kept[same - seen.begin()];
      first.hasOtherGuards = first.hasOtherGuards || same->withGuards(first) != signature.withGuards(launch);
      continue;
    }
    seen.push_back(std::move(signature));
    kept.push_back(std::move(launch));
  }
  launches = std::move(kept);
}

} // namespace

LaunchesByKernel findLaunches(const std::vector<const clang::FunctionDecl*>& functions) {
  if (functions.empty()) return {};
  llvm::DenseMap<const clang::FunctionDecl*, Calls> calls;
  llvm::DenseMap<const clang::FunctionDecl*, std::vector<const clang::FunctionDecl*>> callers;
  std::vector<const clang::FunctionDecl*> work;
  for (const auto* function : functions) {
    auto& own = calls[function];
    collectCalls(function->getBody(), own);
    for (const auto* callee : own.callees) callers[callee].push_back(function);
    if (!own.launches.empty()) work.push_back(function);
  }
  FunctionSet launchers;
  while (!work.empty()) {
    const auto* function = work.back();
    work.pop_back();
    if (launchers.insert(function).second) llvm::append_range(work, callers[function]);
  }

  HostWalker walker(functions.front()->getASTContext(), launchers);
  for (const auto* function : functions)
    if (launchers.contains(function) && callers[function].empty() && !isLambda(*function)) walker.walkRoot(*function);
  // A launch that no visible call reached may still be reached from another file.
  const auto missed = [&](const auto* launch) { return !walker.reached(launch); };
  for (const auto* function : functions)
    if (llvm::any_of(calls[function].launches, missed)) walker.walkRoot(*function);

  LaunchesByKernel launches = walker.takeLaunches();
  for (auto& entry : launches) dropRepeats(entry.second);
  return launches;
}

} // namespace smemlint
