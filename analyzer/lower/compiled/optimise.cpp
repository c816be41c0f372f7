#include "analyzer/lower/compiled/optimise.h"

#include "analyzer/lower/compiled/unroll.h"

namespace smemlint {
namespace {

// Nothing here looks across functions, so an array that is only written stays alive and is still judged.
constexpr llvm::StringLiteral Early =
    "infer-address-spaces,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
    "simplifycfg,loop-mssa(loop-rotate,licm),simplifycfg,"
    "instcombine<no-verify-fixpoint>,loop-simplify,lcssa";
constexpr llvm::StringLiteral AfterUnrolling = "sroa<modify-cfg>,infer-address-spaces,early-cse<memssa>,simplifycfg,"
                                               "instcombine<no-verify-fixpoint>,loop-simplify,lcssa";
constexpr llvm::StringLiteral Redundancy = "gvn<no-load-pre>,dse,loop-mssa(licm),adce,simplifycfg<sink-common-insts>,"
                                           "loop-simplify,lcssa";
constexpr llvm::StringLiteral Late = "simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,loop-mssa(licm)";

/// Unrolling a loop can make the trip counts of the loops inside it constant.
constexpr unsigned MaxUnrollRounds = 3;

} // namespace

void optimiseAsNvcc(llvm::Function& kernel, Passes& passes) {
  passes.run(kernel, Early);
  for (unsigned round = 0; round < MaxUnrollRounds && unrollFully(kernel, passes); ++round)
    passes.run(kernel, AfterUnrolling);
  passes.run(kernel, Redundancy);
  if (unrollPartly(kernel, passes)) passes.run(kernel, Late);
}

} // namespace smemlint
