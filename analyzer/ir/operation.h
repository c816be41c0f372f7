// The few operations that all of LLVM IR, the NVVM intrinsics and inline PTX are lowered to.
#pragma once

#include "analyzer/ir/operation_table.h"
#include "analyzer/model/site.h"

#include <algorithm>
#include <cstdlib>

namespace smemlint::ir {

#define ROW(NAME, ...) NAME,
enum class Opcode : uint8_t { PURE_OPERATIONS(ROW) EFFECT_OPERATIONS(ROW) };
#undef ROW

enum class Family : uint8_t { Integer, Real, Context, Collective, Access, Async, Sync, Mbarrier, Control };

/// What `Mode::variant` holds: a value of the enum, or an index into the table, of that name.
enum class VariantKind : uint8_t {
  None,
  RealFunction,
  Relations, ///< The set of `relation`s that give true.
  MathsFunction,
  PartType,
  Special,
  Combine,
  BarrierForm,
  Queue,
  Arrival,
  Lines,
  Reader,
  Fenced,
  TensorAccess,
};

namespace property {
constexpr uint16_t Compares = 1; ///< The result is one bit.
constexpr uint16_t Ranks = 2;    ///< It compares integers by size.
constexpr uint16_t Signed = 4;   ///< It reads its first two operands as signed.
constexpr uint16_t Divides = 8;
constexpr uint16_t Shifts = 16;
constexpr uint16_t OfCluster = 32;
constexpr uint16_t AsyncProxy = 64; ///< It sees ordinary writes only after a proxy fence.
constexpr uint16_t Meets = 128;     ///< Threads wait there for each other.
constexpr uint16_t EndsBlock = 256;
} // namespace property

struct Operation {
  std::string_view name;
  std::string_view operands;
  VariantKind variant;
  uint16_t properties;

  constexpr size_t arity() const { return operands.empty() ? 0 : std::ranges::count(operands, ',') + 1; }
};

/// By opcode.
inline constexpr auto Operations = [] {
  using namespace property;
#define ROW(NAME, TEXT, OPERANDS, VARIANT, PROPERTIES) Operation{TEXT, OPERANDS, VariantKind::VARIANT, PROPERTIES},
  return std::array{PURE_OPERATIONS(ROW) EFFECT_OPERATIONS(ROW)};
#undef ROW
}();

constexpr const Operation& operationOf(Opcode code) { return Operations[static_cast<size_t>(code)]; }
constexpr bool has(Opcode code, uint16_t wanted) { return (operationOf(code).properties & wanted) != 0; }

/// By opcode.
inline constexpr auto FamilyTable = [] {
  const auto familyOf = [](Opcode code) {
    switch (code) {
    CASES_OF(INTEGER) return Family::Integer;
    CASES_OF(REAL) return Family::Real;
    CASES_OF(CONTEXT) return Family::Context;
    CASES_OF(COLLECTIVE) return Family::Collective;
    CASES_OF(ACCESS) return Family::Access;
    CASES_OF(ASYNC) return Family::Async;
    CASES_OF(SYNC) return Family::Sync;
    CASES_OF(MBARRIER) return Family::Mbarrier;
    CASES_OF(CONTROL) return Family::Control;
    }
    std::abort();
  };
  std::array<Family, Operations.size()> families{};
  for (size_t code = 0; code < families.size(); ++code) families[code] = familyOf(static_cast<Opcode>(code));
  return families;
}();

constexpr Family familyOf(Opcode code) { return FamilyTable[static_cast<size_t>(code)]; }

template <class... Families> constexpr bool isIn(Opcode code, Families... families) {
  return ((familyOf(code) == families) || ...);
}

/// Its result is a function of its operands alone.
constexpr bool isArithmetic(Opcode code) { return isIn(code, Family::Integer, Family::Real); }
/// It only gives a register its value, in each lane by itself.
constexpr bool isPure(Opcode code) { return isIn(code, Family::Integer, Family::Real, Family::Context); }
constexpr bool isCollective(Opcode code) { return isIn(code, Family::Collective); }
/// Its `detail` names an `Access`.
constexpr bool hasAccess(Opcode code) { return isIn(code, Family::Access, Family::Async, Family::Mbarrier); }
constexpr bool synchronises(Opcode code) { return isIn(code, Family::Sync, Family::Mbarrier); }
/// It decides whether, or when, the thread goes on.
constexpr bool steersThread(Opcode code) { return isIn(code, Family::Sync, Family::Mbarrier, Family::Control); }
constexpr bool endsBlock(Opcode code) { return has(code, property::EndsBlock); }
constexpr bool usesTensorMemory(Opcode code) { return code >= Opcode::TensorAllocate && code <= Opcode::TensorUse; }
/// How many edges its `detail` names.
constexpr unsigned armsOf(Opcode code) { return code == Opcode::Branch ? 2 : code == Opcode::Jump ? 1 : 0; }
/// Of a collective.
constexpr unsigned maskOperandOf(Opcode code) { return operationOf(code).arity() - 1; }

enum class Special : uint8_t {
  // Each of these has an x, a y and a z, in that order.
  ThreadIndex = 0,
  BlockShape = 3,
  BlockIndex = 6,
  GridShape = 9,
  IndexInCluster = 12,
  ClusterShape = 15,
  ClusterIndex = 18,
  ClusterCount = 21,

  Lane = 24,
  Warp,
  ClusterRank,
  ClusterSize,
  DynamicBytes,
  ActiveMask,
  Clock,
};

constexpr bool hasAxes(Special special) { return special < Special::Lane; }
constexpr unsigned axisOf(Special special) { return hasAxes(special) ? static_cast<unsigned>(special) % 3 : 0; }
constexpr Special withoutAxis(Special special) {
  return static_cast<Special>(static_cast<unsigned>(special) - axisOf(special));
}

enum class Combine : uint8_t {
  Exchange,
  CompareExchange,
  Add,
  Subtract,
  And,
  Or,
  Xor,
  MinSigned,
  MaxSigned,
  MinUnsigned,
  MaxUnsigned,
  Increment,
  Decrement,
  AddReal,
  MinReal,
  MaxReal,
  Other,
};

enum class BarrierForm : uint8_t { Sync, Arrive, Count, All, Any };
enum class Queue : uint8_t { Copy, Bulk, Mma, TensorLoad, TensorStore };
/// The last three complete the thread's `cp.async` copies, its last `st.async`, and its `tcgen05` work.
enum class Arrival : uint8_t { Arrive, ArriveAndDrop, BytesOnly, AfterCopies, AfterStore, AfterProducts };
/// The lanes whose addresses start a line of a wmma fragment: none, every fourth, or the first four.
enum class Lines : uint8_t { None, OfGroups, OfMembers };
/// Who reads a matrix operand: a warpgroup as a whole, each of its warps a quarter of the rows, or the tensor core of a
/// block.
enum class Reader : uint8_t { Warpgroup, EachWarp, Block };
/// What a fence orders: every access, the thread's `mbarrier.init`s, or only what runs before what.
enum class Fenced : uint8_t { Accesses, Initialisations, Execution };
/// The first two are a warp's, on its own quarter of the lanes. The others run in the tensor core's pipeline.
enum class TensorAccess : uint8_t { Load, Store, Read, Write };
enum class Order : uint8_t { Plain, Volatile, Relaxed, Acquire, Release, AcquireRelease };

namespace relation {
constexpr uint8_t Equal = 1;
constexpr uint8_t Greater = 2;
constexpr uint8_t Less = 4;
constexpr uint8_t Unordered = 8;
} // namespace relation

/// Each flag belongs to the operations that its comment names, so their bits may coincide.
namespace flag {
constexpr uint8_t BlockScope = 1;       ///< Atomics, fences, mbarriers: they hold only within the block.
constexpr uint8_t WholeObject = 2;      ///< Loads: part of a copy, which may include padding.
constexpr uint8_t Polled = 4;           ///< Loads: a loop waits on the value.
constexpr uint8_t Mergeable = 8;        ///< Loads, stores in inline PTX: ptxas may join them.
constexpr uint8_t Wide = 16;            ///< Atomics: of 16 bytes, of which only the first 8 are computed.
constexpr uint8_t KeepsOtherBits = 32;  ///< Loads: only to store a bit-field beside what is there.
constexpr uint8_t Deferred = 64;        ///< Stores, atomics: they complete at the arrival `AfterStore` that follows.
constexpr uint8_t StartsFragment = 128; ///< Loads, stores: the first lane's address must be a multiple of 32.
constexpr uint8_t Tensor = 16;          ///< Bulk copies: a tensor map gives the size, which is 0 if it is not known.
constexpr uint8_t Bypass = 16;          ///< Async copies: `.cg`.
constexpr uint8_t Pair = 32;            ///< Bulk copies, operands, tensor memory: for both blocks of a pair.
constexpr uint8_t SameSite = 1;         ///< Barriers: all threads must come through one call site.
constexpr uint8_t Aligned = 2;          ///< Block and cluster barriers: so must the lanes of each warp.
constexpr uint8_t OfActiveLanes = 4;    ///< Warp barriers: the mask names the lanes that happen to be together.
constexpr uint8_t Parity = 2;           ///< Mbarrier tests.
constexpr uint8_t Signed = 1;           ///< Conversions between integers and reals.
constexpr uint8_t MixesLanes = 1;       ///< Opaque operations.
constexpr uint8_t SteersSync = 1;       ///< Branches: they decide whether something synchronises.
constexpr uint8_t SetsRange = 128;      ///< Integer arithmetic: the result is small whatever the first operand is.
} // namespace flag

struct Mode {
  uint8_t variant = 0;
  SiteKind kind = SiteKind::Control;
  Order order = Order::Plain;
  uint8_t flags = 0;

  bool has(uint8_t wanted) const { return (flags & wanted) != 0; }
};

/// It involves the other block of the thread's pair.
inline bool isForPair(Opcode code, Mode mode) {
  return (has(code, property::AsyncProxy) || usesTensorMemory(code)) && mode.has(flag::Pair);
}

template <class Variant> constexpr uint8_t variantOf(Variant variant) { return static_cast<uint8_t>(variant); }

} // namespace smemlint::ir
