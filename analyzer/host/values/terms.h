// Builds host expressions so that equal ones are one node, simplified and with bounds.
//
// An integer is held as its signed value, and a truth value as 0 or 1. An address is a number too: each object has a
// stretch of its own, far above what programs count to.
#pragma once

#include "analyzer/host/values/range.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <deque>
#include <optional>

namespace llvm {
class GlobalValue;
} // namespace llvm

namespace smemlint::host {

struct Node;
using Term = const Node*;

/// What makes a value unknown for lack of a definition.
struct Cause {
  const llvm::GlobalValue* undefined = nullptr; ///< The variable that it is, or the function that gives it.
  bool hasSideEffect = false;                   ///< Some other function may have changed it, without being given it.

  bool operator==(const Cause&) const = default;
};

struct Node : HostNode {
  Range range;
  const void* source = nullptr; ///< Of a named value.
  Cause cause;
  uint32_t serial = 0;  ///< Its place in the order of creation, from 1.
  uint32_t newest = 0;  ///< The serial of the newest unknown that it rests on, or 0.
  uint16_t choices = 0; ///< If it only selects among a few known values, their number.
  bool whole = false;
  bool pointer = false;
  // What it rests on.
  bool hasPointer = false;
  bool hasLost = false;
  bool hasIncidental = false; ///< An unknown such as a status or a loop's round, of which guards tell little.

  Term operand(size_t index) const { return static_cast<Term>(operands[index].get()); }
  bool isKnown() const { return range.isSingle(); }
  bool is(Number number) const { return isKnown() && range.low == number; }
  int64_t integer() const { return toInteger(range.low); }
  bool isTruth() const { return whole && Range{0, 1}.holds(range); }
  /// `x` for `!x`, and otherwise null.
  Term negated() const {
    return op == HostOp::Equal && operand(1)->op == HostOp::Constant && operand(1)->is(0) ? operand(0) : nullptr;
  }
};

/// How a value is to be read.
struct Scalar {
  enum class Kind : uint8_t { Integer, Real, Pointer };

  Kind kind = Kind::Integer;
  unsigned bits = 32;

  int64_t bytes() const { return (bits + 7) / 8; }
  auto operator<=>(const Scalar&) const = default;
};

constexpr Scalar Flag{.bits = 1};
constexpr Scalar Int{.bits = 32};
constexpr Scalar Size{.bits = 64};
constexpr Scalar Pointer{.kind = Scalar::Kind::Pointer, .bits = 64};

struct Origin {
  HostOp op = HostOp::Lost;
  bool incidental = false;
  Cause cause;

  bool operator==(const Origin& other) const { return op == other.op && incidental == other.incidental; }
};

constexpr Origin Input{HostOp::Input};
constexpr Origin Unseen{HostOp::Unseen};
constexpr Origin Lost{HostOp::Lost, true};

constexpr int64_t FirstAddress = int64_t{0x2EED} << 48;
constexpr int64_t ObjectSpan = int64_t{1} << 36;
constexpr int64_t MaxObjects = int64_t{1} << 20;

class Terms {
public:
  Term constant(Number value);
  Term truth(bool value) { return constant(value ? 1 : 0); }
  /// `from` is what it was computed from.
  Term unknown(Origin origin, Scalar type, llvm::ArrayRef<Term> from = {});
  /// The same unknown whenever it is asked for with the same term.
  Term standIn(Term term, Origin origin, Scalar type);
  /// Makes a known value a variable, which an option can then pin. `source` tells the variable from others.
  Term named(Term value, const void* source);
  /// A known value without what it was computed from.
  Term plain(Term value) { return value->isKnown() ? constant(value->range.low) : value; }

  Term apply(HostOp op, Term left, Term right = nullptr, Number literal = 0);
  Term add(Term left, Term right) { return apply(HostOp::Add, left, right); }
  Term add(Term left, int64_t right) { return add(left, constant(right)); }
  Term less(Term left, Term right) { return apply(HostOp::Less, left, right); }
  Term equal(Term left, Term right) { return apply(HostOp::Equal, left, right); }
  Term wrap(Term value, int bits) { return apply(HostOp::Wrap, value, nullptr, bits); }
  Term select(Term condition, Term whenTrue, Term whenFalse);
  Term negate(Term condition) { return equal(condition, constant(0)); }
  Term truthOf(Term value) { return value->isTruth() ? value : negate(negate(value)); }
  Term both(Term left, Term right);
  Term either(Term left, Term right);

  /// Rebuilds a term from the top down. Where `replace` gives a term for a part, that part is not entered.
  Term rewrite(Term term, llvm::function_ref<Term(Term)> replace);

  /// Unknowns that are made later have a higher serial.
  uint32_t now() const { return nodes.size(); }
  HostExpression expression(Term term) const { return nodes[term->serial - 1]; }

private:
  using Key = std::tuple<unsigned, Term, Term, Term>;

  Term keep(Node node, llvm::ArrayRef<Term> operands);
  Term intern(HostOp op, llvm::ArrayRef<Term> operands, Number literal, Range range);
  Term simplify(HostOp op, Term left, Term right, Number literal);
  Term simplifySum(HostOp op, Term left, Term right);
  Term rewrite(Term term, llvm::function_ref<Term(Term)> replace, llvm::DenseMap<Term, Term>& done);

  std::deque<std::shared_ptr<const Node>> nodes;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, Term> constants;
  /// Serials, by the hash of the key. A later one with the same hash takes the next free number.
  llvm::DenseMap<uint32_t, uint32_t> operations;
  llvm::DenseMap<Key, Term> lostOperations;
  llvm::DenseMap<Term, Term> standIns;
};

/// Calls `visit` once for each part of the term that `visit` lets it come to, by giving true for those above it.
void walk(Term term, llvm::function_ref<bool(Term)> visit);

std::vector<Term> unknownsIn(Term term);

} // namespace smemlint::host
