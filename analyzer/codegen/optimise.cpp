#include "analyzer/codegen/optimise.h"

#include "analyzer/codegen/branches.h"
#include "analyzer/codegen/cascade.h"
#include "analyzer/codegen/indices.h"
#include "analyzer/codegen/redundancy.h"
#include "analyzer/codegen/unroll.h"
#include "analyzer/codegen/vectorise.h"
#include "analyzer/device/memory_access.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ValueHandle.h>

namespace smemlint::codegen {

using namespace ir;

namespace {

using llvm::Instruction;

// Nothing here looks across functions, so an array that is only written stays alive and is still judged.
constexpr llvm::StringLiteral Rotate =
    "infer-address-spaces,early-cse<memssa>,simplifycfg,loop(loop-rotate),simplifycfg";
constexpr llvm::StringLiteral Combine = "instcombine<no-verify-fixpoint>";
constexpr llvm::StringLiteral Hoist = "simplifycfg,loop-mssa(loop-rotate,licm),simplifycfg,early-cse";
// NVVM hardly simplifies the copies of a loop's body: `(4 * t + 1) / 32` stays unrelated to `4 * t / 32`.
constexpr llvm::StringLiteral AfterUnrolling =
    "sroa<modify-cfg>,infer-address-spaces,instsimplify,early-cse,simplifycfg,loop-simplify,lcssa";
constexpr llvm::StringLiteral Redundancy = "gvn<no-pre;no-load-pre>,adce,simplifycfg";
constexpr llvm::StringLiteral Late = "simplifycfg,early-cse<memssa>,loop-mssa(licm),early-cse<memssa>";
constexpr llvm::StringLiteral Share = "early-cse";
constexpr llvm::StringLiteral Loops = "simplifycfg,loop-simplify,lcssa";

/// Unrolling a loop can make the trip counts of the loops inside it constant.
constexpr unsigned MaxUnrollRounds = 3;
constexpr unsigned MaxStepsToLine = 4;

/// Takes away what LLVM knows and NVVM does not, and the other way round.
void knowAsNvvm(llvm::Function& kernel) {
  for (auto& instruction : llvm::instructions(kernel)) {
    const auto primitive = device::primitiveOf(instruction);
    if (!primitive) continue;
    auto& call = llvm::cast<llvm::CallInst>(instruction);
    if (primitive->code == Opcode::Special) {
      // NVVM takes `int t = threadIdx.x` to be possibly negative.
      call.removeRetAttr(llvm::Attribute::Range);
      call.removeRetAttr(llvm::Attribute::NoUndef);
    } else if (primitive->code == Opcode::Real) {
      // It runs no maths function outside its guard.
      call.getCalledFunction()->removeFnAttr(llvm::Attribute::Speculatable);
    }
  }
}

bool hasLine(const Instruction& instruction) {
  return instruction.getDebugLoc() && instruction.getDebugLoc().getLine() != 0;
}

llvm::DebugLoc lineOfAddress(const llvm::Value& pointer, unsigned steps) {
  const auto* instruction = llvm::dyn_cast<Instruction>(&pointer);
  if (!instruction || steps == 0) return {};
  if (hasLine(*instruction) && !llvm::isa<llvm::SelectInst>(instruction)) return instruction->getDebugLoc();
  for (const auto* operand : llvm::reverse(instruction->operand_values()))
    if (auto line = lineOfAddress(*operand, steps - 1)) return line;
  return {};
}

/// LLVM drops the line of an access that it hoists or that stands for two, but its cost has to be reported somewhere.
void runKeepingLines(llvm::Function& kernel, device::Passes& passes, llvm::StringRef pipeline) {
  std::vector<std::pair<llvm::WeakTrackingVH, llvm::DebugLoc>> lines;
  for (auto& instruction : llvm::instructions(kernel))
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction))
      lines.emplace_back(&instruction, instruction.getDebugLoc());
  passes.run(kernel, pipeline);
  for (const auto& [handle, line] : lines)
    if (auto* access = llvm::dyn_cast_or_null<Instruction>(handle); access && !hasLine(*access))
      access->setDebugLoc(line);
  for (auto& access : llvm::instructions(kernel))
    if (const auto* pointer = llvm::getLoadStorePointerOperand(&access); pointer && !hasLine(access))
      if (auto line = lineOfAddress(*pointer, MaxStepsToLine)) access.setDebugLoc(std::move(line));
}

/// Whether the instruction is the sum in `(4 * t + 1) / 32`.
bool isDividedSum(const Instruction& sum) {
  using namespace llvm::PatternMatch;
  const auto divides = [&](const llvm::User* user) {
    return match(user, m_CombineOr(m_Shr(m_Specific(&sum), m_Constant()), m_IDiv(m_Specific(&sum), m_Power2())));
  };
  return match(&sum, m_Add(m_Mul(m_Unless(m_Sub(m_Constant(), m_Value())), m_Constant()), m_Constant())) &&
         llvm::any_of(sum.users(), divides);
}

/// Whether the instruction is the sum in `t / 2 * 16 + 15`, which LLVM would spell without the mask of its neighbours.
bool isSumAfterQuotient(const Instruction& sum) {
  using namespace llvm::PatternMatch;
  return match(&sum, m_Add(m_Mul(m_UDiv(m_Value(), m_Power2()), m_Power2()), m_Constant()));
}

/// Later steps look for a constant in the second operand.
void moveToRightOfUsers(Instruction& operand) {
  for (auto* user : llvm::to_vector(operand.users()))
    if (auto* sum = llvm::dyn_cast<llvm::BinaryOperator>(user);
        sum && sum->isCommutative() && sum->getOperand(0) == &operand)
      sum->swapOperands();
}

/// Whether `guard` enters a loop that counts from `value`. Only the copies that a pragma asks for use such a guard.
bool startsCounter(const llvm::Value& value, const llvm::BasicBlock& guard, const llvm::LoopInfo& loops) {
  return llvm::any_of(llvm::successors(&guard), [&](const llvm::BasicBlock* header) {
    const auto* loop = loops.getLoopFor(header);
    return loops.isLoopHeader(header) && !loop->contains(&guard) &&
           llvm::getIntLoopAttribute(loop, "llvm.loop.unroll.count") <= 1 &&
           llvm::any_of(header->phis(),
                        [&](const auto& phi) { return phi.getIncomingValueForBlock(&guard) == &value; });
  });
}

/// LLVM's instcombine would use the range of a loop's counter, the bits and bounds that a guard has tested, and the
/// bits that a quotient discards, to simplify more than NVVM's can.
void combineAsNvvm(llvm::Function& kernel, device::Passes& passes) {
  using namespace llvm::PatternMatch;
  std::vector<llvm::WeakVH> masks;
  const auto hide = [&](llvm::Value& value, llvm::BasicBlock::iterator before) {
    llvm::IRBuilder<> builder(before->getParent(), before);
    return static_cast<llvm::Value*>(
        masks.emplace_back(device::emitPrimitive(builder, {Opcode::Opaque, {}}, value.getType(), {&value})));
  };
  const auto& loops = passes.analyses().getResult<llvm::LoopAnalysis>(kernel);
  for (const auto* loop : loops.getLoopsInPreorder())
    for (auto& counter : loop->getHeader()->phis()) {
      if (!counter.getType()->isIntegerTy()) continue;
      auto* mask = hide(counter, loop->getHeader()->getFirstInsertionPt());
      counter.replaceUsesWithIf(mask, [&](const llvm::Use& use) {
        return use.getUser() != mask && !llvm::is_contained(counter.incoming_values(), use.getUser());
      });
    }
  const auto bits = m_CombineOr(m_And(m_Value(), m_Constant()), m_IRem(m_Value(), m_Constant()));
  for (auto& block : kernel) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    llvm::Value* tested = nullptr;
    if (branch && branch->isConditional() && match(branch->getCondition(), m_ICmp(m_Value(tested), m_Constant())) &&
        (match(tested, bits) || startsCounter(*tested, block, loops)))
      branch->setCondition(hide(*branch->getCondition(), branch->getIterator()));
  }
  for (auto& sum : llvm::instructions(kernel))
    if (isDividedSum(sum) || isSumAfterQuotient(sum)) sum.setOperand(1, hide(*sum.getOperand(1), sum.getIterator()));

  runKeepingLines(kernel, passes, Combine);
  for (llvm::Value* each : masks)
    if (auto* mask = llvm::cast_or_null<Instruction>(each)) {
      if (llvm::isa<llvm::Constant>(mask->getOperand(0))) moveToRightOfUsers(*mask);
      mask->replaceAllUsesWith(mask->getOperand(0));
      mask->eraseFromParent();
    }
}

void simplifyLate(llvm::Function& kernel, device::Passes& passes) {
  const KeptLoads kept(passes.analyses().getResult<llvm::LoopAnalysis>(kernel));
  runKeepingLines(kernel, passes, Late);
  revealIndices(kernel);
  runKeepingLines(kernel, passes, Share);
  dropLowBits(kernel);
  dropRedundantAccesses(kernel, Redundant::Loads);
  runKeepingLines(kernel, passes, Loops);
}

} // namespace

void optimiseAsNvcc(llvm::Function& kernel, const device::Layout& layout, device::Passes& passes) {
  knowAsNvvm(kernel);
  runKeepingLines(kernel, passes, Rotate);
  combineAsNvvm(kernel, passes);
  runKeepingLines(kernel, passes, Hoist);
  hoistCommonLoads(kernel);
  hoistRepeatedLoads(kernel);
  sinkCommonEnds(kernel);
  runKeepingLines(kernel, passes, Loops);
  for (unsigned round = 0; round < MaxUnrollRounds && unrollFully(kernel, passes); ++round) {
    foldConstantSums(kernel);
    runKeepingLines(kernel, passes, AfterUnrolling);
  }
  if (joinRepeatedGuards(kernel)) runKeepingLines(kernel, passes, Loops);
  relateAddresses(kernel);
  runKeepingLines(kernel, passes, Redundancy);
  dropRedundantAccesses(kernel, Redundant::LoadsAndStores);
  moveLoadsToOtherArms(kernel);
  hoistCommonLoads(kernel);
  sinkCommonEnds(kernel);
  runKeepingLines(kernel, passes, Loops);
  if (unrollPartly(kernel, passes)) foldConstantSums(kernel);
  simplifyLate(kernel, passes);
  vectoriseAsNvvm(kernel, layout);
  unrollAsPtxas(kernel, passes);
}

void optimiseAsPtxas(llvm::Function& kernel, const device::Layout& layout, device::Passes& passes) {
  runKeepingLines(kernel, passes, "loop-simplify,lcssa");
  vectoriseAsNvvm(kernel, layout);
  unrollAsPtxas(kernel, passes);
}

} // namespace smemlint::codegen
