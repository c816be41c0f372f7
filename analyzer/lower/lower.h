// Lowers the kernels of one module to the programs that the simulator runs.
#pragma once

#include "analyzer/ir/program.h"
#include "analyzer/model/limits.h"
#include "analyzer/model/source_error.h"
#include "analyzer/model/source_index.h"

#include <llvm/IR/Module.h>

#include <map>

namespace smemlint::lower {

/// Which programs a kernel gets. Each comes with those before it.
enum class Programs : uint8_t { AsWritten, AsCompiled, WithGlobalAccesses };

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

  /// Fails with a `SourceError` when the kernel has no usable code. The result may be used while this object lives.
  llvm::Expected<ir::LoweredKernel> lower(const Kernel& kernel, Programs wanted = Programs::AsCompiled);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace smemlint::lower
