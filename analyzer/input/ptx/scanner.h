// Reads the words, operands and statements that asm text and whole modules have in common.
#pragma once

#include "analyzer/input/ptx/syntax.h"

namespace smemlint::ptx {

/// A function that returns false has left `rest` where the text stopped making sense.
class Scanner {
public:
  explicit Scanner(llvm::StringRef text) : rest(text) {}

  /// Also skips comments.
  void skipSpace();
  bool take(llvm::StringRef token);
  /// A name, a number or a directive, with its dots. Empty if none follows.
  std::string word();
  bool statement(Statement& into);
  bool operand(Operand& into, unsigned depth = 0);
  /// Names what stands at `rest`, for an error.
  std::string complaint();

  llvm::StringRef rest; // NOLINT(misc-non-private-member-variables-in-classes)

private:
  bool takeOpen();
  bool takeClose();
  bool declaration(Statement& into);
  bool list(std::vector<Operand>& into, unsigned depth);
  bool term(Operand& into);
};

} // namespace smemlint::ptx
