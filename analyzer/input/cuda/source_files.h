// The files as the compiler sees them: decoded, with nvcc's syntax rewritten, and with the project's headers found.
#pragma once

#include "analyzer/input/cuda/dialect/identity.h"
#include "analyzer/input/sources/project.h"
#include "analyzer/model/dependencies.h"
#include "analyzer/model/settings.h"

#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace smemlint::cuda {

class SourceFiles : public llvm::vfs::ProxyFileSystem {
public:
  /// `trailer` is appended to `mainFile`.
  SourceFiles(const sources::Project& project, const Unsaved& unsaved, const Limits& limits, std::string mainFile,
              std::string trailer, Dependencies& dependencies);

  /// Takes from the command which headers are the platform's, and whether it names PyTorch's.
  void configure(const clang::CompilerInvocation& invocation);
  bool isOfPlatform(llvm::StringRef path) const { return platform.holds(path); }

  /// That file is no source text. It asks for its headers by the names that it sought, whoever included them.
  void admitPreamble(const std::string& file, const Dependencies& earlier);

  /// Makes the project the last place where this preprocessor looks for a header.
  void searchProjectFor(clang::Preprocessor& searcher);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

  /// Gives true if the unsaved texts have changed meanwhile.
  std::function<bool(const std::string& path, llvm::StringRef text)> beforeFirstReading;

private:
  /// For a header that no include folder has: the project's, or else a stand-in.
  std::optional<std::string> findElsewhere(llvm::StringRef name);
  std::optional<std::string> findInProject(llvm::StringRef name);

  const sources::Project& project;
  const Unsaved& unsaved;
  Limits limits;
  std::string mainFile;
  std::string trailer;
  Platform platform;
  bool hasRealPyTorch = false;
  std::string preamble;
  std::map<std::string, std::string> repeated;
  std::map<std::string, std::string> spellings; ///< A preamble makes paths absolute, and this undoes it.
  Dependencies& dependencies;
  const clang::Preprocessor* preprocessor = nullptr;
};

} // namespace smemlint::cuda
