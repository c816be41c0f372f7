#include "analyzer/input/ptx/module/module_syntax.h"

#include "analyzer/input/ptx/module/labels.h"
#include "analyzer/input/ptx/scanner.h"
#include "analyzer/model/source_error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <bit>

namespace smemlint::ptx {
namespace {

using llvm::StringRef;
using Space = Variable::Space;

constexpr uint64_t MaxVariableBytes = uint64_t{1} << 38;
constexpr uint64_t MaxAlignment = 1 << 24;
/// What a thread can have of local memory, which is more than its parameters can take.
constexpr uint64_t MaxPrivateBytes = 512 << 10;

std::optional<Space> spaceNamed(StringRef word) {
  return llvm::StringSwitch<std::optional<Space>>(word)
      .Case("reg", Space::Register)
      .Case("param", Space::Parameter)
      .Case("local", Space::Local)
      .Case("shared", Space::Shared)
      .Case("const", Space::Constant)
      .Cases({"global", "tex"}, Space::Global)
      .Default(std::nullopt);
}

/// A function that returns false has set `failure`, or else the scanner stands at what was not expected.
class ModuleParser {
public:
  ModuleParser(StringRef text, const std::string& path, const Limits& limits)
      : in(text), text(text), counted(text.data()), lineStart(text.data()), path(path), limits(limits) {}

  llvm::Expected<ModuleSyntax> run() {
    bool fine = (directive() == "version" && !in.word().empty()) || fail("this is no PTX: it must begin with .version");
    for (in.skipSpace(); fine && !in.rest.empty(); in.skipSpace()) fine = topLevel();
    if (fine && module.target.empty()) fine = fail("the module has no .target");
    if (!fine) {
      if (failure.empty()) fail(in.complaint());
      return errorAt(failedAt, failure);
    }
    for (Function& function : module.functions)
      if (auto error = function.body ? resolveLabels(*function.body, path) : llvm::Error::success()) return error;
    return std::move(module);
  }

private:
  /// Of what comes next, without the file.
  Location here() {
    in.skipSpace();
    const char* now = in.rest.empty() ? text.rtrim().end() : in.rest.data();
    for (; counted < now; ++counted)
      if (*counted == '\n') std::tie(line, lineStart) = std::pair(line + 1, counted + 1);
    return {.line = line, .column = static_cast<unsigned>(std::max(now, lineStart) - lineStart) + 1};
  }

  Location inFile() {
    Location at = here();
    at.file = path;
    return at;
  }

  bool fail(const llvm::Twine& why, const std::optional<Location>& at = std::nullopt) {
    failure = why.str();
    failedAt = at ? *at : inFile();
    return false;
  }

  /// The name of the directive that comes next, which is left in place.
  StringRef nextDirective() {
    in.skipSpace();
    if (!in.rest.starts_with(".")) return {};
    return in.rest.drop_front().take_while([](char each) { return llvm::isAlnum(each) || each == '_'; });
  }

  StringRef directive() {
    const StringRef name = nextDirective();
    if (!name.empty()) in.rest = in.rest.drop_front(name.size() + 1);
    return name;
  }

  template <class Integer> bool number(Integer& into) {
    in.skipSpace();
    return !in.rest.consumeInteger(0, into);
  }

  bool name(std::string& into) {
    in.skipSpace();
    const StringRef start = in.rest;
    into = in.word();
    if (!into.empty() && !StringRef(into).contains('.') && !llvm::isDigit(into.front())) return true;
    in.rest = start;
    return false;
  }

  bool skipPast(char end) {
    in.rest = in.rest.substr(in.rest.find(end));
    return in.take(StringRef(&end, 1));
  }

  bool topLevel() {
    while (llvm::is_contained({"visible", "extern", "weak", "common"}, nextDirective())) directive();
    if (spaceNamed(nextDirective())) return variables(module.variables);
    const StringRef start = in.rest;
    const StringRef kind = directive();
    if (kind == "entry" || kind == "func") return function(module.functions.emplace_back(), kind == "entry");
    if (kind == "target") return target();
    if (kind == "file") return file();
    if (kind == "address_size") return in.take("64") || fail("only addresses of 64 bits are supported");
    if (kind == "section") return skipPast('}');
    if (kind == "pragma" || kind == "alias") return skipPast(';');
    in.rest = start;
    return false;
  }

  bool target() {
    do {
      std::string word;
      if (!name(word)) return false;
      if (word.starts_with("sm_") || word.starts_with("compute_")) module.target = "sm" + word.substr(word.find('_'));
    } while (in.take(","));
    return true;
  }

  // .file 1 ["folder"] "name" [, time, size]
  bool file() {
    uint64_t index = 0;
    if (!number(index) || !in.take("\"")) return false;
    std::string& whole = module.files[index] = "";
    do {
      const StringRef quoted = in.rest.take_until([](char each) { return each == '"' || each == '\n'; });
      in.rest = in.rest.drop_front(quoted.size());
      if (!in.rest.consume_front("\"")) return false;
      whole = (whole.empty() || quoted.starts_with("/") ? "" : whole + "/") + unescaped(quoted);
    } while (in.take("\""));
    while (in.take(",")) in.word();
    return true;
  }

  /// LLVM writes the bytes beyond ASCII in octal.
  static std::string unescaped(StringRef quoted) {
    std::string plain;
    for (; !quoted.empty(); quoted = quoted.drop_front()) {
      uint8_t byte = 0;
      const bool isOctal =
          quoted.consume_front("\\") && quoted.size() >= 3 && !quoted.take_front(3).getAsInteger(8, byte);
      if (quoted.empty()) break;
      plain += isOctal ? static_cast<char>(byte) : quoted.front();
      if (isOctal) quoted = quoted.drop_front(2);
    }
    return plain;
  }

  /// The space, the alignment and the type, in any order.
  bool variableHead(Variable& into) {
    const auto space = spaceNamed(nextDirective());
    if (!space) return false;
    into.space = *space;
    uint64_t count = 1;
    for (directive(); !nextDirective().empty();) {
      const StringRef word = directive();
      if (uint64_t alignment = 0; word == "align") {
        if (!number(alignment) || !std::has_single_bit(alignment) || alignment > MaxAlignment)
          return fail("an alignment must be a power of two");
        // After `.ptr` it is that of the memory behind the pointer.
        if (!into.isPointer) into.alignment = alignment;
      } else if (word == "attribute") {
        into.isManaged = in.rest.split(')').first.contains(".managed");
        if (!skipPast(')')) return false;
      } else if (word == "v2" || word == "v4" || word == "v8") {
        count = word.back() - '0';
      } else if (word == "b128" || word.ends_with("ref")) {
        into.type = {'b', 64};
        count *= word == "b128" ? 2 : 1;
      } else if (word == "ptr" || spaceNamed(word)) {
        into.isPointer = true;
      } else if (const auto type = typeNamed(word)) {
        into.type = *type;
      } else {
        return fail("unknown type '." + word + "'");
      }
    }
    into.bytes = count * ((into.type.bits + 7) / 8);
    into.isArray = count > 1;
    into.alignment = std::max(into.alignment, into.bytes);
    return true;
  }

  bool variableName(Variable& into) {
    into.location = inFile();
    if (!name(into.name)) return false;
    into.location.length = into.name.size();
    const bool isPrivate = into.space == Space::Parameter || into.space == Space::Local;
    while (in.take("[")) {
      uint64_t length = 0;
      if (!in.take("]") && (!number(length) || !in.take("]"))) return false;
      into.isArray = true;
      into.bytes = llvm::SaturatingMultiply(into.bytes, length);
    }
    return into.bytes <= (isPrivate ? MaxPrivateBytes : MaxVariableBytes) ||
           fail("'" + into.name + "' is larger than any GPU allows", into.location);
  }

  /// Whatever is not a flat list of numbers is passed over.
  bool initialiser(Variable& into) {
    Scanner values(in.rest.take_until([](char each) { return each == ';'; }));
    in.rest = in.rest.drop_front(values.rest.size());
    const bool isList = values.take("{");
    std::vector<uint8_t> bytes;
    do {
      Operand value;
      if (!values.operand(value) || value.kind != Operand::Kind::Number || value.real) return true;
      for (unsigned bit = 0; bit < into.type.bits; bit += 8) bytes.push_back(value.number >> bit);
    } while (isList && values.take(","));
    if (isList && !values.take("}")) return true;
    if (into.bytes == 0) into.bytes = bytes.size();
    if (bytes.size() > into.bytes) return fail("'" + into.name + "' has too many values", into.location);
    into.initialiser = std::move(bytes);
    return true;
  }

  bool variables(std::vector<Variable>& into) {
    Variable head;
    if (!variableHead(head)) return false;
    do {
      if (!variableName(into.emplace_back(head)) || (in.take("=") && !initialiser(into.back()))) return false;
    } while (in.take(","));
    return in.take(";");
  }

  bool parameters(std::vector<Variable>& into) {
    if (!in.take("(") || in.take(")")) return true;
    do {
      if (!variableHead(into.emplace_back()) || !variableName(into.back())) return false;
      if (into.back().space > Space::Parameter) return fail("a parameter must be a .param or a .reg");
    } while (in.take(","));
    return in.take(")");
  }

  bool shape(std::optional<Dim3>& into) {
    Dim3& extents = into.emplace(Dim3{1, 1, 1});
    for (uint32_t& extent : extents) {
      if (!number(extent) || extent == 0 || extent > MaxBlockThreads) return fail("expected a size from 1 to 1024");
      if (!in.take(",")) break;
    }
    return true;
  }

  bool function(Function& into, bool isEntry) {
    into.isEntry = isEntry;
    if (nextDirective() == "attribute" && !(skipPast(')') && skipPast(')'))) return false;
    if (!isEntry && !parameters(into.results)) return false;
    into.location = inFile();
    if (!name(into.name) || !parameters(into.parameters)) return false;
    into.location.length = into.name.size();
    while (!nextDirective().empty()) {
      const Location at = inFile();
      const StringRef kind = directive();
      if (kind == "reqntid") into.blockLocation = at;
      if (kind == "reqntid" || kind == "maxntid" || kind == "reqnctapercluster") {
        if (!shape(kind == "reqntid" ? into.requiredBlock : kind == "maxntid" ? into.largestBlock : into.cluster))
          return false;
      } else if (uint64_t ignored = 0; kind == "pragma") {
        if (!skipPast(';')) return false;
      } else {
        number(ignored);
      }
    }
    return in.take(";") || (in.take("{") && body(into));
  }

  bool body(Function& into) {
    std::vector<BodyLine>& lines = into.body.emplace();
    for (uint32_t depth = 0;;) {
      while (in.take(";")) {
      }
      Location at = here();
      if (in.rest.empty()) return fail("the file ends inside '" + into.name + "'; it may have been cut short");
      if (depth == 0 && in.take("}")) return true;
      const StringRef kind = nextDirective();
      if (kind == "loc") {
        if (!sourcePoints(lines.emplace_back(BodyLine{at}).content.emplace<SourcePoints>())) return false;
      } else if (kind != "reg" && (spaceNamed(kind) || kind == "extern")) {
        if (kind == "extern") directive();
        std::vector<Variable> declared;
        if (!variables(declared)) return false;
        for (Variable& each : declared) lines.push_back({at, std::move(each)});
      } else {
        Statement next;
        if (!in.statement(next)) return unfinished(at);
        if (next.kind == Statement::Kind::OpenScope && ++depth > limits.nesting)
          return fail("more than " + llvm::Twine(limits.nesting) + " scopes inside each other" +
                      howToRaise(&Limits::nesting));
        depth -= next.kind == Statement::Kind::CloseScope ? 1 : 0;
        at.length = next.guard ? 0 : next.text.size();
        lines.push_back({at, std::move(next)});
      }
    }
  }

  /// A missing semicolon shows only on a later line.
  bool unfinished(Location start) {
    start.file = path;
    return fail(in.complaint() + (here().line > start.line ? " after this statement" : ""), start);
  }

  bool sourcePoint(SourcePoint& into) {
    return number(into.file.emplace<uint64_t>()) && number(into.line) && number(into.column);
  }

  // nvcc:   .loc 2 107 3, function_name $L__info_string0, inlined_at 1 20 5
  // Triton: .loc 2 170 27  // standard.py:170:27 @[ standard.py:191:40 @[ kernels.py:51:37 ] ]
  bool sourcePoints(SourcePoints& into) {
    directive();
    if (!sourcePoint(into.emplace_back())) return false;
    const StringRef comment = in.rest.split('\n').first.split("//").second;
    while (in.take(",")) {
      Operand label;
      if (in.word() == "inlined_at" ? !sourcePoint(into.emplace_back()) : !in.operand(label)) return false;
    }
    if (into.size() > 1) return true;
    for (const StringRef call : llvm::drop_begin(llvm::split(comment, "@["))) {
      const auto [rest, column] = call.trim(" ]\r").rsplit(':');
      const auto [file, row] = rest.rsplit(':');
      SourcePoint point{file.str()};
      // A column of 0 is left out.
      if (row.getAsInteger(10, point.line) ? llvm::to_integer(column, point.line)
                                           : llvm::to_integer(column, point.column))
        into.push_back(std::move(point));
    }
    return true;
  }

  Scanner in;
  StringRef text;
  const char* counted; ///< `line` and `lineStart` hold for this place.
  const char* lineStart;
  unsigned line = 1;
  const std::string& path;
  const Limits& limits;
  ModuleSyntax module;
  std::string failure;
  Location failedAt;
};

} // namespace

llvm::Expected<ModuleSyntax> parseModule(StringRef text, const std::string& path, const Limits& limits) {
  // NVRTC counts the NUL of a C string in the size of its output.
  return ModuleParser(text.rtrim(StringRef("\0\r\n", 3)), path, limits).run();
}

} // namespace smemlint::ptx
