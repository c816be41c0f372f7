// Hopper's wgmma and Blackwell's tcgen05: the PTX instructions that hand shared memory to a tensor core.
#include "analyzer/input/ptx/qualifiers.h"

namespace smemlint::ptx {

using namespace ir;

namespace {

using llvm::StringRef;
using llvm::Value;

/// What one row of a dense operand has along K, whatever its type.
constexpr unsigned DepthBytes = 32;
constexpr unsigned TensorLanes = 128;
constexpr unsigned WarpgroupThreads = 128;

/// The two numbers of a qualifier such as `32x64b`, or the one after `prefix` in one such as `x4`.
std::pair<unsigned, unsigned> numbersIn(const Emitter& e, StringRef prefix) {
  for (StringRef word : e.statement().words)
    if (unsigned first = 0, second = 0; word.consume_front(prefix) && !word.consumeInteger(10, first)) {
      if (word.consume_front("x")) word.consumeInteger(10, second);
      return {first, second};
    }
  return {0, 0};
}

void readOperand(Emitter& e, Reader reader, size_t at, Value* rows, Value* transposedBits, unsigned depth) {
  e.emit(Opcode::MmaRead, {.variant = variantOf(reader), .kind = SiteKind::MmaRead, .flags = pairOf(e)}, nullptr,
         {e.read(at, 64), rows, transposedBits, e.builder.getInt32(depth)});
}

void writeUnknown(Emitter& e, std::span<const Operand> targets, llvm::ArrayRef<Value*> sources) {
  auto& b = e.builder;
  Value* all = e.emit(Opcode::External, {}, b.getInt64Ty(), sources);
  // They must differ, as ptxas splits a store of one register twice.
  for (const auto& [index, target] : llvm::enumerate(targets)) e.write(target, b.CreateXor(all, index));
}

// wgmma.mma_async d, a, b [, metadata, selector], scale-d [, scale-a, scale-b [, transpose-a], transpose-b]
void warpgroupProduct(Emitter& e) {
  const unsigned columns = numbersIn(e, "m64n").first;
  if (columns == 0) return e.reject();
  auto& b = e.builder;
  const bool mayTranspose = e.count() > (e.has("sp") ? 8 : 6);
  const auto transposedAt = [&](size_t at) { return mayTranspose ? b.CreateShl(e.read(at, 32), 4) : b.getInt32(0); };
  if (e.operand(1).kind != Operand::Kind::List)
    readOperand(e, Reader::EachWarp, 1, b.getInt32(64), transposedAt(e.count() - 2), DepthBytes);
  readOperand(e, Reader::Warpgroup, 2, b.getInt32(columns), transposedAt(e.count() - 1),
              e.has("sp") ? 2 * DepthBytes : DepthBytes);
  // Warpgroups that are given the same operands compute the same.
  writeUnknown(e, e.elements(0),
               {e.read(e.elements(0).front(), 64), e.read(e.elements(1).front(), 64), e.read(2, 64),
                b.CreateURem(device::emitSpecial(b, Special::ThreadIndex), b.getInt32(WarpgroupThreads))});
}

Value* tensorAddress(Emitter& e, size_t at) { return e.read(e.base(at), 32); }

void use(Emitter& e, TensorAccess access, Value* address, Value* columns, Value* lanes) {
  e.emit(Opcode::TensorUse, {.variant = variantOf(access), .flags = pairOf(e)}, nullptr, {address, columns, lanes});
}

void allocate(Emitter& e) {
  auto& b = e.builder;
  Value* address = e.emit(Opcode::TensorAllocate, {}, b.getInt32Ty(), {e.read(1, 32)});
  e.emitIf(b.CreateIsNull(device::emitSpecial(b, Special::Lane)),
           [&] { e.emit(Opcode::Store, {.kind = SiteKind::Store}, nullptr, {e.pointer(0, spaceOf(e)), address}); });
  e.emit(Opcode::WarpBarrier, {}, nullptr, {b.getInt32(~0U)});
}

void deallocate(Emitter& e) { e.emit(Opcode::TensorFree, {}, nullptr, {e.read(0, 32), e.read(1, 32)}); }

// tcgen05.ld registers [, reduced], [address] [, offset of the second half]
// tcgen05.st [address] [, offset of the second half], registers
template <TensorAccess Access> void moveRegisters(Emitter& e) {
  auto& b = e.builder;
  const auto [lanes, bits] = numbersIn(e, "");
  const unsigned columns = bits / 32 * numbersIn(e, "x").first * (e.has("pack") || e.has("unpack") ? 2 : 1);
  if (columns == 0) return e.reject();
  const size_t at = Access == TensorAccess::Store ? 0 : e.has("red") ? 2 : 1;
  Value* address = tensorAddress(e, at);
  use(e, Access, address, b.getInt32(columns), b.getInt32(lanes));
  if (e.has("16x32bx2"))
    use(e, Access, b.CreateAdd(address, e.read(at + 1, 32)), b.getInt32(columns), b.getInt32(lanes));
  for (size_t target = 0; target < at; ++target)
    writeUnknown(e, e.elements(target), {address, device::emitSpecial(b, Special::ThreadIndex)});
  if (Access == TensorAccess::Store)
    for (const Operand& source : e.elements(e.count() - 1)) device::emitOutput(b, e.read(source, 32));
}

void copyToTensorMemory(Emitter& e) {
  auto& b = e.builder;
  const auto [rows, bits] = numbersIn(e, "");
  if (bits == 0) return e.reject();
  readOperand(e, Reader::Block, 1, b.getInt32(rows), b.getInt32(0), bits / 8);
  use(e, TensorAccess::Write, tensorAddress(e, 0), b.getInt32(bits / 32), b.getInt32(TensorLanes));
}

void shift(Emitter& e) {
  use(e, TensorAccess::Write, tensorAddress(e, 0), e.builder.getInt32(DepthBytes / 4), e.builder.getInt32(TensorLanes));
}

// tcgen05.mma [d], a | [a], b [, [metadata]], instruction descriptor [, [scale of a], [scale of b]], ...
// The descriptor is that of 9.7.16.4.2, and the places of d are those of 9.7.16.10.5.
void blockProduct(Emitter& e) {
  auto& b = e.builder;
  const bool isSparse = e.has("sp");
  const unsigned half = pairOf(e) != 0 ? 1 : 0;
  Value* descriptor = e.read(isSparse ? 4 : 3, 32);
  const auto field = [&](unsigned first, unsigned bits) {
    return b.CreateAnd(b.CreateLShr(descriptor, first), (1U << bits) - 1);
  };
  Value* rows = b.CreateShl(field(24, 5), 4 - half);
  Value* columns = b.CreateShl(field(17, 6), 3);
  Value* elementBits = b.getInt32(e.has("kind::f16") ? 16 : e.has("kind::tf32") ? 32 : 8);
  if (e.operand(1).kind != Operand::Kind::Address)
    readOperand(e, Reader::Block, 1, rows, b.CreateMul(field(15, 1), elementBits), DepthBytes);
  readOperand(e, Reader::Block, 2, b.CreateLShr(columns, half), b.CreateMul(field(16, 1), elementBits),
              isSparse ? 2 * DepthBytes : DepthBytes);

  // Fewer than 128 rows either use half of the lanes, or spread their columns over all.
  const bool spreads = e.has("ws") || (half != 0 && !isSparse);
  Value* lanes = spreads ? b.getInt32(TensorLanes) : rows;
  for (size_t at = 1; at < e.count(); ++at)
    if (e.operand(at).kind == Operand::Kind::Address)
      use(e, TensorAccess::Read, tensorAddress(e, at), b.getInt32(at == 1 ? DepthBytes / 4 : 1), lanes);
  use(e, TensorAccess::Write, tensorAddress(e, 0), spreads ? b.CreateLShr(b.CreateMul(columns, rows), 7) : columns,
      lanes);
}

void commitProducts(Emitter& e) {
  auto& b = e.builder;
  Value* barrier = b.CreatePointerBitCastOrAddrSpaceCast(e.pointer(0, spaceOf(e)), b.getPtrTy(device::SharedSpace));
  e.emit(Opcode::MbarrierArrive, {variantOf(Arrival::AfterProducts), SiteKind::BarrierUse, Order::Release, 0},
         b.getInt64Ty(), {barrier, b.getInt32(1), b.getInt32(0), e.has("multicast") ? e.read(1, 16) : b.getInt16(0)});
}

template <Order Side> void fence(Emitter& e) {
  e.emit(Opcode::Fence, {.variant = variantOf(Fenced::Execution), .order = Side}, nullptr);
}

const Instruction TensorCoreTable[] = {
    {"wgmma.mma_async", warpgroupProduct, "9.7.15.5.2, 9.7.15.6.3"},
    {"wgmma.fence", harmless, "9.7.15.7.1"}, // It orders registers only.
    {"wgmma.commit_group", commit<Queue::Mma>, "9.7.15.7.2"},
    {"wgmma.wait_group", wait<Queue::Mma>, "9.7.15.7.3"},
    {"tcgen05.alloc", allocate, "9.7.16.7.1"},
    {"tcgen05.dealloc", deallocate, "9.7.16.7.1"},
    {"tcgen05.relinquish_alloc_permit", harmless, "9.7.16.7.1"},
    {"tcgen05.ld", moveRegisters<TensorAccess::Load>, "9.7.16.8.3"},
    {"tcgen05.st", moveRegisters<TensorAccess::Store>, "9.7.16.8.4"},
    {"tcgen05.wait::ld", wait<Queue::TensorLoad>, "9.7.16.8.5"},
    {"tcgen05.wait::st", wait<Queue::TensorStore>, "9.7.16.8.5"},
    {"tcgen05.cp", copyToTensorMemory, "9.7.16.9.2"},
    {"tcgen05.shift", shift, "9.7.16.9.3"},
    {"tcgen05.mma", blockProduct, "9.7.16.10.9"},
    {"tcgen05.fence::before_thread_sync", fence<Order::Release>, "9.7.16.11.1"},
    {"tcgen05.fence::after_thread_sync", fence<Order::Acquire>, "9.7.16.11.1"},
    {"tcgen05.commit", commitProducts, "9.7.16.12.1"},
};

} // namespace

std::span<const Instruction> tensorCoreInstructions() { return TensorCoreTable; }

} // namespace smemlint::ptx
