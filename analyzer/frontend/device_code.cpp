#include "analyzer/frontend/device_code.h"

#include "analyzer/frontend/cast_alignment.h"

#include "analyzer/launch/find_launches.h"

#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>

namespace smemlint {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Spoiled = llvm::DenseMap<const clang::Decl*, Related>;

bool isKernel(const clang::FunctionDecl& function) { return function.hasAttr<clang::CUDAGlobalAttr>(); }

bool isUserCode(const clang::Decl& declaration) {
  return !declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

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

std::string mangledName(const clang::FunctionDecl& kernel, clang::CodeGenerator& generator) {
  if (kernel.isInvalidDecl()) return kernel.getNameAsString();
  return generator.GetMangledName(clang::GlobalDecl(&kernel, clang::KernelReferenceKind::Kernel)).str();
}

/// Only the functions that were emitted can be asked for the names of their shared variables.
void describeEmitted(clang::CodeGenerator& generator, const Spoiled& spoiled, ParsedFile& file) {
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
      file.brokenFunctions.emplace(emitted.getName(), error->second);
    if (!function->hasBody(function)) continue;
    llvm::for_each(function->decls(), describe);
    if (isUserCode(*function)) indexSource(*function, file.index);
  }
  for (const auto& global : generator.GetModule()->globals())
    describe(generator.GetDeclForMangledName(global.getName()));
}

} // namespace

void generateDeviceCode(clang::CompilerInstance& compiler, llvm::ArrayRef<clang::Decl*> topLevel,
                        const Declarations& declarations, const ErrorLog& errors, ParsedFile& file) {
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

  for (const auto* function : userFunctions) {
    if (!isKernel(*function)) continue;
    ParsedKernel parsed{.kernel = describeKernel(*function), .launches = launches[function->getCanonicalDecl()]};
    parsed.kernel.mangled = mangledName(*function, *generator);
    if (const auto error = spoiled.find(function->getCanonicalDecl()); error != spoiled.end())
      parsed.error = error->second;
    file.kernels.push_back(std::move(parsed));
  }
  for (const auto* pattern : declarations.uninstantiatedKernels) {
    if (auto error = errors.errorIn(*pattern))
      file.kernels.push_back({describeKernel(*pattern), {}, std::move(error)});
    else
      file.uninstantiated.push_back(describeKernel(*pattern));
  }

  for (auto* function : declarations.functions) {
    if (spoiled.contains(function->getCanonicalDecl())) function->setBody(nullptr);
    trustCasts(*function);
  }
  for (auto* declaration : topLevel) feed(*declaration, *generator);
  // A kernel with internal linkage is emitted only when something refers to it.
  for (const auto* function : userFunctions)
    if (isKernel(*function) && function->hasBody() && !function->isInvalidDecl())
      generator->GetAddrOfGlobal(clang::GlobalDecl(function, clang::KernelReferenceKind::Kernel), false);
  generator->HandleTranslationUnit(compiler.getASTContext());

  for (const auto& entry : generatorErrors.entries()) file.errors.push_back(entry.error);
  if (!generator->GetModule()) return;
  describeEmitted(*generator, spoiled, file);
  file.module = generator->ReleaseModule();
}

} // namespace smemlint
