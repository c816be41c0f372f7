#include "analyzer/host/frame.h"

#include "analyzer/host/arithmetic.h"
#include "analyzer/host/unknown_code.h"
#include "analyzer/model/host_marks.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/SaveAndRestore.h>

namespace smemlint::host {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

/// Not one that only cleans up, or ends the program.
bool catches(const llvm::InvokeInst& site) {
  const auto terminates = [](const Instruction& each) {
    const auto* call = dyn_cast<llvm::CallInst>(&each);
    return call && call->getCalledOperand()->getName() == "__clang_call_terminate";
  };
  return site.getLandingPadInst()->getNumClauses() > 0 && !hasMark(*site.getFunction(), mark::Library) &&
         llvm::none_of(*site.getUnwindDest(), terminates);
}

} // namespace

Term Frame::valueOf(const llvm::Value* value) {
  if (const auto* constant = dyn_cast<llvm::Constant>(value)) return host.memory.valueOf(*constant);
  const Term known = values.lookup(value);
  return known ? known : host.memory.unknown(Lost, *value->getType());
}

Term Frame::allocateLocal(std::optional<int64_t> size) {
  locals.push_back(host.memory.count());
  return host.memory.allocate({.size = size});
}

Term Frame::run(llvm::ArrayRef<Term> arguments, State& state, bool endsEarly) {
  for (const llvm::Argument& parameter : function.args()) {
    Term value = arguments[parameter.getArgNo()];
    if (llvm::Type* type = parameter.getParamByValType()) {
      const int64_t size = function.getDataLayout().getTypeAllocSize(type);
      value = allocateLocal(size);
      host.memory.copy(state, value, arguments[parameter.getArgNo()], host.terms.constant(size));
    }
    values[&parameter] = value;
  }
  if (endsEarly)
    worthRunning = body.leadingTo([&](const Instruction& each) { return host.references.mayLaunch(each); });
  runRegion(nullptr, {&function.getEntryBlock(), {std::move(state)}});
  for (Interpreter::Outcome& each : returned) host.memory.release(each.state, locals);
  auto outcome = host.join(std::move(returned));
  state = outcome ? std::move(outcome->state) : State{.live = false};
  return outcome && outcome->values.front() ? outcome->values.front()
                                            : host.memory.unknown(Lost, *function.getReturnType());
}

std::optional<Arrival> Frame::join(std::vector<Arrival> arrivals) {
  if (arrivals.size() == 1) return std::move(arrivals.front());
  std::vector<Interpreter::Outcome> outcomes;
  outcomes.reserve(arrivals.size());
  for (Arrival& each : arrivals) outcomes.push_back(std::move(each.outcome));
  auto joined = host.join(std::move(outcomes));
  return joined ? std::optional(Arrival{arrivals.front().block, std::move(*joined)}) : std::nullopt;
}

Frame::Round Frame::runRegion(const llvm::Loop* loop, Arrival entry) {
  Round round;
  std::vector<Arrival> repeats;
  std::map<unsigned, std::vector<Arrival>> waiting;
  waiting[0].push_back(std::move(entry));
  while (!waiting.empty() && !host.isSpent()) {
    auto arrival = join(std::move(waiting.extract(waiting.begin()).mapped()));
    if (!arrival || (worthRunning && !worthRunning->contains(arrival->block))) continue;
    const llvm::Loop* inner = body.loopOf(*arrival->block);
    const bool isHeader = loop && arrival->block == loop->getHeader();
    for (Arrival& next : inner == loop ? runBlock(std::move(*arrival)) : runLoop(*inner, *arrival)) {
      const bool leaves = loop && !loop->contains(next.block);
      round.headerMayExit |= isHeader && leaves && !next.block->isLandingPad();
      (leaves                                    ? round.exits
       : loop && next.block == loop->getHeader() ? repeats
                                                 : waiting[body.orderOf(*next.block)])
          .push_back(std::move(next));
    }
  }
  round.repeat = join(std::move(repeats));
  return round;
}

std::vector<Arrival> Frame::runBlock(Arrival arrival) {
  State& state = arrival.outcome.state;
  for (const auto& [variable, value] : llvm::zip(arrival.block->phis(), arrival.outcome.values))
    values[&variable] = value;
  std::vector<Arrival> next;
  for (const Instruction& instruction : llvm::make_range(arrival.block->getFirstNonPHIIt(), arrival.block->end())) {
    ++host.steps;
    if (!state.live || host.isSpent()) break;
    if (instruction.isTerminator())
      leave(instruction, std::exchange(state, {}), next);
    else
      execute(instruction, state);
  }
  return next;
}

Term Frame::call(const llvm::CallBase& site, State& state, std::vector<State>& exceptions) {
  Call call{host, state, exceptions, &site, dyn_cast<llvm::Function>(site.getCalledOperand())};
  for (const llvm::Value* argument : site.args())
    call.arguments.push_back(argument->getType()->isMetadataTy() ? host.terms.constant(0) : valueOf(argument));
  // Between the two calls come only the kernel's arguments, and no call that gives one is without a result.
  const bool mayBeKernel =
      call.callee ? hasMark(*call.callee, mark::Kernel) : site.getType()->isVoidTy() && !site.hasStructRetAttr();
  if (mayBeKernel) call.configuration = std::exchange(configuration, std::nullopt);
  host.sites.push_back(&site);
  const Term result = site.isInlineAsm() ? callUnknown(call)
                      : call.callee      ? host.call(call)
                                         : host.call(call, valueOf(site.getCalledOperand()));
  host.sites.pop_back();
  if (!mayBeKernel && call.configuration) configuration = call.configuration;
  return result;
}

void Frame::execute(const Instruction& instruction, State& state) {
  Memory& memory = host.memory;
  const auto operand = [&](unsigned index) { return valueOf(instruction.getOperand(index)); };
  llvm::Type& type = *instruction.getType();
  if (instruction.isAtomic() || instruction.isVolatile()) {
    meetOtherThreads(host, state);
    meetCallbacks(host, state);
  }
  Term result = nullptr;
  switch (instruction.getOpcode()) {
  case Instruction::Alloca: {
    const auto size = cast<llvm::AllocaInst>(instruction).getAllocationSize(function.getDataLayout());
    result = allocateLocal(size ? std::optional<int64_t>(*size) : std::nullopt);
    break;
  }
  case Instruction::Load: result = memory.load(state, operand(0), type); break;
  case Instruction::Store: {
    const bool names = !body.loopOf(*instruction.getParent()) && instruction.getOperand(0)->getType()->isIntegerTy();
    return memory.store(state, operand(1), names ? host.terms.named(operand(0), &instruction) : operand(0),
                        *instruction.getOperand(0)->getType());
  }
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg: {
    llvm::Type& stored = *instruction.getOperand(1)->getType();
    const auto* update = dyn_cast<llvm::AtomicRMWInst>(&instruction);
    const Term old = memory.load(state, operand(0), stored);
    const bool adds = update && update->getOperation() == llvm::AtomicRMWInst::Add;
    for (const Term value : {old, operand(instruction.getNumOperands() - 1)}) memory.escape(value);
    memory.store(state, operand(0),
                 adds ? host.terms.wrap(host.terms.add(old, operand(1)), -static_cast<int>(stored.getIntegerBitWidth()))
                      : memory.unknown(Lost, stored),
                 stored);
    result = update ? old : memory.unknown(Lost, type);
    break;
  }
  case Instruction::Call: result = call(cast<llvm::CallInst>(instruction), state, thrown); break;
  case Instruction::Fence: return;
  default: result = compute(host, state, instruction, operand);
  }
  if (result && result->source && host.opened.contains(result->source) && type.isIntegerTy())
    result = host.terms.standIn(result, Lost, *scalarOf(type));
  values[&instruction] = result;
}

void Frame::go(const llvm::BasicBlock& from, const llvm::BasicBlock& to, State state, std::vector<Arrival>& next) {
  if (!state.live) return;
  Arrival& arrival = next.emplace_back(&to, Interpreter::Outcome{std::move(state)});
  for (const llvm::PHINode& variable : to.phis()) {
    // A variable that is not set on this way here is not read either.
    const llvm::Value* value = variable.getIncomingValueForBlock(&from);
    arrival.outcome.values.push_back(
        isa<llvm::Constant>(value) && !isa<llvm::UndefValue>(value) ? valueOf(value) : values.lookup(value));
  }
}

void Frame::invoke(const llvm::InvokeInst& site, State state, std::vector<Arrival>& next) {
  std::vector<State> exceptions;
  {
    const llvm::SaveAndRestore depth(host.catching, host.catching + (catches(site) ? 1 : 0));
    values[&site] = call(site, state, exceptions);
  }
  go(*site.getParent(), *site.getNormalDest(), std::move(state), next);
  for (State& each : exceptions) go(*site.getParent(), *site.getUnwindDest(), std::move(each), next);
}

void Frame::choose(const Instruction& end, State state, std::vector<Arrival>& next) {
  const llvm::BasicBlock& from = *end.getParent();
  const Term tested = valueOf(end.getOperand(0));
  if (const auto* choice = dyn_cast<llvm::SwitchInst>(&end)) {
    for (const auto& each : choice->cases())
      if (state.live)
        go(from, *each.getCaseSuccessor(), host.split(state, host.terms.equal(tested, valueOf(each.getCaseValue()))),
           next);
    go(from, *choice->getDefaultDest(), std::move(state), next);
  } else {
    go(from, *end.getSuccessor(0), host.split(state, tested), next);
    go(from, *end.getSuccessor(1), std::move(state), next);
  }
  if (tested->isKnown() && tested->op != HostOp::Constant && next.size() == 1)
    host.seen.decided[{&end, next.front().block}] = tested;
}

void Frame::leave(const Instruction& end, State state, std::vector<Arrival>& next) {
  if (isa<llvm::ReturnInst>(end)) {
    const bool hasValue = end.getNumOperands() > 0 && !isa<llvm::UndefValue>(end.getOperand(0));
    returned.push_back({std::move(state), {hasValue ? valueOf(end.getOperand(0)) : nullptr}});
  } else if (isa<llvm::ResumeInst>(end)) {
    if (host.catching > 0) thrown.push_back(std::move(state));
  } else if (const auto* site = dyn_cast<llvm::InvokeInst>(&end)) {
    invoke(*site, std::move(state), next);
  } else if (isa<llvm::SwitchInst>(end) || (isa<llvm::BranchInst>(end) && end.getNumSuccessors() == 2)) {
    choose(end, std::move(state), next);
  } else {
    for (unsigned index = end.getNumSuccessors(); index-- > 0;)
      go(*end.getParent(), *end.getSuccessor(index),
         index == 0 ? std::exchange(state, {}) : host.split(state, host.terms.unknown(Lost, Flag)), next);
  }
}

} // namespace smemlint::host
