#include "analyzer/observe/races/proxies.h"

namespace smemlint::observe {

using namespace ir;

namespace {

bool uses(const Program& program, Opcode code) { return std::ranges::count(program.ops, code, &Op::code) > 0; }

} // namespace

Proxies::Proxies(const Machine& machine, const History& history)
    : machine(machine), history(history),
      hasReaders(uses(machine.program, Opcode::BulkRead) || uses(machine.program, Opcode::MmaRead)),
      hasWriters(uses(machine.program, Opcode::BulkWrite)) {}

void Proxies::enter(const Touch& touch, bool writes, const Shadow::Report& report) {
  if (touch.isInAsyncProxy && writes) checkWrite(touch, report);
  if (touch.isInAsyncProxy && !writes) checkRead(touch, report);
  if (!touch.isInAsyncProxy && hasWriters) remember(touch, writes);
  for (const unsigned lane : EachLane(writes && hasReaders ? touch.who.lanes : 0)) {
    const uint32_t end = (touch.position[lane] + touch.bytes + 3) / 4;
    if (end > lastWrites.size()) lastWrites.resize(end + 1024);
    for (uint32_t word = touch.position[lane] / 4; word < end; ++word) {
      if (!touch.isInAsyncProxy) lastWrites[word] = touch.who;
      lastWrites[word].lanes = touch.isInAsyncProxy ? 0 : laneBit(lane);
    }
  }
}

// A pair that is not ordered at all is reported as that.
bool Proxies::lacksFence(const Record& earlier, unsigned lane, const Record& later, unsigned laterLane) const {
  const HappensBefore& order = history.order;
  const Clock& known = order.knownTo(later.warp, laterLane);
  const uint32_t thread = threadOf(earlier.warp, lane);
  const auto isFenced = [&](const Completion& end) {
    return hasLane(end.lanes, lane) && known[order.fenced(end.agent.value_or(thread))] >= end.time;
  };
  if (earlier.isAsynchronous() ? std::ranges::any_of(history.shadow.completionsOf(earlier.ticket), isFenced)
                               : known[order.fenced(thread)] >= earlier.time)
    return false;
  return !hasLane(history.shadow.unordered(earlier, known, {later.warp, laneBit(laterLane)}, true), lane);
}

void Proxies::remember(const Touch& touch, bool writes) {
  const SiteKind kind = machine.program.sites[touch.who.site].kind;
  if (kind == SiteKind::BarrierInit || kind == SiteKind::BarrierUse || touch.who.lanes == 0) return;
  if (machine.program.sites[touch.who.site].what.starts_with("tcgen05.alloc"))
    tensorAddresses.insert(touch.position[firstLane(touch.who.lanes)]);
  const uint32_t begin = touch.words.begin * 4;
  const uint32_t end = touch.words.end * 4;
  accesses.insert_or_assign({begin, touch.who.site, touch.who.warp, touch.who.lanes},
                            Unfenced{touch, begin, end, writes});
}

void Proxies::checkRead(const Touch& touch, const Shadow::Report& report) const {
  const bool isOperand = machine.program.sites[touch.who.site].kind == SiteKind::MmaRead;
  for (const unsigned lane : EachLane(touch.who.lanes)) {
    const uint32_t end = std::min<size_t>((touch.position[lane] + touch.bytes + 3) / 4, lastWrites.size());
    for (uint32_t word = touch.position[lane] / 4; word < end; ++word) {
      const Record& written = lastWrites[word];
      if (written.lanes == 0 || !lacksFence(written, firstLane(written.lanes), touch.who, lane)) continue;
      report({written, firstLane(written.lanes), touch.who, lane, word * 4,
              isOperand && written.isAsynchronous() ? Missing::FormalProxyFence : Missing::ProxyFence});
    }
  }
}

void Proxies::checkWrite(const Touch& touch, const Shadow::Report& report) {
  const unsigned issuer = firstLane(touch.who.lanes);
  const uint32_t begin = touch.position[issuer];
  const uint32_t end = begin + touch.bytes;
  const Clock& known = history.order.knownTo(touch.who.warp, issuer);
  for (auto next = accesses.begin(); next != accesses.end() && next->second.begin < end;) {
    Touch& earlier = next->second.touch;
    for (const unsigned lane : EachLane(next->second.end > begin ? earlier.who.lanes : 0)) {
      if (earlier.position[lane] >= end || earlier.position[lane] + earlier.bytes <= begin) continue;
      if (lacksFence(earlier.who, lane, touch.who, issuer)) {
        // A load is long over once a product that its warp issued after it has ended.
        const bool isOver = !next->second.writes && history.productsAwaited[earlier.who.warp] >= earlier.who.time &&
                            known[history.order.executed(threadOf(earlier.who.warp, lane))] >= earlier.who.time;
        // Triton reads the address of its tensor memory once, and then uses that word for its tiles.
        const bool heldAddress = earlier.bytes == 4 && tensorAddresses.contains(earlier.position[lane]);
        report({earlier.who, lane, touch.who, issuer, std::max(begin, earlier.position[lane]),
                isOver || heldAddress || earlier.who.isAsynchronous() ? Missing::FormalProxyFence
                                                                      : Missing::ProxyFenceToRefill});
      }
      earlier.who.lanes &= ~laneBit(lane);
    }
    next = earlier.who.lanes == 0 ? accesses.erase(next) : std::next(next);
  }
}

} // namespace smemlint::observe
