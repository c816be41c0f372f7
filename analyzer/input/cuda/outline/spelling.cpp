#include "analyzer/input/cuda/outline/spelling.h"

#include "analyzer/input/cuda/ast_location.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Lex/Lexer.h>

namespace smemlint::cuda {

using clang::SourceLocation;
using llvm::isa;

const clang::FunctionDecl* functionOf(const clang::Decl& declaration) {
  return isa<clang::FieldDecl>(declaration)
             ? nullptr
             : llvm::dyn_cast_or_null<clang::FunctionDecl>(declaration.getParentFunctionOrMethod(true));
}

Location Spelling::at(SourceLocation location) const { return locate(sources, location); }

bool Spelling::isInMainFile(SourceLocation location) const {
  return sources.getFileEntryRefForID(sources.getFileID(sources.getExpansionLoc(location))) ==
         sources.getFileEntryRefForID(sources.getMainFileID());
}

Subscript Spelling::textBetween(SourceLocation begin, SourceLocation end) const {
  return {at(begin), at(end), {sources.getCharacterData(begin), sources.getCharacterData(end)}};
}

std::optional<Subscript> Spelling::textOf(const clang::Expr& expression) const {
  const auto range = clang::Lexer::makeFileCharRange(clang::CharSourceRange::getTokenRange(expression.getSourceRange()),
                                                     sources, language);
  return range.isValid() ? std::optional(textBetween(range.getBegin(), range.getEnd())) : std::nullopt;
}

std::vector<Subscript> Spelling::subscriptsAfter(SourceLocation name, size_t count) const {
  std::vector<Subscript> subscripts;
  SourceLocation begin;
  SourceLocation last = sources.getSpellingLoc(name);
  for (int depth = 0; subscripts.size() < count;) {
    const auto token = clang::Lexer::findNextToken(last, sources, language);
    if (!token || token->is(clang::tok::eof) || (depth == 0 && token->isNot(clang::tok::l_square))) break;
    last = token->getLocation();
    if (token->is(clang::tok::l_square) && depth++ == 0) begin = token->getEndLoc();
    if (token->is(clang::tok::r_square) && --depth == 0) subscripts.push_back(textBetween(begin, last));
  }
  return subscripts;
}

std::optional<Location> Spelling::endOfStatement(SourceLocation from) const {
  for (auto token = clang::Lexer::findNextToken(from, sources, language);
       token && !token->isOneOf(clang::tok::eof, clang::tok::l_brace, clang::tok::hash);
       token = clang::Lexer::findNextToken(token->getLocation(), sources, language))
    if (token->is(clang::tok::semi)) return at(token->getEndLoc());
  return std::nullopt;
}

std::optional<Subscript> Spelling::typeOnlyOf(const clang::DeclaratorDecl& array) const {
  if (!array.getTypeSourceInfo()) return std::nullopt;
  const auto level = array.getTypeSourceInfo()->getTypeLoc().getAsAdjusted<clang::ArrayTypeLoc>();
  if (!level) return std::nullopt;
  const clang::SourceRange range = level.getElementLoc().getSourceRange();
  if (range.getBegin().isMacroID() || range.getEnd().isMacroID()) return std::nullopt;
  const auto name = clang::Lexer::findNextToken(range.getEnd(), sources, language);
  const auto last = clang::Lexer::findNextToken(array.getEndLoc(), sources, language);
  if (!name || name->getLocation() != array.getLocation() || !last || last->isNot(clang::tok::semi))
    return std::nullopt;
  Subscript type =
      textBetween(range.getBegin(), clang::Lexer::getLocForEndOfToken(range.getEnd(), 0, sources, language));
  return type.text.find_first_of("{\r\n") == std::string::npos ? std::optional(std::move(type)) : std::nullopt;
}

llvm::ArrayRef<Spelling::Occurrence> Spelling::occurrencesOf(llvm::StringRef name, clang::FileID file) const {
  const auto [entry, added] = occurrences.try_emplace(file);
  if (!added) return entry->second[name];
  const llvm::StringRef text = sources.getBufferData(file);
  clang::Lexer lexer(sources.getLocForStartOfFile(file), language, text.begin(), text.begin(), text.end());
  Occurrence next;
  for (clang::Token token; !lexer.LexFromRawLexer(token);) {
    next.offset = sources.getFileOffset(token.getLocation());
    if (token.isAtStartOfLine()) next.inMacro = text.substr(next.offset).ltrim("# \t").starts_with("define");
    if (token.is(clang::tok::raw_identifier)) entry->second[token.getRawIdentifier()].push_back(next);
    next.isMember = token.isOneOf(clang::tok::period, clang::tok::arrow);
  }
  return entry->second[name];
}

std::optional<SourceLocation> Spelling::unfollowedMentionOf(const clang::DeclaratorDecl& declaration) const {
  if (!declaration.getIdentifier()) return std::nullopt;
  const auto [file, offset] = sources.getDecomposedLoc(declaration.getLocation());
  const auto* function = functionOf(declaration);
  const unsigned end = function ? sources.getFileOffset(sources.getExpansionLoc(function->getEndLoc())) : UINT_MAX;
  // Another branch of an `#if` may declare it earlier.
  const unsigned begin = function ? sources.getFileOffset(sources.getExpansionLoc(function->getBeginLoc())) : offset;
  const bool mayBeMember = isa<clang::FieldDecl, clang::CXXMethodDecl>(declaration);
  for (const auto& [own, inMacro, isMember] : occurrencesOf(declaration.getName(), file)) {
    if (own >= end) break;
    // An earlier macro can be used later.
    if ((!inMacro && own <= begin) || own == offset || (isMember && !mayBeMember)) continue;
    if (const SourceLocation place = sources.getComposedLoc(file, own); !followed.contains(at(place))) return place;
  }
  return std::nullopt;
}

Spelling::Directives Spelling::directivesAround(const clang::DeclaratorDecl& local) const {
  const clang::Stmt* body = functionOf(local)->getBody();
  const auto [file, begin] = sources.getDecomposedExpansionLoc(body->getBeginLoc());
  const llvm::StringRef text = sources.getBufferData(file);
  clang::Lexer lexer(sources.getLocForStartOfFile(file), language, text.begin(), text.begin() + begin, text.end());
  Directives found;
  int depth = 0;
  bool inDirective = false;
  bool betweenStatements = true;
  for (clang::Token token;
       !lexer.LexFromRawLexer(token) && token.getLocation() < sources.getExpansionLoc(body->getEndLoc());) {
    if (token.isAtStartOfLine()) inDirective = token.is(clang::tok::hash);
    if (!inDirective) {
      found.isConditional |= depth > 0 && token.getLocation() == local.getLocation();
      betweenStatements =
          token.isOneOf(clang::tok::semi, clang::tok::l_brace, clang::tok::r_brace, clang::tok::r_paren);
    } else if (token.isAtStartOfLine()) {
      const llvm::StringRef name = text.substr(sources.getFileOffset(token.getLocation())).ltrim("# \t");
      depth += int{name.starts_with("if")} - int{name.starts_with("endif")};
      if (name.starts_with("include")) found.inclusion = token.getLocation();
      found.splitsStatement |= name.starts_with("if") && !betweenStatements;
    }
  }
  return found;
}

std::vector<SourceLocation> Spelling::dynamicDeclarationsIn(clang::FileID file) const {
  const llvm::StringRef text = sources.getBufferData(file);
  clang::Lexer lexer(sources.getLocForStartOfFile(file), language, text.begin(), text.begin(), text.end());
  std::vector<SourceLocation> found;
  bool isExtern = false;
  bool isShared = false;
  for (clang::Token token; !lexer.LexFromRawLexer(token);) {
    isExtern |= token.is(clang::tok::raw_identifier) && token.getRawIdentifier() == "extern";
    isShared |= token.is(clang::tok::raw_identifier) && token.getRawIdentifier() == "__shared__";
    if (token.is(clang::tok::semi) && isExtern && isShared) found.push_back(token.getLocation());
    if (token.isOneOf(clang::tok::semi, clang::tok::l_brace)) isExtern = isShared = false;
  }
  return found;
}

} // namespace smemlint::cuda
