// The statements of PTX. In asm text, as it stands in LLVM IR, operands are `$0`, `$1` and so on.
#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace smemlint::ptx {

struct ScalarType {
  char kind = 'b'; ///< `b`, `u`, `s`, `f` for float and double, `h` for every other real, `p` for a predicate.
  unsigned bits = 32;

  bool isSigned() const { return kind == 's'; }
  bool isInteger() const { return kind != 'f' && kind != 'h'; }
};

std::optional<ScalarType> typeNamed(llvm::StringRef word);

struct Operand {
  enum class Kind : uint8_t {
    Name,
    Number,
    List,      ///< `{a, b}`
    Address,   ///< `[a + 4]`, or `[map, {x, y}]`
    Pair,      ///< `a|b`
    Arguments, ///< `(a, b)`, which may be empty.
  };

  Kind kind = Kind::Name;
  std::string name;
  uint64_t number = 0; ///< Its bits. For a name, a constant that is added to it.
  bool real = false;   ///< The number is a decimal fraction, held as a double.
  bool negated = false;
  std::vector<Operand> parts;
  std::vector<Operand> addends; ///< Further names that are added to a name: `$1 + $2`.
};

struct Statement {
  enum class Kind : uint8_t { Instruction, Label, Declaration, OpenScope, CloseScope };

  Kind kind = Kind::Instruction;
  std::string text;               ///< The opcode with its qualifiers, or the label.
  std::vector<std::string> words; ///< `text`, split at its dots.
  std::optional<Operand> guard;
  std::vector<Operand> operands; ///< For a declaration, the names. That of `%r<4>` is `%r`, with the number 4.

  /// `shared` also matches `shared::cta`.
  bool has(llvm::StringRef word) const {
    return llvm::any_of(words, [&](llvm::StringRef own) { return own == word || own.split("::").first == word; });
  }
};

llvm::Expected<std::vector<Statement>> parse(llvm::StringRef text);

} // namespace smemlint::ptx
