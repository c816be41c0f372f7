#include "analyzer/input/ptx/scanner.h"

#include "analyzer/model/source.h"

#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace smemlint::ptx {
namespace {

using llvm::StringRef;

constexpr unsigned MaxNesting = 8;

} // namespace

std::string Scanner::complaint() {
  skipSpace();
  if (rest.empty()) return "unexpected end of the text";
  const StringRef shown = rest.take_front(20).take_while(llvm::isPrint).trim();
  return shown.empty() ? "unexpected byte 0x" + llvm::toHex(rest.take_front(1)) : "unexpected '" + shown.str() + "'";
}

void Scanner::skipSpace() {
  for (rest = rest.ltrim(); rest.starts_with("//") || rest.starts_with("/*"); rest = rest.ltrim())
    rest = rest.starts_with("//") ? rest.substr(rest.find('\n')) : rest.substr(rest.find("*/", 2)).substr(2);
}

bool Scanner::take(StringRef token) {
  skipSpace();
  return rest.consume_front(token);
}

std::string Scanner::word() {
  skipSpace();
  std::string text;
  while (!rest.empty()) {
    const StringRef plain =
        rest.take_while([](char each) { return llvm::isAlnum(each) || each == '_' || each == '.'; });
    text += plain;
    rest = rest.drop_front(plain.size());
    if (rest.consume_front("${:uid}")) continue;
    if (rest.consume_front("${")) {
      text += "$" + rest.take_while(llvm::isDigit).str();
      rest = rest.split('}').second;
    } else if (rest.consume_front("$$")) {
      text += '#';
    } else if (rest.consume_front(StringRef(&HiddenPercent, 1))) {
      text += '%';
    } else if (rest.consume_front("::")) {
      text += "::";
    } else if (rest.starts_with("$") || rest.starts_with("%")) {
      text += rest.front();
      rest = rest.drop_front();
    } else {
      break;
    }
  }
  return text;
}

// LLVM writes a brace that the user escaped as `$(` or `$)`.
bool Scanner::takeOpen() { return take("{") || take("$("); }
bool Scanner::takeClose() { return take("}") || take("$)"); }

bool Scanner::statement(Statement& into) {
  if (takeOpen())
    into.kind = Statement::Kind::OpenScope;
  else if (takeClose())
    into.kind = Statement::Kind::CloseScope;
  if (into.kind != Statement::Kind::Instruction) return true;
  if (take("@") && !operand(into.guard.emplace(), 0)) return false;
  into.text = word();
  if (into.text.empty()) return false;
  if (take(":")) {
    into.kind = Statement::Kind::Label;
    return true;
  }
  for (skipSpace(); rest.starts_with("."); skipSpace()) into.text += word();
  for (const StringRef part : llvm::split(into.text, '.'))
    if (!part.empty()) into.words.push_back(part.str());
  if (into.words.empty()) return false;
  if (into.words.front() == "pragma" || into.words.front() == "callprototype") {
    into.operands.push_back({.name = rest.split(';').first.trim().str()});
    rest = rest.drop_until([](char each) { return each == ';'; });
    return true;
  }
  if (into.words.front() == "reg") return declaration(into);
  return take(";") || (list(into.operands, 0) && take(";"));
}

bool Scanner::declaration(Statement& into) {
  into.kind = Statement::Kind::Declaration;
  do {
    const std::string name = word();
    if (name.empty()) return false;
    Operand& declared = into.operands.emplace_back(Operand{.name = name});
    if (take("<") && (rest.consumeInteger(10, declared.number) || !take(">"))) return false;
  } while (take(","));
  return take(";");
}

bool Scanner::list(std::vector<Operand>& into, unsigned depth) {
  do {
    if (!operand(into.emplace_back(), depth)) return false;
  } while (take(","));
  return true;
}

bool Scanner::operand(Operand& into, unsigned depth) {
  if (depth > MaxNesting) return false;
  if (takeOpen()) {
    into.kind = Operand::Kind::List;
    return list(into.parts, depth + 1) && takeClose();
  }
  if (take("[")) {
    into.kind = Operand::Kind::Address;
    return list(into.parts, depth + 1) && take("]");
  }
  if (depth == 0 && take("(")) {
    into.kind = Operand::Kind::Arguments;
    return take(")") || (list(into.parts, depth + 1) && take(")"));
  }
  into.negated = take("!");
  if (!term(into)) return false;
  if (take("|") || take("$|")) {
    into = {.kind = Operand::Kind::Pair, .parts = {into, {}}};
    return term(into.parts[1]);
  }
  while (take("+") || rest.starts_with("-")) {
    Operand addend;
    if (!term(addend)) return false;
    if (addend.kind == Operand::Kind::Number)
      into.number += addend.number;
    else
      into.addends.push_back(std::move(addend));
  }
  return true;
}

bool Scanner::term(Operand& into) {
  const bool negative = take("-");
  into.name = word();
  StringRef text = into.name;
  if (text.empty() || !llvm::isDigit(text.front())) return !text.empty() && !negative;
  into.kind = Operand::Kind::Number;
  if (text.consume_front_insensitive("0f") || text.consume_front_insensitive("0d"))
    return !text.getAsInteger(16, into.number);
  if (!text.starts_with_insensitive("0x") && text.find_first_of(".eE") != StringRef::npos) {
    if (text.ends_with_insensitive("e") && (rest.starts_with("-") || rest.starts_with("+"))) {
      into.name += rest.front();
      rest = rest.drop_front();
      into.name += word();
      text = into.name;
    }
    double value = 0;
    into.real = !text.getAsDouble(value);
    into.number = std::bit_cast<uint64_t>(negative ? -value : value);
    return into.real;
  }
  if (text.rtrim("uU").getAsInteger(0, into.number)) return false;
  if (negative) into.number = -into.number;
  return true;
}

} // namespace smemlint::ptx
