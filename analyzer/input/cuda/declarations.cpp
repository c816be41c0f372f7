#include "analyzer/input/cuda/declarations.h"

#include "analyzer/input/cuda/ast_location.h"
#include "analyzer/input/cuda/scalars.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>

namespace smemlint::cuda {
namespace {

using llvm::dyn_cast;
using llvm::isa;

class Collector : public clang::DynamicRecursiveASTVisitor {
public:
  Collector(const clang::SourceManager& sources, bool withLibraries) : sources(sources), withLibraries(withLibraries) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(clang::Decl* declaration) override {
    if (!declaration || (!withLibraries && inLibrary(*declaration))) return true;
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(clang::FunctionDecl* function) override {
    if (!function->doesThisDeclarationHaveABody() || !seen.insert(function).second) return true;
    if (!function->isDependentContext()) found.functions.push_back(function);
    if (function->getDescribedFunctionTemplate() && !inLibrary(*function)) found.templates.push_back(function);
    return true;
  }

  bool VisitVarDecl(clang::VarDecl* variable) override {
    if (variable->hasGlobalStorage()) found.variables.push_back(variable);
    return true;
  }

  Declarations take() { return std::move(found); }

private:
  bool inLibrary(const clang::Decl& declaration) const {
    return declaration.getLocation().isValid() && sources.isInSystemHeader(declaration.getLocation());
  }

  const clang::SourceManager& sources;
  bool withLibraries;
  Declarations found;
  llvm::DenseSet<const clang::Decl*> seen;
};

std::optional<unsigned> constantOf(const clang::Expr* expression, const clang::ASTContext& ast) {
  if (!expression || expression->isValueDependent()) return std::nullopt;
  const auto value = expression->getIntegerConstantExpr(ast);
  if (!value || !value->isStrictlyPositive()) return std::nullopt;
  return static_cast<unsigned>(value->getLimitedValue(MaxBlockThreads));
}

/// Values such as float4 and __half fit one access. A larger record of a library is storage that it lays out itself.
bool holdsLibraryStorage(clang::QualType type) {
  const auto* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (!record || !record->isCompleteDefinition() || record->isInvalidDecl()) return false;
  const auto& ast = record->getASTContext();
  if (ast.getSourceManager().isInSystemHeader(record->getLocation()))
    return record->getDeclContext()->isRecord() ||
           ast.getTypeSizeInChars(type->getBaseElementTypeUnsafe()).getQuantity() > 32;
  return llvm::any_of(record->fields(), [](const auto* field) { return holdsLibraryStorage(field->getType()); });
}

class Indexer {
public:
  Indexer(const clang::ASTContext& ast, SourceIndex& index) : ast(ast), index(index) {}

  void add(const clang::FunctionDecl& function) {
    if (!function.getBody()) return;
    index.addFunction(at(function.getBeginLoc()), end(*function.getBody()), function.getNameAsString());
    walk(function.getBody(), false);
  }

private:
  void walk(const clang::Stmt* statement, bool insideStatement) {
    if (!statement) return;
    const bool simple = isa<clang::Expr, clang::DeclStmt, clang::ReturnStmt, clang::AsmStmt>(statement);
    if (simple && !insideStatement) index.addStatement(at(statement->getBeginLoc()), end(*statement));
    const auto* expression = dyn_cast<clang::Expr>(statement);
    if (const auto* memory = expression ? memoryNamedBy(*expression) : nullptr) {
      index.addAccess(at(expression->getExprLoc()), span(*memory));
      if (memory->getBeginLoc().isMacroID() && mayGetFinding(*memory)) addMacroTexts(memory->getBeginLoc());
    }
    if (isa<clang::AsmStmt>(statement)) addMacroTexts(statement->getBeginLoc());
    for (const auto* child : statement->children()) walk(child, simple);
  }

  /// The places at which clang-tidy looks for NOLINT.
  void addMacroTexts(clang::SourceLocation location) {
    const auto& sources = ast.getSourceManager();
    for (clang::SourceLocation level = location; level.isMacroID();) {
      index.addMacroText(at(location), at(sources.getSpellingLoc(level)));
      level = sources.getImmediateExpansionRange(level).getBegin();
      if (level.isFileID()) index.addMacroText(at(location), at(level));
    }
  }

  /// All of a macro's text has one place, so a comment on its arithmetic must not count for its accesses.
  static bool mayGetFinding(const clang::Expr& memory) {
    const clang::Expr* base = memory.IgnoreParenCasts();
    if (const auto* call = dyn_cast<clang::CallExpr>(base))
      return call->getType()->isVoidType() || call->isGLValue() ||
             llvm::any_of(call->arguments(), [](const clang::Expr* argument) {
               return argument->getType()->isPointerType() || argument->isGLValue();
             });
    if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(base)) return mayBeShared(*element->getBase());
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(base)) return mayBeShared(*unary->getSubExpr());
    if (const auto* member = dyn_cast<clang::MemberExpr>(base))
      return member->isArrow() ? mayBeShared(*member->getBase()) : mayGetFinding(*member->getBase());
    const auto* name = dyn_cast<clang::DeclRefExpr>(base);
    return name && (name->getDecl()->hasAttr<clang::CUDASharedAttr>() || name->getDecl()->getType()->isReferenceType());
  }

  static bool mayBeShared(const clang::Expr& address) {
    const clang::Expr* base = address.IgnoreParenCasts();
    if (base->getType()->isArrayType()) return mayGetFinding(*base);
    const auto* name = dyn_cast<clang::DeclRefExpr>(base);
    const auto* parameter = name ? dyn_cast<clang::ParmVarDecl>(name->getDecl()) : nullptr;
    const auto* owner = parameter ? dyn_cast<clang::FunctionDecl>(parameter->getDeclContext()) : nullptr;
    return !owner || !isKernel(*owner);
  }

  static const clang::Expr* memoryNamedBy(const clang::Expr& expression) {
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(&expression))
      return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
    if (const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(&expression); call && call->isAssignmentOp())
      return call->getArg(0);
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(&expression)) {
      if (unary->isIncrementDecrementOp()) return unary->getSubExpr();
      return unary->getOpcode() == clang::UO_Deref ? unary : nullptr;
    }
    const bool names =
        isa<clang::ArraySubscriptExpr, clang::MemberExpr, clang::CallExpr, clang::DeclRefExpr>(expression);
    return names ? &expression : nullptr;
  }

  Location at(clang::SourceLocation location) const { return locate(ast.getSourceManager(), location); }

  Location end(const clang::Stmt& statement) const {
    const auto& sources = ast.getSourceManager();
    const auto last = sources.getExpansionRange(statement.getEndLoc()).getEnd();
    return at(clang::Lexer::getLocForEndOfToken(last, 1, sources, ast.getLangOpts()));
  }

  Location span(const clang::Expr& expression) const {
    Location begin = at(expression.getBeginLoc());
    const Location last = end(expression);
    if (last.line == begin.line && last.column >= begin.column) begin.length = last.column - begin.column + 1;
    return begin;
  }

  const clang::ASTContext& ast;
  SourceIndex& index;
};

} // namespace

Declarations collectDeclarations(clang::ASTContext& ast, bool withLibraries, llvm::ArrayRef<clang::Decl*> ofPreamble) {
  Collector collector(ast.getSourceManager(), withLibraries);
  if (withLibraries) {
    collector.TraverseAST(ast);
    return collector.take();
  }
  llvm::SetVector<clang::Decl*> topLevel(ofPreamble.begin(), ofPreamble.end());
  topLevel.insert_range(ast.getTranslationUnitDecl()->noload_decls());
  for (auto* declaration : topLevel) collector.TraverseDecl(declaration);
  return collector.take();
}

bool isOnlyOfHost(const clang::FunctionDecl& function) {
  return !isKernel(function) && !function.hasAttr<clang::CUDADeviceAttr>() && !function.isConstexpr();
}

bool isKernel(const clang::FunctionDecl& function) { return function.hasAttr<clang::CUDAGlobalAttr>(); }

bool isUserCode(const clang::Decl& declaration) {
  return !declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

Kernel describeKernel(const clang::FunctionDecl& function) {
  const auto& ast = function.getASTContext();
  Kernel kernel{.plainName = function.getNameAsString(),
                .location = locate(ast.getSourceManager(), function.getLocation())};
  llvm::raw_string_ostream name(kernel.name);
  auto policy = ast.getPrintingPolicy();
  policy.SuppressUnwrittenScope = 1;
  function.getNameForDiagnostic(name, policy, true);
  if (function.isDependentContext() || function.isInvalidDecl()) return kernel;

  for (const auto* declared : function.parameters())
    for (Parameter scalar : scalarsOf(ast, declared->getType(), declared->getNameAsString())) {
      scalar.position = declared->getFunctionScopeIndex();
      kernel.parameters.push_back(std::move(scalar));
    }
  if (const auto* bounds = function.getAttr<clang::CUDALaunchBoundsAttr>())
    kernel.launchBound = constantOf(bounds->getMaxThreads(), ast);
  if (const auto* cluster = function.getAttr<clang::CUDAClusterDimsAttr>())
    kernel.cluster = {constantOf(cluster->getX(), ast).value_or(1), constantOf(cluster->getY(), ast).value_or(1),
                      constantOf(cluster->getZ(), ast).value_or(1)};
  return kernel;
}

SharedArray describeArray(const clang::VarDecl& variable) {
  const auto& ast = variable.getASTContext();
  SharedArray array{.name = variable.getNameAsString(),
                    .declared = locate(ast.getSourceManager(), variable.getLocation())};
  clang::QualType type = variable.getType();
  for (; const auto* level = ast.getAsArrayType(type); type = level->getElementType()) {
    const auto* sized = dyn_cast<clang::ConstantArrayType>(level);
    array.extents.push_back(sized ? sized->getZExtSize() : 0);
  }
  array.libraryStorage = ast.getSourceManager().isInSystemHeader(variable.getLocation()) || holdsLibraryStorage(type);
  if (!type->isIncompleteType()) array.elementBytes = std::max<uint64_t>(1, ast.getTypeSizeInChars(type).getQuantity());
  return array;
}

void indexSource(const clang::FunctionDecl& function, SourceIndex& index) {
  Indexer(function.getASTContext(), index).add(function);
}

} // namespace smemlint::cuda
