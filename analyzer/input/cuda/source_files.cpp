#include "analyzer/input/cuda/source_files.h"

#include "analyzer/input/cuda/dialect/nvcc_syntax.h"
#include "analyzer/input/cuda/dialect/stand_ins.h"
#include "analyzer/input/sources/source_text.h"

#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/PreprocessorLexer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Path.h>

namespace smemlint::cuda {
namespace {

namespace vfs = llvm::vfs;
using llvm::StringRef;

/// No such folder exists. A file in it is whichever of the project's files the rest of its path names.
constexpr StringRef ProjectFolder = "/<project>";

class LoadedFile : public vfs::File {
public:
  LoadedFile(vfs::Status described, std::unique_ptr<llvm::MemoryBuffer> contents)
      : described(std::move(described)), contents(std::move(contents)) {}

  llvm::ErrorOr<vfs::Status> status() override { return described; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& /*name*/, int64_t /*size*/,
                                                               bool /*terminated*/, bool /*isVolatile*/) override {
    return std::move(contents);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status described;
  std::unique_ptr<llvm::MemoryBuffer> contents;
};

/// What Clang is to read, if that is not the bytes themselves. A header is opened twice in each of several parses.
const std::optional<std::string>& adapted(StringRef bytes, uint64_t hash) {
  thread_local std::map<uint64_t, std::optional<std::string>> known;
  const auto [entry, added] = known.try_emplace(hash);
  if (std::optional<std::string>& text = entry->second; added) {
    text = sources::convertToUtf8(bytes);
    if (auto accepted = acceptNvccSyntax(text ? StringRef(*text) : bytes)) text = std::move(accepted);
  }
  return entry->second;
}

} // namespace

SourceFiles::SourceFiles(const sources::Project& project, const Unsaved& unsaved, const Limits& limits,
                         std::string mainFile, std::string trailer, Dependencies& dependencies)
    : ProxyFileSystem(vfs::getRealFileSystem()), project(project), unsaved(unsaved), limits(limits),
      mainFile(std::move(mainFile)), trailer(std::move(trailer)), dependencies(dependencies) {}

void SourceFiles::configure(const clang::CompilerInvocation& invocation) {
  platform = Platform(invocation.getHeaderSearchOpts());
  hasRealPyTorch =
      llvm::is_contained(llvm::make_first_range(invocation.getPreprocessorOpts().Macros), RealPyTorchMacro);
}

void SourceFiles::admitPreamble(const std::string& file, const Dependencies& earlier) {
  preamble = file;
  for (const auto& [search, found] : earlier.searches)
    if (!found.empty()) repeated[search.first] = found;
  for (const auto& [name, hash] : earlier.contents) {
    llvm::SmallString<256> absolute(name);
    if (makeAbsolute(absolute)) continue;
    llvm::sys::path::remove_dots(absolute);
    spellings.try_emplace(absolute.str().str(), name);
  }
}

void SourceFiles::searchProjectFor(clang::Preprocessor& searcher) {
  preprocessor = &searcher;
  if (const auto folder = searcher.getFileManager().getOptionalDirectoryRef(ProjectFolder))
    searcher.getHeaderSearchInfo().AddSystemSearchPath({*folder, clang::SrcMgr::C_User, false});
}

std::optional<std::string> SourceFiles::findElsewhere(StringRef name) {
  auto own = findInProject(name);
  auto standIn = standInFor(name, hasRealPyTorch);
  return own && !(standIn && needsInstalledPackages(*own)) ? own : standIn;
}

std::optional<std::string> SourceFiles::findInProject(StringRef name) {
  if (const auto known = repeated.find(name.str()); known != repeated.end()) return known->second;
  const auto* lexer = preprocessor ? preprocessor->getCurrentFileLexer() : nullptr;
  const auto includer = lexer ? lexer->getFileEntry() : std::nullopt;
  const std::string from = includer ? includer->getName().str() : mainFile;
  auto found = project.findHeader(name, from);
  for (const std::string& path : llvm::make_first_range(unsaved))
    if (!found && path.ends_with(("/" + name).str()) && !llvm::sys::fs::exists(path)) found = path;
  dependencies.searches[{name.str(), from}] = found.value_or("");
  return found;
}

// A file is opened even to learn its size, since decoding may change that.
llvm::ErrorOr<vfs::Status> SourceFiles::status(const llvm::Twine& path) {
  const std::string name = path.str();
  if (StringRef rest = name; rest.consume_front(ProjectFolder) && !repeated.contains(rest.substr(1).str()) &&
                             !standInFor(rest.substr(1), hasRealPyTorch))
    return vfs::Status(name, vfs::getNextVirtualUniqueID(), {}, 0, 0, 0, llvm::sys::fs::file_type::directory_file,
                       llvm::sys::fs::all_all);
  auto real = ProxyFileSystem::status(name);
  if (real && !real->isRegularFile()) return real;
  auto file = openFileForRead(name);
  return file ? (*file)->status() : real;
}

llvm::ErrorOr<std::unique_ptr<vfs::File>> SourceFiles::openFileForRead(const llvm::Twine& path) {
  const std::string asked = path.str();
  if (asked == preamble) return ProxyFileSystem::openFileForRead(asked);
  const auto spelling = spellings.find(asked);
  std::string name = spelling == spellings.end() ? asked : spelling->second;
  if (StringRef rest = asked; rest.consume_front(ProjectFolder)) {
    const auto found = findElsewhere(rest.drop_front());
    if (!found) return std::make_error_code(std::errc::no_such_file_or_directory);
    name = *found;
  }
  const std::string* edited = sources::unsavedTextOf(name, unsaved);
  auto real = ProxyFileSystem::status(name);
  if (!real && edited)
    real = vfs::Status(name, llvm::sys::fs::UniqueID(0, sources::hashOf(sources::realPathOf(name))), {}, 0, 0, 0,
                       llvm::sys::fs::file_type::regular_file, llvm::sys::fs::all_read);
  if (!real) {
    dependencies.absent.insert(name);
    return real.getError();
  }
  // A device or a pipe might never end.
  if (!real->isRegularFile())
    return std::make_error_code(real->isDirectory() ? std::errc::is_a_directory : std::errc::invalid_argument);
  sources::requireSize(name, real->getSize(), limits);
  auto contents =
      edited ? llvm::MemoryBuffer::getMemBufferCopy(*edited, name) : getUnderlyingFS().getBufferForFile(name);
  if (!contents) return contents.getError();
  if (beforeFirstReading && !dependencies.contents.contains(name) && beforeFirstReading(name, (*contents)->getBuffer()))
    return openFileForRead(path);

  const uint64_t hash = dependencies.contents[name] = sources::hashOf((*contents)->getBuffer());
  const auto replaceBy = [&](const std::optional<std::string>& text) {
    if (text) *contents = llvm::MemoryBuffer::getMemBufferCopy(*text, name);
  };
  replaceBy(adapted((*contents)->getBuffer(), hash));
  if (testsCompiler((*contents)->getBuffer()) && !platform.holds(name))
    replaceBy(withNvccIdentity((*contents)->getBuffer()));
  if (name == mainFile && !trailer.empty()) replaceBy((*contents)->getBuffer().str() + trailer);

  auto described = vfs::Status::copyWithNewSize(*real, (*contents)->getBufferSize());
  described.ExposesExternalVFSPath = name != asked;
  return std::make_unique<LoadedFile>(std::move(described), std::move(*contents));
}

} // namespace smemlint::cuda
