// Reads a `.ptx` input, and the launch that its directives, Triton's JSON or a trace give each kernel.
#pragma once

#include "analyzer/input/cuda/parse.h"
#include "analyzer/project/job.h"

namespace smemlint::driver {

/// Gives `job` the module's architecture, unless the settings name one. A file with an error has no module.
cuda::ParsedFile readPtxFile(project::Job& job);

} // namespace smemlint::driver
