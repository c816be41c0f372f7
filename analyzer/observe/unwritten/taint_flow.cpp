#include "analyzer/observe/unwritten/taint_flow.h"

#include "analyzer/simulate/addresses.h"

namespace smemlint::observe {

using namespace ir;

namespace {

bool onlyChoosesValues(const Program& program, uint32_t branch) {
  const uint32_t join = program.edges[program.ops[branch].detail].join;
  for (uint32_t pc = branch; pc < join; ++pc) {
    const Op& op = program.ops[pc];
    if (!isPure(op.code) && armsOf(op.code) == 0) return false;
    for (const Edge& edge : program.edgesOf(op))
      if (edge.target <= pc || edge.target > join) return false;
  }
  return join > branch;
}

} // namespace

void TaintFlow::on(const event::Computing& event) {
  const Op& op = event.at.op;
  RegisterTaints& registers = warps[event.at.warp.id].registers;
  if (registers.isEmpty()) return;
  LaneMask tainted = 0;
  for (const Slot operand : op.in) tainted |= registers.tainted(operand);
  tainted &= event.at.split.lanes;
  registers.clear(op.result, event.at.split.lanes);
  // Which results of a matrix product an input reaches is not modelled, and padding usually reaches unused ones.
  if (tainted == 0 || (op.code == Opcode::Opaque && op.mode.has(flag::MixesLanes))) return;
  const bool mayCancel =
      op.code == Opcode::Select || op.code == Opcode::And || op.code == Opcode::Multiply || op.code == Opcode::Or;
  for (const Slot operand : op.in)
    if (!mayCancel && registers.tainted(op.result) == 0 && (tainted & ~registers.tainted(operand)) == 0)
      return registers.copy(op.result, operand, tainted);
  for (const unsigned lane : EachLane(tainted)) registers.set(op.result, lane, resultIn(event.at, lane));
}

Taint TaintFlow::resultIn(const At& at, unsigned lane) const {
  const Op& op = at.op;
  const auto of = [&](unsigned operand) { return warps[at.warp.id].registers.at(op.in[operand], lane); };
  const auto eitherIsCleanly = [&](uint64_t value) {
    return (of(0) == Taint::None && at.operand(0, lane) == value) ||
           (of(1) == Taint::None && at.operand(1, lane) == value);
  };
  const Taint taint = std::max({of(0), of(1), of(2), of(3)});
  if (taint == Taint::None) return taint;
  if (op.code == Opcode::Select) return std::max(of(0), of(at.operand(0, lane) != 0 ? 1 : 2));
  const bool isZero = (op.code == Opcode::And || op.code == Opcode::Multiply) && eitherIsCleanly(0);
  const bool isTrue = op.code == Opcode::Or && op.bits == 1 && eitherIsCleanly(1);
  const bool isMaskedOff = op.code == Opcode::And && of(1) == Taint::None &&
                           (at.operand(1, lane) & reads.bitsOf(taint)) == 0 &&
                           std::popcount(reads.bitsOf(taint)) < op.bits;
  return isZero || isTrue || isMaskedOff ? Taint::None : taint;
}

void TaintFlow::on(const event::Exchanging& event) {
  const At& at = event.at;
  RegisterTaints& registers = warps[at.warp.id].registers;
  const Slot value = at.op.in[0];
  PerLane<Taint> taints{};
  for (const unsigned lane : EachLane(at.split.lanes))
    for (const unsigned source : EachLane(event.sources[lane] & registers.tainted(value)))
      taints[lane] = std::max(taints[lane], registers.at(value, source));
  for (const unsigned lane : EachLane(at.split.lanes)) registers.set(at.op.result, lane, taints[lane]);
}

void TaintFlow::on(const event::Deciding& event) {
  const At& at = event.at;
  OfWarp& own = warps[at.warp.id];
  const Slot slot = at.op.in[event.operand];
  const LaneMask tainted = own.registers.tainted(slot) & at.split.lanes;
  if (tainted == 0) return;
  if (at.op.code != Opcode::Branch || !onlyChoosesValues(program, at.split.pc - 1)) return use(at, slot, tainted);
  // As in `if (isfinite(x)) x += half`, which is a selection however it is written.
  for (const unsigned lane : EachLane(tainted & ~own.choosing))
    own.choices[lane] = {own.registers.at(slot, lane), program.edges[at.op.detail].join};
  own.choosing |= tainted;
}

void TaintFlow::on(const event::Following& event) {
  OfWarp& own = warps[event.warp.id];
  RegisterTaints& registers = own.registers;
  for (const auto& [to, from, bits] : event.edge.moves)
    for (const unsigned lane : EachLane(event.lanes & (registers.tainted(to) | registers.tainted(from))))
      registers.set(to, lane, registers.at(from, lane));
  for (const unsigned lane : EachLane(own.choosing & event.lanes)) {
    if (event.edge.target != own.choices[lane].join) continue;
    for (const Move& move : event.edge.moves) registers.set(move.to, lane, own.choices[lane].taint);
    own.choosing &= ~laneBit(lane);
  }
}

void TaintFlow::on(const event::Load& event) {
  const At& at = event.at;
  const Footprint& where = event.where;
  OfWarp& own = warps[at.warp.id];
  if (where.shared == 0) use(at, at.op.in[0], at.split.lanes);
  const LaneMask suspect = shared.isEmpty() && reads.findsAllWritten(event) ? 0 : where.valid;
  for (const Part& part : program.accesses[at.op.detail].parts) {
    own.registers.clear(part.slot, at.split.lanes);
    for (const unsigned lane : EachLane(suspect)) own.registers.set(part.slot, lane, read(at, where, lane, part));
    for (const unsigned lane : EachLane(own.local.isEmpty() ? 0 : at.split.lanes & ~where.valid))
      if (const auto position = simulate::localPosition(program, lane, at.operand(0, lane), part))
        own.registers.set(part.slot, lane, own.local.at(*position, part.bytes()));
  }
}

void TaintFlow::on(const event::Store& event) {
  const At& at = event.at;
  OfWarp& own = warps[at.warp.id];
  const std::vector<Part>& parts = program.accesses[at.op.detail].parts;
  LaneMask changing = shared.isEmpty() ? 0 : AllLanes;
  for (const Part& part : parts) changing |= own.registers.tainted(part.slot) != 0 ? AllLanes : 0;
  for (const unsigned lane : EachLane(event.where.valid & changing))
    for (const Part& part : parts)
      shared.set(event.where.position[lane] + part.offset, part.bytes(), own.registers.at(part.slot, lane));
  LaneMask concerned = own.local.isEmpty() ? own.registers.tainted(at.op.in[0]) : AllLanes;
  for (const Part& part : parts) concerned |= own.registers.tainted(part.slot);
  for (const unsigned lane : EachLane(concerned & at.split.lanes & ~event.where.shared))
    for (const Part& part : parts) {
      if (const auto position = simulate::localPosition(program, lane, at.operand(0, lane), part)) {
        own.local.set(*position, part.bytes(), own.registers.at(part.slot, lane));
      } else {
        use(at, part.slot, laneBit(lane));
        use(at, at.op.in[0], laneBit(lane));
      }
    }
}

void TaintFlow::on(const event::AtomicTurn& event) {
  const auto& [at, where, lane] = event;
  RegisterTaints& registers = warps[at.warp.id].registers;
  const Part& part = program.accesses[at.op.detail].parts.front();
  Taint old = Taint::None;
  if (hasLane(where.valid, lane)) {
    old = read(at, where, lane, part);
    const Taint kept = at.op.mode.variant == variantOf(Combine::Exchange) ? Taint::None : old;
    shared.set(where.position[lane], part.bytes(), std::max(registers.at(at.op.in[1], lane), kept));
  } else {
    use(at, at.op.in[1], laneBit(lane));
  }
  registers.set(part.slot, lane, old);
}

void TaintFlow::on(const event::AsyncCopy& event) {
  for (const unsigned lane : EachLane(event.where.valid))
    shared.set(event.where.position[lane], event.bytes, Taint::None);
}

void TaintFlow::on(const event::BulkCopy& event) {
  if (event.at.op.code == Opcode::BulkWrite)
    shared.set(event.where.position[firstLane(event.where.valid)], event.bytes, Taint::None);
  else if (!event.at.op.mode.has(flag::Tensor))
    reads.checkSource(event);
}

Taint TaintFlow::read(const At& at, const Footprint& where, unsigned lane, const Part& part) {
  if (const auto taint = reads.start(at, where, lane, part)) return *taint;
  return shared.at(where.position[lane] + part.offset, part.bytes());
}

void TaintFlow::use(const At& at, Slot slot, LaneMask lanes) {
  const RegisterTaints& registers = warps[at.warp.id].registers;
  for (const unsigned lane : EachLane(lanes & registers.tainted(slot)))
    reads.reportUse(registers.at(slot, lane), at.op.site);
}

} // namespace smemlint::observe
