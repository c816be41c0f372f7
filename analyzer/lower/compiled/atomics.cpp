#include "analyzer/lower/compiled/atomics.h"

#include "analyzer/lower/linear_address.h"

namespace smemlint {
namespace {

bool isProvablyUniform(const llvm::Instruction& atomic, const llvm::Value& pointer) {
  return llvm::all_of(linearise(pointer, atomic.getDataLayout()).terms,
                      [](const auto& term) { return isPrimitive(*term.first, Opcode::Argument); });
}

} // namespace

Issue issueOf(const llvm::Instruction& instruction, const MemoryAccess& access) {
  Issue issue{.bytes = access.bytes};
  if (access.code != Opcode::Atomic) return issue;
  const auto how = static_cast<Combine>(access.mode.variant);
  const auto* amount = llvm::dyn_cast<llvm::ConstantInt>(access.stored);
  const bool byOne =
      amount && (how == Combine::Add ? amount->isOne() : how == Combine::Increment && amount->isMinusOne());
  const bool swaps = how == Combine::Exchange || how == Combine::CompareExchange;
  const bool native = access.bytes == 4 ? how != Combine::AddReal && how != Combine::Other : access.bytes == 8 && swaps;
  if (!native)
    issue.service = Service::Looped;
  else if (byOne && instruction.use_empty())
    issue.service = Service::Counted;

  const bool sums = how == Combine::Add || how == Combine::Subtract;
  const bool reduces = how >= Combine::And && how <= Combine::MaxUnsigned && instruction.use_empty();
  issue.oneLane = (access.bytes == 4 ? sums || reduces : byOne) && isProvablyUniform(instruction, *access.pointer);
  return issue;
}

} // namespace smemlint
