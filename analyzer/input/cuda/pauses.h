// Finds the places where a parse could go on with edited text or with another file, and swaps that in.
#pragma once

#include "analyzer/input/cuda/parse.h"
#include "analyzer/input/cuda/source_files.h"

#include <clang/Frontend/CompilerInstance.h>

namespace smemlint::cuda {

/// Calls `ParseOptions::pause` before the file, before the first few headers with kernels, and before the file's own
/// device code.
class Pauses {
public:
  /// `files` reads the unsaved texts of these options.
  Pauses(ParseOptions& options, SourceFiles& files, Dependencies& dependencies, std::string path);

  /// Clang fixes the size of the main file at the start, so its last line gets spaces for edits to use up.
  std::unique_ptr<llvm::MemoryBuffer> withRoom(llvm::StringRef text);
  /// For a place that may lie behind those spaces.
  void correct(Location& at) const;

  void watch(clang::CompilerInstance& watched);

private:
  class Watcher;

  /// Gives true where the parse goes on with other text.
  bool pauseAt(Pause place);
  void replaceRestOfFile();
  void replaceFile(const std::string& other);

  ParseOptions& options;
  SourceFiles& files;
  Dependencies& dependencies;
  std::string path;
  llvm::MutableArrayRef<char> buffer;
  size_t room = 0;
  unsigned lastLine = 0;
  clang::CompilerInstance* compiler = nullptr;
  clang::Lexer* lexer = nullptr; ///< Of the main file.
  unsigned headers = 0;
  bool isOver = false;
};

} // namespace smemlint::cuda
