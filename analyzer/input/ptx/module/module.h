// Reads a PTX module into the LLVM IR that `lower` takes.
#pragma once

#include "analyzer/model/kernel.h"
#include "analyzer/model/limits.h"
#include "analyzer/model/source_index.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

namespace smemlint::ptx {

struct Entry {
  Kernel kernel;
  Location location; ///< In the PTX: of `.reqntid`, or else of the name.
  std::optional<Dim3> block;
};

struct Module {
  std::unique_ptr<llvm::Module> code;
  std::string architecture;
  std::vector<Entry> entries;
  std::map<std::string, SharedArray> arrays; ///< By name in the IR.
  SourceIndex index;
  std::vector<std::string> sources; ///< The files that its line table names.
};

struct ReadOptions {
  Limits limits;
  /// A table keeps the values that the module gives it, though the host could write others there.
  bool trustsTables = true;
};

/// Fails with a `SourceError` on text that is malformed or cut short.
llvm::Expected<Module> readModule(llvm::StringRef text, const std::string& path, llvm::LLVMContext& context,
                                  const ReadOptions& options = {});

} // namespace smemlint::ptx
