#include "tests/fuzz/parsers.h"

#include "analyzer/device/primitive.h"
#include "analyzer/findings/baseline.h"
#include "analyzer/host/trace/trace.h"
#include "analyzer/input/cuda/annotations.h"
#include "analyzer/input/cuda/dialect/nvcc_syntax.h"
#include "analyzer/input/ptx/module/module.h"
#include "analyzer/input/ptx/module/triton.h"
#include "analyzer/ir/text/text.h"
#include "analyzer/lower/builtins.h"
#include "analyzer/lower/lower.h"
#include "analyzer/project/configuration.h"
#include "analyzer/report/json.h"
#include "analyzer/report/json_reader.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

namespace smemlint {

using namespace ir;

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
  lower::lowerBuiltins(*function, SourceIndex());
  if (llvm::verifyFunction(*function, &llvm::errs())) llvm::reportFatalInternalError("the PTX gave broken IR");
  for (const auto& instruction : llvm::instructions(*function))
    if (device::isPrimitive(instruction, Opcode::Unmodelled)) return std::string(device::descriptionOf(instruction));
  return std::nullopt;
}

Refusal readPtxModule(const std::string& text) {
  llvm::LLVMContext context;
  auto module = ptx::readModule(text, "fuzz.ptx", context);
  if (!module) return toString(module.takeError());
  if (llvm::verifyModule(*module->code, &llvm::errs())) llvm::reportFatalInternalError("the PTX gave broken IR");
  const std::map<std::string, Related> broken;
  lower::Lowerer lowerer({*module->code, module->index, module->arrays, broken});
  for (const ptx::Entry& entry : module->entries)
    if (auto refusal = refusalOf(lowerer.lower(entry.kernel))) return refusal;
  return std::nullopt;
}

Refusal readProgram(const std::string& text) {
  auto listing = ir::parse(text);
  if (!listing) return toString(listing.takeError());
  const std::string printed = ir::print(*listing);
  if (ir::print(llvm::cantFail(ir::parse(printed))) != printed) llvm::reportFatalInternalError("the text has changed");
  return std::nullopt;
}

Refusal readFlags(const std::string& text) {
  cuda::BuildFlags flags;
  for (const llvm::StringRef word : llvm::split(text, '\n')) flags.words.push_back(word.str());
  return refusalOf(cuda::compileCommand({.toolkit = "none"}, flags));
}

Refusal readComment(const std::string& text) {
  Annotation annotation;
  auto error = cuda::readClauses(text, annotation);
  return error ? Refusal(toString(std::move(error))) : std::nullopt;
}

Refusal readSyntax(const std::string& text) {
  const std::string rewritten = cuda::acceptNvccSyntax(text).value_or(text);
  if (llvm::count(rewritten, '\n') != llvm::count(text, '\n')) llvm::reportFatalInternalError("lines have moved");
  return std::nullopt;
}

Refusal readReport(const std::string& text) {
  auto report = report::readJsonReport(text);
  if (!report) return toString(report.takeError());
  report::jsonReport(*report);
  return std::nullopt;
}

} // namespace

const std::map<std::string, TextReader>& parsers() {
  static const std::map<std::string, TextReader> all{
      {"ptx", readPtx},
      {"module", readPtxModule},
      {"triton", [](const std::string& text) { return refusalOf(ptx::parseTritonLaunch(text)); }},
      {"ir", readProgram},
      {"flags", readFlags},
      {"comment", readComment},
      {"syntax", readSyntax},
      {"configuration",
       [](const std::string& text) { return refusalOf(project::readConfiguration(".smemlint", text)); }},
      {"baseline", [](const std::string& text) { return refusalOf(findings::parseBaseline(text)); }},
      {"report", readReport},
      {"trace", [](const std::string& text) { return refusalOf(host::parseTrace(text, "trace")); }},
  };
  return all;
}

} // namespace smemlint
