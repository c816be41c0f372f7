// One launch of one kernel, as the prover's users need it.
#pragma once

#include "analyzer/explore/run_cache.h"
#include "analyzer/explore/samples/sampler.h"
#include "analyzer/prove/prover.h"

namespace smemlint::explore {

struct Subject {
  const Kernel& kernel;
  const ir::LoweredKernel& lowered;
  RunCache& cache;
  const Sampler& sampler;
  const Settings& settings;
  prove::Answers* answers = nullptr;

  /// Without `block`, for any that the launch allows.
  prove::Problem problem(const std::optional<Dim3>& block) const {
    return {kernel, lowered.asWritten, lowered.arrays, sampler.space(block)};
  }
  /// With a race in hand there is no proof to spend more on.
  prove::Effort effort(bool hasRace = false) const {
    const prove::Effort byDefault{.question = 250'000, .total = 1'200'000, .isForSearch = true, .answers = answers};
    constexpr uint64_t HardQuestions = 5;
    return settings.prove && !hasRace ? prove::Effort{settings.solverLimit, HardQuestions * settings.solverLimit}
                                      : byDefault;
  }
};

/// Says which pair of accesses, or which branch, a proof stumbled on.
std::vector<Gap> doubtsAbout(const prove::Question& question, prove::Verdict verdict, const std::vector<Site>& sites);

} // namespace smemlint::explore
