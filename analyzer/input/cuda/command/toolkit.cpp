#include "analyzer/input/cuda/command/toolkit.h"

#include "analyzer/input/sources/project.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include <dlfcn.h>

namespace smemlint::cuda {
namespace {

std::optional<Toolkit> toolkitAt(std::string root) {
  // A conda environment has the headers only here.
  for (const char* target : {"/targets/x86_64-linux", "/targets/sbsa-linux"})
    if (!llvm::sys::fs::exists(root + "/include/cuda.h") && llvm::sys::fs::exists(root + target)) root += target;
  const auto header = llvm::MemoryBuffer::getFile(root + "/include/cuda.h");
  // The runtime's own package, in pip and in conda, lacks the compiler's headers, which all the others include.
  for (const char* needed : {"/include/cuda_runtime.h", "/include/crt/host_config.h"})
    if (!llvm::sys::fs::exists(root + needed)) return std::nullopt;
  if (!header) return std::nullopt;
  llvm::StringRef text = (*header)->getBuffer().split("#define CUDA_VERSION").second.ltrim();
  unsigned version = 0;
  if (text.consumeInteger(10, version)) return std::nullopt;
  return Toolkit{.root = root, .major = version / 1000, .minor = version % 1000 / 10};
}

std::vector<std::string> usualRoots() {
  std::vector<std::string> roots;
  for (const char* variable : {"CUDA_PATH", "CUDA_HOME"})
    if (const auto value = llvm::sys::Process::GetEnv(variable)) roots.push_back(*value);
  llvm::SmallString<128> nvcc;
  if (const auto found = llvm::sys::findProgramByName("nvcc"); found && !llvm::sys::fs::real_path(*found, nvcc))
    roots.push_back(llvm::sys::path::parent_path(llvm::sys::path::parent_path(nvcc)).str());
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda"});
  return roots;
}

/// That of the libraries, in the build folder as well as once it is installed. This code may be part of the program.
const std::string& resourceFolder() {
  static const std::string Folder = [] {
    const auto folderOf = [](const std::string& file) {
      return llvm::sys::path::parent_path(sources::realPathOf(file)).str();
    };
    Dl_info library{};
    dladdr(reinterpret_cast<const void*>(&toolkitAt), &library);
    const std::string ofProgram = folderOf(llvm::sys::fs::getMainExecutable(nullptr, nullptr));
    const bool isLibrary = llvm::StringRef(library.dli_fname).ends_with(".so");
    if (isLibrary) return folderOf(library.dli_fname);
    return ofProgram + (llvm::sys::fs::exists(ofProgram + "/../lib/smemlint") ? "/../lib/smemlint" : "/../lib");
  }();
  return Folder;
}

} // namespace

llvm::Expected<std::optional<Toolkit>> findToolkit(const std::optional<std::string>& requested) {
  if (requested == "none") return std::nullopt;
  if (requested) {
    if (auto toolkit = toolkitAt(*requested)) return toolkit;
    return llvm::createStringError("'" + *requested +
                                   "' is no CUDA toolkit: it needs include/cuda.h, include/cuda_runtime.h and "
                                   "include/crt/host_config.h; --toolkit=none takes the bundled headers");
  }
  for (const auto& root : usualRoots())
    if (auto toolkit = toolkitAt(root)) return toolkit;
  return std::nullopt;
}

std::string bundledHeaders() { return sources::realPathOf(resourceFolder() + "/headers"); }

std::optional<std::string> standInSystem() {
  const std::string folder = resourceFolder() + "/system";
  if (!llvm::sys::fs::exists(folder) ||
      (llvm::sys::fs::exists("/usr/include/c++") && llvm::sys::fs::exists("/usr/include/stdio.h")))
    return std::nullopt;
  return sources::realPathOf(folder);
}

std::string clangResources() { return sources::realPathOf(resourceFolder() + "/clang"); }

} // namespace smemlint::cuda
