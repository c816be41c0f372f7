// Lowers the kernels of one module to the programs that the executor runs.
#pragma once

#include "analyzer/lower/program.h"
#include "analyzer/model/finding.h"
#include "analyzer/model/limits.h"
#include "analyzer/model/source_index.h"

#include <llvm/IR/Module.h>

#include <map>
#include <variant>

namespace smemlint {

class Lowerer {
public:
  struct Source {
    llvm::Module& module;
    const SourceIndex& index;
    const std::map<std::string, SharedArray>& arrays;
    const std::map<std::string, Related>& brokenFunctions;
  };

  explicit Lowerer(Source source, const Limits& limits = {});
  ~Lowerer();

  /// Gives the reason when the kernel has no usable code. The result may be used while this object lives.
  std::variant<LoweredKernel, Related> lower(const Kernel& kernel);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace smemlint
