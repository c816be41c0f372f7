// Turns what a parse gives into bytes and back, for another process of the same program.
#pragma once

#include "analyzer/input/cuda/parse.h"

namespace smemlint::driver {

/// What a parse is asked for.
struct Reparse {
  Unsaved unsaved;
  bool outline = false;
  cuda::HostCode hostCode = cuda::HostCode::Generated;
  std::optional<std::string> hostViewOf;
};

std::string pack(const Reparse& request);
Reparse unpackReparse(const std::string& bytes);

/// Without the launches, which a parse leaves empty.
std::string pack(const cuda::ParsedFile& file);
cuda::ParsedFile unpackParsedFile(const std::string& bytes);

/// How a preamble's attachment in the cache is checked and expanded.
struct StoredPreamble {
  cuda::Preamble preamble;
  std::optional<uint64_t> hash; ///< Of the attachment, if there is one.
  uint64_t bytes = 0;
};

std::string pack(const StoredPreamble& stored);
StoredPreamble unpackPreamble(const std::string& bytes);

} // namespace smemlint::driver
