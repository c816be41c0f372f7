// One device-side parse of a file, which gives its kernels, their launches and their IR.
#pragma once

#include "analyzer/compile/project.h"
#include "analyzer/model/dependencies.h"
#include "analyzer/model/launch.h"
#include "analyzer/model/report.h"
#include "analyzer/model/source_index.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <map>

namespace smemlint {

struct ParsedKernel {
  Kernel kernel;
  std::vector<Launch> launches;
  std::optional<Related> error; ///< Why it cannot be analysed.
};

struct ParsedFile {
  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module; ///< Null when the compiler could not be set up.
  std::vector<ParsedKernel> kernels;
  std::vector<Skipped> skipped;
  std::vector<Location> covered;
  std::map<std::string, SharedArray> arrays;      ///< By name in the IR.
  std::map<std::string, Related> brokenFunctions; ///< By name in the IR, each with its error.
  SourceIndex index;
  std::vector<std::string> missingHeaders;
  std::vector<Related> errors;
  Dependencies dependencies;
};

ParsedFile parse(const std::string& path, const std::vector<std::string>& arguments, const Project& project);

} // namespace smemlint
