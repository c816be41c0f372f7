#include "analyzer/input/cuda/device_code.h"

#include "analyzer/input/cuda/cast_alignment.h"
#include "analyzer/input/cuda/dialect/removed_code.h"
#include "analyzer/input/cuda/entry_points.h"
#include "analyzer/input/cuda/host/host_code.h"
#include "analyzer/input/cuda/outline/outline.h"
#include "analyzer/input/cuda/scalars.h"
#include "analyzer/input/cuda/traced_kernels.h"
#include "analyzer/model/host_marks.h"

#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>

#include <utility>

namespace smemlint::cuda {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Spoiled = llvm::DenseMap<const clang::Decl*, Related>;

/// Passes on what the code may need, one declaration at a time so that an invalid one costs only itself.
void feed(clang::Decl& declaration, clang::CodeGenerator& generator, TopLevel::Filter wanted) {
  if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
    for (auto* member : llvm::cast<clang::DeclContext>(declaration).decls()) feed(*member, generator, wanted);
    return;
  }
  // A class defines its inline static members.
  if (auto* record = dyn_cast<clang::CXXRecordDecl>(&declaration);
      record && isUserCode(*record) && !record->isInvalidDecl() && !record->isDependentContext())
    for (auto* member : record->decls())
      if (isa<clang::VarDecl, clang::CXXRecordDecl>(member)) feed(*member, generator, wanted);
  if (declaration.isInvalidDecl() || !isa<clang::FunctionDecl, clang::VarDecl>(declaration)) return;
  if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration))
    if (variable->hasInit() && variable->getInit()->containsErrors()) return;
  if (wanted(declaration)) generator.HandleTopLevelDecl(clang::DeclGroupRef(&declaration));
}

/// A library's own kernels are not the user's to fix.
bool isNoLibraryKernel(const clang::Decl& declaration) {
  const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
  return !function || !isKernel(*function) || isUserCode(*function);
}

clang::GlobalDecl deviceSideOf(const clang::FunctionDecl& function) {
  return isKernel(function) ? clang::GlobalDecl(&function, clang::KernelReferenceKind::Kernel) : &function;
}

/// Only the functions that were emitted can be asked for the names of their shared variables. Gives the user's ones.
Functions describeEmitted(clang::CodeGenerator& generator, const Spoiled& spoiled, ParsedFile& file) {
  Functions own;
  const auto describe = [&](const clang::Decl* declaration) {
    const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(declaration);
    if (variable && variable->hasAttr<clang::CUDASharedAttr>())
      file.arrays.try_emplace(generator.GetMangledName(clang::GlobalDecl(variable)).str(), describeArray(*variable));
  };
  for (const auto& emitted : generator.GetModule()->functions()) {
    const auto* function =
        llvm::dyn_cast_or_null<clang::FunctionDecl>(generator.GetDeclForMangledName(emitted.getName()));
    if (!function) continue;
    if (const auto error = spoiled.find(function->getCanonicalDecl()); error != spoiled.end())
      file.brokenFunctions.emplace(emitted.getName(),
                                   Related{error->second.location, NotCompiling + error->second.message});
    if (!function->hasBody(function)) continue;
    llvm::for_each(function->decls(), describe);
    if (!isUserCode(*function)) continue;
    indexSource(*function, file.index);
    own.push_back(function);
  }
  for (const auto& global : generator.GetModule()->globals()) {
    const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(generator.GetDeclForMangledName(global.getName()));
    describe(variable);
    if (variable && isUserCode(*variable) && !variable->hasAttr<clang::CUDASharedAttr>() &&
        !variable->getType().isConstQualified())
      file.variables.push_back(
          {global.getName().str(), mark::hostNameOf(global.getName()),
           isOffered(*variable) || !variable->getDefinition(),
           scalarsOf(variable->getASTContext(), variable->getType(), variable->getNameAsString())});
  }
  return own;
}

} // namespace

void TopLevel::add(clang::Decl& declaration) {
  held.push_back(&declaration);
  if (generator) feed(declaration, *generator, filter);
}

void TopLevel::passTo(clang::CodeGenerator* next, Filter wanted) {
  generator = next;
  filter = wanted;
  if (!generator) return;
  for (auto* declaration : std::vector(held)) feed(*declaration, *generator, filter);
}

void generateDeviceCode(clang::CompilerInstance& compiler, TopLevel& topLevel, const Declarations& declarations,
                        const ErrorLog& errors, const ParseOptions& options, ParsedFile& file) {
  Spoiled spoiled;
  for (const auto* function : declarations.functions)
    if (auto error = errors.errorIn(*function)) spoiled.try_emplace(function->getCanonicalDecl(), std::move(*error));

  ErrorLog generatorErrors;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), compiler.getDiagnosticOpts(), &generatorErrors,
                                       false);
  diagnostics.setSourceManager(&compiler.getSourceManager());
  const auto generator = clang::CreateLLVMCodeGen(diagnostics, "device", compiler.getVirtualFileSystemPtr(),
                                                  compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(),
                                                  compiler.getCodeGenOpts(), *file.context);
  generator->Initialize(compiler.getASTContext());

  std::vector<EntryPoint> entries = findEntryPoints(declarations, errors);
  for (auto& [function, parsed] : entries) {
    parsed.isOffered = isOffered(*function);
    parsed.isLocal = !function->isExternallyVisible();
    parsed.traced = launchesOf(*function, options.traced, declarations);
    if (!function->isInvalidDecl() && !function->isDependentContext())
      parsed.kernel.mangled = generator->GetMangledName(deviceSideOf(*function));
    file.kernels.push_back(parsed);
  }

  std::vector<std::pair<clang::FunctionDecl*, clang::Stmt*>> hiddenBodies;
  for (auto* function : declarations.functions) {
    if (spoiled.contains(function->getCanonicalDecl())) {
      hiddenBodies.emplace_back(function, function->getBody());
      function->setBody(nullptr);
    }
    trustCasts(*function);
  }
  topLevel.passTo(generator.get(), isNoLibraryKernel);
  // A kernel with internal linkage is emitted only when something refers to it.
  for (const auto& [function, parsed] : entries)
    if (!parsed.error) generator->GetAddrOfGlobal(deviceSideOf(*function), false);
  generator->HandleTranslationUnit(compiler.getASTContext());
  topLevel.passTo(nullptr);

  for (const auto& entry : generatorErrors.entries()) file.errors.push_back(entry.error);
  if (generator->GetModule()) {
    const auto emitted = describeEmitted(*generator, spoiled, file);
    if (options.outlines) {
      outlineArrays(emitted, file.outline);
      file.outline.statements = outlineStatements(emitted);
    }
    const Functions reached = functionsReached(file.kernels, *generator);
    noteCoverage(declarations, reached, file);
    findRemovedCode(declarations, reached, compiler.getFrontendOpts().Inputs.front().getFile().str(), options.unsaved,
                    file);
    file.module = generator->ReleaseModule();
  }
  for (const auto& [function, body] : hiddenBodies) function->setBody(body);
}

} // namespace smemlint::cuda
