// A language server on standard input and output.
#pragma once

#include "analyzer/model/settings.h"

namespace smemlint::lsp {

/// Gives the exit status.
int serve(const Settings& settings);

} // namespace smemlint::lsp
