// The PTX instructions that move data at once.
#include "analyzer/device/memory_access.h"
#include "analyzer/input/ptx/matrix.h"
#include "analyzer/input/ptx/qualifiers.h"

namespace smemlint::ptx {

using namespace ir;

namespace {

using llvm::Value;

Mode accessMode(const Emitter& e, SiteKind kind) {
  const Order order = orderOf(e, Order::Plain);
  return {.kind = kind, .order = order, .flags = order == Order::Plain ? flag::Mergeable : scopeOf(e)};
}

llvm::Type* movedType(Emitter& e, size_t count) {
  auto* element = e.builder.getIntNTy(e.type().bits);
  return count == 1 ? static_cast<llvm::Type*>(element) : llvm::FixedVectorType::get(element, count);
}

Value* gather(Emitter& e, size_t index) {
  if (e.has("b128")) return e.readWide(index);
  const auto sources = e.elements(index);
  if (sources.size() == 1) return e.read(sources[0], e.type().bits);
  Value* all = llvm::PoisonValue::get(movedType(e, sources.size()));
  for (const auto& [at, source] : llvm::enumerate(sources))
    all = e.builder.CreateInsertElement(all, e.read(source, e.type().bits), at);
  return all;
}

/// Parameters, the stack and the constant bank are a thread's own or never change, so LLVM may see through them.
bool isPrivate(const Emitter& e) { return (e.has("param") || e.has("local") || e.has("const")) && !e.has("b128"); }

Value* elementAt(Emitter& e, size_t addressAt, size_t index) {
  return e.builder.CreatePtrAdd(e.pointer(addressAt, spaceOf(e)), e.builder.getInt64(index * e.type().bits / 8));
}

/// The type tells which data to sample.
llvm::Type* loadedType(Emitter& e, size_t count) {
  if (e.type().kind != 'f') return movedType(e, count);
  auto* element = e.type().bits == 32 ? e.builder.getFloatTy() : e.builder.getDoubleTy();
  return count == 1 ? element : llvm::FixedVectorType::get(element, count);
}

void load(Emitter& e) {
  if (isPrivate(e)) {
    llvm::SmallVector<Value*> values;
    for (size_t index = 0; index < e.elements(0).size(); ++index)
      values.push_back(e.builder.CreateLoad(loadedType(e, 1), elementAt(e, 1, index)));
    for (const auto& [target, value] : llvm::zip(e.elements(0), values)) e.write(target, value, e.type().isSigned());
    return;
  }
  if (e.has("b128"))
    return e.writeWide(0, e.emit(Opcode::Load, accessMode(e, SiteKind::Load),
                                 llvm::FixedVectorType::get(e.builder.getInt64Ty(), 2), {e.pointer(1, spaceOf(e))}));
  const auto targets = e.elements(0);
  auto* all =
      e.emit(Opcode::Load, accessMode(e, SiteKind::Load), loadedType(e, targets.size()), {e.pointer(1, spaceOf(e))});
  if (const auto used = e.usedBytes()) device::markUsedBytes(*all, *used);
  for (const auto& [at, target] : llvm::enumerate(targets))
    e.write(target, targets.size() == 1 ? all : e.builder.CreateExtractElement(all, at), e.type().isSigned());
}

void store(Emitter& e) {
  if (isPrivate(e)) {
    for (const auto& [index, source] : llvm::enumerate(e.elements(1)))
      e.builder.CreateStore(e.read(source, e.type().bits), elementAt(e, 0, index));
    return;
  }
  e.emit(Opcode::Store, accessMode(e, SiteKind::Store), nullptr, {e.pointer(0, spaceOf(e)), gather(e, 1)});
}

/// Only the lower half is followed. The upper one is what was expected if the lower one was, and otherwise data.
void wideAtomic(Emitter& e) {
  auto& b = e.builder;
  const Mode mode{variantOf(combineOf(e)), SiteKind::Atomic, orderOf(e, Order::Relaxed),
                  static_cast<uint8_t>(scopeOf(e) | flag::Wide)};
  Value* halves = e.readWide(2);
  Value* expected = b.CreateExtractElement(halves, uint64_t{0});
  Value* stored = b.CreateExtractElement(e.readWide(e.has("cas") ? 3 : 2), uint64_t{0});
  Value* old = e.emit(Opcode::Atomic, mode, b.getInt64Ty(), {e.pointer(1, spaceOf(e)), stored, expected});
  Value* upper = e.emit(Opcode::External, {}, b.getInt64Ty(), {old});
  if (e.has("cas")) upper = b.CreateSelect(b.CreateICmpEQ(old, expected), b.CreateExtractElement(halves, 1), upper);
  e.writeWide(0, b.CreateInsertElement(b.CreateInsertElement(halves, old, uint64_t{0}), upper, 1));
}

template <bool Returns> void atomic(Emitter& e) {
  if (e.has("b128")) return wideAtomic(e);
  const size_t first = Returns ? 1 : 0;
  if (e.elements(first + 1).size() > 1) {
    // Only global memory has atomics on vectors.
    if (Returns) e.emitUnknownResult(Opcode::External);
    return;
  }
  const Combine combine = combineOf(e);
  const unsigned bits = e.type().bits;
  const bool compares = combine == Combine::CompareExchange;
  const Mode mode{variantOf(combine), SiteKind::Atomic, orderOf(e, Order::Relaxed), scopeOf(e)};
  auto* old = e.emit(Opcode::Atomic, mode, e.builder.getIntNTy(bits),
                     {e.pointer(first, spaceOf(e)), e.read(first + (compares ? 2 : 1), bits), e.read(first + 1, bits)});
  if (Returns) e.write(0, old);
}

/// `st.async` and `red.async`. Those without an mbarrier are on global memory.
template <bool Reduces> void deferredStore(Emitter& e) {
  if (e.count() < 3) return Reduces ? atomic<false>(e) : store(e);
  auto& b = e.builder;
  Value* value = gather(e, 1);
  Value* target = e.pointer(0, spaceOf(e));
  if (Reduces)
    e.emit(Opcode::Atomic, {variantOf(combineOf(e)), SiteKind::Atomic, Order::Relaxed, flag::Deferred},
           value->getType(), {target, value, value});
  else
    e.emit(Opcode::Store, {.kind = SiteKind::Store, .flags = flag::Deferred}, nullptr, {target, value});
  const uint32_t bytes = value->getType()->getPrimitiveSizeInBits() / 8;
  e.emit(Opcode::MbarrierArrive, {variantOf(Arrival::AfterStore), SiteKind::BarrierUse, Order::Relaxed, 0},
         b.getInt64Ty(), {e.pointer(2, spaceOf(e)), b.getInt32(0), b.getInt32(-bytes)});
}

void clear(Emitter& e) {
  e.builder.CreateMemSet(e.pointer(0, spaceOf(e)), e.builder.getInt8(0), e.read(1, 32), llvm::Align(8));
}

/// In every shape, one register stands for eight rows of 16 bytes. Only those of 16-bit elements keep their values.
Value* rearranged(Emitter& e, Value* word) {
  return e.has("b16") ? word : e.emit(Opcode::Opaque, {.flags = flag::MixesLanes}, word->getType(), {word});
}

void loadMatrix(Emitter& e) {
  Value* rows = e.pointer(1, spaceOf(e));
  for (const auto& [index, target] : llvm::enumerate(e.elements(0)))
    e.write(target, rearranged(e, emitMatrixLoad(e.builder, rows, index, e.has("trans") && e.has("b16"))));
}

void storeMatrix(Emitter& e) {
  Value* rows = e.pointer(0, spaceOf(e));
  for (const auto& [index, source] : llvm::enumerate(e.elements(1)))
    emitMatrixStore(e.builder, rows, index, e.has("trans") && e.has("b16"), rearranged(e, e.read(source, 32)));
}

template <bool Loads> void moveFragment(Emitter& e) {
  const auto fragment = fragmentNamed(e.statement().text);
  if (!fragment) return e.reject();
  Value* base = e.pointer(Loads ? 1 : 0, spaceOf(e));
  Value* stride = e.count() > 2 ? e.read(2, 32) : nullptr;
  const auto registers = e.elements(Loads ? 0 : 1);
  if (!Loads) return emitFragmentStore(e.builder, *fragment, base, stride, e.read(registers[0], 32));
  auto* all = emitFragmentLoad(e.builder, *fragment, base, stride,
                               llvm::ArrayType::get(e.builder.getInt64Ty(), registers.size()));
  for (const auto& [index, target] : llvm::enumerate(registers))
    e.write(target, e.builder.CreateExtractValue(all, index));
}

/// Where a field lies in a tensor map is not public, so the first word stands for each.
void changeTensorMap(Emitter& e) {
  Value* field = e.emit(Opcode::Opaque, {}, e.builder.getInt32Ty(), {e.read(e.count() - 1, 32)});
  e.emit(Opcode::Store, {.kind = SiteKind::Store}, nullptr, {e.pointer(0, spaceOf(e)), field});
}

/// Each lane of the warp takes one of its 32 words.
void publishTensorMap(Emitter& e) {
  auto& b = e.builder;
  Value* word =
      b.CreatePtrAdd(e.pointer(1, device::SharedSpace), b.CreateShl(device::emitSpecial(b, Special::Lane), 2));
  device::emitOutput(b, e.emit(Opcode::Load, {.kind = SiteKind::Load}, b.getInt32Ty(), {word}));
}

void mapToRank(Emitter& e) {
  auto& b = e.builder;
  Value* own = e.pointer(1, spaceOf(e));
  Value* mapped = e.emit(Opcode::MapToRank, {}, b.getPtrTy(device::SharedSpace), {own, e.read(2, 32)});
  e.write(0, e.has("shared") ? mapped : b.CreateAddrSpaceCast(mapped, b.getPtrTy()));
}

void writeSurface(Emitter& e) {
  for (const Operand& value : e.elements(1)) device::emitOutput(e.builder, e.read(value, e.type().bits));
}

void sample(Emitter& e) { e.emitUnknownResult(Opcode::External); }
void cacheHint(Emitter& e) {
  for (const Operand& part : e.operand(0).parts)
    if (part.parts.empty()) device::emitOutput(e.builder, e.read(part, 64));
}
// The address of a kernel's parameter would keep all its fields out of registers.
void prefetch(Emitter& e) {
  if (!e.has("tensormap") && !e.has("tensor")) cacheHint(e);
}

const Instruction MemoryTable[] = {
    {"ld", load, "9.7.9.8"},
    {"ldu", load},
    {"st", store, "9.7.9.11"},
    {"st.async", deferredStore<false>, "9.7.9.12"},
    {"st.bulk", clear, "9.7.9.13"},
    {"atom", atomic<true>, "9.7.13.5"},
    {"red", atomic<false>, "9.7.13.6"},
    {"red.async", deferredStore<true>, "9.7.13.7"},
    {"ldmatrix", loadMatrix, "9.7.14.5.15"},
    {"stmatrix", storeMatrix, "9.7.14.5.16"},
    {"wmma.load", moveFragment<true>, "9.7.14.4.3"},
    {"wmma.store", moveFragment<false>, "9.7.14.4.4"},
    {"tensormap.replace", changeTensorMap, "9.7.9.28"},
    {"tensormap.cp_fenceproxy", publishTensorMap, "9.7.13.16"},
    {"mapa", mapToRank, "9.7.9.23"},
    {"getctarank", [](Emitter& e) { e.write(0, e.emit(Opcode::RankOf, {}, e.builder.getInt32Ty(), {e.read(1, 32)})); },
     "9.7.9.24"},
    {"tex", sample},
    {"tld4", sample},
    {"txq", sample},
    {"suld", sample},
    {"suq", sample},
    {"multimem.ld_reduce", load},
    {"multimem.st", store},
    {"multimem.red", atomic<false>},
    {"sust", writeSurface},
    {"sured", writeSurface},
    {"prefetch", prefetch},
    {"prefetchu", cacheHint},
    {"applypriority", cacheHint},
    {"discard", cacheHint},
    {"cp.async.bulk.prefetch", prefetch},
};

} // namespace

std::span<const Instruction> memoryInstructions() { return MemoryTable; }

} // namespace smemlint::ptx
