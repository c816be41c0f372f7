#include "analyzer/input/sources/symbols.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

#include <utility>

namespace smemlint::sources {
namespace {

using clang::tok::TokenKind;
using llvm::StringRef;

/// Reads one declaration after another, and skips what is in functions.
class Reader {
public:
  explicit Reader(Symbols& symbols) : symbols(symbols) {}

  void add(TokenKind kind, StringRef text) {
    if (kind == TokenKind::raw_identifier && (bodyDepth > 0 || brackets > 0 || inInitialiser))
      symbols.used.insert(text);
    if (kind == TokenKind::string_literal && takesKernelName)
      for (llvm::StringSet<>* names : {&symbols.declared, &symbols.local, &symbols.used}) names->insert(text.trim('"'));
    takesKernelName =
        (takesKernelName || text.ends_with("GetFunction") || text.ends_with("GetKernel")) && kind != TokenKind::semi;
    if (bodyDepth > 0)
      addInBody(kind, text);
    else if (brackets > 0 || kind == TokenKind::l_paren || kind == TokenKind::l_square)
      addInBrackets(kind);
    else
      addOutside(kind, text);
    earlier = previous;
    previous = kind == TokenKind::raw_identifier ? text : StringRef();
  }

  /// The sections of a conditional may each open the same brace.
  void addDirective(StringRef name) {
    if (name.starts_with("if")) sections.emplace_back(bodyDepth, brackets);
    if (sections.empty()) return;
    if (name.starts_with("el") && (sections.back().first > 0 || sections.back().second > 0))
      std::tie(bodyDepth, brackets) = sections.back();
    if (name == "endif") sections.pop_back();
  }

private:
  void declareLocally(StringRef name) {
    symbols.declared.insert(name);
    symbols.local.insert(name);
  }

  void addInBody(TokenKind kind, StringRef text) {
    bodyDepth += static_cast<int>(kind == TokenKind::l_brace) - static_cast<int>(kind == TokenKind::r_brace);
    if (earlier == "void" && kind == TokenKind::l_paren) declareLocally(previous);
    isExtern = (isExtern || text == "extern") && kind != TokenKind::semi && bodyDepth > 0;
    if (isExtern && kind == TokenKind::raw_identifier) declareLocally(text);
  }

  void addInBrackets(TokenKind kind) {
    if (brackets == 0 && !previous.empty() && !inInitialiser) names.push_back(previous);
    if (brackets == 0 && kind == TokenKind::l_paren) hasParameters = true;
    if (brackets == 0 && !previous.empty() && !inInitialiser) commas.push_back(kind == TokenKind::l_paren ? 0 : -1);
    if (brackets == 1 && kind == TokenKind::comma && !inInitialiser && !commas.empty()) ++commas.back();
    brackets += static_cast<int>(kind == TokenKind::l_paren || kind == TokenKind::l_square) -
                static_cast<int>(kind == TokenKind::r_paren || kind == TokenKind::r_square);
  }

  void addOutside(TokenKind kind, StringRef text) {
    isExtern |= text == "extern";
    const bool endsName = kind == TokenKind::equal || kind == TokenKind::semi || kind == TokenKind::comma ||
                          (kind == TokenKind::less && isTemplate);
    if (endsName && !previous.empty() && !inInitialiser) {
      names.push_back(previous);
      commas.push_back(-1);
    }
    isClass |= text == "class" || text == "struct";
    isTemplate |= text == "template";
    if (kind == TokenKind::equal && !isTemplate) inInitialiser = true;
    if (kind == TokenKind::comma) inInitialiser = false;
    if (kind == TokenKind::l_brace && (hasParameters || inInitialiser)) bodyDepth = 1;
    if (kind != TokenKind::semi && kind != TokenKind::l_brace && kind != TokenKind::r_brace) return;
    const bool defines = bodyDepth > 0 || inInitialiser || (!hasParameters && !isExtern);
    if (kind == TokenKind::semi || bodyDepth > 0)
      for (const StringRef name : names) (defines ? symbols.defined : symbols.declared).insert(name);
    for (size_t index = 0; index < names.size() && !llvm::is_contained(scopes, true); ++index)
      symbols.shapes[names[index]].insert(commas[index]);
    if (kind == TokenKind::l_brace && bodyDepth == 0) scopes.push_back(isClass);
    if (kind == TokenKind::r_brace && !scopes.empty()) scopes.pop_back();
    names.clear();
    commas.clear();
    isClass = isExtern = isTemplate = hasParameters = inInitialiser = false;
  }

  Symbols& symbols;
  std::vector<StringRef> names;              ///< Of the declaration so far.
  std::vector<int> commas;                   ///< For each of them.
  std::vector<bool> scopes;                  ///< Whether each is a class.
  std::vector<std::pair<int, int>> sections; ///< The two depths at the start of each open conditional.
  StringRef previous;
  StringRef earlier;
  int bodyDepth = 0;
  int brackets = 0;
  bool isClass = false;
  bool isExtern = false;
  bool isTemplate = false;
  bool hasParameters = false;
  bool inInitialiser = false;
  bool takesKernelName = false;
};

} // namespace

Symbols symbolsIn(const std::string& text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.LineComment = language.RawStringLiterals =
      1;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  Symbols symbols;
  Reader reader(symbols);
  bool inDirective = false;
  bool followsHash = false;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(TokenKind::eof);) {
    const StringRef word(lexer.getBufferLocation() - token.getLength(), token.getLength());
    if (std::exchange(followsHash, token.isAtStartOfLine() && token.is(TokenKind::hash))) reader.addDirective(word);
    if (token.isAtStartOfLine()) inDirective = token.is(TokenKind::hash);
    if (!inDirective) {
      reader.add(token.getKind(), word);
    } else if (word == "include") {
      const StringRef rest = StringRef(text).drop_front(lexer.getBufferLocation() - text.data()).ltrim("\"< \t");
      symbols.includes.push_back(rest.take_until([](char c) { return c == '"' || c == '>' || c == '\n'; }).str());
    } else if (token.is(TokenKind::raw_identifier)) {
      symbols.used.insert(word);
    }
  }
  return symbols;
}

} // namespace smemlint::sources
