// A shared address as an array, plus multiples of values, plus a constant. Like the hardware, it counts modulo 2^32.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Value.h>

namespace smemlint {

struct LinearAddress {
  const llvm::Value* array = nullptr;
  llvm::SmallMapVector<const llvm::Value*, int32_t, 4> terms;
  int32_t constant = 0;
};

LinearAddress linearise(const llvm::Value& pointer, const llvm::DataLayout& layout);

} // namespace smemlint
