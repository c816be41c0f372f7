#include "rules/common/languages.h"

#include "rules/common/witness.h"

namespace smemlint::rules {
namespace {

struct Spelling {
  std::string_view cuda;
  std::string_view python;
  std::string_view ptx;
};

constexpr Spelling Spellings[] = {
    {"__syncthreads()", "tl.debug_barrier() (Gluon: gl.thread_barrier(); CuTe DSL: cute.arch.sync_threads())",
     "bar.sync"},
    {"__syncwarp()", "a barrier (bar.warp.sync, or one of the block)", "bar.warp.sync"},
    {"cluster.sync()", "a cluster barrier (barrier.cluster.arrive and .wait)", "barrier.cluster.arrive and .wait"},
    {"__threadfence_block()", "fence.cta", "fence.cta"},
    {"__launch_bounds__", ".maxntid", ".maxntid"},
};

} // namespace

void fitToLanguage(Finding& finding, Language language) {
  if (language == Language::Cuda) return;
  for (Related& note : finding.related)
    for (const auto& [cuda, python, ptx] : Spellings)
      if (const size_t at = note.message.find(cuda); at != std::string::npos)
        note.message.replace(at, cuda.size(), language == Language::Python ? python : ptx);
  if (language == Language::Python && finding.conflict && finding.conflict->ways > 1)
    addAdvice(finding, finding.location,
              "Triton derives this layout from the block's shape, its element type and num_warps, so try others; in "
              "Gluon or CuTe DSL, give the buffer a swizzled or padded layout");
}

} // namespace smemlint::rules
