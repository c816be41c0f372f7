// One call of a host function. Its blocks are run in frame.cpp, its loops in loops.cpp.
#pragma once

#include "analyzer/host/interpreter.h"

namespace smemlint::host {

/// A state on its way into a block, with the values of that block's phis.
struct Arrival {
  const llvm::BasicBlock* block = nullptr;
  Interpreter::Outcome outcome;
};

class Frame {
public:
  Frame(Interpreter& host, const llvm::Function& function, std::vector<State>& thrown)
      : host(host), function(function), body(host.bodyOf(function)), thrown(thrown) {}

  /// If it `endsEarly`, a path is dropped once no launch can follow.
  Term run(llvm::ArrayRef<Term> arguments, State& state, bool endsEarly);

private:
  friend class LoopRun;

  /// One round of a loop.
  struct Round {
    std::optional<Arrival> repeat;
    std::vector<Arrival> exits;
    bool headerMayExit = false;
  };

  /// Without `loop`, the whole function.
  Round runRegion(const llvm::Loop* loop, Arrival entry);
  std::vector<Arrival> runLoop(const llvm::Loop& loop, const Arrival& entry);
  std::vector<Arrival> runBlock(Arrival arrival);
  void execute(const llvm::Instruction& instruction, State& state);
  Term call(const llvm::CallBase& site, State& state, std::vector<State>& exceptions);
  void leave(const llvm::Instruction& end, State state, std::vector<Arrival>& next);
  void invoke(const llvm::InvokeInst& site, State state, std::vector<Arrival>& next);
  void choose(const llvm::Instruction& end, State state, std::vector<Arrival>& next);
  void go(const llvm::BasicBlock& from, const llvm::BasicBlock& to, State state, std::vector<Arrival>& next);
  std::optional<Arrival> join(std::vector<Arrival> arrivals);
  Term valueOf(const llvm::Value* value);
  Term allocateLocal(std::optional<int64_t> size);

  Interpreter& host;
  const llvm::Function& function;
  const Body& body;
  std::vector<State>& thrown;
  llvm::DenseMap<const llvm::Value*, Term> values;
  std::optional<Configuration> configuration; ///< Of the last `<<<>>>`.
  llvm::SmallVector<ObjectId> locals;
  std::vector<Interpreter::Outcome> returned;
  std::optional<llvm::DenseSet<const llvm::BasicBlock*>> worthRunning;
};

} // namespace smemlint::host
