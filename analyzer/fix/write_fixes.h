// Hands fixed text over: to the files themselves, as a diff, or for clang-apply-replacements.
#pragma once

#include "analyzer/model/fixed_files.h"

#include <llvm/Support/Error.h>

namespace smemlint::fix {

/// Keeps each file's encoding and permissions. Writes nothing if any of them has changed since it was read.
llvm::Error writeFixes(const FixedFiles& fixed);

/// A unified diff that `patch -p1` takes in the working folder, or else in the one that its first line names.
std::string diffOf(const FixedFiles& fixed);

/// The file that clang-apply-replacements takes.
llvm::Expected<std::string> replacementsOf(const FixedFiles& fixed);

} // namespace smemlint::fix
