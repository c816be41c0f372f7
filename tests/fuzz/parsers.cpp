#include "tests/fuzz/parsers.h"

#include "analyzer/driver/baseline.h"
#include "analyzer/driver/configuration.h"
#include "analyzer/frontend/annotations.h"
#include "analyzer/frontend/nvcc_syntax.h"
#include "analyzer/lower/builtins.h"
#include "analyzer/lower/primitive.h"
#include "analyzer/report/json.h"
#include "analyzer/report/json_reader.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

namespace smemlint {
namespace {

using Refusal = std::optional<std::string>;

template <class Value> Refusal refusalOf(llvm::Expected<Value> result) {
  return result ? std::nullopt : Refusal(toString(result.takeError()));
}

/// $0 to $2 are results, and $3 to $8 operands of each kind.
Refusal readPtx(const std::string& text) {
  llvm::LLVMContext context;
  llvm::Module module("fuzz", context);
  llvm::IRBuilder<> builder(context);
  llvm::Type* word = builder.getInt32Ty();
  auto* type = llvm::FunctionType::get(
      llvm::StructType::get(word, builder.getInt64Ty(), builder.getFloatTy()),
      {word, word, builder.getInt64Ty(), builder.getPtrTy(), builder.getFloatTy(), builder.getInt16Ty()}, false);
  auto* function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, "f", module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(context, "", function));
  const auto arguments = llvm::to_vector_of<llvm::Value*>(llvm::make_pointer_range(function->args()));
  builder.CreateRet(builder.CreateCall(llvm::InlineAsm::get(type, text, "=r,=l,=f,r,r,l,l,f,h", true), arguments));
  lowerBuiltins(*function, SourceIndex());
  if (llvm::verifyFunction(*function, &llvm::errs())) llvm::reportFatalInternalError("the PTX gave broken IR");
  for (const auto& instruction : llvm::instructions(*function))
    if (isPrimitive(instruction, Opcode::Unmodelled)) return std::string(descriptionOf(instruction));
  return std::nullopt;
}

Refusal readFlags(const std::string& text) {
  BuildFlags flags;
  for (const llvm::StringRef word : llvm::split(text, '\n')) flags.words.push_back(word.str());
  return refusalOf(compileCommand({.toolkit = "none"}, flags));
}

Refusal readComment(const std::string& text) {
  Annotation annotation;
  return readClauses(text, annotation);
}

Refusal readSyntax(const std::string& text) {
  const std::string rewritten = acceptNvccSyntax(text).value_or(text);
  if (llvm::count(rewritten, '\n') != llvm::count(text, '\n')) llvm::reportFatalInternalError("lines have moved");
  return std::nullopt;
}

Refusal readReport(const std::string& text) {
  const auto report = readJsonReport(text);
  if (const auto* problem = std::get_if<std::string>(&report)) return *problem;
  jsonReport(std::get<Report>(report));
  return std::nullopt;
}

} // namespace

const std::map<std::string, TextReader>& parsers() {
  static const std::map<std::string, TextReader> all{
      {"ptx", readPtx},
      {"flags", readFlags},
      {"comment", readComment},
      {"syntax", readSyntax},
      {"configuration", [](const std::string& text) { return refusalOf(readConfiguration(".smemlint", text)); }},
      {"baseline", [](const std::string& text) { return refusalOf(parseBaseline(text)); }},
      {"report", readReport},
  };
  return all;
}

} // namespace smemlint
