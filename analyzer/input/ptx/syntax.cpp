#include "analyzer/input/ptx/scanner.h"

#include <bit>

namespace smemlint::ptx {

std::optional<ScalarType> typeNamed(llvm::StringRef word) {
  if (word == "pred") return ScalarType{'p', 1};
  if (word == "f32" || word == "f64") return ScalarType{'f', word == "f32" ? 32U : 64U};
  if (word == "f32x2") return ScalarType{'h', 64};
  if (word == "f16" || word == "bf16") return ScalarType{'h', 16};
  if (word == "f16x2" || word == "bf16x2" || word == "tf32" || word == "s16x2" || word == "u16x2")
    return ScalarType{'h', 32};
  if (word.size() == 6 && word.starts_with("e") && word.ends_with("x2")) return ScalarType{'h', 16};
  unsigned bits = 0;
  if (word.find_first_of("bus") != 0 || word.drop_front().getAsInteger(10, bits)) return std::nullopt;
  return bits >= 8 && bits <= 64 && std::has_single_bit(bits) ? ScalarType{word.front(), bits} : ScalarType{'h', 32};
}

llvm::Expected<std::vector<Statement>> parse(llvm::StringRef text) {
  Scanner scanner(text);
  std::vector<Statement> statements;
  for (scanner.skipSpace(); !scanner.rest.empty(); scanner.skipSpace())
    if (!scanner.take(";") && !scanner.statement(statements.emplace_back()))
      return llvm::createStringError(scanner.complaint());
  return statements;
}

} // namespace smemlint::ptx
