// Finds how a file's kernels are launched, by running the host's IR on symbolic values.
#pragma once

#include "analyzer/model/launch.h"

#include <llvm/IR/Module.h>

#include <functional>
#include <set>

namespace smemlint::host {

/// What is known besides the IR.
struct HostProgram {
  std::map<std::string, const Kernel*> kernels; ///< Those whose launches are wanted, by `mark::Kernel`.
  std::set<std::string> mattering;              ///< Those of them for which other files are worth reading.
  std::set<std::string> offered;                ///< Those of them that a header declares for other files.
  std::set<std::string> local;                  ///< Those of them that no other file can name.
  std::optional<std::string> architecture;      ///< If the user names one.
  /// Names a file of the program that is not in sight, and so may call any launcher.
  std::optional<std::string> missingPart;
  /// Is given the plain names of what has no definition and may decide a launch. If it finds any, nothing is returned.
  std::function<bool(const std::set<std::string>&)> findsDefinitions;
  bool forProofs = false; ///< Also find the launches that such a file could bring about.
};

struct HostLaunches {
  std::map<std::string, Launches> byKernel;
};

/// Changes the module's functions.
HostLaunches findLaunches(llvm::Module& module, const HostProgram& program);

} // namespace smemlint::host
