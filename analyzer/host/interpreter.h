// Runs host code along all its paths at once. Where two paths meet, their values become selections.
//
// Whatever it does not run, it takes to have had every effect that it could have.
#pragma once

#include "analyzer/host/body.h"
#include "analyzer/host/find_launches.h"
#include "analyzer/host/launch_log.h"

#include <llvm/ADT/MapVector.h>

namespace smemlint::host {

class Interpreter;

struct Call {
  Interpreter& host;
  State& state;
  std::vector<State>& thrown;
  const llvm::CallBase* site = nullptr;   ///< Null where the call is the library's or the system's doing.
  const llvm::Function* callee = nullptr; ///< Null if it is not known.
  llvm::SmallVector<Term, 6> arguments;
  /// What `<<<>>>` says. The call that configures sets it, and the call of the kernel is given it.
  std::optional<Configuration> configuration;

  llvm::FunctionType& type() const { return callee ? *callee->getFunctionType() : *site->getFunctionType(); }
};

/// What a run has learnt of the program as a whole.
struct Observations {
  std::vector<LoggedLaunch> launches;
  /// Functions that may launch, and may be called with other values than they were run with.
  llvm::SetVector<const llvm::Function*> unfollowed;
  llvm::SetVector<const llvm::Function*> undefinedCalled;
  /// For each kernel, what was asked of `cudaFuncSetAttribute`. Null stands for a kernel that is not known.
  std::multimap<const llvm::Function*, Term> allowances;
  llvm::SetVector<ObjectId> sharedWithThreads;
  llvm::SetVector<ObjectId> sharedWithCallbacks;   ///< With the functions that libraries have been given.
  bool callsUnknownFunction = false;               ///< Of a type that is not known either.
  llvm::SetVector<const llvm::Function*> decisive; ///< They have no body, and may have exited or launched.
  /// Functions without a body that may exit on bad values, each with the number of launches before its first call.
  llvm::MapVector<const llvm::Function*, size_t> possibleChecks;
  /// Branches that variables with known values decided, each with the way that it went and the last condition.
  llvm::MapVector<std::pair<const llvm::Instruction*, const llvm::BasicBlock*>, Term> decided;
  bool capturesStreams = false;
};

class Interpreter {
public:
  Interpreter(llvm::Module& module, const HostProgram& program);

  /// Through a pointer, which may lead to several functions.
  Term call(Call call, Term pointer);
  Term call(Call& call);
  /// Runs a function that nothing follows on. Gives false if the work ran out.
  bool runRoot(const llvm::Function& function, llvm::ArrayRef<Term> arguments, State& state, bool isLast);

  /// Gives the state in which the condition holds, and leaves the other in `state`.
  State split(State& state, Term condition);
  /// Joins states, each with values of its own, into the first. False if none is live.
  struct Outcome {
    State state;
    llvm::SmallVector<Term, 4> values; ///< A null one does not matter.
  };
  std::optional<Outcome> join(std::vector<Outcome> outcomes);

  /// Gives `work` only part of what is left, and gives false if that was not enough.
  bool within(llvm::function_ref<void()> work);
  bool isSpent() const { return steps > limit || memory.isFull(); }
  void grant(uint64_t more) { limit = steps + more; }

  /// The innermost place in the user's code.
  Location here() const;
  bool isRunning(const llvm::Function& function) const;
  /// Those that are running and that other files can call.
  std::vector<const llvm::Function*> runningExternals() const;
  Body& bodyOf(const llvm::Function& function);

  llvm::Module& module;
  const HostProgram& program;
  uint64_t steps = 0;
  Terms terms;
  Paths paths{terms};
  Memory memory;
  References references;
  Observations seen;
  Globals deviceVariables;

  /// Variables whose known values count as unknown, by what `Terms::named` was given.
  llvm::DenseSet<const void*> opened;
  std::vector<const llvm::CallBase*> sites;             ///< The calls that are under way.
  unsigned catching = 0;                                ///< How many of them have a handler in the user's code.
  llvm::DenseMap<const llvm::Loop*, unsigned> failures; ///< How often each was too much work.
  std::map<std::string, Term> deviceProperties;
  std::map<std::vector<const void*>, Term> repeatedResults;
  std::map<std::vector<const llvm::Function*>, Globals> changeable; ///< From outside, by `runningExternals`.

private:
  struct Entered {
    const llvm::Function* function;
    Path path;
  };

  Term enter(Call& call);
  Term callAnyEscaped(Call& call);
  bool mayEnter(const Call& call) const;
  /// Such a call matters only for what it may launch through a pointer.
  bool onlyEndsProgram(const Call& call) const;

  uint64_t limit = 0;
  unsigned protections = 0; ///< The calls of `within` that are under way.
  unsigned guesses = 0;     ///< Those of `callAnyEscaped`.
  std::vector<Entered> stack;
  llvm::DenseMap<const llvm::Function*, uint64_t> spentOn; ///< By the long calls of each function.
  /// Those that have launched nothing, each with the number of escaped functions and those that it could reach.
  std::set<std::tuple<const llvm::Function*, size_t, std::vector<ObjectId>>> harmlessEndings;
  std::map<const llvm::Function*, Body> bodies;
};

} // namespace smemlint::host
