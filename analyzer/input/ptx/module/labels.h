// Gives each label of a function a name of its own.
#pragma once

#include "analyzer/input/ptx/module/module_syntax.h"

namespace smemlint::ptx {

/// A label holds in its scope, where it may stand after its uses. The operand of `brx.idx` becomes a list of labels.
/// Fails with a `SourceError` on a label that is missing or repeated.
llvm::Error resolveLabels(std::vector<BodyLine>& body, const std::string& path);

} // namespace smemlint::ptx
