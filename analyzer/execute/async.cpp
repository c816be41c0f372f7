// Copies and matrix products that go on after they are issued, and the waits that end them.
#include "analyzer/execute/arithmetic.h"
#include "analyzer/execute/machine.h"
#include "analyzer/lower/address.h"

namespace smemlint {
namespace {

constexpr unsigned WarpgroupWarps = 4;
constexpr unsigned ChunkBytes = 16;
constexpr Unknowns CopiedData = unknown::Data | unknown::RawData;

/// The 16-byte chunks of a wgmma operand, by the PTX ISA's canonical layouts. K is always 32 bytes.
std::vector<uint32_t> chunksOf(uint64_t descriptor, unsigned rows, bool transposed) {
  const auto field = [&](unsigned shift) { return static_cast<uint32_t>((descriptor >> shift) & 0x3FFF) * ChunkBytes; };
  const uint32_t leading = field(16);
  const uint32_t stride = field(32);
  const unsigned swizzle = descriptor >> 62;
  const uint32_t width = swizzle == 0 ? ChunkBytes : 256 >> swizzle;
  const uint32_t perLine = width / ChunkBytes;
  std::vector<uint32_t> chunks;
  for (uint32_t index = 0; index < 2 * rows; ++index) {
    const uint32_t along = transposed ? index / 16 : index % 2;
    const uint32_t line = transposed ? index % 16 : index / 2;
    const bool swapped = transposed && swizzle == 0;
    const uint32_t at = field(0) + (line % 8 * width) + (line / 8 * (swapped ? leading : stride)) +
                        (along % perLine * ChunkBytes) + (along / perLine * (swapped ? stride : leading));
    chunks.push_back(at ^ ((at >> 7) % perLine * ChunkBytes));
  }
  return chunks;
}

} // namespace

Ticket Machine::enqueue(const At& at, Queue queue, const Target& target) {
  AsyncQueue& own = at.warp.queues[variantOf(queue)];
  const unsigned lane = firstLane(target.valid != 0 ? target.valid : at.strand.lanes);
  const Element element = target.valid != 0 ? elementOf(target.array[lane], target.position[lane]) : Element{};
  own.entries.push_back({shadow.newTicket(), stepOf(at, lane), element, target.valid, target.valid, own.commits});
  return own.entries.back().ticket;
}

void Machine::copy(const At& at) {
  const Access& access = program.accesses[at.op.detail];
  const Unknowns address = at.warp.registers.unknowns(at.op.in[0]);
  const Target target = resolve(at, at.warp.registers.lanes(at.op.in[0]), access);
  const auto copyLane = [&](unsigned lane) {
    for (unsigned offset = 0; offset < access.bytes; offset += 4)
      memory.store(target.position[lane] + offset, 4, copiedWord(at, lane, offset), CopiedData, 0);
    memory.markWritten(target.position[lane], access.bytes);
  };
  if (!checksOrder()) {
    for (const unsigned lane : EachLane(target.valid)) copyLane(lane);
    return;
  }
  Touch touch = touchOf(at, target, access.bytes, address);
  touch.who.ticket = enqueue(at, Queue::Copy, target);
  currentStore = &at;
  shadow.write(touch, std::ref(copyLane));
  currentStore = nullptr;
}

// Bytes past the size of the source are filled with zeros.
uint64_t Machine::copiedWord(const At& at, unsigned lane, unsigned offset) const {
  return offset < at.operand(2, lane) ? sampleOf(scenario.data, at.operand(1, lane) + offset, {.bits = 32}) : 0;
}

void Machine::bulkCopy(const At& at) {
  decideWith(at, 1);
  const LaneMask issuers = at.strand.lanes;
  for (const unsigned lane : EachLane(issuers)) {
    at.strand.lanes = laneBit(lane);
    const uint64_t receivers = at.operand(3, lane);
    if (receivers == 0) moveBulk(at, lane, at.operand(0, lane), at.operand(2, lane));
    for (const unsigned rank : EachLane(receivers & firstLanes(blocks.size()))) {
      const auto inRank = [&](uint64_t pointer) {
        return (pointer & address::WithinBlock) | ((rank + 1) << address::RankShift);
      };
      moveBulk(at, lane, inRank(at.operand(0, lane)), inRank(at.operand(2, lane)));
    }
  }
  at.strand.lanes = issuers;
}

void Machine::moveBulk(const At& at, unsigned lane, uint64_t pointer, uint64_t barrierPointer) {
  const bool tensor = at.op.mode.has(flag::Tensor);
  const auto assumed = scenario.tensorBytes.find(at.op.site);
  uint64_t bytes = std::min<uint64_t>(at.operand(1, lane), BlockWindow);
  if (tensor) bytes = assumed == scenario.tensorBytes.end() ? ChunkBytes : assumed->second;
  const auto locate = [&](uint64_t where, unsigned size, unsigned alignment) {
    PerLane<uint64_t> pointers{};
    pointers[lane] = where;
    return resolve(at, pointers, {.space = Space::Shared, .bytes = size, .alignment = alignment});
  };
  const Target target = locate(pointer, bytes, tensor ? 128 : ChunkBytes);
  const bool isWrite = at.op.code == Opcode::BulkWrite;
  Mbarrier* barrier = nullptr;
  if (barrierPointer != 0) {
    const Target where = locate(barrierPointer, 8, 8);
    if (const auto found = mbarriers.find(where.valid != 0 ? where.position[lane] : ~0U); found != mbarriers.end())
      barrier = &found->second;
  }
  if (target.valid != 0) {
    const uint32_t position = target.position[lane];
    if (tensor) noteTensorCopy(at, target.array[lane], position);
    for (uint32_t offset = 0; isWrite && offset + 4 <= bytes; offset += 4)
      memory.store(position + offset, 4, sampleOf(scenario.data, mix(result.steps, offset), {.bits = 32}), CopiedData,
                   0);
    if (isWrite) memory.markWritten(position, bytes);
    if (!isWrite && !tensor && checksOrder()) checkSourceIsWritten(at, target, lane, bytes);
  }
  if (target.valid != 0 && checksOrder()) {
    Touch touch =
        touchOf(at, target, bytes, at.warp.registers.unknowns(at.op.in[0]) | at.warp.registers.unknowns(at.op.in[1]));
    touch.who.traits = Record::AsyncProxy;
    touch.who.ticket = barrierPointer != 0 ? shadow.newTicket() : enqueue(at, Queue::Bulk, target);
    if (barrier) shadow.complete(touch.who.ticket, {target.valid, barrier->agent, order.now()});
    if (isWrite)
      shadow.write(touch);
    else
      shadow.read(touch);
  }
  if (!barrier || !isWrite) return;
  if (tensor) barrier->tensorSites.push_back(at.op.site);
  barrier->bytes -= static_cast<int64_t>(bytes);
  settleMbarrier(*barrier, false);
  ++changes;
}

void Machine::checkSourceIsWritten(const At& at, const Target& target, unsigned lane, uint64_t bytes) {
  uint32_t position = target.position[lane];
  const uint64_t end = position + bytes;
  while (position < end && memory.countWritten(position, 4) != 0) position += 4;
  if (position >= end) return;
  result.readsUnwritten = true;
  if (tracksTaint() && !sawUnmodelled)
    reportAccess({.kind = BadAccess::Kind::Uninitialized,
                  .step = stepOf(at, lane),
                  .element = elementOf(target.array[lane], position)},
                 at.warp.registers.unknowns(at.op.in[0]) | (writeUnknowns[target.array[lane]] & unknown::Data),
                 result.influence);
}

// The next block gets the shared memory at once.
void Machine::checkBulkReadsEnded() {
  for (const Warp& warp : warps)
    for (const auto& entry : warp.queues[variantOf(Queue::Bulk)].entries)
      if (entry.pending != 0 && !sawUnmodelled)
        reportAccess({.kind = BadAccess::Kind::OutlivesBlock, .step = entry.step, .element = entry.element}, 0,
                     result.influence & ~unknown::Schedule);
}

void Machine::noteTensorCopy(const At& at, uint32_t array, uint32_t position) {
  TensorCopies& copies = result.tensorCopies[at.op.site];
  copies.offsets.insert(position % BlockWindow);
  uint64_t room = std::min<uint64_t>(arrays[array].offset + sizeOf(array), BlockWindow) - (position % BlockWindow);
  if (at.op.code == Opcode::BulkRead) {
    memory.reach(position + room);
    uint64_t written = 0;
    while (written + 4 <= room && memory.countWritten(position + written, 4) != 0) written += 4;
    room = written;
  }
  copies.room = std::min(copies.room, room);
}

Warpgroup& Machine::warpgroupOf(const Warp& warp) {
  const auto [entry, added] = warpgroups.try_emplace(warp.id - (warp.firstThread / WarpSize % WarpgroupWarps));
  if (added) entry->second.agent = order.newAgent();
  return entry->second;
}

// The four warps issue a product together, so the first to get there reads for all, and any of them may wait for it.
void Machine::readOperand(const At& at) {
  Warpgroup& warpgroup = warpgroupOf(at.warp);
  if (++at.warp.products <= warpgroup.products || !checksOrder()) return;
  warpgroup.products = at.warp.products;
  const Ticket ticket = shadow.newTicket();
  const auto group = at.warp.queues[variantOf(Queue::Mma)].commits[firstLane(at.strand.lanes)];
  shadow.complete(ticket, {AllLanes, warpgroup.agent, group + 1});
  const auto chunks = chunksOf(at.firstOperand(0), at.firstOperand(1), at.firstOperand(2) != 0);
  for (size_t next = 0; next < chunks.size();) {
    PerLane<uint64_t> pointers{};
    for (const unsigned lane : EachLane(at.strand.lanes)) pointers[lane] = chunks[std::min(next++, chunks.size() - 1)];
    const Target target = resolve(at, pointers, {.space = Space::Shared, .bytes = ChunkBytes});
    Touch touch = touchOf(at, target, ChunkBytes, at.warp.registers.unknowns(at.op.in[0]));
    touch.who.traits = Record::AsyncProxy;
    touch.who.ticket = ticket;
    shadow.read(touch);
  }
}

void Machine::commit(const At& at) {
  for (const unsigned lane : EachLane(at.strand.lanes)) ++at.warp.queues[at.op.mode.variant].commits[lane];
}

// A wait covers the thread's own operations, in all but the newest groups that it has committed.
void Machine::wait(const At& at) {
  if (!checksOrder()) return;
  decideWith(at, 0);
  AsyncQueue& queue = at.warp.queues[at.op.mode.variant];
  const uint64_t allowed = at.firstOperand(0);
  if (at.op.mode.variant == variantOf(Queue::Mma)) {
    const uint32_t commits = queue.commits[firstLane(at.strand.lanes)];
    Warpgroup& warpgroup = warpgroupOf(at.warp);
    const uint32_t groups = commits - std::min<uint64_t>(allowed, commits);
    warpgroup.finished = std::max(warpgroup.finished, groups);
    Gathering finished;
    finished.raise(warpgroup.agent, groups);
    return order.acquire(at.threads(), finished.share());
  }
  for (auto& entry : queue.entries) {
    LaneMask done = 0;
    for (const unsigned lane : EachLane(entry.pending & at.strand.lanes))
      if (entry.group[lane] + allowed < queue.commits[lane]) done |= laneBit(lane);
    if (done != 0) shadow.complete(entry.ticket, {.lanes = done, .time = order.tick()});
    entry.pending &= ~done;
  }
  std::erase_if(queue.entries, [](const AsyncQueue::Entry& entry) { return entry.pending == 0; });
}

} // namespace smemlint
