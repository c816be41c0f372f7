#include "analyzer/input/cuda/compilation.h"

#include "analyzer/input/cuda/dialect/removed_code.h"
#include "analyzer/input/cuda/dialect/shared_objects.h"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/BuryPointer.h>

namespace smemlint::cuda {
namespace {

class IncludeWatcher : public clang::PPCallbacks {
public:
  IncludeWatcher(const clang::SourceManager& sources, Compilation& compilation)
      : sources(sources), compilation(compilation) {}

  bool FileNotFound(llvm::StringRef name) override {
    auto& missing = compilation.file.missingHeaders;
    if (!llvm::is_contained(missing, name)) missing.push_back(name.str());
    return true; // Carry on without it: the kernels may not need it.
  }

  void FileChanged(clang::SourceLocation at, FileChangeReason reason, clang::SrcMgr::CharacteristicKind kind,
                   clang::FileID /*previous*/) override {
    if (reason == ExitFile) return;
    if (!clang::SrcMgr::isSystem(kind)) {
      const clang::FileID entered = sources.getFileID(at);
      compilation.hasUserHeaders |= entered != sources.getMainFileID() && sources.getFileEntryRefForID(entered);
    } else if (const auto presumed = sources.getPresumedLoc(at); presumed.isValid()) {
      compilation.file.index.addLibraryFile(presumed.getFilename());
    }
  }

private:
  const clang::SourceManager& sources;
  Compilation& compilation;
};

/// The bodies of the toolkit's and the C++ library's function templates are parsed only where they are instantiated,
/// which saves a quarter of a small file's parse. The user's own are all needed, to find those that nothing uses.
class LateParsing : public clang::PPCallbacks {
public:
  LateParsing(clang::CompilerInstance& compiler, const SourceFiles& files) : compiler(compiler), files(files) {}

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason /*reason*/, clang::SrcMgr::CharacteristicKind kind,
                        clang::FileID /*previous*/, clang::SourceLocation /*at*/) override {
    const auto entry = compiler.getSourceManager().getFileEntryRefForID(file);
    compiler.getLangOpts().DelayedTemplateParsing =
        clang::SrcMgr::isSystem(kind) && entry && files.isOfPlatform(entry->getName());
  }

private:
  clang::CompilerInstance& compiler;
  const SourceFiles& files;
};

/// Forty lines of macros can expand to a trillion tokens.
class MacroCounter : public clang::PPCallbacks {
public:
  explicit MacroCounter(uint32_t limit) : limit(limit) {}

  void MacroExpands(const clang::Token& /*name*/, const clang::MacroDefinition& /*definition*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    if (++count > limit)
      llvm::reportFatalUsageError("macros were expanded more than " + llvm::Twine(limit) + " times" +
                                  howToRaise(&Limits::macros));
  }

private:
  uint32_t limit;
  uint64_t count = 0;
};

std::shared_ptr<clang::CompilerInvocation> invocationFor(const std::string& path,
                                                         const std::vector<std::string>& arguments, ErrorLog& errors) {
  // -O2 with no passes gives IR that may still be optimised; "." keeps file names in line tables as they were given.
  // Lifetime markers would route every `break` and `return` through a switch that hides where they lead.
  std::vector<const char*> command{"clang++",
                                   "-fsyntax-only",
                                   "-D__SMEMLINT__",
                                   "-O2",
                                   "-fno-strict-aliasing",
                                   "-Xclang",
                                   "-disable-lifetime-markers",
                                   "-gline-tables-only",
                                   "--cuda-noopt-device-debug",
                                   "-fdebug-compilation-dir=.",
                                   "-fno-caret-diagnostics",
                                   "-fno-spell-checking"};
  for (const auto& argument : arguments) command.push_back(argument.c_str());
  command.insert(command.end(), {"--", path.c_str()});

  clang::DiagnosticOptions diagnostics;
  diagnostics.IgnoreWarnings = 1;
  clang::CreateInvocationOptions options;
  options.Diags =
      clang::CompilerInstance::createDiagnostics(*llvm::vfs::getRealFileSystem(), diagnostics, &errors, false);
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(command, options);
  if (!invocation || !errors.entries().empty()) return nullptr;
  invocation->getFrontendOpts().DisableFree = 0;
  invocation->getLangOpts().GPUAllowDeviceInit = 1;
  return invocation;
}

} // namespace

Compilation::Compilation(const std::string& path, const std::vector<std::string>& arguments,
                         const sources::Project& project, const ParseOptions& options, std::string trailer)
    : path(path), limits(options.limits),
      files(llvm::makeIntrusiveRefCnt<SourceFiles>(project, options.unsaved, limits, path, std::move(trailer),
                                                   file.dependencies)),
      settings(invocationFor(path, arguments, errors)) {
  if (settings) files->configure(*settings);
  if (auto contents = files->getBufferForFile(path)) text = std::move(*contents);
  if (!settings) return;
  clang::LangOptions& language = settings->getLangOpts();
  language.BracketDepth = limits.nesting;
  language.InstantiationDepth = language.ConstexprCallDepth = limits.recursion;
}

clang::PreambleBounds Compilation::preambleBounds(unsigned lines) const {
  return preambleBoundsOf(text ? text->getBuffer() : "", lines);
}

void Compilation::keepOnlyPreamble(unsigned lines) {
  text =
      llvm::MemoryBuffer::getMemBufferCopy(text ? text->getBuffer().take_front(preambleBounds(lines).Size) : "", path);
}

void Compilation::use(const Preamble& preamble) {
  auto& options = settings->getPreprocessorOpts();
  const auto bounds = preambleBounds(preamble.lines);
  options.PrecompiledPreambleBytes = {bounds.Size, bounds.PreambleEndsAtStartOfLine};
  options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
  options.ImplicitPCHInclude = preamble.file;
  options.UsePredefines = false;
  files->admitPreamble(preamble.file, preamble.dependencies);
  file.dependencies.contents.insert(preamble.dependencies.contents.begin(), preamble.dependencies.contents.end());
  file.dependencies.absent = preamble.dependencies.absent;
  file.dependencies.searches = preamble.dependencies.searches;
  file.missingHeaders = preamble.missingHeaders;
  file.conditionals = preamble.conditionals;
  for (const std::string& library : preamble.libraryFiles) file.index.addLibraryFile(library);
}

void Compilation::pauseFor(ParseOptions& options) {
  if (text) text = pauses.emplace(options, *files, file.dependencies, path).withRoom(text->getBuffer());
}

void Compilation::watch(clang::CompilerInstance& compiler) {
  auto& preprocessor = compiler.getPreprocessor();
  preprocessor.addPPCallbacks(std::make_unique<IncludeWatcher>(compiler.getSourceManager(), *this));
  preprocessor.addPPCallbacks(std::make_unique<LateParsing>(compiler, *files));
  preprocessor.addPPCallbacks(std::make_unique<MacroCounter>(limits.macros));
  watchConditionals(
      preprocessor, [this](llvm::StringRef name) { return !files->isOfPlatform(name); }, file.conditionals);
  files->searchProjectFor(preprocessor);
  acceptSharedObjects(preprocessor);
  if (pauses) pauses->watch(compiler);
}

void Compilation::run(clang::FrontendAction& action) {
  if (settings) {
    // A preamble holds its own copy of the file's top, which must not replace the file.
    if (text) settings->getPreprocessorOpts().addRemappedFile(path, text.release());
    auto compiler = std::make_unique<clang::CompilerInstance>(settings);
    compiler->createVirtualFileSystem(files);
    compiler->createDiagnostics(&errors, false);
    compiler->ExecuteAction(action);
    if (compiler->getFrontendOpts().DisableFree) llvm::BuryPointer(std::move(compiler));
  }
  for (const auto& entry : errors.entries()) file.errors.push_back(entry.error);
  if (!pauses) return;
  for (Related& error : file.errors) pauses->correct(error.location);
}

clang::PreambleBounds preambleBoundsOf(llvm::StringRef text, unsigned lines) {
  if (lines == NoLines) return {0, true};
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.LineComment = 1;
  return clang::Lexer::ComputePreamble(text, language, lines);
}

} // namespace smemlint::cuda
