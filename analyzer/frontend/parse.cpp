#include "analyzer/frontend/parse.h"

#include "analyzer/frontend/declarations.h"
#include "analyzer/frontend/device_code.h"
#include "analyzer/frontend/entry_points.h"
#include "analyzer/frontend/errors.h"
#include "analyzer/frontend/shared_objects.h"
#include "analyzer/frontend/source_files.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>

namespace smemlint {
namespace {

class IncludeWatcher : public clang::PPCallbacks {
public:
  IncludeWatcher(const clang::SourceManager& sources, ParsedFile& file) : sources(sources), file(file) {}

  bool FileNotFound(llvm::StringRef name) override {
    if (!llvm::is_contained(file.missingHeaders, name)) file.missingHeaders.push_back(name.str());
    return true; // Carry on without it: the kernels may not need it.
  }

  void FileChanged(clang::SourceLocation at, FileChangeReason reason, clang::SrcMgr::CharacteristicKind kind,
                   clang::FileID /*previous*/) override {
    if (reason == ExitFile || !clang::SrcMgr::isSystem(kind)) return;
    if (const auto presumed = sources.getPresumedLoc(at); presumed.isValid())
      file.index.addLibraryFile(presumed.getFilename());
  }

private:
  const clang::SourceManager& sources;
  ParsedFile& file;
};

struct Attempt {
  std::string trailer; ///< The instantiations that comments ask for. An attempt that first learns of them stops.
  bool stopped = false;
  ErrorLog errors;
  ParsedFile file;
};

/// Holds the declarations back until the parse ends, since Clang's own code generator gives up at the first error.
class Recorder : public clang::ASTConsumer {
public:
  Recorder(clang::CompilerInstance& compiler, Attempt& attempt) : compiler(compiler), attempt(attempt) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    llvm::append_range(topLevel, group);
    return true;
  }

  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override { topLevel.push_back(variable); }

  void HandleTranslationUnit(clang::ASTContext& ast) override {
    const Declarations declarations = collectDeclarations(ast, !attempt.errors.entries().empty());
    attempt.stopped = attempt.trailer.empty() && !(attempt.trailer = findInstantiations(declarations)).empty();
    if (attempt.stopped) return;
    for (auto* variable : declarations.variables) restoreSharedObject(*variable);
    generateDeviceCode(compiler, topLevel, declarations, attempt.errors, attempt.file);
  }

private:
  clang::CompilerInstance& compiler;
  Attempt& attempt;
  std::vector<clang::Decl*> topLevel;
};

class ParseAction : public clang::ASTFrontendAction {
public:
  ParseAction(Attempt& attempt, SourceFiles& files) : attempt(attempt), files(files) {}

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*path*/) override {
    auto& preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<IncludeWatcher>(compiler.getSourceManager(), attempt.file));
    files.searchProjectFor(preprocessor);
    acceptSharedObjects(preprocessor);
    return std::make_unique<Recorder>(compiler, attempt);
  }

private:
  Attempt& attempt;
  SourceFiles& files;
};

std::shared_ptr<clang::CompilerInvocation> invocationFor(const std::string& path,
                                                         const std::vector<std::string>& arguments, ErrorLog& errors) {
  // -O2 with no passes gives IR that may still be optimised; "." keeps file names in line tables as they were given.
  // Lifetime markers would route every `break` and `return` through a switch that hides where they lead.
  std::vector<const char*> command{"clang++",
                                   "-fsyntax-only",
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

void run(const std::string& path, const std::vector<std::string>& arguments, const Project& project, Attempt& attempt) {
  if (auto invocation = invocationFor(path, arguments, attempt.errors)) {
    const auto files =
        llvm::makeIntrusiveRefCnt<SourceFiles>(project, path, attempt.trailer, attempt.file.dependencies);
    clang::CompilerInstance compiler(std::move(invocation));
    compiler.createVirtualFileSystem(files);
    compiler.createDiagnostics(&attempt.errors, false);
    ParseAction action(attempt, *files);
    compiler.ExecuteAction(action);
  }
  for (const auto& entry : attempt.errors.entries()) attempt.file.errors.push_back(entry.error);
}

} // namespace

ParsedFile parse(const std::string& path, const std::vector<std::string>& arguments, const Project& project) {
  Attempt first;
  run(path, arguments, project, first);
  if (!first.stopped) return std::move(first.file);
  Attempt second{.trailer = first.trailer};
  run(path, arguments, project, second);
  return std::move(second.file);
}

} // namespace smemlint
