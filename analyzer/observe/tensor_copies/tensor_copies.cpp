// Collects what bounds the size of each tensor copy whose map is not known.
#include "analyzer/observe/observers.h"
#include "analyzer/simulate/addresses.h"

namespace smemlint::observe {

namespace {

class TensorBounds : Observation {
public:
  explicit TensorBounds(const Observation& run) : Observation(run) {}

  void on(const event::BulkCopy& event) {
    const ir::Op& op = event.at.op;
    if (!event.isGuess) return;
    const unsigned lane = firstLane(event.where.valid);
    const uint32_t array = event.where.array[lane];
    const uint32_t position = event.where.position[lane];
    const uint32_t offset = position % simulate::BlockWindow;
    uint64_t room =
        std::min<uint64_t>(machine.arrays[array].offset + sizeOfArray(machine, array), simulate::BlockWindow) - offset;
    if (op.code == ir::Opcode::BulkRead) room = machine.memory.writtenFrom(position, room / 4 * 4);
    TensorCopies& copies = result.tensorCopies[op.site];
    copies.offsets.insert(offset);
    copies.room = std::min(copies.room, room);
  }

  void on(const event::MbarrierPhaseEnd& event) {
    for (const uint32_t site : event.mbarrier.tensorSites) {
      result.tensorCopies[site].phaseBytes =
          event.mbarrier.bytesExpected - std::min(event.mbarrier.bytesExpected, event.mbarrier.bytesCopied);
      result.tensorCopies[site].phase = event.mbarrier.tensorSites;
    }
  }
};

} // namespace

void observeTensorCopies(event::Bus& bus, const Observation& run) {
  if (notesPaths(run.purpose)) bus.add<TensorBounds>(run);
}

} // namespace smemlint::observe
