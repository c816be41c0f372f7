// Host expressions as a flat list, so that trying a value for one variable recomputes only what depends on it.
#pragma once

#include "analyzer/model/host_expression.h"

#include <llvm/ADT/Hashing.h>

#include <array>
#include <map>
#include <span>

namespace smemlint::explore {

llvm::hash_code hashOf(Number value);

class HostTape {
public:
  using Index = uint32_t;

  /// Follows its operands in the list. Equal subexpressions share one entry.
  struct Entry {
    HostOp op = HostOp::Constant;
    std::array<Index, 3> operands{};
    const HostNode* variable = nullptr; ///< For an unknown.
    Number literal = 0;
    Number value = 0;
    llvm::hash_code shape{}; ///< Equal for equal expressions, in any list.
    /// How many comparisons must change for the value to be false, and to be true.
    std::array<unsigned, 2> distance{};
  };

  explicit HostTape(Bindings pinned);

  Index add(const HostExpression& expression);
  const Entry& operator[](Index index) const { return entries[index]; }

  /// All that `roots` rest on, themselves included, in the list's order.
  std::vector<Index> below(std::span<const Index> roots) const;
  /// Those of `among` that rest on `variable`, in the list's order.
  std::vector<Index> above(Index variable, std::span<const Index> among) const;

  /// Gives the variables among `needed` their values, and computes the rest.
  void bind(std::span<const Index> needed, const Bindings& bindings);
  /// Sets a variable and brings `dependents` up to date. Returns how many had to be computed.
  size_t change(Index variable, Number value, std::span<const Index> dependents);

private:
  void set(Index variable, Number value);
  Index intern(Entry entry);
  void compute(Entry& entry) const;

  Bindings pinned;
  mutable std::vector<uint8_t> marks; ///< Only to spare `below` and `above` an allocation.
  uint64_t changes = 0;
  std::vector<uint64_t> changedAt; ///< For each entry.
  std::vector<Entry> entries;      ///< The first is the constant 0, and stands for absent operands.
  std::unordered_map<HostExpression, Index> added;
  std::map<std::tuple<HostOp, std::array<Index, 3>, const HostNode*, Number>, Index> interned;
};

} // namespace smemlint::explore
