// Turns `.loc` and `.file` into the debug locations that `lower` reads.
#pragma once

#include "analyzer/input/ptx/module/module_syntax.h"
#include "analyzer/model/source_index.h"

#include <llvm/IR/DIBuilder.h>

namespace smemlint::ptx {

class LineTable {
public:
  /// Tells `index` which files are libraries.
  LineTable(const ModuleSyntax& syntax, const std::string& path, llvm::Module& module, SourceIndex& index);

  void enter(llvm::Function& next);
  /// False if the module does not declare the file.
  bool moveTo(const SourcePoints& points);
  /// The place in the source, whose discriminator names that in the PTX. Without one, the place in the PTX.
  llvm::DILocation* locationOf(const Location& inPtx) const;
  /// The outermost place of the last `.loc`, if it has a line.
  std::optional<Location> place() const;
  /// The paths of the sources, whether or not they exist.
  std::vector<std::string> sources() const;
  void finish() { builder.finalize(); }

private:
  llvm::DIFile* fileOf(const SourcePoint& point) const;

  SourceIndex& index;
  llvm::DIBuilder builder;
  llvm::DIFile* own;
  std::map<uint64_t, llvm::DIFile*> files;
  llvm::DISubprogram* function = nullptr;
  llvm::DILocation* current = nullptr;
  /// nvcc names only the nearest call. That call's own callers are those of the last `.loc` for it.
  std::map<std::tuple<const llvm::DIFile*, unsigned, unsigned>, llvm::DILocation*> earlier;
};

} // namespace smemlint::ptx
