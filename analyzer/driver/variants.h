// Decides in which ways a file is compiled: once for each of its commands, with the flags that its source needs, and
// for each architecture that has shared-memory code of its own.
#pragma once

#include "analyzer/driver/parser.h"

namespace smemlint::driver {

enum class Precompiling : uint8_t {
  WhenNeeded, ///< To verify a fix.
  ForEdits,   ///< At once, and the cache keeps the result.
};

/// One parse of a file, and the means to repeat it.
struct Reading {
  Reading(project::Job job, const sources::Project& project, Precompiling precompiling);

  const project::Job job;
  Parser parser;
  cuda::ParsedFile parsed;
};

struct Variants {
  std::vector<cuda::RemovedCode> removed; ///< In all of them.
  Dependencies dependencies;              ///< With those that `visit` has added to a reading's.
};

Variants forEachVariant(const project::Job& job, const sources::Project& project, Precompiling precompiling,
                        llvm::function_ref<void(Reading&)> visit);

} // namespace smemlint::driver
