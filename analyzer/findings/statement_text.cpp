#include "analyzer/findings/statement_text.h"

#include <llvm/ADT/StringExtras.h>

namespace smemlint::findings {
namespace {

using llvm::StringRef;

/// The comment, the literal or else the one character that `text` starts with. A lone quote is a character.
StringRef firstPieceOf(StringRef text, bool python) {
  if (text.starts_with(python ? "#" : "//")) return text.take_front(text.find('\n'));
  if (!python && text.starts_with("/*")) return text.take_front(std::min(text.find("*/", 2), text.size()) + 2);
  if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) return text.take_front(text.find('\n') + 1);
  if (text[0] == '"' || text[0] == '\'')
    for (size_t at = 1; at < text.size() && text[at] != '\n'; at += text[at] == '\\' ? 2 : 1)
      if (text[at] == text[0]) return text.take_front(at + 1);
  return text.take_front();
}

} // namespace

std::string statementTextAt(const Location& at, const SourceLines& sources) {
  const bool python = isPython(at.file);
  const std::vector<std::string>& lines = sources.of(at.file);
  if (at.line == 0 || at.line > lines.size()) return "";
  size_t offset = std::min<size_t>(std::max(at.column, 1U) - 1, sources.at(at.file, at.line).size());
  for (size_t line = 0; line + 1 < at.line; ++line) offset += lines[line].size();

  const std::string text = sources.textOf(at.file);
  std::string code;
  int depth = 0;
  for (StringRef rest = text; !rest.empty();) {
    const StringRef piece = firstPieceOf(rest, python);
    rest = rest.drop_front(piece.size());
    const auto isOneOf = [&](StringRef marks) { return piece.size() == 1 && marks.contains(piece[0]); };
    if (isOneOf("([{")) ++depth;
    if (isOneOf(")]}") && depth > 0) --depth;
    // Python's formatters end a wrapped list with a comma.
    if (isOneOf(")]") && code.ends_with(',')) code.pop_back();
    const bool ends = python ? piece == "\n" && depth == 0 : isOneOf(code.starts_with('#') ? "\n" : ";{}");
    if (ends && text.size() - rest.size() > offset) break;
    const bool isComment = python ? piece.starts_with("#") : piece.starts_with("//") || piece.starts_with("/*");
    if (ends)
      code.clear();
    else if (!isComment && !llvm::isSpace(piece[0]) && piece[0] != '\\')
      code += piece;
  }
  return code;
}

} // namespace smemlint::findings
