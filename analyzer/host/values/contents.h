// What one object of the host's memory holds.
#pragma once

#include "analyzer/host/values/terms.h"

#include <llvm/ADT/SmallVector.h>

#include <deque>
#include <functional>

namespace smemlint::host {

struct Filling;

/// A scalar, or bytes that have no type until they are read.
struct Piece {
  int64_t start = 0;
  int64_t end = 0;
  Term value = nullptr;
  Scalar type;
  Filling* filling = nullptr;
  int64_t shift = 0; ///< The byte at `start` is the filling's byte at `start + shift`.

  bool operator==(const Piece&) const = default;
};

struct Filling {
  enum class Kind : uint8_t { Zero, Unwritten, Unknown, Choice };

  Kind kind = Kind::Unknown;
  uint8_t depth = 0;
  bool observed = false;
  bool revealed = false; ///< Something that may be one of the hidden pointers has been read.
  Origin origin;
  Term condition = nullptr;
  std::array<std::pair<Filling*, int64_t>, 2> sides; ///< Of a choice, each with its shift.
  llvm::SmallVector<Term, 0> hidden;                 ///< Pointers that may lie among its bytes.
};

/// In order, and without gaps, from before the object's start to beyond its end.
using Contents = std::vector<Piece>;

constexpr int64_t Farthest = ObjectSpan / 2;

/// Reads, changes and joins contents.
class Bytes {
public:
  /// `reveal` is told of each pointer that an unknown which was read may be equal to.
  Bytes(Terms& terms, std::function<void(Term)> reveal) : terms(terms), reveal(std::move(reveal)) {}

  Piece filled(Filling::Kind kind, Origin origin = Lost, int64_t start = -Farthest, int64_t end = Farthest);

  /// Notes that the filling may hold any pointer of these pieces. Those that it has no room for are revealed.
  void hide(Filling& filling, llvm::ArrayRef<Piece> pieces);
  static void eachPointer(llvm::ArrayRef<Piece> pieces, llvm::function_ref<void(Term)> visit);

  /// Null where the bytes belong to other scalars, which are not all known.
  Term read(const Contents& contents, int64_t at, Scalar type);
  Term read(Filling& filling, Term at, Scalar type);
  /// Nothing unless it is a known part of a number.
  static std::optional<uint8_t> byteAt(const Contents& contents, int64_t at);

  /// A scalar that is cut becomes unknown, unless it is a known number.
  Contents slice(const Contents& contents, int64_t start, int64_t end);
  /// `part` has no gaps, and is moved by `distance`.
  void write(Contents& contents, llvm::ArrayRef<Piece> part, int64_t distance = 0);

  Contents join(Term condition, const Contents& whenTrue, const Contents& whenFalse);
  /// Pieces of `after`, cut to where it differs from `before`.
  static Contents changes(const Contents& before, const Contents& after);

  static llvm::ArrayRef<Piece> overlapping(const Contents& contents, int64_t start, int64_t end);

private:
  Term fromBits(uint64_t bits, Scalar type);
  void appendCut(const Piece& piece, int64_t start, int64_t end, Contents& into);
  Piece joinFillings(Term condition, const Piece& first, const Piece& second, int64_t start, int64_t end);

  Terms& terms;
  std::function<void(Term)> reveal;
  std::deque<Filling> fillings;
  /// What has been read from them: by the serial of the offset, and the type.
  llvm::DenseMap<std::tuple<const Filling*, uint32_t, unsigned>, Term> values;
  Filling zero{.kind = Filling::Kind::Zero};
};

} // namespace smemlint::host
