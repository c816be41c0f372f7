// What code that is not run may have done.
#pragma once

#include "analyzer/host/interpreter.h"

namespace smemlint::host {

/// A function without a body, or one that is not known. A library's writes only through the pointers that it is given.
/// Any other may also change each variable that another file can reach.
Term callUnknown(Call& call, Origin origin = Unseen);

/// A function whose body is too long to run, or cannot be run.
Term skipCall(Call& call);

struct SkippedCode {
  std::vector<Term> written; ///< The pointers that it was given.
  std::vector<Term> read;    ///< Those that it only reads through.
  Globals named;
};

void skipCode(Interpreter& host, State& state, const SkippedCode& code, std::vector<State>& thrown);

/// In any call of a library, and before a volatile load, the callbacks and signal handlers that it has may run.
void meetCallbacks(Interpreter& host, State& state);

/// At a lock or an atomic operation, other threads' stores may show.
void meetOtherThreads(Interpreter& host, State& state);

/// Adds a state in which the call throws, if anything would catch that.
void mayThrow(Interpreter& host, State& state, std::vector<State>& thrown);

/// These variables' own objects and those that they lead to, but for settled variables.
llvm::SetVector<ObjectId> reachedFrom(Memory& memory, const State& state,
                                      llvm::ArrayRef<const llvm::GlobalValue*> variables);

/// Those that the callee can find through its arguments, or in variables that change.
std::vector<ObjectId> functionsInReachOf(const Call& call);

/// The variables that code in another file can change, by name or through this one's functions.
const Globals& changeableFromOutside(Interpreter& host);

} // namespace smemlint::host
