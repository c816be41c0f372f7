// One view of a kernel, decoded for the simulator. It holds nothing of LLVM.
#pragma once

#include "analyzer/ir/operation.h"
#include "analyzer/model/facts.h"

#include <functional>
#include <set>
#include <span>

namespace smemlint::ir {

/// A register. Slot 0 holds the constant 0, and stands for an operand or result that is absent or sliced away.
using Slot = uint32_t;

struct Op {
  Opcode code = Opcode::Exit;
  uint8_t bits = 64; ///< Of the operands.
  Mode mode;
  Slot result = 0;
  std::array<Slot, 4> in{};
  uint32_t site = 0;
  uint32_t detail = 0; ///< Indexes `accesses` for an access, and `edges` for a jump or branch.
};

/// One scalar of what an access moves.
struct Part {
  enum class Type : uint8_t { Integer, Real, Pointer };

  Slot slot = 0;
  uint16_t offset = 0;
  uint8_t bits = 0;
  Type type = Type::Integer;

  unsigned bytes() const { return (bits + 7) / 8; }
};

enum class Space : uint8_t { Shared, NotShared, Either };

/// How an atomic is compiled.
enum class Service : uint8_t { Direct, Counted, Looped };

/// What the machine code does for an access, when that differs from the access itself.
struct Issue {
  int offset = 0;
  unsigned bytes = 0;
  Service service = Service::Direct;
  bool oneLane = false; ///< The lanes combine their operands first, and one issues the atomic.

  bool operator==(const Issue&) const = default;
};

/// An array inside a shared struct.
struct Member {
  uint32_t offset = 0;
  uint32_t bytes = 0;
  uint32_t stride = 0; ///< The size of the struct, of which there may be an array.
};

struct Access {
  Space space = Space::Either;
  std::optional<uint32_t> array; ///< Where the pointer's origin is certain.
  std::optional<Member> member;  ///< The part of that array which it must stay in.
  bool mayBeLocal = false;
  bool mayBeGlobal = false;
  unsigned bytes = 0;
  unsigned alignment = 1;
  std::vector<Part> parts;   ///< Empty when nothing needs the value.
  std::vector<Issue> issues; ///< Empty when the access was merged into another.
};

enum class Polling : uint8_t {
  No,
  Waits,     ///< The loop does nothing but wait for another thread.
  AmongWork, ///< The loop may also end without help.
};

struct Move {
  Slot to = 0;
  Slot from = 0;
  uint8_t bits = 64;
};

struct Edge {
  uint32_t target = 0;
  uint32_t join = 0;             ///< Where the two arms of the branch meet again.
  std::vector<Move> moves;       ///< In order.
  std::optional<uint8_t> enters; ///< The depth of the loop that the edge enters, repeats or leaves.
  std::optional<uint8_t> repeats;
  std::optional<uint8_t> leaves;
  Polling polling = Polling::No; ///< Of the loop that it repeats or leaves.
  uint32_t pollSite = 0;
  uint32_t loop = 0; ///< Names the loop that it repeats, alike in all programs as written.
};

/// Ops are ordered so that a loop is contiguous and a join follows its arms. Running the lanes that are furthest
/// behind first therefore makes warps reconverge.
struct Program {
  std::vector<Op> ops;
  std::vector<Access> accesses;
  std::vector<Edge> edges;
  std::vector<Site> sites;
  std::vector<std::pair<Slot, uint64_t>> constants;
  uint32_t slots = 1;
  std::vector<uint8_t> tables; ///< The constant tables that it reads.
  uint64_t localBytes = 0;
  /// Not where addresses are packed into wgmma descriptors, whose other fields a tag would spoil.
  bool tagsArrays = true;

  /// None, one for a jump, or the taken and the other arm of a branch.
  std::span<const Edge> edgesOf(const Op& op) const {
    return armsOf(op.code) > 0 ? std::span(&edges[op.detail], armsOf(op.code)) : std::span<const Edge>();
  }
};

/// What a kernel's code suggests about its launch.
struct LaunchHints {
  std::array<bool, 3> usesAxis{};
  std::array<uint32_t, 3> extent{}; ///< Of the smallest array dimension that the thread index selects; 0 for none.
  bool usesCluster = false;
  bool needsCluster = false; ///< It would make no sense in a cluster of one block.
  bool rowsAreWarps = false;
  std::vector<std::vector<int64_t>> comparedWith; ///< For each parameter.
  std::set<size_t> inspected; ///< The pointer parameters whose alignment it tests, or that it compares with another.
};

struct LoweredKernel {
  std::vector<SharedArray> arrays;
  LaunchHints hints;
  std::vector<Gap> gaps;         ///< Those that hold whatever is run.
  bool trivial = false;          ///< It reaches neither shared memory nor a barrier, and has no programs.
  bool hasUnseenEffects = false; ///< It may write global memory in ways that its programs lack.
  Program asWritten;
  Program asCompiled;                        ///< Empty if nobody has asked for the cost.
  std::optional<Program> withGlobalAccesses; ///< As compiled, and only if asked for. A trivial kernel has it too.
  // As written, and built on first use.
  std::function<const Program&()> withSharedValues; ///< For comparing stores.
  std::function<const Program&()> unsliced;         ///< With every value, for following unwritten bytes.
};

} // namespace smemlint::ir
