// Parses a whole PTX module: its directives, variables and functions.
#pragma once

#include "analyzer/input/ptx/syntax.h"
#include "analyzer/model/kernel.h"
#include "analyzer/model/limits.h"

#include <map>
#include <variant>

namespace smemlint::ptx {

struct Variable {
  enum class Space : uint8_t { Register, Parameter, Local, Shared, Constant, Global };

  std::string name;
  Location location;
  Space space = Space::Global;
  ScalarType type;
  uint64_t bytes = 0; ///< 0 for an array without a length.
  uint64_t alignment = 1;
  bool isArray = false;
  bool isPointer = false; ///< It says `.ptr`.
  bool isManaged = false;
  /// Without the zeros at its end. Nothing if it has none, or one that holds addresses.
  std::optional<std::vector<uint8_t>> initialiser;
};

/// A place that `.loc` names. The file is a number of `.file`, or else a name without its folder.
struct SourcePoint {
  std::variant<uint64_t, std::string> file;
  unsigned line = 0;
  unsigned column = 0;

  auto operator<=>(const SourcePoint&) const = default;
};

/// A `.loc`, and the calls through which it was inlined as far as it names them, innermost first.
using SourcePoints = std::vector<SourcePoint>;

struct BodyLine {
  Location location; ///< Its file is left out.
  std::variant<Statement, Variable, SourcePoints> content;
};

struct Function {
  std::string name;
  Location location;
  bool isEntry = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::optional<Dim3> requiredBlock;
  Location blockLocation;
  std::optional<Dim3> largestBlock;
  std::optional<Dim3> cluster;
  /// Its labels have names of their own, also where scopes repeat one.
  std::optional<std::vector<BodyLine>> body;
};

struct ModuleSyntax {
  std::string target;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::map<uint64_t, std::string> files;
};

/// Fails with a `SourceError` in `path`.
llvm::Expected<ModuleSyntax> parseModule(llvm::StringRef text, const std::string& path, const Limits& limits);

} // namespace smemlint::ptx
