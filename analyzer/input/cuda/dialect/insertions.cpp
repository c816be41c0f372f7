#include "analyzer/input/cuda/dialect/insertions.h"

#include "analyzer/input/sources/source_text.h"

#include <clang/AST/QualTypeNames.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

namespace smemlint::cuda {
namespace {

using llvm::StringRef;

/// Those for which smemlint_operators.h has an overload.
const StringRef Operators[] = {"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<", ">", "<=", ">="};

/// A parse may have added spaces to the end of the file.
uint64_t keyOf(StringRef text) { return sources::hashOf(text.rtrim()); }

std::string macroFor(const Insertions& insertions, Insertions::const_iterator one) {
  return "__smemlint_insertion_" + std::to_string(std::distance(insertions.begin(), one));
}

clang::QualType typeIn(const clang::Diagnostic& diagnostic, unsigned index) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang stores it so.
  return clang::QualType::getFromOpaquePtr(reinterpret_cast<void*>(diagnostic.getRawArg(index)));
}

// Where a built-in operator fits one operand better and the user's operator the other, nvcc takes the user's. And it
// reads `x = {}` as `x = T{}`.
void noteAmbiguity(const clang::Diagnostic& diagnostic, Insertions& into) {
  const clang::SourceManager& sources = diagnostic.getSourceManager();
  const auto [file, offset] = sources.getDecomposedSpellingLoc(diagnostic.getLocation());
  const StringRef text = sources.getBufferData(file);
  const std::pair place(keyOf(text), offset);
  const StringRef spelt = diagnostic.getArgKind(0) == clang::DiagnosticsEngine::ak_c_string
                              ? StringRef(diagnostic.getArgCStr(0))
                              : StringRef(diagnostic.getArgStdStr(0));
  if (llvm::is_contained(Operators, spelt) && text.substr(offset).starts_with(spelt))
    into.try_emplace(place, "::__smemlint::PreferUsers() " + spelt.str());
  const clang::QualType left = typeIn(diagnostic, 1).getCanonicalType();
  if (const auto* record = left->getAsRecordDecl();
      record && spelt == "=" && text.substr(offset + 1).ltrim().starts_with("{")) {
    const clang::ASTContext& ast = record->getASTContext();
    into.try_emplace(place, clang::TypeName::getFullyQualifiedName(left, ast, ast.getPrintingPolicy(), true));
  }
}

// nvcc needs no keyword in `Traits<T>::get<4>()` or `object.get<4>()`. Clang points at the qualifier or at the name.
void noteTemplateName(const clang::Diagnostic& diagnostic, Insertions& into) {
  const clang::SourceManager& sources = diagnostic.getSourceManager();
  const auto [file, offset] = sources.getDecomposedSpellingLoc(diagnostic.getLocation());
  const StringRef text = sources.getBufferData(file);
  const auto isPart = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  // The last name with arguments before the call, outside other names' arguments.
  std::optional<size_t> found;
  int depth = 0;
  for (size_t at = offset; at < text.size() && !StringRef("(;").contains(text[at]) && depth >= 0; ++at) {
    depth += static_cast<int>(text[at] == '<') - static_cast<int>(text[at] == '>' && text[at - 1] != '-');
    if (depth != 0 || !isPart(text[at]) || !text.substr(at).drop_while(isPart).ltrim().starts_with("<")) continue;
    for (const StringRef sign : {"::", "->", "."})
      if (const StringRef before = text.take_front(at).rtrim(); before.ends_with(sign))
        found = before.size() - sign.size();
  }
  if (found) into.try_emplace({keyOf(text), *found}, "template");
}

} // namespace

void noteInsertion(const clang::Diagnostic& diagnostic, Insertions& into) {
  namespace diag = clang::diag;
  if (diagnostic.getID() == diag::err_ovl_ambiguous_oper_binary) return noteAmbiguity(diagnostic, into);
  constexpr unsigned LackingKeyword[] = {diag::err_ovl_unresolvable, diag::err_bound_member_function,
                                         diag::err_template_kw_missing};
  if (llvm::is_contained(LackingKeyword, diagnostic.getID())) noteTemplateName(diagnostic, into);
}

void insertTokens(clang::Preprocessor& preprocessor, const Insertions& insertions) {
  if (insertions.empty()) return;
  std::string definitions = preprocessor.getPredefines() + "\n#include <smemlint_operators.h>\n";
  std::set<unsigned> offsets;
  for (auto each = insertions.begin(); each != insertions.end(); ++each) {
    definitions += "#define " + macroFor(insertions, each) + " " + each->second + "\n";
    offsets.insert(each->first.second);
  }
  preprocessor.setPredefines(definitions);
  preprocessor.setTokenWatcher([&preprocessor, insertions, offsets](const clang::Token& token) {
    if (token.isAnnotation() || !clang::tok::getPunctuatorSpelling(token.getKind())) return;
    const clang::SourceManager& sources = preprocessor.getSourceManager();
    const auto [file, offset] = sources.getDecomposedSpellingLoc(token.getLocation());
    if (!offsets.contains(offset)) return;
    const auto found = insertions.find({keyOf(sources.getBufferData(file)), offset});
    if (found == insertions.end()) return;
    auto name = std::make_unique<clang::Token[]>(1);
    name[0].startToken();
    name[0].setKind(clang::tok::identifier);
    name[0].setIdentifierInfo(preprocessor.getIdentifierInfo(macroFor(insertions, found)));
    name[0].setLocation(token.getLocation());
    preprocessor.EnterTokenStream(std::move(name), 1, false, false);
  });
}

} // namespace smemlint::cuda
