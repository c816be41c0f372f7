// The program's exit statuses, and the messages that go with them.
#pragma once

#include "tools/cli/command_line.h"

namespace smemlint::cli {

constexpr int Clean = 0;
constexpr int Findings = 1;
constexpr int Trouble = 2;

/// Both print to standard error, and give `Trouble`.
int complain(const llvm::Twine& message);
int complain(llvm::Error error);

/// It does not change the exit status.
void warn(const llvm::Twine& message);

int statusOf(const Report& report, const CommandLine& line);

} // namespace smemlint::cli
