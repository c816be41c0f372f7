#include "analyzer/input/cuda/host/host_code.h"

#include "analyzer/input/cuda/ast_location.h"
#include "analyzer/input/cuda/host/host_constants.h"
#include "analyzer/input/cuda/host/host_marks.h"
#include "analyzer/input/cuda/host/host_repair.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/model/host_marks.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CrashRecoveryContext.h>

#include <csignal>

namespace smemlint::cuda {
namespace {

using llvm::dyn_cast;
using Functions = llvm::SetVector<clang::FunctionDecl*>;

bool runsOnlyOnDevice(const clang::FunctionDecl& function) {
  return isKernel(function) || (function.hasAttr<clang::CUDADeviceAttr>() && !function.hasAttr<clang::CUDAHostAttr>());
}

void addNamedFunctions(const clang::Stmt* statement, llvm::function_ref<void(const clang::FunctionDecl&)> add) {
  if (!statement) return;
  const clang::Decl* named = nullptr;
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(statement)) named = reference->getDecl();
  if (const auto* member = dyn_cast<clang::MemberExpr>(statement)) named = member->getMemberDecl();
  if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(statement)) named = construction->getConstructor();
  if (const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(named)) add(*function->getCanonicalDecl());
  for (const clang::Stmt* child : statement->children()) addNamedFunctions(child, add);
}

/// The functions that lead to a kernel. An inline one that nothing calls is generated only when it is asked for.
Functions launchersAmong(llvm::ArrayRef<clang::FunctionDecl*> functions) {
  llvm::DenseMap<const clang::FunctionDecl*, std::vector<clang::FunctionDecl*>> users;
  Functions found;
  for (clang::FunctionDecl* function : functions)
    addNamedFunctions(function->getBody(), [&](const clang::FunctionDecl& named) {
      if (isKernel(named)) found.insert(function);
      users[&named].push_back(function);
    });
  for (size_t next = 0; next < found.size(); ++next) found.insert_range(users[found[next]->getCanonicalDecl()]);
  return found;
}

clang::GlobalDecl globalOf(const clang::FunctionDecl& function) {
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function))
    return {constructor, clang::Ctor_Complete};
  if (const auto* destructor = dyn_cast<clang::CXXDestructorDecl>(&function)) return {destructor, clang::Dtor_Complete};
  return &function;
}

/// A kernel that launches others does so as a host function would, but for its unknown thread.
clang::FunctionDecl* asHostFunction(clang::FunctionDecl& kernel, clang::CodeGenerator& generator) {
  clang::ASTContext& ast = kernel.getASTContext();
  const std::string name = generator.GetMangledName(&kernel).str() + mark::OnDevice;
  auto* copy = clang::FunctionDecl::Create(ast, ast.getTranslationUnitDecl(), kernel.getBeginLoc(),
                                           kernel.getLocation(), &ast.Idents.get(name), kernel.getType(),
                                           kernel.getTypeSourceInfo(), clang::SC_Static);
  copy->setParams(kernel.parameters());
  copy->setBody(kernel.getBody());
  return copy;
}

void noteDamage(const ErrorLog& errors, const Declarations& declarations, llvm::Module& module) {
  std::vector<const clang::Decl*> deviceCode;
  for (const auto* function : llvm::concat<clang::FunctionDecl* const>(declarations.functions, declarations.templates))
    if (runsOnlyOnDevice(*function)) deviceCode.push_back(function);
  if (const auto error = errors.firstOutside(deviceCode)) {
    auto* place =
        llvm::MDString::get(module.getContext(), std::to_string(error->location.line) + ":" + error->location.file);
    module.getOrInsertNamedMetadata(mark::Damage)->addOperand(llvm::MDNode::get(module.getContext(), place));
  }
}

std::unique_ptr<llvm::Module> generate(clang::CompilerInstance& compiler, TopLevel& topLevel,
                                       const Declarations& declarations, const ErrorLog& errors,
                                       llvm::LLVMContext& context) {
  clang::ASTContext& ast = compiler.getASTContext();
  std::vector<clang::FunctionDecl*> own;
  for (clang::FunctionDecl* function : llvm::reverse(declarations.functions)) {
    const bool isOwn = isUserCode(*function);
    if (errors.errorIn(*function) && (!isOwn || runsOnlyOnDevice(*function) || !repair(*function, compiler.getSema())))
      function->setBody(nullptr);
    else if (isOwn)
      own.push_back(function);
  }
  std::ranges::reverse(own);
  const Functions launchers = launchersAmong(own);
  // The device's parse has made every constant its own, of which the host would get a copy without the value.
  for (clang::VarDecl* variable : declarations.variables)
    if (const auto* side = variable->getAttr<clang::CUDAConstantAttr>(); side && side->isImplicit())
      variable->dropAttr<clang::CUDAConstantAttr>();

  clang::CodeGenOptions options = compiler.getCodeGenOpts();
  options.OptimizationLevel = 0;
  clang::IgnoringDiagConsumer deaf;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), compiler.getDiagnosticOpts(), &deaf, false);
  diagnostics.setSuppressAllDiagnostics(true);
  diagnostics.setSourceManager(&compiler.getSourceManager());
  const auto generator =
      clang::CreateLLVMCodeGen(diagnostics, "host", compiler.getVirtualFileSystemPtr(), compiler.getHeaderSearchOpts(),
                               compiler.getPreprocessorOpts(), options, context);
  generator->Initialize(ast);

  std::vector<clang::FunctionDecl*> wanted;
  std::vector<clang::Decl*> added;
  for (clang::FunctionDecl* function : launchers) {
    if (isKernel(*function))
      added.push_back(function = asHostFunction(*function, *generator));
    else if (runsOnlyOnDevice(*function))
      function->addAttr(clang::CUDAHostAttr::CreateImplicit(ast));
    wanted.push_back(function);
  }
  llvm::append_range(added, keepConstantsAsVariables(launchers.getArrayRef()));
  topLevel.passTo(generator.get(), [](const clang::Decl& declaration) {
    const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
    return !function || (!isKernel(*function) && !isOpaque(*function));
  });
  for (clang::Decl* declaration : added) generator->HandleTopLevelDecl(clang::DeclGroupRef(declaration));
  for (clang::CXXRecordDecl* record : topLevel.withVirtualTables)
    if (isUserCode(*record) && !record->isInvalidDecl()) generator->HandleVTable(record);
  for (const clang::FunctionDecl* function : own)
    if (isKernel(*function)) generator->GetAddrOfGlobal(function, false);
  for (const clang::FunctionDecl* function : wanted) generator->GetAddrOfGlobal(globalOf(*function), false);
  generator->HandleTranslationUnit(ast);
  topLevel.passTo(nullptr);
  if (!generator->GetModule()) return nullptr;
  addMarks(*generator);
  noteDamage(errors, declarations, *generator->GetModule());
  return generator->ReleaseModule();
}

/// LLVM's handler has no stack of its own, and an endless recursion leaves it none.
void surviveCrash(llvm::function_ref<void()> work) {
  std::vector<char> memory(size_t{1} << 16);
  const stack_t own{.ss_sp = memory.data(), .ss_size = memory.size()};
  stack_t usual{};
  sigaltstack(&own, &usual);
  llvm::CrashRecoveryContext::Enable();
  struct sigaction handler{};
  sigaction(SIGSEGV, nullptr, &handler);
  handler.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &handler, nullptr);
  llvm::CrashRecoveryContext().RunSafely(work);
  llvm::CrashRecoveryContext::Disable();
  sigaltstack(&usual, nullptr);
}

} // namespace

bool isOffered(const clang::NamedDecl& declaration) {
  const auto& sources = declaration.getASTContext().getSourceManager();
  const auto fileOf = [&](const clang::Decl* each) {
    return sources.getFileID(sources.getExpansionLoc(each->getLocation()));
  };
  return declaration.isExternallyVisible() && llvm::any_of(declaration.redecls(), [&](const clang::Decl* other) {
           return fileOf(other) != fileOf(&declaration) && !sources.isInMainFile(other->getLocation());
         });
}

bool mayLaunchOthers(const clang::FunctionDecl& kernel) {
  const clang::ASTContext& ast = kernel.getASTContext();
  const clang::SourceManager& sources = ast.getSourceManager();
  if (kernel.getEndLoc().isMacroID()) return true;
  const auto [file, offset] = sources.getDecomposedLoc(kernel.getEndLoc());
  const llvm::StringRef text = sources.getBufferData(file);
  clang::Lexer lexer(sources.getLocForStartOfFile(file), ast.getLangOpts(), text.begin(), text.begin() + offset,
                     text.end());
  unsigned depth = 0;
  for (clang::Token token; !lexer.LexFromRawLexer(token);) {
    if (token.is(clang::tok::lesslessless) ||
        (token.is(clang::tok::raw_identifier) && token.getRawIdentifier().contains_insensitive("launch")))
      return true;
    if (token.is(clang::tok::l_brace)) ++depth;
    if (token.is(clang::tok::r_brace) && --depth == 0) break;
  }
  return false;
}

bool hostReadsOtherText(const Declarations& declarations, const ParsedFile& file, const Unsaved& unsaved) {
  std::map<std::string, std::map<unsigned, unsigned>> deviceLines;
  for (const auto* function :
       llvm::concat<clang::FunctionDecl* const>(declarations.functions, declarations.templates)) {
    if (!runsOnlyOnDevice(*function) || !isUserCode(*function)) continue;
    const auto& sources = function->getASTContext().getSourceManager();
    const Location first = locate(sources, function->getBeginLoc());
    unsigned& last = deviceLines[first.file][first.line];
    last = std::max(last, locate(sources, function->getEndLoc()).line);
  }
  for (const auto& [path, hash] : file.dependencies.contents) {
    if (file.index.libraryFiles().contains(path)) continue;
    const std::string text = sources::readCurrent(path, unsaved);
    unsigned number = 0;
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      ++number;
      const auto holdsIt = [&](const auto& lines) { return lines.first <= number && number <= lines.second; };
      if (line.split("//").first.contains("__CUDA_ARCH__") && llvm::none_of(deviceLines[path], holdsIt)) return true;
    }
  }
  return false;
}

std::unique_ptr<llvm::Module> generateHostCode(clang::CompilerInstance& compiler, TopLevel& topLevel,
                                               const Declarations& declarations, const ErrorLog& errors,
                                               llvm::LLVMContext& context) {
  compiler.getLangOpts().CUDAIsDevice = 0;
  compiler.getDiagnostics().setSuppressAllDiagnostics(true);
  // The generator was not written for an AST with errors, and its crash must not cost the kernels their analysis.
  std::unique_ptr<llvm::Module> module;
  surviveCrash([&] { module = generate(compiler, topLevel, declarations, errors, context); });
  topLevel.passTo(nullptr);
  compiler.getLangOpts().CUDAIsDevice = 1;
  return module;
}

} // namespace smemlint::cuda
