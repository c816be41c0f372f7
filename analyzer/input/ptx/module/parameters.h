// Tells from a kernel's instructions what its parameters are, as PTX gives them little more than a size.
#pragma once

#include "analyzer/input/ptx/module/module_syntax.h"

#include <set>

namespace smemlint::ptx {

/// One for each scalar parameter, and for each field that is loaded from a struct, as in `kernel_param_0+16`.
std::vector<Parameter> parametersOf(const Function& entry);

/// The variables whose address may reach a store, a call or memory. It errs on the side of naming too many.
std::set<std::string> writableVariablesOf(const ModuleSyntax& module);

} // namespace smemlint::ptx
