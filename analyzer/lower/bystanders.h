// Recognises, without inlining anything, the kernels that can reach neither shared memory nor a barrier.
#pragma once

#include "analyzer/ir/program.h"
#include "analyzer/model/finding.h"
#include "analyzer/model/source_index.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

namespace smemlint::lower {

class Bystanders {
public:
  Bystanders(const SourceIndex& index, const std::map<std::string, Related>& brokenFunctions)
      : index(index), brokenFunctions(brokenFunctions) {}

  /// Nothing if the kernel may matter. Its builtins, and those of its callees, may have been lowered.
  std::optional<ir::LaunchHints> hintsOf(const Kernel& kernel, llvm::Module& module);

private:
  struct Summary {
    std::array<bool, 3> readsAxis{};
    std::array<bool, 3> usesAxis{}; ///< In the user's code.
  };

  std::optional<Summary> summaryOf(llvm::Function& function);
  bool addCall(const llvm::CallBase& call, Summary& summary);

  const SourceIndex& index;
  const std::map<std::string, Related>& brokenFunctions;
  llvm::DenseMap<const llvm::Function*, std::optional<Summary>> known;
};

} // namespace smemlint::lower
