#include "analyzer/input/cuda/dialect/nvcc_syntax.h"

#include "analyzer/input/sources/source_text.h"
#include "analyzer/model/source.h"

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

namespace smemlint::cuda {
namespace {

using llvm::StringRef;

class Rewriter {
public:
  explicit Rewriter(StringRef text) : text(text) {
    clang::LangOptions language;
    language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.LineComment = 1;
    language.RawStringLiterals = 1;
    clang::Lexer lexer({}, language, text.begin(), text.begin(), text.end());
    for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);)
      tokens.emplace_back(lexer.getBufferLocation() - token.getLength(), token.getLength());
  }

  std::optional<std::string> run() {
    for (size_t at = 0; at < tokens.size(); ++at) {
      if (tokens[at] == "asm" || tokens[at] == "__asm__" || tokens[at] == "__asm") mendAsm(at + 1);
      if (at > 0 && tokens[at].starts_with("<") && tokens[at - 1] != "operator") mendLaunch(at);
      if (tokens[at] == "__device__") dropBesideShared(at);
    }
    return std::move(changed);
  }

private:
  char& edit(const char* at) {
    if (!changed) changed = text.str();
    return (*changed)[at - text.begin()];
  }

  /// The token after a run of exactly three `bracket`s that starts here.
  std::optional<size_t> tripleEnd(size_t at, char bracket) const {
    size_t count = 0;
    for (; at < tokens.size() && count < 3 && tokens[at].count(bracket) == tokens[at].size(); ++at)
      count += tokens[at].size();
    return count == 3 ? std::optional(at) : std::nullopt;
  }

  void join(size_t first, size_t end, char bracket) {
    const char* start = tokens[first].begin();
    if (tokens[end - 1].end() - start == 3 || StringRef(start, 3).contains('\n')) return;
    for (size_t at = first; at < end; ++at)
      for (const char& each : tokens[at]) edit(&each) = ' ';
    for (unsigned index = 0; index < 3; ++index) edit(start + index) = bracket;
  }

  void mendLaunch(size_t at) {
    const auto inside = tripleEnd(at, '<');
    for (size_t close = inside.value_or(tokens.size()); close < tokens.size() && tokens[close] != ";"; ++close) {
      const auto after = tripleEnd(close, '>');
      if (!after || *after == tokens.size() || tokens[*after] != "(") continue;
      join(at, *inside, '<');
      return join(close, *after, '>');
    }
  }

  /// It adds nothing there, and Clang forbids it on a local variable.
  void dropBesideShared(size_t at) {
    if (at > 0 && tokens[at - 1] == "define") return;
    if ((at > 0 && tokens[at - 1] == "__shared__") || (at + 1 < tokens.size() && tokens[at + 1] == "__shared__"))
      for (const char& each : tokens[at]) edit(&each) = ' ';
  }

  void mendAsm(size_t at) {
    while (at < tokens.size() && tokens[at].contains("volatile")) ++at;
    if (at == tokens.size() || tokens[at] != "(") return;
    bool inOperands = false;
    for (int depth = 1; ++at < tokens.size() && depth > 0;) {
      const StringRef token = tokens[at];
      depth += static_cast<int>(token == "(") - static_cast<int>(token == ")");
      inOperands |= depth == 1 && token.starts_with(":");
      if (depth != 1 || !token.ends_with("\"")) continue;
      if (!inOperands) hideRegisterSigns(token);
      if (!inOperands || tokens[at - 1] != ")") continue;
      const StringRef gap(tokens[at - 1].end(), token.begin() - tokens[at - 1].end());
      if (gap.starts_with(" ") || gap.ends_with(" ") || gap.ends_with("\t"))
        edit(gap.starts_with(" ") ? gap.begin() : gap.end() - 1) = ',';
    }
  }

  void hideRegisterSigns(StringRef literal) {
    for (size_t at = literal.find('%'); at < literal.size() - 1; at = literal.find('%', at + 2))
      if (llvm::isAlpha(literal[at + 1])) edit(literal.begin() + at) = HiddenPercent;
  }

  StringRef text;
  std::vector<StringRef> tokens;
  std::optional<std::string> changed;
};

/// nvcc parses the preprocessor's output anew, so `#define UNROLL #pragma unroll` works there.
std::optional<std::string> withPragmaOperators(StringRef text) {
  constexpr StringRef Pragma = "#pragma";
  std::string changed;
  size_t copied = 0;
  for (size_t at = sources::find(text, Pragma); at != StringRef::npos; at = sources::find(text, Pragma, at + 1)) {
    StringRef before = text.slice(text.rfind('\n', at) + 1, at).trim();
    const StringRef rest = text.substr(at + Pragma.size()).take_until([](char c) { return c == '\n' || c == '\r'; });
    const StringRef words = rest.split("//").first.split("/*").first;
    if (!before.consume_front("#") || !before.ltrim().starts_with("define") || before.contains('(') ||
        before.contains('/') || words.find_first_of("\"\\") != StringRef::npos)
      continue;
    changed += (text.slice(copied, at) + "_Pragma(\"" + words + "\")").str();
    copied = words.end() - text.begin();
  }
  return copied == 0 ? std::nullopt : std::optional(changed + text.substr(copied).str());
}

} // namespace

std::optional<std::string> acceptNvccSyntax(StringRef text) {
  auto changed = withPragmaOperators(text);
  if (changed) text = *changed;
  const auto has = [&](StringRef part) { return sources::contains(text, part); };
  const bool mayNeedIt = has("asm") || has("< <") || (has("<<<") && has("> >")) ||
                         (has("__shared__") && (has("__device__ __shared__") || has("__shared__ __device__")));
  auto mended = mayNeedIt ? Rewriter(text).run() : std::nullopt;
  return mended ? mended : changed;
}

} // namespace smemlint::cuda
