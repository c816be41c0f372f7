// Gives the code around a place in a form that no formatter changes.
#pragma once

#include "analyzer/model/source_lines.h"

namespace smemlint::findings {

/// From one of `;{}` to the next, or Python's logical line, without white space and comments.
std::string statementTextAt(const Location& at, const SourceLines& sources);

} // namespace smemlint::findings
