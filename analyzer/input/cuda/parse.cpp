#include "analyzer/input/cuda/parse.h"

#include "analyzer/input/cuda/compilation.h"
#include "analyzer/input/cuda/declarations.h"
#include "analyzer/input/cuda/device_code.h"
#include "analyzer/input/cuda/dialect/shared_objects.h"
#include "analyzer/input/cuda/entry_points.h"
#include "analyzer/input/cuda/host/host_code.h"
#include "analyzer/input/cuda/lazy_bodies.h"
#include "analyzer/input/cuda/traced_kernels.h"
#include "analyzer/input/sources/vendored.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/FrontendActions.h>

namespace smemlint::cuda {
namespace {

struct Attempt {
  const ParseOptions& options;
  const Preamble* preamble = nullptr;
  bool hasHostArgument = false;
  // An attempt that first learns of one of these stops.
  std::string trailer; ///< The instantiations that comments and traces ask for.
  Insertions& insertions;
  bool isEager = false; ///< No body is set aside.
  bool stopped = false;

  bool isHostView() const { return hasHostArgument || options.hostViewOf; }
};

/// Holds the declarations back until the parse ends, since Clang's own code generator gives up at the first error.
class Recorder : public clang::ASTConsumer {
public:
  Recorder(clang::CompilerInstance& compiler, Compilation& compilation, Attempt& attempt)
      : compiler(compiler), compilation(compilation), attempt(attempt), lazy(compiler, compilation) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (auto* declaration : group) topLevel.add(*declaration);
    return true;
  }

  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override { topLevel.add(*variable); }

  void HandleVTable(clang::CXXRecordDecl* record) override { topLevel.withVirtualTables.push_back(record); }

  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    clang::FunctionDecl* function = declaration->getAsFunction();
    if (!function) return false;
    if (isKernel(*function)) return attempt.isHostView() && attempt.options.skipsKernels && !mayLaunchOthers(*function);
    if (attempt.isHostView() && function->hasAttr<clang::CUDADeviceAttr>() && !function->hasAttr<clang::CUDAHostAttr>())
      return true;
    if (attempt.options.hostCode == HostCode::Skipped && isOnlyOfHost(*function)) return true;
    return !attempt.isEager && lazy.takes(*function);
  }

  void HandleTranslationUnit(clang::ASTContext& ast) override {
    if (!lazy.parseUsed()) {
      attempt.stopped = attempt.isEager = true;
      return;
    }
    const Preamble* preamble = attempt.preamble;
    const Declarations declarations =
        collectDeclarations(ast, !compilation.errors.entries().empty(),
                            preamble ? userDeclarationsOf(*preamble, compiler) : std::vector<clang::Decl*>());
    if (!attempt.isHostView() && attempt.trailer.empty()) {
      attempt.trailer = findInstantiations(declarations) + instantiationsFor(attempt.options.traced, declarations);
      attempt.stopped = !attempt.trailer.empty();
    }
    for (const auto& insertion : compilation.errors.insertions())
      attempt.stopped |= attempt.insertions.insert(insertion).second;
    if (attempt.stopped) return;
    for (auto* variable : declarations.variables) restoreSharedObject(*variable);
    ParsedFile& file = compilation.file;
    file.context = std::make_unique<llvm::LLVMContext>();
    file.context->setDiscardValueNames(true);
    if (!attempt.isHostView()) {
      const std::string main = compiler.getFrontendOpts().Inputs.front().getFile().str();
      for (const auto& [header, hash] : file.dependencies.contents)
        if (!file.index.isLibrary(header) && sources::isVendored(header, main)) file.index.addVendoredFile(header);
      file.hasFunctions = llvm::any_of(declarations.functions, [](const auto* each) { return isUserCode(*each); });
      generateDeviceCode(compiler, topLevel, declarations, compilation.errors, attempt.options, file);
      if (file.module && lazy.isMissedBy(*file.module)) attempt.stopped = attempt.isEager = true;
      if (attempt.stopped) return;
    }
    const bool needsLaunches = attempt.options.hostCode == HostCode::Generated &&
                               llvm::any_of(file.kernels, [](const ParsedKernel& each) { return !each.error; });
    file.hostReadsOtherText = needsLaunches && hostReadsOtherText(declarations, file, attempt.options.unsaved);
    if (attempt.isHostView() || (needsLaunches && !file.hostReadsOtherText))
      file.host = generateHostCode(compiler, topLevel, declarations, compilation.errors, *file.context);
  }

private:
  clang::CompilerInstance& compiler;
  Compilation& compilation;
  Attempt& attempt;
  LazyBodies lazy;
  TopLevel topLevel;
};

class ParseAction : public clang::ASTFrontendAction {
public:
  ParseAction(Compilation& compilation, Attempt& attempt) : compilation(compilation), attempt(attempt) {}

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*path*/) override {
    compilation.watch(compiler);
    insertTokens(compiler.getPreprocessor(), attempt.insertions);
    return std::make_unique<Recorder>(compiler, compilation, attempt);
  }

private:
  Compilation& compilation;
  Attempt& attempt;
};

class PreprocessAction : public clang::PreprocessOnlyAction {
public:
  explicit PreprocessAction(Compilation& compilation) : compilation(compilation) {}

protected:
  bool BeginSourceFileAction(clang::CompilerInstance& compiler) override {
    compilation.watch(compiler);
    return PreprocessOnlyAction::BeginSourceFileAction(compiler);
  }

private:
  Compilation& compilation;
};

/// nvcc looks at an asm statement only when it generates code for it.
void dropUnusedAsmErrors(ParsedFile& file, const ErrorLog& errors) {
  std::set<Location> blamed;
  for (const ParsedKernel& each : file.kernels)
    if (each.error) blamed.insert(each.error->location);
  for (const auto& [name, error] : file.brokenFunctions) blamed.insert(error.location);
  for (const ErrorLog::Entry& entry : errors.entries())
    if (entry.isInAsm && !blamed.contains(entry.error.location)) std::erase(file.errors, entry.error);
}

} // namespace

Conditionals conditionalsOf(const std::string& path, const std::vector<std::string>& arguments,
                            const sources::Project& project, const ParseOptions& options) {
  Compilation compilation(path, arguments, project, options);
  PreprocessAction action(compilation);
  compilation.run(action);
  return std::move(compilation.file.conditionals);
}

ParsedFile parse(const std::string& path, const std::vector<std::string>& arguments, const sources::Project& project,
                 ParseOptions options) {
  Insertions none;
  Attempt attempt{.options = options,
                  .preamble = options.preamble,
                  .hasHostArgument = llvm::is_contained(arguments, HostViewArgument),
                  .insertions = options.insertions ? *options.insertions : none};
  for (bool isFirst = true;; isFirst = false) {
    // The tokens of a preamble have been read already.
    if (!attempt.insertions.empty()) attempt.preamble = nullptr;
    std::vector<std::string> own = arguments;
    if (options.hostViewOf) own.emplace_back(HostViewArgument);
    Compilation compilation(options.hostViewOf.value_or(path), own, project, options, attempt.trailer);
    if (attempt.preamble && compilation.invocation()) compilation.use(*attempt.preamble);
    if (compilation.invocation()) compilation.invocation()->getFrontendOpts().SkipFunctionBodies = 1;
    if (isFirst && options.pause && !attempt.preamble) compilation.pauseFor(options);
    attempt.stopped = false;
    ParseAction action(compilation, attempt);
    compilation.run(action);
    if (attempt.stopped) continue;
    dropUnusedAsmErrors(compilation.file, compilation.errors);
    moveErrorsToTrace(compilation.file.errors, options.traced);
    compilation.file.wasRestarted = !isFirst;
    return std::move(compilation.file);
  }
}

} // namespace smemlint::cuda
