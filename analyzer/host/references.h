// Who refers to whom in the host's IR: what can be told without running it.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

#include <map>

namespace smemlint::host {

using Globals = llvm::SetVector<const llvm::GlobalValue*>;

bool hasMark(const llvm::GlobalValue& global, llvm::StringRef mark);
/// Empty if it has none.
llvm::StringRef markOf(const llvm::GlobalValue& global, llvm::StringRef mark);

/// These, and the functions and variables that refer to them, directly or not. The nearest come first.
Globals withReferrers(Globals globals);

/// The functions and variables that an instruction or a constant names.
void addNamed(const llvm::User& user, Globals& into);

/// Whether the pointer, or one that is computed from it, is used for anything but reading.
bool mayBeWrittenThrough(const llvm::Value& pointer, llvm::function_ref<bool(const llvm::User&)> counts = nullptr);

class References {
public:
  /// `launchFunctions` are the kernels, and the library's functions that start or configure one.
  References(const llvm::Module& module, const Globals& launchFunctions);

  bool mayLaunch(const llvm::GlobalValue& global) const { return launchers.contains(&global); }
  bool mayLaunch(const llvm::Instruction& instruction) const;
  /// Without a call through a pointer.
  bool launchesByName(const llvm::GlobalValue& global) const { return byName.contains(&global); }
  /// Whether a kernel or a launcher is used in another way than by calling it.
  bool hasLaunchPointers() const { return launchPointers; }

  /// The variables that something may write.
  const Globals& written() const { return writtenVariables; }
  /// Those that only their initialiser writes. They may still point to something that changes.
  const Globals& settled() const { return settledVariables; }
  /// What the function names, directly or not.
  const Globals& below(const llvm::Function& function);
  /// Those of them that are `written` or `settled`.
  const Globals& writtenBelow(const llvm::Function& function);

private:
  Globals byName;
  Globals launchers;
  Globals writtenVariables;
  Globals settledVariables;
  bool launchPointers = false;
  bool launcherPointers = false;
  std::map<const llvm::Function*, Globals> closures;
  std::map<const llvm::Function*, Globals> writtenClosures;
};

} // namespace smemlint::host
