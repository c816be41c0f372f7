// Lists the barriers, waits and wait counts that might order a finding's accesses.
#include "analyzer/model/sorting.h"
#include "rules/common/editing.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace smemlint::rules {
namespace {

using Kind = Statement::Kind;
using Chain = std::vector<const Statement*>;

constexpr size_t MaxPairs = 3;
constexpr size_t MaxGaps = 6;
constexpr size_t MaxOwnBarriers = 2;

struct Spot {
  const Statement* statement;
  Side side;
  size_t loops;
};

std::string asmOf(std::string_view code) { return fmt::format(R"(asm volatile("{};" ::: "memory");)", code); }

/// The statements around a place, from the kernel's outermost through every call.
Chain chainOf(const Outline& outline, const Place& place) {
  std::vector<Location> frames(place.callers.rbegin(), place.callers.rend());
  frames.push_back(place.at);
  Chain chain;
  for (const Location& frame : frames) {
    Chain own;
    for (auto next = outline.statements.lower_bound({frame.file}); next != outline.statements.upper_bound(frame);
         ++next)
      if (frame < next->second.end) own.push_back(&next->second);
    // A lambda's text lies inside a statement that does not run it.
    std::ranges::copy_if(own, std::back_inserter(chain),
                         [&](const Statement* each) { return each->function == own.back()->function; });
  }
  return chain;
}

/// nvcc rejects a barrier in code that it also compiles for the host.
std::vector<std::string> forDeviceOnly(const Statement& beside, std::vector<std::string> added) {
  if (!beside.runsOnHost) return added;
  added.insert(added.begin(), "#ifdef __CUDA_ARCH__");
  added.emplace_back("#endif");
  return added;
}

class Proposer {
public:
  Proposer(const RacePlaces& pair, const SourceText& source)
      : source(source), first(chainOf(source.outline, pair.first)), second(chainOf(source.outline, pair.second)) {
    size_t shared = std::ranges::mismatch(first, second).in1 - first.begin();
    if (pair.loop) shared = enterLoop(*pair.loop, shared);
    for (size_t depth = shared; depth < std::max(first.size(), second.size()); ++depth) {
      // A wait belongs as late as it can be, and a barrier after what it publishes.
      if (pair.missing == Missing::WarpBarrierBeforeArrival) addGap(first, depth, Side::After);
      addGap(second, depth, Side::Before);
      addGap(first, depth, Side::After);
    }
    sortStably(gaps, &Spot::loops);
    if (gaps.size() > MaxGaps) gaps.resize(MaxGaps);
  }

  std::vector<Proposal> proposalsFor(Missing missing) {
    switch (missing) {
    case Missing::WarpBarrierBeforeArrival:
    case Missing::WarpBarrier: insertInGaps({"__syncwarp();"}); [[fallthrough]];
    case Missing::BlockBarrier:
      insertInGaps({"__syncthreads();"});
      repeatOwnBarriers();
      break;
    case Missing::ClusterBarrier:
      repeatOwnBarriers();
      insertInGaps({asmOf("barrier.cluster.arrive; barrier.cluster.wait")});
      break;
    case Missing::CopyWait:
      lowerWaitCounts();
      insertWait(usesPipeline() ? "__pipeline_wait_prior(0);" : asmOf("cp.async.wait_all"));
      break;
    case Missing::FormalProxyFence:
    case Missing::ProxyFenceToRefill:
    case Missing::ProxyFence: insertWait(asmOf("fence.proxy.async")); break;
    case Missing::BulkWait: insertWait(asmOf("cp.async.bulk.wait_group.read 0")); break;
    case Missing::MmaWait: insertWait(asmOf("wgmma.wait_group.sync.aligned 0")); break;
    // Which flag or which phase was meant is for the author to say.
    case Missing::Fence:
    case Missing::ClusterScope:
    case Missing::ProductCommit:
    case Missing::StoreWait:
    case Missing::BarrierWait: break;
    }
    return std::move(proposals);
  }

private:
  /// Gives the depth of the statements in the loop's body.
  size_t enterLoop(const Location& loop, size_t shared) {
    std::optional<size_t> found;
    for (size_t depth = 0; depth < shared; ++depth)
      if (first[depth]->kind == Kind::Loop && (!found || first[*found]->begin.line != loop.line)) found = depth;
    if (!found) return shared > 0 ? shared - 1 : 0;
    const auto last = source.outline.statements.find(*first[*found]->lastInBody);
    if (last != source.outline.statements.end() && last->second.kind != Kind::Jump)
      gaps.push_back({&last->second, Side::After, loopsAround(first, *found + 1)});
    return *found + 1;
  }

  static size_t loopsAround(const Chain& chain, size_t depth) {
    return std::count_if(chain.begin(), chain.begin() + static_cast<ptrdiff_t>(depth),
                         [](const Statement* each) { return each->kind == Kind::Loop; });
  }

  /// Nobody expects a sum of vectors to wait for the block.
  bool isInOperator(const Statement& statement) const {
    constexpr std::string_view Word = "operator";
    Location name = statement.function;
    name.length = Word.size() + 2;
    const std::string_view text = source.lines.at(name);
    return text.starts_with(Word) && text.find_first_of("+-*/%&|^<>=[", Word.size()) != std::string_view::npos;
  }

  void addGap(const Chain& chain, size_t depth, Side side) {
    if (depth >= chain.size() || (side == Side::After && chain[depth]->kind == Kind::Jump)) return;
    if (isInOperator(*chain[depth])) return;
    if (std::ranges::none_of(gaps, [&](const Spot& gap) { return gap.statement == chain[depth] && gap.side == side; }))
      gaps.push_back({chain[depth], side, loopsAround(chain, depth)});
  }

  /// Those in the functions that lead to the two accesses, the nearest before the later access first.
  Chain statementsOf(Kind kind) const {
    Chain found;
    for (const auto& [begin, statement] : source.outline.statements) {
      const auto sharesFunction = [&](const Statement* each) { return each->function == statement.function; };
      if (statement.kind == kind &&
          (std::ranges::any_of(first, sharesFunction) || std::ranges::any_of(second, sharesFunction)))
        found.push_back(&statement);
    }
    const auto comesLater = [&](const Statement* each) {
      return std::ranges::none_of(second, [&](const Statement* access) {
        return access->function == each->function && each->begin < access->begin;
      });
    };
    std::ranges::reverse(found);
    sortStably(found, comesLater);
    return found;
  }

  std::string textOf(const Statement& statement) const {
    if (statement.begin.line != statement.end.line) return "";
    Location whole = statement.begin;
    whole.length = statement.end.column - whole.column;
    return std::string(source.lines.at(whole));
  }

  bool usesPipeline() const {
    return std::ranges::any_of(first, [&](const Statement* each) { return textOf(*each).starts_with("__pipeline_"); });
  }

  void insert(const Statement& statement, Side side, const std::vector<std::string>& added) {
    std::vector<std::string> quoted;
    quoted.reserve(added.size());
    for (const std::string& each : added) quoted.push_back("'" + each.substr(0, each.find_last_not_of(';') + 1) + "'");
    Location at = side == Side::Before ? statement.begin : statement.end;
    if (side == Side::After) --at.column;
    proposals.push_back({.location = at,
                         .message = fmt::format("inserting {} {} this statement", fmt::join(quoted, " and "),
                                                side == Side::Before ? "before" : "after"),
                         .edits = insertBeside(source, statement, side, forDeviceOnly(statement, added))});
  }

  void insertInGaps(const std::vector<std::string>& added) {
    for (const Spot& gap : gaps) insert(*gap.statement, gap.side, added);
  }

  /// Where only some threads come, the kernel's own named barrier or group can do what a block barrier cannot.
  void repeatOwnBarriers() {
    std::vector<std::string> texts;
    for (const Statement* barrier : statementsOf(Kind::Barrier))
      if (const std::string text = textOf(*barrier); !text.empty() && text != "__syncthreads();" &&
                                                     text != "__syncwarp();" && std::ranges::count(texts, text) == 0)
        texts.push_back(text);
    for (size_t index = 0; index < std::min(texts.size(), MaxOwnBarriers); ++index) insertInGaps({texts[index]});
  }

  /// Other threads learn of a wait only through a barrier after it.
  void insertWait(const std::string& wait) {
    const Chain barriers = statementsOf(Kind::Barrier);
    for (size_t index = 0; index < std::min(barriers.size(), MaxGaps); ++index)
      insert(*barriers[index], Side::Before, {wait});
    insertInGaps({wait});
    insertInGaps({wait, "__syncthreads();"});
  }

  /// "3" gives "2", "Depth - 1" gives "Depth - 2", and "Depth" gives "Depth - 1".
  static std::optional<std::string> lowered(const std::string& count, unsigned by) {
    const size_t digits = count.find_last_not_of("0123456789") + 1;
    const std::string_view head = trimmed(std::string_view(count).substr(0, digits));
    unsigned number = 0;
    std::from_chars(count.data() + digits, count.data() + count.size(), number);
    if (head.empty()) return number >= by ? std::optional(std::to_string(number - by)) : std::nullopt;
    if (digits < count.size() && head.ends_with('-')) return count.substr(0, digits) + std::to_string(number + by);
    return fmt::format("{} - {}", asOperand(count, false), by);
  }

  void lowerWaitCounts() {
    for (const unsigned by : {1U, 2U})
      for (const Statement* wait : statementsOf(Kind::CopyWait))
        if (const auto count = wait->count ? lowered(std::string(source.lines.at(*wait->count)), by) : std::nullopt)
          proposals.push_back({.location = *wait->count,
                               .message = fmt::format("leaving only {} groups pending here", *count),
                               .edits = {{*wait->count, *count}}});
  }

  const SourceText& source;
  Chain first;
  Chain second;
  std::vector<Spot> gaps;
  std::vector<Proposal> proposals;
};

} // namespace

std::vector<Proposal> proposeOrderings(const Finding& finding, const SourceText& source) {
  std::vector<Proposal> all;
  for (size_t index = 0; index < std::min(finding.pairs.size(), MaxPairs); ++index)
    for (Proposal& proposal : Proposer(finding.pairs[index], source).proposalsFor(finding.pairs.front().missing))
      if (std::ranges::none_of(all, [&](const Proposal& known) { return known.edits == proposal.edits; }))
        all.push_back(std::move(proposal));
  return all;
}

} // namespace smemlint::rules
