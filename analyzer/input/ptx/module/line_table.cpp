#include "analyzer/input/ptx/module/line_table.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace smemlint::ptx {
namespace {

using llvm::StringRef;

/// A relative name is for the compiler's working folder, which is not recorded.
std::string sourcePathOf(StringRef name, StringRef ptx) {
  llvm::SmallString<128> beside(llvm::sys::path::parent_path(ptx));
  llvm::sys::path::append(beside, llvm::sys::path::remove_leading_dotslash(name));
  const bool liesBeside = llvm::sys::path::is_relative(name) && llvm::sys::fs::is_regular_file(beside);
  return (liesBeside ? StringRef(beside) : name).str();
}

/// PTX does not say which files were system headers. These are the places of the toolkit's, the host compiler's and
/// Triton's own.
bool isOfLibrary(const std::string& path) {
  static const llvm::Regex Places("^/usr/include/|/include/(c\\+\\+|cccl|crt)/|/targets/[^/]+-linux/include/|"
                                  "/(cuda(-[0-9.]+)?|CUDA/v[0-9.]+|nvidia/cu[a-z0-9_]+)/(bin/\\.\\./+)?include/|"
                                  "(^|/)triton/(language|experimental/gluon)/|^__nv_nvrtc_builtin");
  return Places.match(llvm::sys::path::convert_to_slash(path, llvm::sys::path::Style::windows));
}

} // namespace

LineTable::LineTable(const ModuleSyntax& syntax, const std::string& path, llvm::Module& module, SourceIndex& index)
    : index(index), builder(module), own(builder.createFile(path, "")) {
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  builder.createCompileUnit(llvm::dwarf::DW_LANG_C, own, "", true, "", 0, "", llvm::DICompileUnit::LineTablesOnly);
  index.setPtxFile(path);
  for (const auto& [number, name] : syntax.files) {
    const std::string source = sourcePathOf(name, path);
    files[number] = builder.createFile(source, "");
    if (isOfLibrary(source)) index.addLibraryFile(source);
  }
}

void LineTable::enter(llvm::Function& next) {
  function = builder.createFunction(own, next.getName(), "", own, 1, builder.createSubroutineType({}), 1,
                                    llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
  next.setSubprogram(function);
  current = nullptr;
  earlier.clear();
}

llvm::DIFile* LineTable::fileOf(const SourcePoint& point) const {
  for (const auto& [number, file] : files)
    if (const auto* name = std::get_if<std::string>(&point.file);
        name ? llvm::sys::path::filename(file->getFilename()) == *name : number == std::get<uint64_t>(point.file))
      return file;
  return nullptr;
}

bool LineTable::moveTo(const SourcePoints& points) {
  current = nullptr;
  for (const SourcePoint& point : llvm::reverse(points)) {
    llvm::DIFile* file = fileOf(point);
    if (!file && std::holds_alternative<uint64_t>(point.file)) return false;
    if (!file) continue;
    llvm::DILocation*& known = earlier[{file, point.line, point.column}];
    const bool isNamedCall = &point != points.data() && std::holds_alternative<uint64_t>(point.file);
    // Python counts columns from 0.
    const unsigned column = std::max(1U, point.column + (isPython(file->getFilename()) ? 1 : 0));
    if (!isNamedCall || !known)
      known = llvm::DILocation::get(file->getContext(), point.line, column,
                                    builder.createLexicalBlockFile(function, file), current);
    current = known;
  }
  return true;
}

llvm::DILocation* LineTable::locationOf(const Location& inPtx) const {
  if (!place()) return llvm::DILocation::get(own->getContext(), inPtx.line, inPtx.column, function);
  auto* scope = llvm::DILexicalBlockFile::get(
      own->getContext(), function, current->getFile(),
      index.addPtxPlace({own->getFilename().str(), inPtx.line, inPtx.column, inPtx.length}));
  return llvm::DILocation::get(own->getContext(), current->getLine(), current->getColumn(), scope,
                               current->getInlinedAt());
}

std::optional<Location> LineTable::place() const {
  std::optional<Location> outermost;
  for (const llvm::DILocation* frame = current; frame; frame = frame->getInlinedAt())
    if (frame->getLine() != 0) outermost = {frame->getFilename().str(), frame->getLine(), frame->getColumn()};
  return outermost;
}

std::vector<std::string> LineTable::sources() const {
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const auto& entry : files) paths.push_back(entry.second->getFilename().str());
  return paths;
}

} // namespace smemlint::ptx
