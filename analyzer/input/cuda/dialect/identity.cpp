#include "analyzer/input/cuda/dialect/identity.h"

#include "analyzer/input/cuda/command/toolkit.h"
#include "analyzer/input/sources/project.h"
#include "analyzer/input/sources/source_text.h"

#include <clang/Basic/CharInfo.h>

namespace smemlint::cuda {
namespace {

using llvm::StringRef;

const StringRef Macros[] = {"__clang__", "__clang_major__", "__clang_minor__", "__clang_patchlevel__",
                            "__llvm__",  "__CUDA__",        "__NVCC__",        "__GNUC__"};

/// A project's own copy of CCCL is written for each compiler, as the toolkit's is.
const StringRef PlatformParts[] = {"/include/c++/", "/cccl/", "/cuda/std/", "/include/nv/", "/cub/", "/thrust/"};

} // namespace

Platform::Platform(const clang::HeaderSearchOptions& search)
    : folders{sources::realPathOf(search.ResourceDir) + "/", bundledHeaders() + "/"} {
  for (const auto& entry : search.UserEntries)
    if (entry.Group == clang::frontend::After || entry.Group == clang::frontend::ExternCSystem)
      folders.push_back(sources::realPathOf(entry.Path) + "/");
}

bool Platform::holds(StringRef path) const {
  // Each parse asks this several times of each header, and a real path costs a system call for each folder.
  thread_local llvm::StringMap<std::string> realPaths;
  std::string& real = realPaths[path];
  if (real.empty() || !path.starts_with("/")) real = sources::realPathOf(path);
  return llvm::any_of(folders, [&](const std::string& folder) { return real.starts_with(folder); }) ||
         (!path.ends_with(".cu") &&
          llvm::any_of(PlatformParts, [&](StringRef part) { return StringRef(real).contains(part); }));
}

bool testsCompiler(StringRef text) {
  const auto has = [&](StringRef part) { return sources::contains(text, part); };
  return has("__clang_") || has("__GNUC__") || has("__NVCC__") || has("__CUDA__") || has("__llvm__");
}

std::string withNvccIdentity(StringRef text) {
  std::string changed = text.str();
  const auto joins = [&](size_t at) { return at < text.size() && clang::isAsciiIdentifierContinue(text[at]); };
  for (const StringRef macro : Macros)
    for (size_t at = text.find(macro); at != StringRef::npos; at = text.find(macro, at + 1))
      if (!joins(at - 1) && !joins(at + macro.size())) changed[at + 1] = 'U';
  return changed;
}

} // namespace smemlint::cuda
