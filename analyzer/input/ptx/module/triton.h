// Reads the NAME.json that Triton writes beside each NAME.ptx.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <vector>

namespace smemlint::ptx {

struct TritonLaunch {
  std::optional<uint32_t> threads;
  std::optional<uint32_t> sharedBytes;
  std::optional<uint32_t> clusterBlocks;
  std::vector<uint64_t> boxBytes; ///< What one copy moves, for each parameter that is a tensor map.
};

/// JSON that has none of Triton's fields is someone else's, and says nothing.
llvm::Expected<TritonLaunch> parseTritonLaunch(llvm::StringRef text);

} // namespace smemlint::ptx
