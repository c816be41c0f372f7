// Generates the host's IR from the device-side AST, which saves a second parse.
//
// The IR is for the GPU's target, whose calling convention keeps each argument whole. It is only ever interpreted.
#pragma once

#include "analyzer/input/cuda/device_code.h"

namespace smemlint::cuda {

/// Whether a header declares it for other files to use.
bool isOffered(const clang::NamedDecl& declaration);

/// Whether the user's code tests `__CUDA_ARCH__` outside device functions, so that the host compiler reads another
/// text.
bool hostReadsOtherText(const Declarations& declarations, const ParsedFile& file, const Unsaved& unsaved);

/// Changes the AST, so that nothing else can be generated from it. Null if Clang cannot generate the code.
std::unique_ptr<llvm::Module> generateHostCode(clang::CompilerInstance& compiler, TopLevel& topLevel,
                                               const Declarations& declarations, const ErrorLog& errors,
                                               llvm::LLVMContext& context);

/// By the text of its body, which has not been parsed yet.
bool mayLaunchOthers(const clang::FunctionDecl& kernel);

} // namespace smemlint::cuda
