// Says which missing definitions are worth the parse of another file.
#pragma once

#include "analyzer/host/interpreter.h"

namespace smemlint::host {

/// The plain names of those that the launches so far rest on, or of all if a kernel of a whole program `isAstray`.
std::set<std::string> wantedDefinitions(Interpreter& host, bool hasMain, bool isAstray);

} // namespace smemlint::host
