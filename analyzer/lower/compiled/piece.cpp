#include "analyzer/lower/compiled/piece.h"

#include "analyzer/lower/linear_address.h"
#include "analyzer/lower/real_functions.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>
#include <utility>

#include <set>

namespace smemlint {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;

constexpr unsigned WidestAccess = 16;

unsigned powerOfTwoIn(uint64_t number) { return 1U << std::countr_zero(number | WidestAccess); }

struct Base {
  LinearAddress address;
  unsigned variableAlignment = WidestAccess;
  Alignment declared; ///< What some access through this base promises, relative to the base.
};

bool isMergeable(const Instruction& instruction, const MemoryAccess& access) {
  if (access.code != Opcode::Load && access.code != Opcode::Store) return false;
  return access.mode.order == Order::Plain && (!primitiveOf(instruction) || access.mode.has(flag::Mergeable));
}

/// These have a slow path that ptxas reaches by a call, and it merges nothing across a call.
bool callsSubroutine(const Instruction& instruction) {
  if (instruction.getOpcode() == Instruction::FDiv) return !llvm::isa<llvm::Constant>(instruction.getOperand(1));
  const auto primitive = primitiveOf(instruction);
  return primitive && primitive->code == Opcode::Real &&
         llvm::is_contained({"sqrt", "sin", "cos"}, RealFunctions[primitive->mode.variant].name);
}

bool usesElement(const Instruction& load, unsigned index) {
  return llvm::any_of(load.users(), [&](const llvm::User* user) {
    const auto* position =
        llvm::isa<llvm::ExtractElementInst>(user) ? dyn_cast<llvm::ConstantInt>(user->getOperand(1)) : nullptr;
    return !position || position->getZExtValue() == index;
  });
}

class Collector {
public:
  Collector(const ControlFlow& flow, const Layout& layout, Origins& origins)
      : flow(flow), layout(layout), origins(origins) {}

  std::vector<Piece> run() {
    const llvm::Loop* loop = nullptr;
    for (const auto* block : flow.order()) {
      endNvvmRuns();
      ptxasStores = ++runs;
      if (std::exchange(loop, flow.loops().getLoopFor(block)) != loop || flow.loops().isLoopHeader(block))
        ptxasLoads = ++runs;
      for (const auto& instruction : *block) visit(instruction);
    }
    for (auto& piece : pieces) align(piece);
    rebaseLoops();
    return std::move(pieces);
  }

private:
  struct Run {
    unsigned id = 0;
    std::vector<std::pair<int64_t, int64_t>> passed; ///< The bytes that the opposite kind of access has touched since.
  };

  void endNvvmRuns() { nvvmRuns.clear(); }

  void visit(const Instruction& instruction) {
    const auto access = accessOf(instruction);
    const auto primitive = primitiveOf(instruction);
    const bool shared = access && origins.mayBeShared(instruction);
    const bool blocks = (primitive && (synchronises(primitive->code) || primitive->code == Opcode::Unmodelled)) ||
                        callsSubroutine(instruction);
    if (blocks || (primitive && !isPure(primitive->code)) || (shared && access->mode.order != Order::Plain))
      endNvvmRuns();
    if (shared && origins.of(access->pointer).space == Space::Shared && isMergeable(instruction, *access))
      return add(instruction, *access);
    if (blocks || shared) ptxasStores = ++runs;
    if (blocks || (shared && access->code != Opcode::Load)) ptxasLoads = ++runs;
  }

  std::pair<unsigned, int64_t> locate(const Instruction& instruction, const llvm::Value& pointer) {
    LinearAddress address = linearise(pointer, instruction.getDataLayout());
    const int64_t offset = std::exchange(address.constant, 0);
    std::map<const llvm::Value*, int32_t> key(address.terms.begin(), address.terms.end());
    key[address.array] = 1;
    const auto [entry, added] = baseIds.try_emplace(std::move(key), bases.size());
    if (added) {
      Base base{.address = address};
      for (const auto& [term, scale] : address.terms) {
        const unsigned zeros = term->getType()->isIntOrPtrTy()
                                   ? llvm::computeKnownBits(term, instruction.getDataLayout()).countMinTrailingZeros()
                                   : 0;
        base.variableAlignment =
            std::min(base.variableAlignment, powerOfTwoIn(static_cast<uint64_t>(scale) << std::min(zeros, 8U)));
      }
      bases.push_back(std::move(base));
    }
    return {entry->second, offset};
  }

  void add(const Instruction& instruction, const MemoryAccess& access) {
    const auto [base, offset] = locate(instruction, *access.pointer);
    Piece piece{.instruction = &instruction,
                .isStore = access.code == Opcode::Store,
                .inPtx = primitiveOf(instruction).has_value(),
                .base = base,
                .origin = offset,
                .offset = offset,
                .bytes = access.bytes,
                .element = access.bytes};
    if (access.alignment > bases[base].declared.modulus && !piece.inPtx)
      bases[base].declared = {access.alignment, -offset};

    // ptxas has no alias analysis: any shared store ends a run of loads, and any other access a run of stores.
    if (!piece.isStore || std::exchange(lastStoreBase, base) != base) ptxasStores = ++runs;
    if (piece.isStore) ptxasLoads = ++runs;
    piece.ptxasRun = piece.isStore ? ptxasStores : ptxasLoads;
    piece.nvvmRun = nvvmRunFor(piece);

    const auto* vector = dyn_cast<llvm::FixedVectorType>(access.type);
    const unsigned count = vector && access.bytes >= 4 * vector->getNumElements() ? vector->getNumElements() : 1;
    piece.bytes = piece.element = access.bytes / count;
    for (unsigned index = 0; index < count; ++index, piece.offset += piece.bytes) {
      if (count > 1 && !piece.isStore && !usesElement(instruction, index)) continue;
      if (count > 1) piece.ptxas = {access.alignment, piece.offset - offset};
      pieces.push_back(piece);
    }
  }

  /// NVVM moves an access past those that provably touch other bytes.
  unsigned nvvmRunFor(const Piece& piece) {
    const auto* array = bases[piece.base].address.array;
    const auto isStatic = [](const llvm::Value* variable) {
      return !llvm::cast<llvm::GlobalVariable>(variable)->isDeclaration();
    };
    for (auto entry = nvvmRuns.begin(); entry != nvvmRuns.end();) {
      const auto [base, isStore] = entry->first;
      const auto* other = bases[base].address.array;
      const bool apart = array && other && array != other && (isStatic(array) || isStatic(other));
      const bool passes = apart || base == piece.base || (!isStore && !piece.isStore);
      if (base == piece.base && isStore != piece.isStore)
        entry->second.passed.emplace_back(piece.offset, piece.offset + piece.bytes);
      entry = passes ? std::next(entry) : nvvmRuns.erase(entry);
    }
    Run& run = nvvmRuns[{piece.base, piece.isStore}];
    const auto overlaps = [&](const Piece& moved) {
      return llvm::any_of(run.passed, [&](const auto& span) {
        return span.first < moved.offset + moved.bytes && moved.offset < span.second;
      });
    };
    // Loads move up to the first of their run, and stores down to the last.
    if (run.id == 0 || (!piece.isStore && overlaps(piece))) run = {.id = ++runs};
    return run.id;
  }

  void align(Piece& piece) const {
    const Base& base = bases[piece.base];
    const auto array = layout.indexOf.find(base.address.array);
    const bool known = array != layout.indexOf.end();
    const unsigned declared = std::min(base.variableAlignment, known ? layout.alignments[array->second] : WidestAccess);
    piece.nvvm = declared >= base.declared.modulus
                     ? Alignment{declared, piece.offset}
                     : Alignment{base.declared.modulus, base.declared.phase + piece.offset};
    // ptxas knows where the array really lies, but adds the constant only after it has judged the rest.
    const auto start = static_cast<int64_t>(known ? layout.arrays[array->second].offset : 0);
    const Alignment real = base.address.terms.empty()
                               ? Alignment{WidestAccess, start + piece.offset}
                               : Alignment{std::min(base.variableAlignment, powerOfTwoIn(start)), piece.offset};
    if (real.modulus > piece.ptxas.modulus) piece.ptxas = real;
  }

  /// Whether strength reduction gives the base a pointer of its own that steps with the loop.
  bool stepsWith(const Base& base, const llvm::Loop& loop) const {
    bool steps = false;
    bool constantStart = true;
    for (const auto& entry : base.address.terms) {
      const auto* counter = dyn_cast<llvm::PHINode>(entry.first);
      if (!counter || counter->getParent() != loop.getHeader() || !loop.isLoopSimplifyForm()) {
        if (!loop.isLoopInvariant(entry.first)) return false;
        constantStart = false;
        continue;
      }
      const LinearAddress next =
          linearise(*counter->getIncomingValueForBlock(loop.getLoopLatch()), counter->getDataLayout());
      if (next.terms.size() != 1 || next.terms.lookup(counter) != 1) return false;
      steps = true;
      constantStart &= llvm::isa<llvm::Constant>(counter->getIncomingValueForBlock(loop.getLoopPreheader()));
    }
    return steps && !constantStart;
  }

  /// Such a pointer starts at the offset of one of the accesses, and ptxas then knows only that start's alignment.
  void rebaseLoops() {
    std::map<std::pair<unsigned, const llvm::Loop*>, std::vector<Piece*>> groups;
    for (auto& piece : pieces)
      if (const auto* loop = flow.loops().getLoopFor(piece.instruction->getParent()))
        groups[{piece.base, loop}].push_back(&piece);
    for (const auto& [key, members] : groups) {
      if (!stepsWith(bases[key.first], *key.second)) continue;
      std::set<int64_t> offsets;
      for (const auto* piece : members) offsets.insert(piece->origin);
      const int64_t last = *offsets.rbegin();
      const int64_t start = *offsets.begin() == 0 ? *offsets.lower_bound(last / 2) : last;
      for (auto* piece : members)
        if (piece->bytes == accessOf(*piece->instruction).value_or(MemoryAccess{}).bytes)
          piece->ptxas.modulus = std::min(piece->ptxas.modulus, powerOfTwoIn(start));
    }
  }

  const ControlFlow& flow;
  const Layout& layout;
  Origins& origins;
  std::vector<Piece> pieces;
  std::vector<Base> bases;
  std::map<std::map<const llvm::Value*, int32_t>, unsigned> baseIds;
  std::map<std::pair<unsigned, bool>, Run> nvvmRuns;
  unsigned runs = 0;
  unsigned ptxasLoads = 0;
  unsigned ptxasStores = 0;
  unsigned lastStoreBase = 0;
};

} // namespace

std::vector<Piece> piecesOf(const ControlFlow& flow, const Layout& layout, Origins& origins) {
  return Collector(flow, layout, origins).run();
}

} // namespace smemlint
