// Finds the declarations that matter in the AST, and describes them as plain data.
#pragma once

#include "analyzer/model/kernel.h"
#include "analyzer/model/source_index.h"

#include <clang/AST/Decl.h>

namespace smemlint::cuda {

struct Declarations {
  std::vector<clang::FunctionDecl*> functions; ///< Definitions, with instantiations and lambdas but no templates.
  std::vector<clang::FunctionDecl*> templates; ///< The user's function templates.
  std::vector<clang::VarDecl*> variables;      ///< Those with static storage.
};

/// Libraries are large, and matter only when errors may have spoiled their instantiations.
/// Without them, nothing of a preamble is loaded but the declarations that are given.
Declarations collectDeclarations(clang::ASTContext& ast, bool withLibraries, llvm::ArrayRef<clang::Decl*> ofPreamble);

bool isKernel(const clang::FunctionDecl& function);
/// Device code cannot use it, even in a constant expression.
bool isOnlyOfHost(const clang::FunctionDecl& function);
bool isUserCode(const clang::Decl& declaration);

/// Leaves `mangled` to the code generator.
Kernel describeKernel(const clang::FunctionDecl& function);

SharedArray describeArray(const clang::VarDecl& variable);

void indexSource(const clang::FunctionDecl& function, SourceIndex& index);

} // namespace smemlint::cuda
