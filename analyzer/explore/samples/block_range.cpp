#include "analyzer/explore/samples/block_range.h"

#include "analyzer/explore/samples/guard_solver.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace smemlint::explore {
namespace {

constexpr Number HugeExtent = 1 << 20;
constexpr Number UsualSize = 256;
/// A guard that refuses one of these says more than that a size is positive.
constexpr Number Probes[] = {33, 96, 100, 1000, 1024, HugeExtent};

HostExpression apply(HostOp op, const HostExpression& left, Number right) {
  return hostOperation(op, {left, hostConstant(right)});
}
HostExpression atMost(const HostExpression& value, Number most) { return apply(HostOp::Less, value, most + 1); }
HostExpression atLeast(const HostExpression& value, Number least) { return hostNot(apply(HostOp::Less, value, least)); }

class BlockSearch {
public:
  explicit BlockSearch(const Launch& launch)
      : threads(hostOperation(HostOp::Multiply,
                              {hostOperation(HostOp::Multiply, {launch.block[0], launch.block[1]}), launch.block[2]})),
        constraints(launch.guards) {
    for (const HostExpression& extent : launch.block) constraints.push_back(atLeast(extent, 1));
    for (const HostExpression& constraint : constraints)
      for (const HostNode* variable : unknownsOf(constraint))
        if (std::ranges::find(variables, variable) == variables.end()) variables.push_back(variable);
  }

  void require(const HostExpression& constraint) { constraints.push_back(constraint); }

  std::optional<Bindings> find(const std::vector<HostExpression>& further, Number near) {
    std::vector<HostExpression> all = constraints;
    all.insert(all.end(), further.begin(), further.end());
    Bindings wanted;
    for (const HostNode* variable : variables) wanted[variable] = near;
    const std::vector telling(variables.size(), true);
    auto found =
        solver.satisfy(all, variables, wanted, known ? std::optional(Foothold{*known, telling}) : std::nullopt);
    if (!known) known = found;
    return found;
  }

  /// Halves the distance between a block that was found and the limit.
  Bindings extreme(Bindings best, Number limit) {
    const Number direction = limit > evaluate(threads, best) ? 1 : -1;
    for (Number aim = limit; direction * (limit - evaluate(threads, best)) > 0;) {
      if (auto better = find({direction > 0 ? atLeast(threads, aim) : atMost(threads, aim)}, aim))
        best = std::move(*better);
      else
        limit = aim - direction;
      aim = limit - (direction * std::floor(std::fabs(limit - evaluate(threads, best)) / 2));
    }
    return best;
  }

  const HostExpression threads;

private:
  std::vector<HostExpression> constraints;
  std::vector<const HostNode*> variables;
  GuardSolver solver;
  std::optional<Bindings> known;
};

} // namespace

bool acceptsBlocks(const Launch& launch) {
  BlockSearch search(launch);
  const auto own = unknownsOf(search.threads);
  const auto isOwn = [&](const HostNode* variable) { return std::ranges::find(own, variable) != own.end(); };
  if (own.empty() || std::ranges::count(own, HostOp::Lost, &HostNode::op) > 0) return false;
  bool isChecked = false;
  for (const HostExpression& guard : launch.guards) {
    const auto variables = unknownsOf(guard);
    // A check that was not followed may refuse any size.
    for (const HostNode* variable : variables)
      for (const HostExpression& source : variable->operands)
        if (!isOwn(variable) && std::ranges::any_of(unknownsOf(source), isOwn)) return false;
    const auto refuses = [&](Number size) { return evaluate(guard, {{variables.front(), size}}) == 0; };
    isChecked |= variables.size() == 1 && isOwn(variables.front()) && std::ranges::any_of(Probes, refuses);
  }
  return isChecked || !search.find({atLeast(search.threads, MaxBlockThreads + 1)}, HugeExtent);
}

std::vector<Launch> withTellingBlocks(const Launch& launch, std::optional<unsigned> launchBound) {
  if (!acceptsBlocks(launch)) return {};
  BlockSearch search(launch);
  const HostExpression& threads = search.threads;
  const Number most = launchBound.value_or(MaxBlockThreads);
  search.require(atMost(threads, most));
  search.require(atMost(launch.block[2], 64));
  const auto usual = search.find({}, UsualSize);
  if (!usual) return {};
  const HostExpression partWarp = apply(HostOp::Remainder, threads, WarpSize);
  const HostExpression otherBits = hostOperation(HostOp::BitAnd, {threads, apply(HostOp::Subtract, threads, 1)});
  auto uneven = search.find({partWarp, atLeast(threads, WarpSize)}, 100);
  if (!uneven) uneven = search.find({partWarp, otherBits}, 24);

  std::vector<Launch> launches;
  std::set<Dim3> seen;
  for (const auto& values : {std::optional(search.extreme(*usual, 1)), std::optional(search.extreme(*usual, most)),
                             uneven, search.find({hostNot(partWarp), otherBits}, 96)}) {
    Dim3 block{};
    for (unsigned axis = 0; values && axis < 3; ++axis) block[axis] = toInteger(evaluate(launch.block[axis], *values));
    if (!values || !seen.insert(block).second) continue;
    Launch& one = launches.emplace_back(launch);
    one.standing = std::max(one.standing, Launch::Standing::OnSomeInput);
    one.example = *values;
    for (unsigned axis = 0; axis < 3; ++axis) {
      one.guards.push_back(apply(HostOp::Equal, launch.block[axis], block[axis]));
      one.block[axis] = hostConstant(block[axis]);
    }
  }
  return launches;
}

} // namespace smemlint::explore
