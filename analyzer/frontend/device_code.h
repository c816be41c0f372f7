// Generates device IR from a finished AST, leaving out the functions that errors spoiled.
#pragma once

#include "analyzer/frontend/declarations.h"
#include "analyzer/frontend/errors.h"
#include "analyzer/frontend/parse.h"

#include <clang/Frontend/CompilerInstance.h>

namespace smemlint {

/// Fills in the module, and the kernels, launches and arrays that belong to it.
void generateDeviceCode(clang::CompilerInstance& compiler, llvm::ArrayRef<clang::Decl*> topLevel,
                        const Declarations& declarations, const ErrorLog& errors, ParsedFile& file);

} // namespace smemlint
