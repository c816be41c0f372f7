// Finds the text of expressions, and the names in the text that no compiled code has.
#pragma once

#include "analyzer/model/outline.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

#include <set>

namespace smemlint::cuda {

/// The function whose text declares it. A member has none.
const clang::FunctionDecl* functionOf(const clang::Decl& declaration);

class Spelling {
public:
  explicit Spelling(const clang::ASTContext& ast) : sources(ast.getSourceManager()), language(ast.getLangOpts()) {}

  Location at(clang::SourceLocation location) const;
  bool isInMainFile(clang::SourceLocation location) const;
  /// Nothing if it is only a part of a macro.
  std::optional<Subscript> textOf(const clang::Expr& expression) const;
  /// The `count` bracketed texts that follow a token where it is spelled. Fewer if there are not that many.
  std::vector<Subscript> subscriptsAfter(clang::SourceLocation name, size_t count) const;
  /// After the next semicolon, if no brace or directive comes first.
  std::optional<Location> endOfStatement(clang::SourceLocation from) const;
  /// The `Body` of `Body bodies[32];`, if the statement declares nothing else and defines no type.
  std::optional<Subscript> typeOnlyOf(const clang::DeclaratorDecl& array) const;

  /// Notes that compiled code has the name which is spelled there.
  void follow(clang::SourceLocation name) { followed.insert(at(sources.getSpellingLoc(name))); }
  /// Code under a false `#if`, or that no instantiation has, would not follow a change.
  std::optional<clang::SourceLocation> unfollowedMentionOf(const clang::DeclaratorDecl& declaration) const;

  /// What the preprocessor does in the body of the function that declares a variable.
  struct Directives {
    std::optional<clang::SourceLocation> inclusion;
    bool isConditional = false;   ///< The declaration stands under an `#if`.
    bool splitsStatement = false; ///< An `#if` stands inside some statement.
  };
  Directives directivesAround(const clang::DeclaratorDecl& local) const;
  /// The semicolon of each `extern __shared__` declaration in the text, whether it is compiled or not.
  std::vector<clang::SourceLocation> dynamicDeclarationsIn(clang::FileID file) const;

  const clang::SourceManager& sources;
  const clang::LangOptions& language;

private:
  struct Occurrence {
    unsigned offset = 0;
    bool inMacro = false;
    bool isMember = false;
  };

  /// In the order of the text, which is read once however many arrays it declares.
  llvm::ArrayRef<Occurrence> occurrencesOf(llvm::StringRef name, clang::FileID file) const;
  Subscript textBetween(clang::SourceLocation begin, clang::SourceLocation end) const;

  std::set<Location> followed;
  mutable std::map<clang::FileID, llvm::StringMap<std::vector<Occurrence>>> occurrences;
};

} // namespace smemlint::cuda
