#include "analyzer/frontend/device_code.h"

#include "analyzer/frontend/cast_alignment.h"
#include "analyzer/frontend/entry_points.h"
#include "analyzer/frontend/outline.h"
#include "analyzer/launch/find_launches.h"

#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>

#include <utility>

namespace smemlint {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Spoiled = llvm::DenseMap<const clang::Decl*, Related>;

/// Passes on what device code may need, one declaration at a time so that an invalid one costs only itself.
void feed(clang::Decl& declaration, clang::CodeGenerator& generator) {
  if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
    for (auto* member : llvm::cast<clang::DeclContext>(declaration).decls()) feed(*member, generator);
    return;
  }
  if (declaration.isInvalidDecl() || !isa<clang::FunctionDecl, clang::VarDecl>(declaration)) return;
  if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration))
    if (variable->hasInit() && variable->getInit()->containsErrors()) return;
  // A library's own kernels are not the user's to mend.
  if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration))
    if (isKernel(*function) && !isUserCode(*function)) return;
  generator.HandleTopLevelDecl(clang::DeclGroupRef(&declaration));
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
  for (const auto& global : generator.GetModule()->globals())
    describe(generator.GetDeclForMangledName(global.getName()));
  return own;
}

} // namespace

void TopLevel::add(clang::Decl& declaration) {
  if (generator)
    feed(declaration, *generator);
  else
    held.push_back(&declaration);
}

void TopLevel::passTo(clang::CodeGenerator* next) {
  generator = next;
  for (auto* declaration : std::exchange(held, {})) add(*declaration);
}

void generateDeviceCode(clang::CompilerInstance& compiler, TopLevel& topLevel, const Declarations& declarations,
                        const ErrorLog& errors, bool outlines, ParsedFile& file) {
  std::vector<const clang::FunctionDecl*> userFunctions;
  llvm::copy_if(declarations.functions, std::back_inserter(userFunctions),
                [](const auto* function) { return isUserCode(*function); });
  auto launches = findLaunches(userFunctions);

  Spoiled spoiled;
  for (const auto* function : declarations.functions)
    if (auto error = errors.errorIn(*function)) spoiled.try_emplace(function->getCanonicalDecl(), std::move(*error));

  ErrorLog generatorErrors;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), compiler.getDiagnosticOpts(), &generatorErrors,
                                       false);
  diagnostics.setSourceManager(&compiler.getSourceManager());
  file.context = std::make_unique<llvm::LLVMContext>();
  file.context->setDiscardValueNames(true);
  const auto generator = clang::CreateLLVMCodeGen(diagnostics, "device", compiler.getVirtualFileSystemPtr(),
                                                  compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(),
                                                  compiler.getCodeGenOpts(), *file.context);
  generator->Initialize(compiler.getASTContext());

  std::vector<EntryPoint> entries = findEntryPoints(declarations, errors);
  for (auto& [function, parsed] : entries) {
    parsed.launches = launches[function->getCanonicalDecl()];
    if (!function->isInvalidDecl() && !function->isDependentContext())
      parsed.kernel.mangled = generator->GetMangledName(deviceSideOf(*function));
    file.kernels.push_back(parsed);
  }

  for (auto* function : declarations.functions) {
    if (spoiled.contains(function->getCanonicalDecl())) function->setBody(nullptr);
    trustCasts(*function);
  }
  topLevel.passTo(generator.get());
  // A kernel with internal linkage is emitted only when something refers to it.
  for (const auto& [function, parsed] : entries)
    if (!parsed.error) generator->GetAddrOfGlobal(deviceSideOf(*function), false);
  generator->HandleTranslationUnit(compiler.getASTContext());
  topLevel.passTo(nullptr);

  for (const auto& entry : generatorErrors.entries()) file.errors.push_back(entry.error);
  if (!generator->GetModule()) return;
  const auto emitted = describeEmitted(*generator, spoiled, file);
  if (outlines) file.outline = {outlineArrays(emitted), outlineStatements(emitted)};
  noteCoverage(declarations, *generator, file);
  file.module = generator->ReleaseModule();
}

} // namespace smemlint
