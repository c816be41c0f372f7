#include "analyzer/input/ptx/module/triton.h"

#include "analyzer/model/kernel.h"

#include <llvm/Support/JSON.h>

namespace smemlint::ptx {
namespace {

constexpr int64_t MaxSharedBytes = 1 << 30;
constexpr int64_t MaxClusterBlocks = 1024;

/// 0 where it is not known.
uint64_t boxBytesOf(const llvm::json::Value& descriptor) {
  const llvm::json::Object* fields = descriptor.getAsObject();
  const llvm::json::Array* extents = fields ? fields->getArray("block_size") : nullptr;
  if (!extents || fields->getBoolean("fp4_padded") == true) return 0;
  uint64_t bytes = fields->getInteger("elem_size").value_or(0);
  for (const llvm::json::Value& extent : *extents)
    bytes = llvm::SaturatingMultiply(bytes, extent.getAsUINT64().value_or(0));
  return bytes <= MaxSharedBytes ? bytes : 0;
}

} // namespace

llvm::Expected<TritonLaunch> parseTritonLaunch(llvm::StringRef text) {
  auto json = llvm::json::parse(text);
  if (!json) return llvm::createStringError("it is not JSON: " + toString(json.takeError()));
  TritonLaunch launch;
  const llvm::json::Object* fields = json->getAsObject();
  if (!fields) return launch;
  for (const auto& [name, into, least, most] : {std::tuple<const char*, std::optional<uint32_t>*, int64_t, int64_t>{
                                                    "num_warps", &launch.threads, 1, MaxBlockThreads / WarpSize},
                                                {"shared", &launch.sharedBytes, 0, MaxSharedBytes},
                                                {"num_ctas", &launch.clusterBlocks, 1, MaxClusterBlocks}}) {
    if (!fields->get(name)) continue;
    const int64_t value = fields->getInteger(name).value_or(-1);
    if (value < least || value > most)
      return llvm::createStringError("'" + llvm::Twine(name) + "' must be a number from " + llvm::Twine(least) +
                                     " to " + llvm::Twine(most));
    *into = value;
  }
  if (launch.threads) *launch.threads *= WarpSize;
  if (const llvm::json::Array* descriptors = fields->getArray("tensordesc_meta"))
    llvm::transform(*descriptors, std::back_inserter(launch.boxBytes), boxBytesOf);
  return launch;
}

} // namespace smemlint::ptx
