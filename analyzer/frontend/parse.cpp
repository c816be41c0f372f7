#include "analyzer/frontend/parse.h"

#include "analyzer/frontend/declarations.h"
#include "analyzer/frontend/device_code.h"
#include "analyzer/frontend/errors.h"
#include "analyzer/frontend/shared_objects.h"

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

/// Holds the declarations back until the parse ends, since Clang's own code generator gives up at the first error.
class Recorder : public clang::ASTConsumer {
public:
  Recorder(clang::CompilerInstance& compiler, const ErrorLog& errors, ParsedFile& file)
      : compiler(compiler), errors(errors), file(file) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    llvm::append_range(topLevel, group);
    return true;
  }

  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override { topLevel.push_back(variable); }

  void HandleTranslationUnit(clang::ASTContext& ast) override {
    const Declarations declarations = collectDeclarations(ast, !errors.entries().empty());
    for (auto* variable : declarations.variables) restoreSharedObject(*variable);
    generateDeviceCode(compiler, topLevel, declarations, errors, file);
  }

private:
  clang::CompilerInstance& compiler;
  const ErrorLog& errors;
  ParsedFile& file;
  std::vector<clang::Decl*> topLevel;
};

class ParseAction : public clang::ASTFrontendAction {
public:
  ParseAction(const ErrorLog& errors, ParsedFile& file) : errors(errors), file(file) {}

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*path*/) override {
    auto& preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<IncludeWatcher>(compiler.getSourceManager(), file));
    acceptSharedObjects(preprocessor);
    return std::make_unique<Recorder>(compiler, errors, file);
  }

private:
  const ErrorLog& errors;
  ParsedFile& file;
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

} // namespace

ParsedFile parse(const std::string& path, const std::vector<std::string>& arguments) {
  ParsedFile file;
  ErrorLog errors;
  if (auto invocation = invocationFor(path, arguments, errors)) {
    clang::CompilerInstance compiler(std::move(invocation));
    compiler.createVirtualFileSystem();
    compiler.createDiagnostics(&errors, false);
    ParseAction action(errors, file);
    compiler.ExecuteAction(action);
  }
  for (const auto& entry : errors.entries()) file.errors.push_back(entry.error);
  return file;
}

} // namespace smemlint
