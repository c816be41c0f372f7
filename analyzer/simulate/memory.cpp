#include "analyzer/simulate/memory.h"

#include "analyzer/simulate/addresses.h"
#include "analyzer/simulate/arithmetic.h"

#include <ranges>

namespace smemlint::simulate {

using namespace ir;

namespace {

constexpr Footprint Nowhere{};

std::optional<uint64_t> copiedAt(const CopiedBytes& copied, uint64_t pointer, unsigned bytes) {
  const auto next = copied.upper_bound(pointer);
  if (next == copied.begin()) return std::nullopt;
  const auto stretch = std::prev(next);
  if (pointer + bytes > stretch->first + stretch->second.size()) return std::nullopt;
  uint64_t value = 0;
  std::memcpy(&value, &stretch->second[pointer - stretch->first], bytes);
  return value;
}

std::optional<uint64_t> chosenAt(const ChosenData& chosen, uint64_t pointer, const Part& part) {
  constexpr uint64_t Period = 1 << 16;
  if (chosen.address != (chosen.isWhole ? address::allocationOf(pointer) : pointer) || part.type != chosen.element.type)
    return std::nullopt;
  const auto value =
      chosen.value + (chosen.step * static_cast<int64_t>((pointer - chosen.address) / part.bytes() % Period));
  return part.type == Part::Type::Real ? bitsOf(static_cast<double>(value), part.bits) : value & maskOf(part.bits);
}

uint64_t datum(const Sample& sample, uint64_t address, uint64_t key, const Part& part) {
  for (const ChosenData& chosen : std::views::reverse(sample.chosen))
    if (const auto value = chosenAt(chosen, address, part)) return *value;
  if (sample.everyReal && part.type == Part::Type::Real) return bitsOf(*sample.everyReal, part.bits);
  const bool isReplaced =
      part.type == Part::Type::Integer || (part.type == Part::Type::Pointer && sample.everyDatum == 0);
  if (sample.everyDatum && isReplaced && (!sample.onlySomeData || mix(key, 0) % 4 == 0))
    return *sample.everyDatum & maskOf(part.bits);
  return sampleOf(sample.data, key, part);
}

Sampled loadShared(const Storage& memory, uint32_t position, const Part& part) {
  const Unknowns unwritten = memory.countWritten(position, part.bytes()) == 0 ? unknown::Data | unknown::RawData : 0;
  return {memory.load(position, part.bytes()) & maskOf(part.bits),
          memory.unknownsAt(position, part.bytes()) | unwritten};
}

Sampled loadElsewhere(Machine& machine, const Warp& warp, unsigned lane, uint64_t pointer, const Part& part) {
  const Program& program = machine.program;
  const Sample& sample = machine.sample;
  if (address::isIn(address::Local, pointer)) {
    const auto position = localPosition(program, lane, pointer, part);
    if (!position) return {};
    return {warp.local.load(*position, part.bytes()) & maskOf(part.bits),
            warp.local.unknownsAt(*position, part.bytes())};
  }
  if (const uint64_t offset = pointer - address::Table + part.offset;
      offset < program.tables.size() && offset + part.bytes() <= program.tables.size()) {
    uint64_t value = 0;
    std::memcpy(&value, &program.tables[offset], part.bytes());
    return {value & maskOf(part.bits), 0};
  }
  if (const auto value = sample.copied ? copiedAt(*sample.copied, pointer + part.offset, part.bytes()) : std::nullopt) {
    machine.outcome.readsCopiedData = true;
    return {*value & maskOf(part.bits), 0};
  }
  return {datum(sample, pointer + part.offset, pointer + part.offset, part), unknown::Data | unknown::RawData};
}

Unknowns racedAt(const Machine& machine, uint32_t site) {
  return machine.options.marksRacingReads && machine.sample.racingReads.contains(site) ? unknown::Raced : 0;
}

// Most accesses to a local array are at one index in all lanes, in a loop that the compiler would unroll.
bool isUniformAndLocal(const Program& program, const At& at, const Access& access) {
  const Registers& registers = at.warp.registers;
  const uint64_t start = registers.scalar(at.op.in[0]) - address::Local;
  return access.space != Space::Shared && registers.isUniform(at.op.in[0], at.split.lanes) &&
         start < program.localBytes && start + access.bytes <= program.localBytes;
}

void moveLocally(const Program& program, const At& at, const Access& access) {
  auto& registers = at.warp.registers;
  const LaneMask lanes = at.split.lanes;
  const uint64_t start = registers.scalar(at.op.in[0]) - address::Local;
  const Unknowns address = at.unknownsOf(0) & ~unknown::RawData;
  Storage& local = at.warp.local;
  for (const Part& part : access.parts) {
    const Storage::Column column{start + part.offset, program.localBytes, lanes, part.bytes()};
    if (at.op.code == Opcode::Store) {
      local.store(column, registers.lanes(part.slot), registers.unknowns(part.slot) | address);
      continue;
    }
    PerLane<uint64_t> values{};
    const Unknowns unknowns = address | local.load(column, maskOf(part.bits), values);
    vectorised([&]() IN_LANE_LOOP { registers.setMaybeUniform(part.slot, lanes, values); });
    const bool perLane = !registers.isUniform(part.slot, lanes) && (unknowns & unknown::Data) != 0;
    registers.unknowns(part.slot) = perLane ? unknowns | unknown::LaneData : unknowns & ~unknown::LaneData;
  }
}

} // namespace

void load(Machine& machine, const At& at) {
  auto& registers = at.warp.registers;
  const Access& access = machine.program.accesses[at.op.detail];
  const Unknowns address = at.unknownsOf(0);
  if (isUniformAndLocal(machine.program, at, access)) {
    machine.bus.emit(event::Load{{at, Nowhere, access.bytes, address}});
    return moveLocally(machine.program, at, access);
  }
  const bool uniform = registers.isUniform(at.op.in[0], at.split.lanes);
  const auto& pointers = registers.lanes(at.op.in[0]);
  const Footprint where = locate(machine, at, pointers, access);
  machine.bus.emit(event::Load{{at, where, access.bytes, address}});
  if (access.parts.empty()) return;
  const unsigned first = firstLane(at.split.lanes);
  const bool isOneValue = uniform && !address::isIn(address::Local, pointers[first]);
  const LaneMask read = isOneValue ? laneBit(first) : at.split.lanes;
  const bool isWritten = machine.memory.areWritten(where, access.bytes);
  // The address of unknown data adds nothing to its being unknown.
  const auto ofAddress = [&](Unknowns own) { return (own & unknown::RawData) != 0 ? 0 : address & ~unknown::RawData; };
  for (const Part& part : access.parts) {
    PerLane<uint64_t> values;
    Unknowns unknowns = racedAt(machine, at.op.site);
    const auto take = [&](unsigned lane, Sampled value) {
      values[lane] = value.value;
      unknowns |= value.unknowns | ofAddress(value.unknowns);
    };
    if (!isOneValue) values = {};
    if (isWritten && where.valid != 0) {
      const auto [some, every] = machine.memory.load(where.position, read & where.valid, part, values);
      unknowns |= some | ofAddress(every);
    }
    for (const unsigned lane : EachLane(isWritten ? 0 : read & where.valid))
      take(lane, loadShared(machine.memory, where.position[lane] + part.offset, part));
    for (const unsigned lane : EachLane(read & ~where.valid))
      take(lane, loadElsewhere(machine, at.warp, lane, pointers[lane], part));
    if (where.shared == 0 && (unknowns & unknown::RawData) != 0)
      machine.bus.emit(
          event::DataRead{pointers[first] + part.offset, part, uniform ? std::optional(values[first]) : std::nullopt});
    if (isOneValue)
      registers.set(part.slot, at.split.lanes, values[first]);
    else
      vectorised([&]() IN_LANE_LOOP { registers.setMaybeUniform(part.slot, at.split.lanes, values); });
    const bool perLane =
        !uniform || (address::isIn(address::Local, pointers[first]) && !registers.isUniform(part.slot, at.split.lanes));
    registers.unknowns(part.slot) =
        perLane && (unknowns & unknown::Data) != 0 ? unknowns | unknown::LaneData : unknowns & ~unknown::LaneData;
  }
}

void store(Machine& machine, const At& at) {
  auto& registers = at.warp.registers;
  const Access& access = machine.program.accesses[at.op.detail];
  const Unknowns address = at.unknownsOf(0);
  if (isUniformAndLocal(machine.program, at, access)) {
    machine.bus.emit(event::Store{{at, Nowhere, access.bytes, address}});
    return moveLocally(machine.program, at, access);
  }
  const auto& pointers = registers.lanes(at.op.in[0]);
  const Footprint where = locate(machine, at, pointers, access);
  machine.bus.emit(event::Store{{at, where, access.bytes, address}});
  if (where.valid != 0) ++machine.changes;
  const Unknowns chosenBy = (address | at.split.control) & ~unknown::RawData;
  for (const unsigned lane : EachLane(where.valid)) {
    for (const Part& part : access.parts)
      machine.memory.store(where.position[lane] + part.offset, part.bytes(), registers.at(part.slot, lane),
                           registers.unknowns(part.slot) | chosenBy);
    machine.memory.markWritten(where.position[lane], access.bytes);
  }
  for (const unsigned lane : EachLane(at.split.lanes & ~where.shared))
    for (const Part& part : access.parts)
      if (const auto position = localPosition(machine.program, lane, pointers[lane], part))
        at.warp.local.store(*position, part.bytes(), registers.at(part.slot, lane),
                            registers.unknowns(part.slot) | (address & ~unknown::RawData));
}

void update(Machine& machine, const At& at) {
  auto& registers = at.warp.registers;
  Storage& memory = machine.memory;
  const Access& access = machine.program.accesses[at.op.detail];
  const Unknowns address = at.unknownsOf(0);
  const auto& pointers = registers.lanes(at.op.in[0]);
  const Footprint where = locate(machine, at, pointers, access);
  machine.bus.emit(event::Atomic{{at, where, access.bytes, address}});
  if (access.parts.empty()) {
    machine.changes += std::popcount(where.valid);
    for (const unsigned lane : EachLane(where.valid)) memory.markWritten(where.position[lane], access.bytes);
    return;
  }
  const Part& part = access.parts.front();
  PerLane<uint64_t> olds{};
  Unknowns unknowns = unknown::Schedule;
  for (const unsigned lane : EachLane(at.split.lanes)) {
    machine.bus.emit(event::AtomicTurn{at, where, lane});
    if (!hasLane(where.valid, lane)) {
      const uint64_t key = mix(pointers[lane], (machine.now() * WarpSize) + lane);
      olds[lane] = datum(machine.sample, pointers[lane], key, part);
      unknowns |= unknown::Data | unknown::RawData | unknown::LaneData;
      machine.bus.emit(event::DataRead{pointers[lane], part, std::nullopt});
      continue;
    }
    const uint32_t position = where.position[lane];
    olds[lane] = memory.load(position, part.bytes());
    const uint64_t value = combine(static_cast<Combine>(at.op.mode.variant), part.bits, olds[lane], at.operand(1, lane),
                                   at.operand(2, lane));
    if (value != olds[lane]) ++machine.changes;
    unknowns |= memory.unknownsAt(position, part.bytes()) | (address & ~unknown::RawData);
    memory.store(position, part.bytes(), value, unknowns | at.unknowns() | (at.split.control & ~unknown::RawData));
    if (at.op.mode.has(flag::Wide)) memory.store(position + 8, 8, 0, unknown::Data | unknown::RawData);
    memory.markWritten(position, access.bytes);
  }
  registers.set(part.slot, at.split.lanes, olds);
  registers.unknowns(part.slot) = unknowns | racedAt(machine, at.op.site);
}

} // namespace smemlint::simulate
