// Runs a loop round by round while that is short, and otherwise runs one round that stands for all.
//
// In that round each counter has its value for an unknown number of earlier rounds, and all else that a round changes
// is unknown. The round is repeated until it changes nothing further.
#include "analyzer/host/frame.h"
#include "analyzer/host/last_assignment.h"
#include "analyzer/host/unknown_code.h"

namespace smemlint::host {
namespace {

constexpr Number MaxLaunchingRounds = 40;
constexpr Number MaxPlainRounds = 1100;
/// Of a loop whose end is not known. It covers doubling an integer from 1.
constexpr Number MaxOpenRounds = 34;
constexpr Number MaxScalingRounds = 66;
constexpr uint64_t MaxLaunchingSteps = 200'000;
constexpr uint64_t MaxPlainSteps = 30'000;
/// Of a loop whose end is not known.
constexpr size_t MaxOpenLaunches = 40;
constexpr size_t MaxChangesApart = 24;
/// A loop that has used up its share of the work this often is not tried again.
constexpr unsigned MaxFailures = 2;

} // namespace

class LoopRun {
public:
  LoopRun(Frame& frame, const llvm::Loop& loop)
      : frame(frame), host(frame.host), terms(host.terms), memory(host.memory), loop(loop),
        shape(frame.body.shapeOf(loop)) {}

  std::vector<Arrival> run(const Arrival& entry) {
    const uint64_t lastStep = host.steps + (shape.mayLaunch ? MaxLaunchingSteps : MaxPlainSteps);
    std::vector<Arrival> exits;
    Arrival now = entry;
    const size_t lastLaunch = host.seen.launches.size() + MaxOpenLaunches;
    std::optional<Number> rounds;
    for (unsigned done = 1; !host.isSpent(); ++done) {
      const Checkpoint start = checkpoint();
      const uint64_t firstStep = host.steps;
      firstOwnObject = memory.count();
      Frame::Round round = frame.runRegion(&loop, now);
      if (round.repeat && done == 1) rounds = roundsFrom(entry);
      if (round.repeat && repeatsItself(now, *round.repeat)) round.repeat.reset();
      // The first round also pays for what is done only once.
      const bool isHopeless = done == 2 && rounds && !shape.mayLaunch && !shape.scales && !mayLeaveEarly(round) &&
                              (*rounds - done) * (host.steps - firstStep) > MaxPlainSteps;
      if (round.repeat && (done >= mostRounds(rounds, round) || host.steps > lastStep || isHopeless ||
                           (round.headerMayExit && host.seen.launches.size() > lastLaunch))) {
        noteChanges(now.outcome.state, round.repeat->outcome.state);
        llvm::append_range(exits, summarise(now, start));
        break;
      }
      llvm::move(round.exits, std::back_inserter(exits));
      if (!round.repeat) break;
      now = std::move(*round.repeat);
    }
    return exits;
  }

  /// Takes each exit, with all that the loop can reach unknown.
  std::vector<Arrival> skip(const Arrival& entry) {
    State state = entry.outcome.state;
    SkippedCode code;
    for (const Term value : entry.outcome.values)
      if (value) code.written.push_back(value);
    const auto isInside = [&](const llvm::User& user) {
      return !llvm::isa<llvm::Instruction>(user) || loop.contains(llvm::cast<llvm::Instruction>(&user));
    };
    for (const llvm::BasicBlock* block : loop.blocks())
      for (const llvm::Instruction& instruction : *block) {
        addNamed(instruction, code.named);
        frame.values.erase(&instruction);
        for (const llvm::Value* operand : instruction.operand_values())
          if (const Term value = loop.isLoopInvariant(operand) ? frame.values.lookup(operand) : nullptr;
              value && value->hasPointer)
            (mayBeWrittenThrough(*operand, isInside) ? code.written : code.read).push_back(value);
      }
    skipCode(host, state, code, frame.thrown);
    llvm::SmallVector<llvm::Loop::Edge> edges;
    loop.getExitEdges(edges);
    std::vector<Arrival> exits;
    for (const auto& [from, to] : edges) {
      frame.go(*from, *to, host.split(state, terms.unknown(Lost, Flag)), exits);
      for (const auto& [variable, value] : llvm::zip(to->phis(), exits.back().outcome.values))
        if (!value) value = memory.unknown(Lost, *variable.getType());
    }
    return exits;
  }

private:
  struct Checkpoint {
    size_t launches;
    size_t thrown;
  };

  /// Bytes that a round changes.
  struct Change {
    Piece unknown;
    Term last = nullptr; ///< What a round leaves there, if that is one scalar.
    Scalar type;
    Term refined = nullptr;
  };

  Checkpoint checkpoint() const { return {host.seen.launches.size(), frame.thrown.size()}; }

  std::vector<LoggedLaunch> rollBack(const Checkpoint& to) {
    auto& launches = host.seen.launches;
    std::vector<LoggedLaunch> undone(launches.begin() + static_cast<ptrdiff_t>(to.launches), launches.end());
    launches.resize(to.launches);
    frame.thrown.resize(to.thrown);
    return undone;
  }

  Term strideOf(const Counter& counter) {
    const Term amount = terms.plain(frame.valueOf(counter.step->getOperand(1)));
    const auto* move = llvm::dyn_cast<llvm::GetElementPtrInst>(counter.step);
    const Number factor = move ? Number(move->getDataLayout().getTypeAllocSize(move->getSourceElementType()))
                          : counter.step->getOpcode() == llvm::Instruction::Sub ? -1
                                                                                : 1;
    return terms.apply(HostOp::Multiply, amount, terms.constant(factor));
  }

  /// An estimate, from the values of a round that has just been run.
  std::optional<Number> roundsFrom(const Arrival& entry) {
    std::optional<Number> fewest;
    for (const Bound& bound : shape.bounds) {
      const Term stride = strideOf(bound.counter);
      const Term from = frame.valueOf(bound.counter.variable);
      const Term to = frame.valueOf(bound.limit);
      const Term length =
          from->pointer ? memory.distance(entry.outcome.state, to, from) : terms.apply(HostOp::Subtract, to, from);
      if (!stride->isKnown() || stride->is(0) || !length->isKnown()) continue;
      fewest = std::min(fewest.value_or(HUGE_VALL), std::fabs(length->range.low / stride->range.low));
    }
    return fewest;
  }

  static bool mayLeaveEarly(const Frame::Round& round) {
    return llvm::any_of(round.exits, [](const Arrival& exit) { return !exit.block->isLandingPad(); });
  }

  Number mostRounds(std::optional<Number> rounds, const Frame::Round& round) const {
    const Number most = shape.mayLaunch ? MaxLaunchingRounds : MaxPlainRounds;
    const bool isOpen = mayLeaveEarly(round);
    if (shape.scales) return MaxScalingRounds;
    if (rounds && *rounds <= (isOpen ? MaxScalingRounds : most) && *rounds <= most) return *rounds + 3;
    if (isOpen && shape.onlyComputes) return MaxOpenRounds;
    if (rounds || round.headerMayExit) return 0;
    return isOpen ? (loop.isLoopExiting(loop.getHeader()) ? MaxOpenRounds : 0) : most;
  }

  /// A round that starts as the last one did finds nothing new.
  bool repeatsItself(const Arrival& before, const Arrival& after) const {
    return before.outcome.values == after.outcome.values &&
           before.outcome.state.objects.differences(after.outcome.state.objects).empty() &&
           !loop.getHeader()->phis().empty() && shape.onlyComputes;
  }

  bool isOwn(ObjectId object) const {
    return object >= firstOwnObject && !memory[object].global && memory[object].kind != Object::Kind::Foreign;
  }

  /// Gives whether a round changes something that was not unknown at its start.
  bool noteChanges(const State& before, const State& after) {
    bool grew = false;
    for (const ObjectId object : before.objects.differences(after.objects)) {
      if (isOwn(object) || (memory[object].base && memory[object].base->newest > firstOwnTerm)) continue;
      const Contents pieces = Bytes::changes(memory.contentsOf(before, object), memory.contentsOf(after, object));
      std::vector<Change>& own = changes[object];
      for (const Piece& piece : pieces) {
        const auto covers = [&](const Change& each) {
          return each.unknown.start <= piece.start && piece.end <= each.unknown.end;
        };
        auto change = llvm::find_if(llvm::reverse(own), covers);
        if (change == own.rend()) {
          const bool apart = pieces.size() + own.size() <= MaxChangesApart;
          own.push_back(
              {apart ? memory.bytes.filled(Filling::Kind::Unknown, Lost, piece.start, piece.end)
                     : memory.bytes.filled(Filling::Kind::Unknown, Lost, own.empty() ? pieces.front().start : -Farthest,
                                           own.empty() ? pieces.back().end : Farthest)});
          change = own.rbegin();
          grew = true;
        }
        memory.bytes.hide(*change->unknown.filling, piece);
        const bool isOneScalar = piece.value && piece.type.bits != 0 &&
                                 piece.end - piece.start == change->unknown.end - change->unknown.start;
        change->last = isOneScalar ? piece.value : nullptr;
        change->type = piece.type;
      }
    }
    return grew;
  }

  /// The start of any round.
  Arrival generalise(const Arrival& entry) {
    Arrival any = entry;
    State& state = any.outcome.state;
    for (auto& [object, own] : changes)
      for (Change& change : own) {
        const Contents& old = memory.contentsOf(state, object);
        const Piece& place = change.unknown;
        memory.bytes.hide(*place.filling, Bytes::overlapping(old, place.start, place.end));
        memory.bytes.write(state.objects.change(object, old),
                           change.refined ? Piece{place.start, place.end, change.refined, change.type} : place);
        change.last = nullptr;
      }
    const bool isBounded = llvm::any_of(shape.bounds, [](const Bound& each) { return each.isOrdered; });
    earlierRounds = terms.unknown({isBounded ? HostOp::Input : HostOp::Lost, true}, Int);
    state.path = host.paths.assume(state.path, terms.negate(terms.less(earlierRounds, terms.constant(0))));
    for (const Term guard : refinedGuards) state.path = host.paths.assume(state.path, guard);
    for (const auto& [variable, value] : llvm::zip(entry.block->phis(), any.outcome.values)) {
      const auto counter = std::ranges::find(shape.counters, &variable, &Counter::variable);
      if (value && counter != shape.counters.end()) {
        value = terms.add(value, terms.apply(HostOp::Multiply, earlierRounds, strideOf(*counter)));
        if (variable.getType()->isIntegerTy() && !counter->step->hasNoSignedWrap())
          value = terms.wrap(value, -static_cast<int>(std::min(64U, variable.getType()->getIntegerBitWidth())));
        continue;
      }
      if (value) memory.escape(value);
      value = refinedVariables.contains(&variable) ? refinedVariables.at(&variable)
                                                   : memory.unknown(Lost, *variable.getType());
    }
    return any;
  }

  /// Gives whether any variable turns out to have one of a few values, as those that an option parser sets do.
  bool refine(const Arrival& entry, const Arrival& any, const Arrival& next) {
    LastAssignment last(host.terms, host.paths, firstOwnTerm, any.outcome.state.path, next.outcome.state.path);
    bool found = false;
    for (const auto& [variable, first, old, value] :
         llvm::zip(entry.block->phis(), entry.outcome.values, any.outcome.values, next.outcome.values))
      if (const Term refined = value && variable.getType()->isIntegerTy() ? last.among(first, old, value) : nullptr) {
        refinedVariables[&variable] = refined;
        found = true;
      }
    for (auto& [object, own] : changes)
      for (Change& change : own) {
        const Contents& before = memory.contentsOf(entry.outcome.state, object);
        const int64_t at = change.unknown.start;
        const Filling* filling = Bytes::overlapping(before, at, at + 1).front().filling;
        const auto overlaps = [&](const Change& other) {
          return other.unknown.start < change.unknown.end && at < other.unknown.end;
        };
        if (!change.last || change.type.kind != Scalar::Kind::Integer ||
            (filling && filling->kind == Filling::Kind::Unwritten) || llvm::count_if(own, overlaps) > 1)
          continue;
        if (const Term first = memory.bytes.read(before, at, change.type))
          change.refined = last.among(
              first, memory.bytes.read(*change.unknown.filling, terms.constant(at), change.type), change.last);
        found |= change.refined != nullptr;
      }
    refinedGuards = last.guards();
    return found;
  }

  /// That a round is run at all shows that the one before it passed the tests of the counters.
  void addEarlierTests(const Arrival& any, Frame::Round& round, const Checkpoint& start) {
    Term passed = terms.truth(true);
    const Term unknown = unknownsIn(earlierRounds).front();
    const Path from = sharedStart(any.outcome.state.path, round.repeat->outcome.state.path);
    for (Path guard = round.repeat->outcome.state.path; guard != from; guard = guard->earlier) {
      const auto parts = unknownsIn(guard->exact);
      if (llvm::is_contained(parts, unknown) &&
          llvm::all_of(parts, [&](Term each) { return each == unknown || each->serial <= firstOwnTerm; }))
        passed = terms.both(passed, terms.rewrite(guard->exact, [&](Term part) {
          return part == earlierRounds ? terms.add(part, -1) : nullptr;
        }));
    }
    const Term holds = terms.either(terms.negate(earlierRounds), passed);
    for (Arrival& exit : round.exits) exit.outcome.state.path = host.paths.assume(exit.outcome.state.path, holds);
    for (LoggedLaunch& launch : llvm::drop_begin(host.seen.launches, start.launches))
      launch.path = host.paths.assume(launch.path, holds);
  }

  size_t countEscapes() const {
    return llvm::count_if(memory.escaped(),
                          [&](ObjectId object) { return object < firstOwnObject || memory[object].global; });
  }

  std::vector<Arrival> summarise(const Arrival& entry, const Checkpoint& start) {
    std::vector<LoggedLaunch> exact = rollBack(start);
    firstOwnTerm = terms.now();
    for (bool isRefined = false; !host.isSpent(); rollBack(start)) {
      const Arrival any = generalise(entry);
      const size_t escapes = countEscapes();
      Frame::Round round = frame.runRegion(&loop, any);
      if (round.repeat && !isRefined) {
        for (const auto& [variable, value] : llvm::zip(entry.block->phis(), round.repeat->outcome.values))
          if (value && std::ranges::count(shape.counters, &variable, &Counter::variable) == 0) memory.escape(value);
        if (noteChanges(any.outcome.state, round.repeat->outcome.state) || countEscapes() != escapes) continue;
        isRefined = refine(entry, any, *round.repeat);
        if (isRefined) continue;
      }
      if (round.repeat) addEarlierTests(any, round, start);
      keepExactLaunches(std::move(exact), start);
      return std::move(round.exits);
    }
    return {};
  }

  /// The launches of the round that was really run are worth keeping where those of any round have lost a value.
  void keepExactLaunches(std::vector<LoggedLaunch> exact, const Checkpoint& start) {
    auto& launches = host.seen.launches;
    std::erase_if(exact, [&](const LoggedLaunch& real) {
      return llvm::none_of(llvm::drop_begin(launches, start.launches), [&](LoggedLaunch& general) {
        return general.location == real.location &&
               llvm::any_of(general.values(), [](const Term* value) { return (*value)->hasLost; });
      });
    });
    launches.insert(launches.begin() + static_cast<ptrdiff_t>(start.launches), exact.begin(), exact.end());
  }

  Frame& frame;
  Interpreter& host;
  Terms& terms;
  Memory& memory;
  const llvm::Loop& loop;
  const LoopShape& shape;
  ObjectId firstOwnObject = 0;
  uint32_t firstOwnTerm = terms.now(); ///< Later unknowns belong to one round.
  Term earlierRounds = nullptr;
  std::map<ObjectId, std::vector<Change>> changes;
  std::map<const llvm::PHINode*, Term> refinedVariables;
  std::vector<Term> refinedGuards;
};

std::vector<Arrival> Frame::runLoop(const llvm::Loop& loop, const Arrival& entry) {
  if (body.shapeOf(loop).mayLaunch) return LoopRun(*this, loop).run(entry);
  std::vector<Arrival> exits;
  const size_t exceptions = thrown.size();
  const uint64_t start = host.steps;
  if (host.failures.lookup(&loop) < MaxFailures) {
    if (host.within([&] { exits = LoopRun(*this, loop).run(entry); })) return exits;
    if (host.isSpent()) return {};
    if (host.steps - start > MaxPlainSteps) ++host.failures[&loop];
  }
  thrown.resize(exceptions);
  return LoopRun(*this, loop).skip(entry);
}

} // namespace smemlint::host
