#include "analyzer/host/values/contents.h"

#include <llvm/Support/MathExtras.h>

#include <bit>
#include <utility>

namespace smemlint::host {
namespace {

using Kind = Filling::Kind;

constexpr unsigned MaxChoiceDepth = 12;
/// Each join and each unknown call copies them.
constexpr size_t MaxHidden = 64;
/// So many are the elements of a matrix, and no settings.
constexpr unsigned MaxJoinedReals = 64;

uint64_t bitsOf(const Piece& piece) {
  if (piece.type.kind != Scalar::Kind::Real) return piece.value->integer();
  const Number value = piece.value->range.low;
  return piece.type.bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                               : std::bit_cast<uint64_t>(static_cast<double>(value));
}

bool isPlainNumber(const Piece& piece) {
  return piece.value && piece.value->isKnown() && !piece.value->pointer && piece.type.bits <= 64;
}

bool isAlike(const Piece& one, const Piece& other) {
  return one.value ? one == other
                   : one.filling == other.filling && (one.shift == other.shift || one.filling->kind == Kind::Zero);
}

/// Calls `visit` for each stretch in which neither side has a boundary.
void alongBoth(const Contents& first, const Contents& second,
               llvm::function_ref<void(const Piece&, const Piece&, int64_t, int64_t)> visit) {
  for (auto one = first.begin(), other = second.begin(); one != first.end() && other != second.end();) {
    const int64_t end = std::min(one->end, other->end);
    visit(*one, *other, std::max(one->start, other->start), end);
    if (one->end == end) ++one;
    if (other->end == end) ++other;
  }
}

} // namespace

Piece Bytes::filled(Kind kind, Origin origin, int64_t start, int64_t end) {
  return {.start = start,
          .end = end,
          .filling = kind == Kind::Zero ? &zero : &fillings.emplace_back(Filling{.kind = kind, .origin = origin})};
}

void Bytes::eachPointer(llvm::ArrayRef<Piece> pieces, llvm::function_ref<void(Term)> visit) {
  for (const Piece& piece : pieces) {
    if (piece.value && piece.value->hasPointer) visit(piece.value);
    // A visit may add to them.
    for (size_t at = 0, count = piece.filling ? piece.filling->hidden.size() : 0; at < count; ++at)
      visit(piece.filling->hidden[at]);
  }
}

void Bytes::hide(Filling& filling, llvm::ArrayRef<Piece> pieces) {
  eachPointer(pieces, [&](Term pointer) {
    if (llvm::is_contained(filling.hidden, pointer)) return;
    const bool hasRoom = filling.hidden.size() < MaxHidden;
    if (hasRoom) filling.hidden.push_back(pointer);
    if (filling.revealed || !hasRoom) reveal(pointer);
  });
}

llvm::ArrayRef<Piece> Bytes::overlapping(const Contents& contents, int64_t start, int64_t end) {
  const auto first = std::ranges::upper_bound(contents, start, {}, &Piece::end);
  const auto last = std::ranges::lower_bound(first, contents.end(), end, {}, &Piece::start);
  return {std::to_address(first), std::to_address(last)};
}

Term Bytes::fromBits(uint64_t bits, Scalar type) {
  if (type.kind != Scalar::Kind::Real) return terms.constant(llvm::SignExtend64(bits, 8 * type.bytes()));
  return terms.constant(type.bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                                        : std::bit_cast<double>(bits));
}

std::optional<uint8_t> Bytes::byteAt(const Contents& contents, int64_t at) {
  for (const Piece& piece : overlapping(contents, at, at + 1)) {
    if (piece.filling && piece.filling->kind == Kind::Zero) return 0;
    if (isPlainNumber(piece)) return bitsOf(piece) >> (8 * (at - piece.start));
  }
  return std::nullopt;
}

Term Bytes::read(Filling& filling, Term at, Scalar type) {
  if (filling.kind == Kind::Zero) return terms.constant(0);
  filling.observed = true;
  if (type.kind == Scalar::Kind::Pointer && !std::exchange(filling.revealed, true))
    llvm::for_each(filling.hidden, reveal);
  const std::tuple key(&filling, at->serial, (type.bits << 8U) | static_cast<unsigned>(type.kind));
  if (const Term known = values.lookup(key)) return known;
  if (filling.kind != Kind::Choice) return values[key] = terms.unknown(filling.origin, type);
  const auto side = [&](size_t index) {
    return read(*filling.sides[index].first, terms.add(at, filling.sides[index].second), type);
  };
  const Term first = side(0);
  return values[key] = terms.select(filling.condition, first, side(1));
}

Term Bytes::read(const Contents& contents, int64_t at, Scalar type) {
  const auto pieces = overlapping(contents, at, at + type.bytes());
  if (pieces.size() == 1) {
    const Piece& piece = pieces.front();
    if (piece.filling) return read(*piece.filling, terms.constant(at + piece.shift), type);
    const bool sameKind = (piece.type.kind == Scalar::Kind::Real) == (type.kind == Scalar::Kind::Real);
    if (piece.start == at && sameKind && piece.end == at + type.bytes()) return piece.value;
  }
  uint64_t bits = 0;
  for (int64_t index = 0; index < type.bytes(); ++index) {
    const auto byte = type.bits <= 64 ? byteAt(contents, at + index) : std::nullopt;
    if (!byte) return nullptr;
    bits |= uint64_t{*byte} << (8 * index);
  }
  return fromBits(bits, type);
}

void Bytes::appendCut(const Piece& piece, int64_t start, int64_t end, Contents& into) {
  start = std::max(start, piece.start);
  end = std::min(end, piece.end);
  if (start >= end) return;
  if (piece.filling || (start == piece.start && end == piece.end)) {
    into.push_back({start, end, piece.value, piece.type, piece.filling, piece.shift});
  } else if (isPlainNumber(piece)) {
    const Scalar type{.bits = static_cast<unsigned>(8 * (end - start))};
    into.push_back({start, end, fromBits(bitsOf(piece) >> (8 * (start - piece.start)), type), type});
  } else {
    hide(*into.emplace_back(filled(Kind::Unknown, Lost, start, end)).filling, piece);
  }
}

Contents Bytes::slice(const Contents& contents, int64_t start, int64_t end) {
  Contents part;
  for (const Piece& piece : overlapping(contents, start, end)) {
    if (piece.filling) piece.filling->observed = true;
    appendCut(piece, start, end, part);
  }
  return part;
}

void Bytes::write(Contents& contents, llvm::ArrayRef<Piece> part, int64_t distance) {
  if (part.empty()) return;
  const int64_t start = part.front().start + distance;
  const int64_t end = part.back().end + distance;
  const auto old = overlapping(contents, start, end);
  if (old.empty()) return;
  Contents fresh;
  appendCut(old.front(), -Farthest, start, fresh);
  for (Piece piece : part) {
    piece.start += distance;
    piece.end += distance;
    if (piece.filling) piece.shift -= distance;
    appendCut(piece, -Farthest, Farthest, fresh);
  }
  appendCut(old.back(), end, Farthest, fresh);
  const auto first = contents.begin() + (old.data() - contents.data());
  if (fresh.size() == old.size())
    std::ranges::copy(fresh, first);
  else
    contents.insert(contents.erase(first, first + static_cast<ptrdiff_t>(old.size())), fresh.begin(), fresh.end());
}

Piece Bytes::joinFillings(Term condition, const Piece& first, const Piece& second, int64_t start, int64_t end) {
  Piece piece = filled(Kind::Unknown, Lost, start, end);
  const uint8_t depth = std::max(first.filling->depth, second.filling->depth) + 1;
  if (depth <= MaxChoiceDepth) {
    first.filling->observed = second.filling->observed = true;
    *piece.filling = {.kind = Kind::Choice,
                      .depth = depth,
                      .condition = condition,
                      .sides = {{{first.filling, first.shift}, {second.filling, second.shift}}}};
  }
  hide(*piece.filling, {first, second});
  return piece;
}

Contents Bytes::join(Term condition, const Contents& whenTrue, const Contents& whenFalse) {
  Contents joined;
  unsigned reals = 0;
  const Filling* lostReals = nullptr;
  alongBoth(whenTrue, whenFalse, [&](const Piece& first, const Piece& second, int64_t start, int64_t end) {
    // A program that reads what it has not written is not ours to follow.
    const auto isUnwritten = [](const Piece& piece) { return piece.filling && piece.filling->kind == Kind::Unwritten; };
    const auto isWhole = [&](const Piece& piece) { return piece.value && piece.start == start && piece.end == end; };
    if (isAlike(first, second) || (isUnwritten(second) && (first.filling || isWhole(first))))
      return appendCut(first, start, end, joined);
    if (isUnwritten(first) && (second.filling || isWhole(second))) return appendCut(second, start, end, joined);
    if (first.filling && second.filling) return joined.push_back(joinFillings(condition, first, second, start, end));
    if (isWhole(first) || isWhole(second)) {
      const Scalar type = isWhole(first) ? first.type : second.type;
      if (type.kind == Scalar::Kind::Real && ++reals > MaxJoinedReals) {
        if (!lostReals || joined.back().filling != lostReals)
          lostReals = joined.emplace_back(filled(Kind::Unknown, Lost, start, end)).filling;
        joined.back().end = end;
        return hide(*joined.back().filling, {first, second});
      }
      const Term one = read(whenTrue, start, type);
      const Term other = read(whenFalse, start, type);
      if (one && other) return joined.push_back({start, end, terms.select(condition, one, other), type});
    }
    hide(*joined.emplace_back(filled(Kind::Unknown, Lost, start, end)).filling, {first, second});
  });
  return joined;
}

Contents Bytes::changes(const Contents& before, const Contents& after) {
  Contents changed;
  alongBoth(before, after, [&](const Piece& old, const Piece& now, int64_t start, int64_t end) {
    if (isAlike(old, now)) return;
    const bool isWhole = now.start == start && now.end == end;
    changed.push_back({start, end, now.value, isWhole ? now.type : Scalar{.bits = 0}, now.filling, now.shift});
  });
  return changed;
}

} // namespace smemlint::host
