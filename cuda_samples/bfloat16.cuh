// Operands for the tensor cores without the toolkit's headers: a bfloat16 is the upper half of a float.
#pragma once

#include "sample.cuh"

namespace sample {

inline unsigned short small_bfloat16(int index) {
  const float value = small_number(index);
  unsigned bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits >> 16;
}

} // namespace sample
