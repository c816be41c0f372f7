#include "analyzer/input/cuda/lazy_bodies.h"

#include "analyzer/input/cuda/declarations.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Parse/Parser.h>
#include <llvm/Demangle/Demangle.h>

namespace smemlint::cuda {
namespace {

/// Finds a name that the body could not have seen where it stands. A class's members are always in sight, and the
/// libraries' own using-declarations only repeat what was.
class LaterNames : public clang::DynamicRecursiveASTVisitor {
public:
  LaterNames(const clang::SourceManager& sources, clang::SourceLocation end) : sources(sources), end(end) {}

  bool VisitDeclRefExpr(clang::DeclRefExpr* reference) override {
    const clang::NamedDecl& found = *reference->getFoundDecl();
    return isEarlier(*reference->getDecl()) && (!isUserCode(found) || isEarlier(found));
  }
  bool VisitTypedefType(clang::TypedefType* type) override { return isEarlier(*type->getDecl()); }
  bool VisitTagType(clang::TagType* type) override { return isEarlier(*type->getDecl()); }

private:
  bool isEarlier(const clang::Decl& named) const {
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&named); function && function->getPrimaryTemplate())
      return isEarlier(*function->getPrimaryTemplate());
    const auto isVisible = [&](const clang::Decl* each) {
      return each->getLocation().isInvalid() || (each->isImplicit() && !llvm::isa<clang::UsingShadowDecl>(each)) ||
             !sources.isBeforeInTranslationUnit(end, each->getLocation());
    };
    return !named.getDeclContext()->getRedeclContext()->isFileContext() ||
           llvm::isa<clang::ClassTemplateSpecializationDecl>(named) || llvm::any_of(named.redecls(), isVisible);
  }

  const clang::SourceManager& sources;
  clang::SourceLocation end;
};

} // namespace

LazyBodies::LazyBodies(clang::CompilerInstance& compiler, const Compilation& compilation)
    : compiler(compiler), compilation(compilation) {}

bool LazyBodies::mayWait(const clang::FunctionDecl& function) {
  // One of the user's that nothing calls may still say how a kernel is launched.
  if (isUserCode(function) || function.isInvalidDecl() || function.isDependentContext() ||
      function.getParentFunctionOrMethod() || function.isFunctionTemplateSpecialization() || isKernel(function) ||
      function.hasAttr<clang::UsedAttr>() || function.hasAttr<clang::ConstructorAttr>() ||
      function.hasAttr<clang::DestructorAttr>() || function.hasAttr<clang::GNUInlineAttr>() ||
      (!function.isInlined() && (function.isCXXClassMember() || function.getStorageClass() != clang::SC_Static)))
    return false;
  // Other declarations, which Clang does not connect with it, may name the same symbol.
  if (function.isInlined() && function.getStorageClass() != clang::SC_Static && function.isExternC()) return false;
  // Later headers overload what these call, and noticing that would cost the whole file a second parse.
  if (function.getDeclName().isAnyOperatorNewOrDelete()) return false;
  // A launch by a kernel becomes calls of the runtime's functions.
  if (function.hasAttr<clang::CUDADeviceAttr>() && function.getIdentifier() && function.getName().starts_with("cuda"))
    return false;
  const clang::SourceManager& sources = compiler.getSourceManager();
  const clang::FileID file = sources.getFileID(sources.getExpansionLoc(function.getLocation()));
  const auto [entry, added] = isOfPlatform.try_emplace(file);
  if (const auto header = added ? sources.getFileEntryRefForID(file) : std::nullopt)
    entry->second = compilation.sources().isOfPlatform(header->getName());
  return entry->second;
}

bool LazyBodies::takes(clang::FunctionDecl& function) {
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  // Clang's parser tells nobody else where it is.
  const clang::Token& first = static_cast<clang::Parser*>(preprocessor.getCodeCompletionHandler())->getCurToken();
  if (first.isNot(clang::tok::l_brace) || !mayWait(function)) return false;
  auto body = std::make_unique<clang::LateParsedTemplate>(
      clang::LateParsedTemplate{{first}, &function, compiler.getSema().getCurFPFeatures()});
  clang::CachedTokens& tokens = body->Toks;
  for (unsigned depth = 1; depth > 0 && tokens.back().isNot(clang::tok::eof);) {
    preprocessor.Lex(tokens.emplace_back());
    if (tokens.back().is(clang::tok::l_brace)) ++depth;
    if (tokens.back().is(clang::tok::r_brace)) --depth;
  }
  if (tokens.back().is(clang::tok::eof)) {
    auto rest = std::make_unique<clang::Token[]>(tokens.size() - 1);
    llvm::copy(llvm::drop_begin(tokens), rest.get());
    preprocessor.EnterTokenStream(std::move(rest), tokens.size() - 1, true, true);
    return false;
  }
  preprocessor.EnterToken(tokens.back(), true);
  waiting.push_back(std::move(body));
  return true;
}

bool LazyBodies::parse(clang::LateParsedTemplate& body) {
  auto& function = *llvm::cast<clang::FunctionDecl>(body.D);
  const clang::SourceLocation end = body.Toks.back().getLocation();
  const auto& errors = compilation.errors.entries();
  const bool wasDamaged = !errors.empty() || !compilation.file.missingHeaders.empty();
  // Starting the body adds them again.
  for (clang::ParmVarDecl* parameter : function.parameters())
    if (function.containsDecl(parameter)) function.removeDecl(parameter);
  function.setHasSkippedBody(false);
  function.setLateTemplateParsed(true);
  clang::Sema& sema = compiler.getSema();
  sema.LateTemplateParser(sema.OpaqueParser, body);
  return (wasDamaged || errors.empty()) &&
         LaterNames(compiler.getSourceManager(), end).TraverseStmt(function.getBody());
}

bool LazyBodies::parseUsed() {
  clang::Sema& sema = compiler.getSema();
  if (!sema.LateTemplateParser) return waiting.empty();
  const llvm::SaveAndRestore reopened(sema.TUScope, sema.getCurScope());
  for (bool hasParsed = true; std::exchange(hasParsed, false);) {
    // Most functions use only those before them.
    for (auto& body : llvm::reverse(waiting)) {
      if (!body || !body->D->isUsed()) continue;
      if (!parse(*body)) return false;
      // The preprocessor may still point into its tokens.
      parsed.push_back(std::move(body));
      hasParsed = true;
    }
    hasParsed |= sema.DefineUsedVTables();
    sema.PerformPendingInstantiations();
  }
  return true;
}

bool LazyBodies::isMissedBy(const llvm::Module& module) const {
  llvm::StringSet<> names;
  for (const llvm::Function& function : module)
    if (function.isDeclaration() && !function.isIntrinsic() && !function.use_empty())
      names.insert(llvm::StringRef(llvm::demangle(function.getName())).split('(').first);
  return llvm::any_of(waiting, [&](const auto& body) {
    const clang::FunctionDecl* function = body ? body->D->getAsFunction() : nullptr;
    return function && function->getIdentifier() && function->hasAttr<clang::CUDADeviceAttr>() &&
           function->getDeclContext()->getRedeclContext()->isTranslationUnit() && names.contains(function->getName());
  });
}

} // namespace smemlint::cuda
