// Sets aside the bodies of the toolkit's and the C++ library's inline functions, and parses only those that are used.
#pragma once

#include "analyzer/input/cuda/compilation.h"

#include <clang/Sema/Sema.h>

namespace smemlint::cuda {

class LazyBodies {
public:
  /// The compiler must skip the bodies for which `takes` gives true.
  LazyBodies(clang::CompilerInstance& compiler, const Compilation& compilation);

  /// The parser stands at the start of the function's body.
  bool takes(clang::FunctionDecl& function);

  /// At the end of the file. Gives false if a body may mean something else there than where it stands, which only a
  /// parse that sets nothing aside can mend.
  bool parseUsed();

  /// Whether the code generator has called one of those that are left, as it may without a use in the source.
  bool isMissedBy(const llvm::Module& module) const;

private:
  bool mayWait(const clang::FunctionDecl& function);
  bool parse(clang::LateParsedTemplate& body);

  clang::CompilerInstance& compiler;
  const Compilation& compilation;
  std::vector<std::unique_ptr<clang::LateParsedTemplate>> waiting;
  std::vector<std::unique_ptr<clang::LateParsedTemplate>> parsed;
  llvm::DenseMap<clang::FileID, bool> isOfPlatform;
};

} // namespace smemlint::cuda
