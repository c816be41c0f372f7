#include "analyzer/lower/compiled/unroll.h"

#include "analyzer/lower/memory_access.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

namespace smemlint {
namespace {

// Sizes count instructions. They are fitted to nvcc 13.0's machine code.
constexpr uint64_t FullSize = 700;
constexpr uint64_t PragmaSize = 65'536;
constexpr uint64_t PartialSize = 200;
constexpr unsigned RuntimeCount = 4;
constexpr unsigned MaxPartialCount = 32;
constexpr uint64_t MathsSize = 16;

struct Pragma {
  bool disabled = false;
  bool full = false;
  unsigned count = 0;
};

Pragma pragmaOf(const llvm::Loop& loop) {
  return {.disabled = llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable"),
          .full = llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") ||
                  llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full"),
          .count = static_cast<unsigned>(llvm::getIntLoopAttribute(&loop, "llvm.loop.unroll.count"))};
}

uint64_t sizeOf(const llvm::Loop& loop) {
  uint64_t size = 0;
  for (const auto* block : loop.blocks())
    for (const auto& instruction : *block) {
      if (isPrimitive(instruction, Opcode::Real))
        size += MathsSize;
      else if (!llvm::isa<llvm::PHINode, llvm::CastInst, llvm::GetElementPtrInst, llvm::BranchInst>(instruction))
        ++size;
    }
  // The counter's step and test vanish in the copies.
  return size > 3 ? size - 2 : 1;
}

class Unroller {
public:
  Unroller(llvm::Function& kernel, Passes& passes)
      : kernel(kernel), analyses(passes.analyses()), loops(analyses.getResult<llvm::LoopAnalysis>(kernel)),
        evolution(analyses.getResult<llvm::ScalarEvolutionAnalysis>(kernel)) {}

  bool unrollEach(unsigned (Unroller::*choose)(llvm::Loop&)) {
    bool changed = false;
    const auto outermostFirst = loops.getLoopsInPreorder();
    for (auto* loop : llvm::reverse(outermostFirst)) {
      if (!loop->isLoopSimplifyForm() || pragmaOf(*loop).disabled) continue;
      if (const unsigned count = (this->*choose)(*loop); count > 0) changed |= unroll(*loop, count);
    }
    return changed;
  }

  unsigned fullCount(llvm::Loop& loop) {
    const unsigned trips = tripsOf(loop);
    const Pragma pragma = pragmaOf(loop);
    if (pragma.count != 0 && pragma.count < trips) return 0;
    return trips * sizeOf(loop) <= (pragma.full || pragma.count != 0 ? PragmaSize : FullSize) ? trips : 0;
  }

  unsigned partialCount(llvm::Loop& loop) {
    Origins origins(true);
    const auto shared = [&](const llvm::BasicBlock* block) {
      return llvm::any_of(*block, [&](const auto& instruction) { return origins.mayBeShared(instruction); });
    };
    if (llvm::none_of(loop.blocks(), shared)) return 0;
    if (const unsigned asked = pragmaOf(loop).count; asked > 1) return asked * sizeOf(loop) <= PragmaSize ? asked : 0;
    if (!loop.isInnermost()) return 0;
    const unsigned trips = tripsOf(loop);
    unsigned count = trips == 0 ? RuntimeCount : MaxPartialCount;
    while (count > 1 && (trips % count != 0 || count * sizeOf(loop) > PartialSize)) count /= 2;
    return count > 1 ? count : 0;
  }

private:
  unsigned tripsOf(const llvm::Loop& loop) const {
    const auto* latch = loop.getLoopLatch();
    return loop.isLoopExiting(latch) ? evolution.getSmallConstantTripCount(&loop, latch) : 0;
  }

  /// nvcc does not divide by a step that is known only at run time.
  bool hasCheapTripCount(const llvm::Loop& loop) const {
    const auto* taken = evolution.getBackedgeTakenCount(&loop);
    return !llvm::isa<llvm::SCEVCouldNotCompute>(taken) && !llvm::SCEVExprContains(taken, [](const llvm::SCEV* part) {
      const auto* division = llvm::dyn_cast<llvm::SCEVUDivExpr>(part);
      return division && !llvm::isa<llvm::SCEVConstant>(division->getRHS());
    });
  }

  bool unroll(llvm::Loop& loop, unsigned count) {
    const bool runtime = tripsOf(loop) == 0 || tripsOf(loop) % count != 0;
    if (runtime && !hasCheapTripCount(loop)) return false;
    llvm::UnrollLoopOptions options{};
    options.Count = count;
    options.Runtime = runtime;
    options.AllowExpensiveTripCount = true;
    options.SCEVExpansionBudget = ~0U;
    llvm::OptimizationRemarkEmitter remarks(&kernel);
    return llvm::UnrollLoop(&loop, options, &loops, &evolution,
                            &analyses.getResult<llvm::DominatorTreeAnalysis>(kernel),
                            &analyses.getResult<llvm::AssumptionAnalysis>(kernel),
                            &analyses.getResult<llvm::TargetIRAnalysis>(kernel), &remarks,
                            true) != llvm::LoopUnrollResult::Unmodified;
  }

  llvm::Function& kernel;
  llvm::FunctionAnalysisManager& analyses;
  llvm::LoopInfo& loops;
  llvm::ScalarEvolution& evolution;
};

bool unrollBy(llvm::Function& kernel, Passes& passes, unsigned (Unroller::*choose)(llvm::Loop&)) {
  const bool changed = Unroller(kernel, passes).unrollEach(choose);
  passes.forget(kernel);
  return changed;
}

} // namespace

bool unrollFully(llvm::Function& kernel, Passes& passes) { return unrollBy(kernel, passes, &Unroller::fullCount); }
bool unrollPartly(llvm::Function& kernel, Passes& passes) { return unrollBy(kernel, passes, &Unroller::partialCount); }

} // namespace smemlint
