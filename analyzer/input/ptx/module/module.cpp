#include "analyzer/input/ptx/module/module.h"

#include "analyzer/input/ptx/calls.h"
#include "analyzer/input/ptx/emitter.h"
#include "analyzer/input/ptx/module/line_table.h"
#include "analyzer/input/ptx/module/parameters.h"
#include "analyzer/model/source_error.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>

namespace smemlint::ptx {
namespace {

using llvm::StringRef;
using llvm::Value;

constexpr uint64_t MaxTableBytes = 1 << 20;

/// With scope and template arguments, and without.
std::pair<std::string, std::string> namesOfKernel(const std::string& mangled) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str()) || !demangler.isFunction()) return {mangled, mangled};
  using Text = std::unique_ptr<char, decltype(&std::free)>;
  const Text whole(demangler.getFunctionName(nullptr, nullptr), std::free);
  const Text plain(demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  return {whole ? whole.get() : mangled, plain ? plain.get() : mangled};
}

std::string nameOfVariable(const std::string& mangled) {
  const std::string whole = llvm::demangle(mangled);
  const size_t scope = whole.rfind("::");
  return scope == std::string::npos ? whole : whole.substr(scope + 2);
}

/// An unknown special register or the element of a vector is valid PTX that is only not modelled.
bool isUndeclared(StringRef name) {
  return !name.empty() && name != "_" && !name.contains('.') && !name.contains(' ') &&
         (!name.starts_with("%") || !name.contains('_'));
}

class Translator {
public:
  Translator(const ModuleSyntax& syntax, const std::string& path, Module& result, const ReadOptions& options)
      : syntax(syntax), path(path), result(result), code(*result.code), context(code.getContext()), options(options),
        lines(syntax, path, code, result.index), writable(writableVariablesOf(syntax)) {}

  llvm::Error run() {
    for (const Variable& variable : syntax.variables) {
      if (variable.space < Variable::Space::Shared)
        return errorAt(variable.location, "'" + variable.name + "' must be declared inside a function");
      if (!code.getNamedValue(variable.name)) define(variable, variable.name);
    }
    for (const Function& function : syntax.functions)
      if (auto error = declare(function)) return error;
    for (const Function& function : syntax.functions)
      if (auto error = function.body ? translate(function) : llvm::Error::success()) return error;
    lines.finish();
    result.sources = lines.sources();
    return llvm::Error::success();
  }

private:
  llvm::Type* bytesType(uint64_t bytes) const { return llvm::ArrayType::get(llvm::Type::getInt8Ty(context), bytes); }

  llvm::GlobalVariable* define(const Variable& variable, const std::string& name) {
    const bool isShared = variable.space == Variable::Space::Shared;
    llvm::Type* type = bytesType(variable.bytes);
    llvm::Constant* initial = isShared && variable.bytes > 0 ? llvm::UndefValue::get(type) : nullptr;
    const bool isTable = !isShared && options.trustsTables && variable.initialiser && variable.bytes <= MaxTableBytes &&
                         !variable.isManaged && !writable.contains(variable.name);
    if (isTable) {
      std::vector<uint8_t> bytes = *variable.initialiser;
      bytes.resize(variable.bytes);
      initial = llvm::ConstantDataArray::get(context, bytes);
    }
    auto* defined = new llvm::GlobalVariable(code, type, isTable, llvm::GlobalValue::ExternalLinkage, initial, name,
                                             nullptr, llvm::GlobalValue::NotThreadLocal,
                                             isShared ? device::SharedSpace : device::GlobalSpace);
    defined->setAlignment(llvm::Align(variable.alignment));
    if (isShared) {
      const uint64_t element = (variable.type.bits + 7) / 8;
      result.arrays[defined->getName().str()] = {.name = nameOfVariable(variable.name),
                                                 .declared = variable.location,
                                                 .extents = {variable.bytes / element},
                                                 .elementBytes = element,
                                                 .isUntyped = element == 1};
    }
    return defined;
  }

  llvm::Type* typeOfArgument(const Parameter& parameter) const {
    if (parameter.kind == Parameter::Kind::Pointer) return llvm::PointerType::getUnqual(context);
    if (parameter.kind == Parameter::Kind::Real)
      return parameter.bytes == 4 ? llvm::Type::getFloatTy(context) : llvm::Type::getDoubleTy(context);
    return llvm::Type::getIntNTy(context, 8 * parameter.bytes);
  }

  llvm::FunctionType* typeOf(const Function& function) {
    const auto sizesOf = [](const std::vector<Variable>& all) {
      return llvm::map_to_vector(all, std::mem_fn(&Variable::bytes));
    };
    if (!function.isEntry) return functionTypeFor(context, sizesOf(function.results), sizesOf(function.parameters));
    llvm::SmallVector<llvm::Type*> types(function.parameters.size(), llvm::PointerType::getUnqual(context));
    for (const Parameter& parameter : parameters[&function] = parametersOf(function))
      if (!function.parameters[parameter.position].isArray) types[parameter.position] = typeOfArgument(parameter);
    return llvm::FunctionType::get(llvm::Type::getVoidTy(context), types, false);
  }

  llvm::Error declare(const Function& function) {
    // Only a definition tells the kinds of a kernel's parameters.
    const auto isDefinition = [&](const Function& each) { return each.body && each.name == function.name; };
    if (!function.body && function.isEntry && llvm::any_of(syntax.functions, isDefinition))
      return llvm::Error::success();
    llvm::FunctionType* type = typeOf(function);
    if (const llvm::GlobalValue* known = code.getNamedValue(function.name))
      return known->getValueType() == type
                 ? llvm::Error::success()
                 : errorAt(function.location, "'" + function.name + "' is declared in two ways");
    auto* declared = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, function.name, code);
    declared->setConvergent();
    if (!function.isEntry) return llvm::Error::success();
    declared->setCallingConv(llvm::CallingConv::PTX_Kernel);
    for (const auto& [argument, variable] : llvm::zip(declared->args(), function.parameters))
      if (variable.isArray) argument.addAttr(llvm::Attribute::getWithByValType(context, bytesType(variable.bytes)));
    return llvm::Error::success();
  }

  /// Gives the address, or null for a register.
  Value* declareIn(Emitter& emitter, const Variable& variable) {
    llvm::Function& function = *emitter.builder.GetInsertBlock()->getParent();
    Value* address = nullptr;
    if (variable.space == Variable::Space::Register) {
      emitter.emitStatement(
          {.kind = Statement::Kind::Declaration,
           .words = {"reg", variable.type.bits == 1 ? "pred" : "b" + std::to_string(variable.type.bits)},
           .operands = {{.name = variable.name}}});
      return nullptr;
    }
    if (variable.space >= Variable::Space::Shared) {
      // Other functions must not find it by its name.
      address = define(variable, function.getName().str() + " " + variable.name);
    } else {
      auto* slot = llvm::IRBuilder<>(&function.getEntryBlock(), function.getEntryBlock().begin())
                       .CreateAlloca(bytesType(variable.bytes));
      slot->setAlignment(llvm::Align(variable.alignment));
      address = slot;
    }
    emitter.declareSymbol(variable.name, address);
    return address;
  }

  /// Gives the address of the result that is returned, if it has one.
  Value* receiveArguments(Emitter& emitter, const Function& function, llvm::Function& defined) {
    const bool returns = !defined.getReturnType()->isVoidTy();
    llvm::Argument* argument = defined.arg_begin();
    Value* returned = returns ? declareIn(emitter, function.results.front()) : nullptr;
    for (const Variable& each : llvm::drop_begin(function.results, returns ? 1 : 0))
      emitter.declareSymbol(each.name, argument++);
    for (const Variable& each : function.parameters) {
      if (function.isEntry ? each.isArray : !travelsByValue(each.bytes))
        emitter.declareSymbol(each.name, argument);
      else if (Value* address = declareIn(emitter, each))
        emitter.builder.CreateStore(argument, address);
      else
        emitter.write({.name = each.name}, argument);
      ++argument;
    }
    return returned;
  }

  static void emitReturn(Emitter& emitter, const Function& function, Value* returned) {
    auto& builder = emitter.builder;
    emitter.emitStatement({.kind = Statement::Kind::Label, .text = ReturnLabel.str()});
    llvm::Type* type = builder.getCurrentFunctionReturnType();
    if (type->isVoidTy())
      builder.CreateRetVoid();
    else if (const Variable& own = function.results.front(); !returned)
      builder.CreateRet(builder.CreateBitOrPointerCast(emitter.read({.name = own.name}, 8 * own.bytes), type));
    else
      builder.CreateRet(builder.CreateLoad(type, returned));
  }

  /// Elsewhere than at the start of a parameter of its own, nothing is known of a tensor map.
  static void hideTensorMaps(llvm::Function& defined) {
    for (llvm::Instruction& instruction : llvm::instructions(defined))
      if (const auto primitive = device::primitiveOf(instruction); primitive &&
                                                                   ir::has(primitive->code, ir::property::AsyncProxy) &&
                                                                   instruction.getOperand(1)->getType()->isPointerTy())
        instruction.setOperand(1, llvm::Constant::getNullValue(instruction.getOperand(1)->getType()));
  }

  llvm::Error translate(const Function& function) {
    llvm::Function& defined = *code.getFunction(function.name);
    if (!defined.empty()) return errorAt(function.location, "'" + function.name + "' is defined twice");
    if (function.body->size() > options.limits.kernelSize)
      return errorAt(function.location, "'" + function.name + "' has more than " +
                                            std::to_string(options.limits.kernelSize) + " instructions" +
                                            howToRaise(&Limits::kernelSize));
    Emitter emitter(defined, true);
    emitter.builder.SetInsertPoint(llvm::BasicBlock::Create(context, "", &defined));
    lines.enter(defined);
    Value* returned = receiveArguments(emitter, function, defined);
    emitter.declareLabel(ReturnLabel.str());
    for (const BodyLine& line : *function.body)
      if (const auto* label = std::get_if<Statement>(&line.content); label && label->kind == Statement::Kind::Label)
        emitter.declareLabel(label->text);

    std::optional<Location> start;
    for (const auto& [location, content] : *function.body) {
      const auto failure = [&](const std::string& why) { return errorAt({path, location.line, location.column}, why); };
      if (const auto* variable = std::get_if<Variable>(&content)) {
        declareIn(emitter, *variable);
      } else if (const auto* points = std::get_if<SourcePoints>(&content)) {
        if (!lines.moveTo(*points))
          return failure("no .file has the number that this names; the file may have been cut short");
        if (!start) start = lines.place();
      } else {
        emitter.builder.SetCurrentDebugLocation(lines.locationOf(location));
        emitter.emitStatement(std::get<Statement>(content));
        if (isUndeclared(emitter.undeclaredName()))
          return failure("'" + emitter.undeclaredName() + "' is not declared");
      }
    }
    emitReturn(emitter, function, returned);
    const std::vector<Parameter>& own = parameters[&function];
    const auto isPlain = [&](const auto& each) {
      const auto isItsMap = [&](const Parameter& one) { return one.isTensorMap && one.position == each.index(); };
      return !each.value().isArray || llvm::any_of(own, isItsMap);
    };
    if (!function.isEntry || !llvm::all_of(llvm::enumerate(function.parameters), isPlain)) hideTensorMaps(defined);
    if (function.isEntry) addEntry(function, start.value_or(function.location));
    return llvm::Error::success();
  }

  void addEntry(const Function& function, const Location& start) {
    Kernel kernel{
        .mangled = function.name, .location = start, .parameters = parameters[&function], .cluster = function.cluster};
    std::tie(kernel.name, kernel.plainName) = namesOfKernel(function.name);
    if (const auto bound = function.requiredBlock ? function.requiredBlock : function.largestBlock)
      kernel.launchBound = std::min<uint64_t>(volume(*bound), MaxBlockThreads);
    kernel.language = start.file == path ? Language::Ptx : isPython(start.file) ? Language::Python : Language::Cuda;
    result.entries.push_back({std::move(kernel), function.requiredBlock ? function.blockLocation : function.location,
                              function.requiredBlock});
  }

  const ModuleSyntax& syntax;
  const std::string& path;
  Module& result;
  llvm::Module& code;
  llvm::LLVMContext& context;
  const ReadOptions& options;
  LineTable lines;
  std::set<std::string> writable;
  std::map<const Function*, std::vector<Parameter>> parameters;
};

} // namespace

llvm::Expected<Module> readModule(StringRef text, const std::string& path, llvm::LLVMContext& context,
                                  const ReadOptions& options) {
  auto parsed = parseModule(text, path, options.limits);
  if (!parsed) return parsed.takeError();
  Module module{.code = std::make_unique<llvm::Module>(path, context), .architecture = parsed->target};
  const llvm::Triple triple("nvptx64-nvidia-cuda");
  module.code->setTargetTriple(triple);
  module.code->setDataLayout(triple.computeDataLayout());
  if (auto error = Translator(*parsed, path, module, options).run()) return error;
  return module;
}

} // namespace smemlint::ptx
