// The program's main job: analyse or merge, fix, compare with what is known, and write the report.
#pragma once

#include "tools/cli/command_line.h"

namespace smemlint::cli {

/// Gives the exit status.
int check(CommandLine line);

} // namespace smemlint::cli
