// Finds the launches of a file, with their values as expressions over the host's variables.
#pragma once

#include "analyzer/model/launch.h"

#include <clang/AST/Decl.h>

#include <map>

namespace smemlint {

/// By the kernel's canonical declaration.
using LaunchesByKernel = std::map<const clang::FunctionDecl*, std::vector<Launch>>;

LaunchesByKernel findLaunches(const std::vector<const clang::FunctionDecl*>& functions);

} // namespace smemlint
