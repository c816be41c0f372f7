#include "analyzer/findings/statement_text.h"

#include <llvm/ADT/StringExtras.h>

#include <utility>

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

/// By the offset after each one's last character.
std::map<size_t, std::string> statementsIn(StringRef text, bool python) {
  std::map<size_t, std::string> statements;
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
    const bool isComment = python ? piece.starts_with("#") : piece.starts_with("//") || piece.starts_with("/*");
    if (ends)
      statements.emplace(text.size() - rest.size(), std::exchange(code, ""));
    else if (!isComment && !llvm::isSpace(piece[0]) && piece[0] != '\\')
      code += piece;
  }
  statements.emplace(SIZE_MAX, code);
  return statements;
}

} // namespace

std::string StatementTexts::at(const Location& place) {
  const std::vector<std::string>& lines = sources.of(place.file);
  if (place.line == 0 || place.line > lines.size()) return "";
  const auto [entry, added] = files.try_emplace(place.file);
  File& file = entry->second;
  if (added) {
    for (const std::string& line : lines) file.lineStarts.push_back(file.lineStarts.back() + line.size());
    file.statements = statementsIn(sources.textOf(place.file), isPython(place.file));
  }
  const size_t column = std::min<size_t>(std::max(place.column, 1U) - 1, sources.at(place.file, place.line).size());
  return file.statements.upper_bound(file.lineStarts[place.line - 1] + column)->second;
}

} // namespace smemlint::findings
