#include "analyzer/host/linking.h"

#include "analyzer/host/references.h"
#include "analyzer/model/host_marks.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace smemlint::host {
namespace {

/// On the functions of a file that is not the first: its number.
constexpr const char* PartMark = "smemlint-part";

bool isStrong(const llvm::GlobalValue& global) { return !global.isDeclaration() && global.hasExternalLinkage(); }

bool namesVariable(const llvm::Function& function) {
  host::Globals named;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) host::addNamed(instruction, named);
  return llvm::any_of(named, [](const llvm::GlobalValue* global) {
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(global);
    return variable && !variable->isConstant() && !hasMark(*variable, mark::Library) &&
           host::mayBeWrittenThrough(*variable);
  });
}

/// Unheard, LLVM would end the process on a clash that only costs one file.
struct Deaf : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo& /*diagnostic*/) override { return true; }
};

void prepare(llvm::Module& part, size_t number, const llvm::StringMap<unsigned>& definitions) {
  for (llvm::Function& function : part) {
    const bool isDefined = function.hasFnAttribute(mark::Own);
    function.removeFnAttr(mark::Own);
    if (!function.isDeclaration()) function.addFnAttr(PartMark, std::to_string(number));
    if (!isDefined || !function.hasFnAttribute(mark::Kernel)) continue;
    // That file's own analysis has the launches of its kernels.
    function.addFnAttr(mark::Kernel, "");
    function.setName(function.getName() + "." + llvm::Twine(number));
  }
  for (llvm::GlobalVariable& variable : part.globals())
    variable.setAttributes(variable.getAttributes().removeAttribute(part.getContext(), mark::Own));
  for (llvm::GlobalValue& global : part.global_values())
    if (isStrong(global) && definitions.lookup(global.getName()) > 1)
      global.setLinkage(llvm::GlobalValue::InternalLinkage);
  // The linker would leave out a `main` that has become internal, and inline functions that nothing calls.
  std::vector<llvm::GlobalValue*> kept;
  for (llvm::Function& function : part)
    if (!function.isDeclaration() && function.use_empty()) kept.push_back(&function);
  llvm::appendToCompilerUsed(part, kept);
}

} // namespace

Linkage linkageOf(const llvm::Module& module, const HostProgram& program) {
  Linkage linkage;
  if (program.mattering.empty()) return linkage;
  host::Globals kernels;
  for (const llvm::Function& function : module) {
    const llvm::StringRef name = markOf(function, mark::Name);
    if (program.mattering.contains(markOf(function, mark::Kernel).str())) kernels.insert(&function);
    linkage.hasMain |= name == "main" && hasMark(function, mark::Own);
    if (function.isDeclaration() && !function.use_empty() && !name.empty() && !hasMark(function, mark::Library) &&
        !hasMark(function, mark::Own) && !(hasMark(function, mark::Kernel) && markOf(function, mark::Kernel).empty()))
      linkage.undefined.insert(name.str());
  }
  for (const llvm::GlobalValue* launcher : host::withReferrers(std::move(kernels))) {
    const llvm::StringRef name = markOf(*launcher, mark::Name);
    size_t part = 0;
    llvm::to_integer(markOf(*launcher, PartMark), part);
    if (!launcher->hasLocalLinkage() && !launcher->hasLinkOnceLinkage() && !name.empty() && name != "main" &&
        !program.local.contains(markOf(*launcher, mark::Kernel).str()))
      linkage.exported[part].insert(name.str());
  }
  // The constructor of a static object in another file runs before `main`, though nothing calls it.
  for (const llvm::GlobalVariable& variable : module.globals())
    if (isStrong(variable) && hasMark(variable, mark::Own) && !variable.use_empty() && !variable.isConstant() &&
        !hasMark(variable, mark::Settled))
      linkage.exported[0].insert(markOf(variable, mark::Name).str());
  for (const llvm::Function& function : module)
    if (linkage.hasMain && isStrong(function) && hasMark(function, mark::Own) &&
        markOf(function, mark::Name) != "main" && namesVariable(function))
      linkage.exported[0].insert(markOf(function, mark::Name).str());
  for (const llvm::GlobalValue& global : module.global_values()) {
    const auto* function = llvm::dyn_cast<llvm::Function>(&global);
    if (linkage.hasMain && global.hasLinkOnceLinkage() && hasMark(global, mark::Own) &&
        (function ? namesVariable(*function) : host::mayBeWrittenThrough(global)))
      linkage.sharedInline.insert(markOf(global, mark::Name).str());
  }
  return linkage;
}

std::string bitcodeOf(const llvm::Module& module) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  // Passes visit a value's uses in their order.
  llvm::WriteBitcodeToFile(module, stream, /*ShouldPreserveUseListOrder=*/true);
  return bytes;
}

std::unique_ptr<llvm::Module> moduleIn(llvm::StringRef bitcode, llvm::LLVMContext& context) {
  return llvm::expectedToOptional(llvm::parseBitcodeFile({bitcode, "module"}, context)).value_or(nullptr);
}

std::unique_ptr<llvm::Module> link(const llvm::Module& own, const std::vector<std::string>& others) {
  auto whole = llvm::CloneModule(own);
  llvm::LLVMContext& context = own.getContext();
  auto usualHandler = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<Deaf>());
  std::vector<std::unique_ptr<llvm::Module>> parts;
  llvm::StringMap<unsigned> definitions;
  const auto count = [&](const llvm::Module& module) {
    for (const llvm::GlobalValue& global : module.global_values())
      definitions[global.getName()] += isStrong(global) ? 1 : 0;
  };
  count(own);
  for (const std::string& bitcode : others)
    if (parts.emplace_back(moduleIn(bitcode, context))) count(*parts.back());
  bool lacksPart = false;
  for (auto&& [index, part] : llvm::enumerate(parts)) {
    if (part) prepare(*part, index + 1, definitions);
    lacksPart |= !part || llvm::Linker::linkModules(*whole, std::move(part));
  }
  if (lacksPart)
    whole->getOrInsertNamedMetadata(mark::Damage)
        ->addOperand(llvm::MDNode::get(context, llvm::MDString::get(context, "0:")));
  if (llvm::GlobalVariable* kept = whole->getNamedGlobal("llvm.compiler.used")) kept->eraseFromParent();
  for (const llvm::GlobalValue& global : whole->global_values()) global.removeDeadConstantUsers();
  context.setDiagnosticHandler(std::move(usualHandler));
  return whole;
}

} // namespace smemlint::host
