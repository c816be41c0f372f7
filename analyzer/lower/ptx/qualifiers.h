// The qualifiers that several PTX instructions share.
#pragma once

#include "analyzer/lower/ptx/emitter.h"

namespace smemlint::ptx {

inline Order orderOf(const Emitter& e, Order otherwise) {
  if (e.has("volatile")) return Order::Volatile;
  if (e.has("relaxed")) return Order::Relaxed;
  if (e.has("acquire")) return Order::Acquire;
  if (e.has("release")) return Order::Release;
  return e.has("acq_rel") || e.has("sc") ? Order::AcquireRelease : otherwise;
}

inline uint8_t scopeOf(const Emitter& e) { return e.has("cta") ? flag::BlockScope : 0; }

inline unsigned spaceOf(const Emitter& e) {
  if (e.has("shared")) return SharedSpace;
  return e.has("global") || e.has("const") ? GlobalSpace : 0;
}

inline Combine combineOf(const Emitter& e) {
  const auto type = e.type();
  if (e.has("exch")) return Combine::Exchange;
  if (e.has("cas")) return Combine::CompareExchange;
  if (!type.isInteger()) return e.has("add") && type.kind == 'f' ? Combine::AddReal : Combine::Other;
  if (e.has("min")) return type.isSigned() ? Combine::MinSigned : Combine::MinUnsigned;
  if (e.has("max")) return type.isSigned() ? Combine::MaxSigned : Combine::MaxUnsigned;
  for (const auto& [name, combine] : {std::pair{"add", Combine::Add},
                                      {"and", Combine::And},
                                      {"or", Combine::Or},
                                      {"xor", Combine::Xor},
                                      {"inc", Combine::Increment},
                                      {"dec", Combine::Decrement}})
    if (e.has(name)) return combine;
  return Combine::Other;
}

} // namespace smemlint::ptx
