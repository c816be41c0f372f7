// Host expressions as a flat list, so that trying a value for one variable recomputes only what depends on it.
#pragma once

#include "analyzer/model/host_expression.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/SmallVector.h>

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

  /// Gives the variables among `needed` their values, and computes the rest. Only these entries are then kept up to
  /// date.
  void bind(std::span<const Index> needed, const Bindings& bindings);
  /// Those of them that rest on `variable`.
  std::vector<Index> above(Index variable);
  /// Sets a variable and brings them up to date. Returns how many had to be computed.
  size_t change(Index variable, Number value);

private:
  void set(Index variable, Number value);
  Index intern(Entry entry);
  void compute(Entry& entry) const;
  /// Visits in order the users of `start`, and of each entry that `visit` gives true for.
  template <class Visit> void propagate(Index start, Visit visit);

  Bindings pinned;
  std::vector<llvm::SmallVector<Index, 2>> users; ///< For each entry.
  llvm::BitVector bound;
  llvm::BitVector pending;    ///< Only for `propagate`, which leaves it clear.
  std::vector<Entry> entries; ///< The first is the constant 0, and stands for absent operands.
  std::unordered_map<HostExpression, Index> added;
  std::map<std::tuple<HostOp, std::array<Index, 3>, const HostNode*, Number>, Index> interned;
};

} // namespace smemlint::explore
