// Follows, beside one period of a loop, which bytes of a warp's local memory would be the same in every later period.
#pragma once

#include "analyzer/ir/program.h"

#include <span>

namespace smemlint::simulate {

struct At;

/// Call `load` and `store` before the access, whose address must be invariant.
class SteadyLocals {
public:
  /// Whether the part gets the same value in every period. Bytes that this period has not written are taken to stay as
  /// they are, which the rest of it may refute.
  bool load(const ir::Program& program, const At& at, const ir::Part& part);
  void store(const ir::Program& program, const At& at, const ir::Part& part, bool isInvariant);
  /// For a store whose address moves, and for a branch that later periods may take another way.
  void storeAnywhere() { isOverrun = true; }

  bool isRefuted() const { return isOverwritten || (isOverrun && hasTrusted); }

private:
  enum class Byte : uint8_t { Untouched, Trusted, Steady, Moving };

  std::span<Byte> bytesOf(const ir::Program& program, const At& at, const ir::Part& part, unsigned lane);

  std::vector<Byte> bytes;
  bool hasTrusted = false;
  bool isOverwritten = false;
  bool isOverrun = false;
};

} // namespace smemlint::simulate
