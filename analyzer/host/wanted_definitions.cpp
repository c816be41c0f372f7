#include "analyzer/host/wanted_definitions.h"

#include "analyzer/model/host_marks.h"

namespace smemlint::host {
namespace {

std::vector<Cause> causesInLaunches(Interpreter& host, bool hasMain) {
  std::vector<Cause> causes;
  llvm::DenseSet<Term> ofValues;
  llvm::DenseSet<Term> ofGuards;
  llvm::DenseSet<Path> guards;
  const auto add = [&](Term term, llvm::DenseSet<Term>& seen, bool isGuard) {
    for (std::vector pending{term}; !pending.empty();) {
      const Term part = pending.back();
      pending.pop_back();
      if (part->newest == 0 || !seen.insert(part).second) continue;
      // A library's guards are mostly about what its callers pass, which stays unknown.
      if (part->op == HostOp::Unseen && !part->pointer && (!isGuard || hasMain || !part->operands.empty()))
        causes.push_back({part->cause.undefined, part->cause.hasSideEffect && !isGuard});
      for (size_t index = 0; index < part->operands.size(); ++index) pending.push_back(part->operand(index));
    }
  };
  for (LoggedLaunch& launch : host.seen.launches) {
    if (!host.program.mattering.contains(markOf(*launch.kernel, mark::Kernel).str())) continue;
    for (const Term* value : launch.values())
      if (*value) add(*value, ofValues, false);
    for (Path guard = launch.path; guard && guards.insert(guard).second; guard = guard->earlier)
      add(guard->essential, ofGuards, true);
  }
  return causes;
}

} // namespace

std::set<std::string> wantedDefinitions(Interpreter& host, bool hasMain, bool isAstray) {
  Globals wanted;
  wanted.insert_range(host.seen.decisive);
  bool wantsAll = isAstray;
  for (const Cause& cause : causesInLaunches(host, hasMain)) {
    wantsAll |= cause.hasSideEffect;
    if (cause.undefined) wanted.insert(cause.undefined);
  }
  for (const auto& [check, launchesBefore] : host.seen.possibleChecks)
    if (hasMain && launchesBefore < host.seen.launches.size()) wanted.insert(check);
  // Without `main`, unseen callers can do whatever a definition might rule out.
  if (wantsAll && hasMain) {
    wanted.insert_range(host.seen.undefinedCalled);
    for (const llvm::GlobalVariable& variable : host.module.globals())
      if (variable.isDeclaration()) wanted.insert(&variable);
  }
  std::set<std::string> names;
  for (const llvm::GlobalValue* global : wanted)
    if (hasMark(*global, mark::Name) && !hasMark(*global, mark::Library))
      names.insert(markOf(*global, mark::Name).str());
  return names;
}

} // namespace smemlint::host
