// Loads, stores, copies, and forgetting what an object holds.
#include "analyzer/host/memory.h"
#include "analyzer/model/host_marks.h"

#include <numeric>

namespace smemlint::host {
namespace {

using Kind = Object::Kind;

constexpr int64_t MaxTableEntries = 64;
constexpr int64_t MaxText = 1024;

/// What an index is multiplied by, and where index 0 lies.
std::pair<int64_t, int64_t> strideOf(Term offset) {
  if (offset->isKnown()) return {0, offset->integer()};
  if (offset->op == HostOp::Add) {
    const auto [left, leftStart] = strideOf(offset->operand(0));
    const auto [right, rightStart] = strideOf(offset->operand(1));
    return {std::gcd(left, right), leftStart + rightStart};
  }
  const bool scales = offset->op == HostOp::Multiply && offset->operand(1)->isKnown();
  return {scales ? std::max<int64_t>(1, std::abs(offset->operand(1)->integer())) : 1, 0};
}

int64_t clamped(Number offset) { return toInteger(std::clamp<Number>(offset, -Farthest, Farthest)); }

bool isLibraryVariable(const Object& object) {
  const auto* variable = llvm::dyn_cast_or_null<llvm::GlobalVariable>(object.global);
  return variable && variable->isDeclaration() && variable->hasAttribute(mark::Library) && !variable->isThreadLocal();
}

/// The function that the bytes were given to stays their cause.
Cause afterSideEffect(llvm::ArrayRef<Piece> pieces, const llvm::GlobalValue* function) {
  for (const Piece& piece : pieces)
    if (const Cause earlier = piece.filling ? piece.filling->origin.cause : Cause(); earlier.undefined)
      return {earlier.undefined, earlier.hasSideEffect || earlier.undefined != function};
  return {nullptr, true};
}

} // namespace

// An index that is not known selects among the entries of a short table.
Term Memory::lookUp(State& state, const Target& target, Scalar type) {
  const Contents& contents = contentsOf(state, *target.object);
  const auto size = objects[*target.object].size;
  const Range range =
      paths.rangeOf(state.path, target.offset).within(size ? Range{0, Number(*size - type.bytes())} : Range{});
  const auto pieces = Bytes::overlapping(contents, clamped(range.low), clamped(range.high + type.bytes()));
  if (pieces.size() == 1 && pieces.front().filling)
    return bytes.read(*pieces.front().filling, terms.add(target.offset, pieces.front().shift), type);
  if (target.offset->op == HostOp::Select && target.offset->choices != 0) {
    const Term first = loadFrom(state, {target.condition, target.object, target.offset->operand(1)}, type);
    return terms.select(target.offset->operand(0), first,
                        loadFrom(state, {target.condition, target.object, target.offset->operand(2)}, type));
  }
  const auto [stride, start] = strideOf(target.offset);
  if (range.high - range.low >= MaxTableEntries * stride) return nullptr;
  Term value = nullptr;
  const int64_t low = clamped(range.low);
  for (int64_t at = low + ((((start - low) % stride) + stride) % stride); at <= range.high; at += stride, ++work) {
    const Term entry = bytes.read(contents, at, type);
    if (!entry) return nullptr;
    value = value ? terms.select(terms.less(target.offset, terms.constant(at)), value, entry) : entry;
  }
  // The program reads no entry that the table lacks.
  for (const Term outside :
       {terms.less(target.offset, terms.constant(range.low)), terms.less(terms.constant(range.high), target.offset)})
    if (value && target.condition->is(1) && !paths.decide(state.path, outside))
      state.path = paths.assume(state.path, terms.negate(outside));
  return value;
}

Term Memory::loadFrom(State& state, const Target& target, Scalar type) {
  // Such as optarg, which changes with any call.
  if (isLibraryVariable(objects[*target.object])) return terms.unknown({HostOp::Input, true}, type);
  const Contents& contents = contentsOf(state, *target.object);
  const bool isKnown = target.offset->isKnown();
  const int64_t at = isKnown ? clamped(target.offset->range.low) : -Farthest;
  if (const Term value = isKnown ? bytes.read(contents, at, type) : lookUp(state, target, type)) return value;
  if (type.kind == Scalar::Kind::Pointer)
    Bytes::eachPointer(Bytes::overlapping(contents, at, isKnown ? at + type.bytes() : Farthest),
                       [&](Term pointer) { escape(pointer); });
  return terms.unknown(Lost, type);
}

Term Memory::load(State& state, Term pointer, Scalar type) {
  Term value = nullptr;
  for (const Target& target : resolve(state, pointer)) {
    if (!target.object) continue;
    const Term own = loadFrom(state, target, type);
    value = value ? terms.select(target.condition, own, value) : own;
  }
  return value ? value : terms.unknown(Lost, type);
}

Term Memory::load(State& state, Term pointer, llvm::Type& type) {
  if (const auto scalar = scalarOf(type)) return load(state, pointer, *scalar);
  Contents contents{bytes.filled(Filling::Kind::Unwritten)};
  bytes.write(contents, take(state, pointer, layout.getTypeStoreSize(&type)));
  return allocate({.kind = Kind::Value, .initial = std::move(contents)});
}

Contents Memory::take(const State& state, Term pointer, int64_t length) {
  Contents part;
  for (const auto& [condition, object, offset] : resolve(state, pointer)) {
    if (!object) continue;
    const Contents& contents = contentsOf(state, *object);
    Contents own{bytes.filled(Filling::Kind::Unknown)};
    if (const int64_t start = clamped(offset->range.low); offset->isKnown())
      bytes.write(own, bytes.slice(contents, start, start + length), -start);
    else
      bytes.hide(*own.front().filling, contents);
    work += own.size();
    part = part.empty() ? std::move(own) : bytes.join(condition, own, part);
  }
  return bytes.slice(part.empty() ? Contents{bytes.filled(Filling::Kind::Unknown)} : part, 0, length);
}

void Memory::blur(State& state, const Target& target, Number length, Origin origin, llvm::ArrayRef<Piece> written) {
  const Range range = paths.rangeOf(state.path, target.offset);
  const int64_t start = clamped(range.low);
  const int64_t end = clamped(range.high + length);
  if (start >= end || objects[*target.object].isConstant) return;
  const Contents& old = contentsOf(state, *target.object);
  const Piece fresh = bytes.filled(Filling::Kind::Unknown, origin, start, end);
  bytes.hide(*fresh.filling, Bytes::overlapping(old, start, end));
  bytes.hide(*fresh.filling, written);
  work += old.size() / 8;
  bytes.write(state.objects.change(*target.object, old), fresh);
}

void Memory::put(State& state, Term pointer, const Contents& part) {
  if (part.empty()) return;
  const Targets targets = resolve(state, pointer);
  const bool alone = llvm::count_if(targets, [](const Target& each) { return each.object.has_value(); }) == 1;
  for (const Target& target : targets) {
    if (!target.object || objects[*target.object].isConstant) continue;
    const ObjectId object = *target.object;
    // C++ lets no real be stored over an object of another type, and a foreign object may be any that has escaped.
    if (part.size() > 1 || !part.front().value || part.front().type.kind != Scalar::Kind::Real)
      if (const bool isForeign = objects[object].kind == Kind::Foreign; isForeign || objects[object].escaped)
        forgetEscaped(state, Lost, [&](ObjectId other) {
          return other != object && (isForeign || objects[other].kind == Kind::Foreign);
        });
    if (!target.offset->isKnown()) {
      blur(state, target, part.back().end, Lost, part);
    } else if (const Contents& old = contentsOf(state, object); alone) {
      work += old.size() / 64;
      bytes.write(state.objects.change(object, old), part, clamped(target.offset->range.low));
    } else {
      Contents changed = old;
      work += old.size();
      bytes.write(changed, part, clamped(target.offset->range.low));
      state.objects.set(object, bytes.join(target.condition, changed, old));
    }
  }
}

void Memory::store(State& state, Term pointer, Term value, Scalar type) {
  put(state, pointer, {{0, type.bytes(), value, type}});
}

void Memory::store(State& state, Term pointer, Term value, llvm::Type& type) {
  if (const auto scalar = scalarOf(type)) return store(state, pointer, value, *scalar);
  put(state, pointer, take(state, value, layout.getTypeStoreSize(&type)));
}

void Memory::copy(State& state, Term to, Term from, Term length) {
  const Range range = paths.rangeOf(state.path, length);
  const int64_t most = range.low < 0 ? Farthest : clamped(range.high);
  Contents part = take(state, from, most);
  if (!range.isSingle() && !part.empty()) {
    const Piece some = bytes.filled(Filling::Kind::Unknown, Lost, 0, most);
    bytes.hide(*some.filling, part);
    for (const Target& target : resolve(state, to))
      if (target.object) bytes.hide(*some.filling, contentsOf(state, *target.object));
    part = {some};
  }
  put(state, to, part);
}

void Memory::fill(State& state, Term pointer, Term length, Filling::Kind kind, Origin origin) {
  const Range range = paths.rangeOf(state.path, length);
  const int64_t most = range.low < 0 ? Farthest : clamped(range.high);
  if (most == 0) return;
  const Piece piece = bytes.filled(range.isSingle() ? kind : Filling::Kind::Unknown, origin, 0, most);
  for (const auto& [condition, object, offset] : resolve(state, pointer))
    if (object && piece.filling->kind == Filling::Kind::Unknown)
      bytes.hide(*piece.filling, Bytes::overlapping(contentsOf(state, *object), clamped(offset->range.low),
                                                    clamped(offset->range.high + most)));
  put(state, pointer, {piece});
}

std::optional<std::string> Memory::textAt(const State& state, Term pointer) {
  const Targets targets = resolve(state, pointer);
  if (targets.size() != 1 || !targets.front().object || !targets.front().offset->isKnown()) return std::nullopt;
  std::string text;
  for (int64_t at = 0; at < MaxText; ++at) {
    const auto letter =
        Bytes::byteAt(contentsOf(state, *targets.front().object), targets.front().offset->integer() + at);
    if (!letter) break;
    if (*letter == 0) return text;
    text += static_cast<char>(*letter);
  }
  return std::nullopt;
}

void Memory::forget(State& state, ObjectId object, Origin origin, int64_t start, int64_t end) {
  // Bytes that nothing has looked at are as unknown as they can be.
  const auto pieces = Bytes::overlapping(contentsOf(state, object), start, end);
  const Filling* only = pieces.size() == 1 ? pieces.front().filling : nullptr;
  if (origin.cause.hasSideEffect) origin.cause = afterSideEffect(pieces, origin.cause.undefined);
  if (only && only->kind == Filling::Kind::Unknown && !only->observed &&
      ((only->origin == origin && only->origin.cause == origin.cause) || origin == Lost))
    return;
  blur(state, {nullptr, object, terms.constant(start)}, end - start, origin, {});
}

void Memory::forgetEscaped(State& state, Origin origin, llvm::function_ref<bool(ObjectId)> among) {
  spreadEscapes(state);
  for (const ObjectId object : escapedVariables)
    if (!among || among(object)) forget(state, object, origin);
}

Term Memory::join(State& first, const State& second) {
  const auto [path, isFirst] = paths.join(first.path, second.path);
  first.path = path;
  for (const ObjectId object : first.objects.differences(second.objects)) {
    const Contents& own = contentsOf(first, object);
    const Contents& other = contentsOf(second, object);
    work += 1 + ((own.size() + other.size()) / 4);
    if (own != other) first.objects.set(object, bytes.join(isFirst, own, other));
  }
  return isFirst;
}

} // namespace smemlint::host
