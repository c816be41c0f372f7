// The program's main job: analyse or merge, mend, compare with what is known, and write the report.
#pragma once

#include "tools/cli/command_line.h"

namespace smemlint {

/// Gives the exit status.
int check(const CommandLine& line);

} // namespace smemlint
