// Finds the CUDA toolkit whose headers the parse uses.
#pragma once

#include <llvm/Support/Error.h>

#include <optional>
#include <string>

namespace smemlint::cuda {

struct Toolkit {
  std::string root;
  unsigned major = 0;
  unsigned minor = 0;
};

/// Looks at `requested` alone when there is one; else at CUDA_PATH, CUDA_HOME, nvcc on PATH and the usual folders.
/// The request "none" finds nothing.
llvm::Expected<std::optional<Toolkit>> findToolkit(const std::optional<std::string>& requested);

/// The folder of our own headers.
std::string bundledHeaders();

/// The folder whose `include` has Clang's built-in headers.
std::string clangResources();

/// The C and C++ headers that come with an installation, where the system has none of its own.
std::optional<std::string> standInSystem();

} // namespace smemlint::cuda
