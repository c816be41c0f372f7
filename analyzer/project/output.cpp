#include "analyzer/project/output.h"

#include "analyzer/input/sources/replacement.h"

#include <llvm/Support/FileSystem.h>

namespace smemlint::project {

llvm::Error writeWhole(const std::string& path, llvm::StringRef text) {
  const auto put = [&](llvm::raw_ostream& any) {
    auto& stream = static_cast<llvm::raw_fd_ostream&>(any);
    (stream << text).flush();
    const std::error_code error = stream.error();
    stream.clear_error();
    return llvm::errorCodeToError(error);
  };
  if (path == "-") return put(llvm::outs());
  const auto type = llvm::sys::fs::get_file_type(path, false);
  if (!llvm::sys::fs::exists(path) || type == llvm::sys::fs::file_type::regular_file) {
    auto file = sources::Replacement::prepare(path, text);
    return file ? file->commit() : file.takeError();
  }
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  return error ? llvm::createFileError(path, error) : put(stream);
}

} // namespace smemlint::project
