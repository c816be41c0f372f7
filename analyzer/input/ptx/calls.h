// How the parameters of a PTX function are passed in LLVM IR.
#pragma once

#include <llvm/IR/DerivedTypes.h>

namespace smemlint::ptx {

/// Otherwise the caller passes the address of its own copy.
inline bool travelsByValue(uint64_t bytes) { return bytes <= 8 && llvm::isPowerOf2_64(bytes); }

/// The sizes are in bytes. A value of 8 may be an address, and travels as a pointer. Of the results, only a lone one
/// can be returned; the others are addresses that come before the parameters.
llvm::FunctionType* functionTypeFor(llvm::LLVMContext& context, llvm::ArrayRef<uint64_t> results,
                                    llvm::ArrayRef<uint64_t> parameters);

} // namespace smemlint::ptx
