#include "analyzer/lower/lower.h"

#include "analyzer/codegen/copies.h"
#include "analyzer/codegen/global_vectors.h"
#include "analyzer/codegen/optimise.h"
#include "analyzer/device/memory_access.h"
#include "analyzer/ir/address.h"
#include "analyzer/ir/verifier.h"
#include "analyzer/lower/bystanders.h"
#include "analyzer/lower/decode/decode.h"
#include "analyzer/lower/flatten.h"
#include "analyzer/lower/hints.h"
#include "analyzer/lower/local_pointers.h"
#include "analyzer/lower/operands.h"
#include "analyzer/lower/prepare.h"
#include "analyzer/lower/raised_pointers.h"
#include "analyzer/lower/unseen_effects.h"
#include "analyzer/lower/used_reads.h"
#include "analyzer/model/phases.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace smemlint::lower {

using namespace ir;

namespace {

constexpr unsigned MaxPointerDepth = 4;
constexpr llvm::StringLiteral Canonicalise = "mergereturn,lower-switch,unreachableblockelim,loop-simplify,lcssa";

llvm::DenseMap<const llvm::Value*, unsigned> countKernelsUsing(const llvm::Module& module) {
  llvm::DenseMap<const llvm::Value*, unsigned> counts;
  for (const auto& variable : module.globals()) {
    if (!device::isSharedVariable(variable)) continue;
    llvm::SmallPtrSet<const llvm::Value*, 16> seen;
    llvm::SmallVector<const llvm::Value*> pending{&variable};
    while (!pending.empty()) {
      const auto* value = pending.pop_back_val();
      if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value)) value = instruction->getFunction();
      if (!seen.insert(value).second) continue;
      const auto* function = llvm::dyn_cast<llvm::Function>(value);
      if (function && function->getCallingConv() == llvm::CallingConv::PTX_Kernel)
        ++counts[&variable];
      else
        llvm::append_range(pending, value->users());
    }
  }
  return counts;
}

llvm::Function& cloneOf(llvm::Function& function) {
  llvm::ValueToValueMapTy mapping;
  return *llvm::CloneFunction(&function, mapping);
}

void describePointees(const Kernel& kernel, device::Layout& layout) {
  for (SharedArray& array : layout.arrays)
    for (const Parameter& parameter : kernel.parameters) {
      if (!parameter.pointee || llvm::StringRef(array.name).split('.').first != (PointeePrefix + parameter.name).str())
        continue;
      const uint64_t offset = array.offset;
      array = *parameter.pointee;
      array.offset = offset;
    }
}

bool isRelevant(const llvm::Instruction& instruction, device::Origins& origins) {
  const auto primitive = device::primitiveOf(instruction);
  const bool meets = primitive && synchronises(primitive->code) && primitive->code != Opcode::Fence;
  return meets || device::isPrimitive(instruction, Opcode::Unmodelled) || origins.mayBeShared(instruction);
}

/// Global memory is not followed, so a shared address that is kept there would be lost.
void findEscapes(llvm::Function& function, Places& places, std::vector<Gap>& gaps) {
  device::Origins origins(true);
  for (const auto& instruction : llvm::instructions(function)) {
    const auto access = device::accessOf(instruction);
    if (!access || !access->stored || !access->type->isPointerTy() || origins.of(access->stored).space != Space::Shared)
      continue;
    if (const device::Origin target = origins.of(access->pointer); target.outside && !target.anyLocal)
      gaps.push_back({places.of(instruction), "a shared address is stored in global memory, where it is not followed"});
  }
}

} // namespace

struct Lowerer::State {
  State(Source source, const Limits& limits)
      : source(source), limits(limits), passes(source.module), flattener(passes, source.index, limits.kernelSize),
        kernelsUsing(countKernelsUsing(source.module)), withUnseenEffects(functionsWithUnseenEffects(source.module)) {}

  std::optional<Related> errorReachedBy(const llvm::Function& function) const {
    for (const auto& instruction : llvm::instructions(function))
      if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction); call && call->getCalledFunction())
        if (const auto broken = source.brokenFunctions.find(call->getCalledFunction()->getName().str());
            broken != source.brokenFunctions.end())
          return broken->second;
    return std::nullopt;
  }

  Source source;
  Limits limits;
  device::Passes passes;
  Flattener flattener;
  Bystanders bystanders{source.index, source.brokenFunctions};
  llvm::DenseMap<const llvm::Value*, unsigned> kernelsUsing;
  llvm::DenseSet<const llvm::Function*> withUnseenEffects;
};

Lowerer::Lowerer(Source source, const Limits& limits) : state(std::make_unique<State>(source, limits)) {}
Lowerer::~Lowerer() = default;

llvm::Expected<LoweredKernel> Lowerer::lower(const Kernel& kernel, Programs wanted) {
  const InPhase phase(Phase::Lower);
  auto* original = state->source.module.getFunction(kernel.mangled);
  if (!original || original->isDeclaration()) return errorAt(kernel.location, "the compiler generated no code for it");
  const bool followsGlobal = wanted == Programs::WithGlobalAccesses;
  if (auto hints = followsGlobal ? std::nullopt : state->bystanders.hintsOf(kernel, state->source.module)) {
    hints->comparedWith.resize(kernel.parameters.size());
    return LoweredKernel{.hints = std::move(*hints), .trivial = true};
  }
  auto& passes = state->passes;
  state->flattener.flatten(*original);
  if (state->flattener.isTooLarge(*original))
    return errorAt(kernel.location, "with its calls inlined it has more than " +
                                        std::to_string(state->limits.kernelSize) + " instructions" +
                                        howToRaise(&Limits::kernelSize));
  if (auto error = state->errorReachedBy(*original)) return errorAt(error->location, error->message);

  const std::shared_ptr<llvm::Function> kept(&cloneOf(*original), [this](llvm::Function* function) {
    state->passes.forget(*function);
    function->eraseFromParent();
  });
  auto& written = *kept;
  exposeArguments(written, kernel);
  tidy(written, passes);
  const bool isPtx = state->source.index.isOfPtx();
  if (isPtx) {
    mapPeerAddresses(written);
    for (unsigned round = 0; round < MaxPointerDepth && raisePointers(written); ++round) tidy(written, passes);
    branchOnChoicesOfPointers(written);
    passes.run(written, "lower-switch,fix-irreducible");
  }
  for (unsigned round = 0; round < MaxPointerDepth && forwardLocalPointers(written); ++round) tidy(written, passes);
  if (readTensorMaps(written)) tidy(written, passes);
  mapPeerAddresses(written);
  lowerAssertions(written);
  lowerRemainingCalls(written);
  llvm::Function* compiled = wanted == Programs::AsWritten ? nullptr : &cloneOf(written);
  if (isPtx) keepToUsedReads(written);
  expandCopies(written, 16, passes);
  passes.run(written, Canonicalise);

  const auto layout =
      std::make_shared<device::Layout>(device::layOut(written, state->source.arrays, state->kernelsUsing));
  describePointees(kernel, *layout);
  if (layout->arrays.size() > address::MaxArrays)
    return errorAt(kernel.location, "it has more than " + std::to_string(address::MaxArrays) + " shared variables");
  LoweredKernel lowered{.arrays = layout->arrays,
                        .hints = findHints(written, *layout, kernel.parameters.size(), state->source.index)};
  lowered.hasUnseenEffects = state->withUnseenEffects.contains(original);
  device::Origins origins(!layout->arrays.empty());
  lowered.trivial =
      llvm::none_of(llvm::instructions(written), [&](const auto& each) { return isRelevant(each, origins); });
  const auto places = std::make_shared<Places>(state->source.index, kernel.location);
  if (!lowered.trivial) {
    findEscapes(written, *places, lowered.gaps);
    lowered.asWritten = decode(written, *layout, *places, {});
    const auto onFirstUse = [&](StoredValues stored) {
      return [kept, layout, places, stored, program = std::optional<Program>()]() mutable -> const Program& {
        if (!program) program = decode(*kept, *layout, *places, {.stored = stored});
        return *program;
      };
    };
    lowered.withSharedValues = onFirstUse(StoredValues::Shared);
    lowered.unsliced = onFirstUse(StoredValues::All);
  }
  const bool countsCost = !lowered.trivial && compiled;
  if (compiled && (countsCost || followsGlobal)) {
    codegen::splitStructCopies(*compiled);
    expandCopies(*compiled, 4, passes);
    (isPtx ? codegen::optimiseAsPtxas : codegen::optimiseAsNvcc)(*compiled, *layout, passes);
    passes.run(*compiled, Canonicalise);
  }
  if (countsCost) lowered.asCompiled = decode(*compiled, *layout, *places, {.merge = true});
  if (compiled && followsGlobal) {
    markRestrictedArguments(*compiled, kernel);
    codegen::vectoriseGlobalAccesses(*compiled, passes);
    lowered.withGlobalAccesses = decode(*compiled, *layout, *places, {.keepsGlobalAccesses = true});
  }
  if (compiled) compiled->eraseFromParent();
  if (lowered.trivial) return lowered;
  for (const Program* program : {&lowered.asWritten, &lowered.asCompiled})
    if (auto error = program->ops.empty() ? llvm::Error::success() : verify(*program, lowered.arrays))
      return errorAt(kernel.location, "smemlint lowered it wrongly: " + toString(std::move(error)));
  return lowered;
}

} // namespace smemlint::lower
