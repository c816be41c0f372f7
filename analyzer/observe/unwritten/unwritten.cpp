// Finds values that come from shared memory which nothing has written. Following them needs the whole program, so an
// ordinary run only says whether there are any.
#include "analyzer/observe/unwritten/taint_flow.h"

namespace smemlint::observe {

namespace {

class AnyUnwritten : Observation {
public:
  explicit AnyUnwritten(const Observation& run) : Observation(run) {}

  void on(const event::Load& event) { check(event); }
  void on(const event::Atomic& event) { check(event); }

  // How far a tensor copy reaches is not known.
  void on(const event::BulkCopy& event) {
    if (event.at.op.code != ir::Opcode::BulkRead || event.at.op.mode.has(ir::flag::Tensor)) return;
    const uint32_t position = event.where.position[firstLane(event.where.valid)];
    result.readsUnwritten |= machine.memory.writtenFrom(position, event.bytes) < event.bytes;
  }

private:
  void check(const event::Access& event) {
    result.readsUnwritten = result.readsUnwritten || !machine.memory.areWritten(event.where, event.bytes);
  }
};

} // namespace

void observeUnwritten(event::Bus& bus, const Observation& run) {
  if (run.purpose == Purpose::Order) bus.add<AnyUnwritten>(run);
  if (run.purpose == Purpose::Values) bus.add<TaintFlow>(run.machine, bus.add<UnwrittenReads>(run));
}

} // namespace smemlint::observe
