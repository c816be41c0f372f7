// Sets up Clang for one pass over a file, and notes the headers that it meets.
#pragma once

#include "analyzer/input/cuda/errors.h"
#include "analyzer/input/cuda/parse.h"
#include "analyzer/input/cuda/pauses.h"
#include "analyzer/input/cuda/source_files.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Lexer.h>

namespace smemlint::cuda {

class Compilation {
public:
  /// `trailer` is appended to the file.
  Compilation(const std::string& path, const std::vector<std::string>& arguments, const sources::Project& project,
              const ParseOptions& options, std::string trailer = "");

  /// Null when the arguments or the file cannot be used; `errors` then says why.
  clang::CompilerInvocation* invocation() { return settings.get(); }
  const SourceFiles& sources() const { return *files; }
  clang::PreambleBounds preambleBounds(unsigned lines) const;
  void keepOnlyPreamble(unsigned lines);
  void use(const Preamble& preamble);
  /// They are those that it was made with.
  void pauseFor(ParseOptions& options);

  /// An action calls this once its preprocessor exists.
  void watch(clang::CompilerInstance& compiler);
  void run(clang::FrontendAction& action);

  ErrorLog errors;
  ParsedFile file;
  bool hasUserHeaders = false;

private:
  std::string path;
  Limits limits;
  llvm::IntrusiveRefCntPtr<SourceFiles> files;
  std::shared_ptr<clang::CompilerInvocation> settings;
  std::unique_ptr<llvm::MemoryBuffer> text;
  std::optional<Pauses> pauses;
};

/// `compiler` has loaded the preamble.
std::vector<clang::Decl*> userDeclarationsOf(const Preamble& preamble, clang::CompilerInstance& compiler);

clang::PreambleBounds preambleBoundsOf(llvm::StringRef text, unsigned lines = 0);

} // namespace smemlint::cuda
