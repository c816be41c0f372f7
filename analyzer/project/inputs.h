// Turns the files and folders that the user named into a list of source files.
#pragma once

#include "analyzer/input/cuda/command/database.h"

namespace smemlint::project {

struct Source {
  std::string path;
  std::string folder;                 ///< Its project lies here or above.
  std::optional<std::string> problem; ///< Why it cannot be read.
};

/// Each file once, ordered by path. A folder gives its CUDA sources, and any other file with kernels that none of them
/// includes.
llvm::Expected<std::vector<Source>> findSources(const std::vector<std::string>& inputs, cuda::Databases& databases);

/// Replaces each file by the sources that read it when its whole project is analysed. Folders stay, and so does a file
/// that none reads, if it has anything to analyse.
llvm::Expected<std::vector<std::string>> withIncluders(const std::vector<std::string>& inputs,
                                                       cuda::Databases& databases);

/// Whether its extension is that of CUDA or C++ text.
bool isSourceName(llvm::StringRef path);
bool isPtxName(llvm::StringRef path);

/// The nearest CUDA source of the project that includes the header, judged by the text alone.
std::optional<std::string> findIncluder(const std::string& header);

/// A path as reports show it: relative if it lies in the working folder and `like` is relative.
std::string displayPath(llvm::StringRef path, llvm::StringRef like);

} // namespace smemlint::project
