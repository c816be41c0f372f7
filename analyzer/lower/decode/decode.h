// Decodes a prepared kernel into a `Program`.
#pragma once

#include "analyzer/lower/layout.h"
#include "analyzer/lower/places.h"
#include "analyzer/lower/program.h"

namespace smemlint {

struct DecodeOptions {
  bool everyValue = false;
  bool merge = false; ///< Charge accesses as the compiler joins them.
};

/// Sites that touch shared memory or synchronise get the same numbers with and without `everyValue`.
Program decode(llvm::Function& kernel, const Layout& layout, Places& places, DecodeOptions options);

} // namespace smemlint
