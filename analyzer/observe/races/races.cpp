// Finds accesses that nothing orders, by the rules of ir/ordering.h.
#include "analyzer/observe/races/async_work.h"
#include "analyzer/observe/races/block_lifetimes.h"
#include "analyzer/observe/races/pairings.h"
#include "analyzer/observe/races/proxies.h"
#include "analyzer/observe/races/race_log.h"
#include "analyzer/observe/races/synchronisation.h"
#include "analyzer/observe/races/tensor_memory.h"

namespace smemlint::observe {

using namespace ir;

namespace {

/// Enters each access into the shadow memory, and logs the pairs that it finds there.
class Accesses {
public:
  Accesses(const Machine& machine, History& history, RaceLog& log, AsyncWork& work, BlockLifetimes& lifetimes)
      : isCluster(machine.blocks > 1), history(history), log(log), work(work), lifetimes(lifetimes),
        proxies(machine, history) {}

  void on(const event::Load& event) { enter(event, Way::Read); }
  void on(const event::Store& event) { enter(event, Way::Write); }
  void on(const event::Atomic& event) { enter(event, Way::Write); }

  // Its operations race only with plain writes, of which the initialisation is one.
  void on(const event::MbarrierAccess& event) {
    enter(event, event.at.op.code == Opcode::MbarrierInit ? Way::Write : Way::Read);
  }

  void on(const event::AsyncCopy& event) { issue(event, Way::Write); }
  void on(const event::BulkCopy& event) {
    issue(event, event.at.op.code == Opcode::BulkWrite ? Way::Write : Way::Read);
  }
  void on(const event::OperandRead& event) { issue(event, Way::Read); }

private:
  enum class Way : uint8_t { Read, Write };

  void enter(const event::Access& access, Way way) {
    if (access.where.valid == 0) return;
    const Time time = history.order.tick();
    if (isDeferred(access.at.op))
      check(access, way, time, work.defer());
    else if (!log.leavesOut(access.at.op.site, time))
      check(access, way, time, Ticket::None);
  }

  void issue(const auto& access, Way way) {
    const Time time = history.order.tick();
    check(access, way, time, work.issue(access));
  }

  void check(const event::Access& access, Way way, Time time, Ticket ticket) {
    const At& at = access.at;
    const Touch touch{.who = {.site = at.op.site,
                              .time = time,
                              .ticket = ticket,
                              .lanes = access.where.valid,
                              .warp = static_cast<uint16_t>(at.warp.id),
                              .strength = strengthOf(at.op),
                              .address = access.address,
                              .control = at.split.control,
                              .rounds = at.split.rounds},
                      .bytes = access.bytes,
                      .isInAsyncProxy = has(at.op.code, property::AsyncProxy),
                      .words = {access.where.first / 4, (access.where.last + access.bytes + 3) / 4},
                      .position = access.where.position};
    if (isCluster) lifetimes.visit(access, touch.who);
    const Shadow::Report report = [&](const RacingPair& pair) { log.add(pair, access); };
    if (way == Way::Write)
      history.shadow.write(touch, report);
    else
      history.shadow.read(touch, report);
    proxies.enter(touch, way == Way::Write, report);
  }

  bool isCluster;
  History& history;
  RaceLog& log;
  AsyncWork& work;
  BlockLifetimes& lifetimes;
  Proxies proxies;
};

} // namespace

void observeRaces(event::Bus& bus, const Observation& run) {
  if (!seeksFaults(run.purpose)) return;
  auto& history = bus.add<History>(run.machine);
  auto& timeline = bus.add<Timeline>(run, history.order);
  auto& log = bus.add<RaceLog>(run, history, timeline);
  auto& work = bus.add<AsyncWork>(run, history);
  auto& lifetimes = bus.add<BlockLifetimes>(run, history.order);
  // An access is checked before it hands anything on, or learns anything.
  bus.add<Accesses>(run.machine, history, log, work, lifetimes);
  bus.add<Pairings>(run, history);
  bus.add<TensorMemory>(run, history);
  bus.add<Synchronisation>(run.machine, history);
}

} // namespace smemlint::observe
