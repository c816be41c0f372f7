#include "analyzer/input/cuda/pauses.h"

#include "analyzer/input/cuda/declarations.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/input/sources/vendored.h"

#include <clang/Sema/Sema.h>

namespace smemlint::cuda {
namespace {

using llvm::StringRef;

constexpr unsigned MaxHeaderPauses = 4;
constexpr size_t LeastRoom = 1 << 14;

void fillWith(llvm::MutableArrayRef<char> buffer, StringRef text) {
  const StringRef lines = text.drop_back(text.ends_with("\r\n") ? 2 : text.ends_with("\n") ? 1 : 0);
  const StringRef end = text.drop_front(lines.size());
  std::fill(llvm::copy(lines, buffer.begin()), buffer.end(), ' ');
  llvm::copy(end, buffer.end() - end.size());
}

} // namespace

class Pauses::Watcher : public clang::PPCallbacks {
public:
  Watcher(Pauses& pauses, const clang::Preprocessor& preprocessor) : pauses(pauses), preprocessor(preprocessor) {}

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind kind,
                        clang::FileID previous, clang::SourceLocation /*at*/) override {
    const clang::SourceManager& sources = preprocessor.getSourceManager();
    const auto entry = sources.getFileEntryRefForID(file);
    if (!pauses.lexer) {
      pauses.lexer = static_cast<clang::Lexer*>(preprocessor.getCurrentFileLexer());
      own = entry;
      hash = pauses.dependencies.contents[pauses.path];
    } else if (previous == preprocessor.getPredefinesFileID() && file == sources.getMainFileID()) {
      if (!hasUserHeaders) pauses.pauseAt(Pause::BeforeFile);
    } else if (reason == LexedFileChangeReason::EnterFile && entry) {
      hasUserHeaders |= !clang::SrcMgr::isSystem(kind) && !pauses.files.isOfPlatform(entry->getName());
      // The file that has replaced it includes it.
      if (entry == own) pauses.dependencies.contents.try_emplace(pauses.path, hash);
    }
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    if (pauses.isOver || preprocessor.getCurrentFileLexer() != pauses.lexer ||
        !llvm::is_contained({"__global__", "__device__", "__shared__"}, name.getIdentifierInfo()->getName()))
      return;
    pauses.pauseAt(Pause::BeforeDeviceCode);
    pauses.isOver = true;
  }

private:
  Pauses& pauses;
  const clang::Preprocessor& preprocessor;
  clang::OptionalFileEntryRef own;
  uint64_t hash = 0;
  bool hasUserHeaders = false;
};

Pauses::Pauses(ParseOptions& options, SourceFiles& files, Dependencies& dependencies, std::string path)
    : options(options), files(files), dependencies(dependencies), path(std::move(path)) {}

std::unique_ptr<llvm::MemoryBuffer> Pauses::withRoom(StringRef text) {
  room = LeastRoom + text.size();
  lastLine = text.drop_back(text.ends_with("\n") ? 1 : 0).count('\n') + 1;
  auto padded = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(text.size() + room, path);
  buffer = padded->getBuffer();
  fillWith(buffer, text);
  return padded;
}

void Pauses::correct(Location& at) const {
  if (at.file == path && at.line == lastLine && at.column > room) at.column -= room;
}

void Pauses::watch(clang::CompilerInstance& watched) {
  compiler = &watched;
  watched.getPreprocessor().addPPCallbacks(std::make_unique<Watcher>(*this, watched.getPreprocessor()));
  files.beforeFirstReading = [this](const std::string& header, StringRef text) {
    if (isOver || !lexer || headers == MaxHeaderPauses ||
        !(sources::contains(text, "__shared__") || sources::contains(text, "threadIdx")) ||
        files.isOfPlatform(header) || sources::isVendored(header, path))
      return false;
    ++headers;
    return pauseAt(Pause::BeforeDeviceCode);
  };
}

bool Pauses::pauseAt(Pause place) {
  if (!options.pause(place, options)) return false;
  isOver = true;
  compiler->getFrontendOpts().DisableFree = 1;
  dependencies.contents.erase(path);
  options.hostViewOf ? replaceFile(*options.hostViewOf) : replaceRestOfFile();
  if (options.hostCode == HostCode::Skipped)
    std::erase_if(compiler->getSema().PendingInstantiations, [](const auto& pending) {
      const clang::FunctionDecl* function = pending.first->getAsFunction();
      return function && isOnlyOfHost(*function);
    });
  return true;
}

void Pauses::replaceFile(const std::string& other) {
  clang::Preprocessor& preprocessor = compiler->getPreprocessor();
  clang::SourceManager& sources = compiler->getSourceManager();
  const auto entry = compiler->getFileManager().getOptionalFileRef(other);
  if (!entry) llvm::reportFatalInternalError("the other file cannot be read");
  // This is all that the forced includes do differently for the host.
  preprocessor.appendMacroDirective(preprocessor.getIdentifierInfo("__CUDA_ARCH__"),
                                    new (preprocessor.getPreprocessorAllocator()) clang::UndefMacroDirective(
                                        sources.getLocForEndOfFile(preprocessor.getPredefinesFileID())));
  preprocessor.markIncluded(*entry);
  lexer->seek(buffer.size(), true);
  sources.setMainFileID(sources.createFileID(*entry, {}, clang::SrcMgr::C_User));
  if (preprocessor.EnterSourceFile(sources.getMainFileID(), nullptr, {}))
    llvm::reportFatalInternalError("the other file cannot be read");
}

void Pauses::replaceRestOfFile() {
  if (sources::isAnyEdited(dependencies.contents, options.unsaved))
    llvm::reportFatalInternalError("an edited header has been read");
  const auto edited = files.getBufferForFile(path);
  // The lexer may have looked at the next character.
  const StringRef read(buffer.data(), std::min<size_t>(buffer.size(), lexer->getBufferLocation() - buffer.data() + 1));
  if (!edited || (*edited)->getBufferSize() > buffer.size()) llvm::reportFatalInternalError("the edits need more room");
  const std::string before = read.str();
  fillWith(buffer, (*edited)->getBuffer());
  if (read != before) llvm::reportFatalInternalError("the edited text has been read");
  const clang::SourceManager& sources = compiler->getSourceManager();
  sources.getSLocEntry(sources.getMainFileID()).getFile().getContentCache().SourceLineCache = {};
}

} // namespace smemlint::cuda
