#include "analyzer/launch/host_walker.h"

#include <clang/AST/Attr.h>

namespace smemlint {

using llvm::dyn_cast;
using llvm::isa;

namespace {

// Past these, a call's result is unknown, and a launch below it counts as having unseen callers.
constexpr size_t MaxCallDepth = 24;
constexpr size_t MaxHelperEffort = 50'000; ///< For a helper that has once taken `CostlyEffort`.
constexpr size_t CostlyEffort = 5'000;
constexpr size_t MaxEffort = 1'000'000;

struct LibraryFunction {
  llvm::StringRef name;
  HostOp op;
  size_t arity;
};

const LibraryFunction LibraryFunctions[] = {
    {"min", HostOp::Minimum, 2},  {"max", HostOp::Maximum, 2},   {"fmin", HostOp::Minimum, 2},
    {"fmax", HostOp::Maximum, 2}, {"ceil", HostOp::Ceiling, 1},  {"ceilf", HostOp::Ceiling, 1},
    {"floor", HostOp::Floor, 1},  {"floorf", HostOp::Floor, 1},  {"trunc", HostOp::Truncate, 1},
    {"move", HostOp::Named, 1},   {"forward", HostOp::Named, 1},
};

const llvm::StringRef InputFunctions[] = {"atoi",    "atol",   "atoll", "atof",   "strtol", "strtoul",
                                          "strtoll", "strtod", "stoi",  "stol",   "stoul",  "stoll",
                                          "stof",    "stod",   "scanf", "fscanf", "sscanf"};

bool isMutableReference(clang::QualType type) {
  return type->isLValueReferenceType() && !type.getNonReferenceType().isConstQualified();
}

} // namespace

const clang::Expr* addressedBy(const clang::Expr& argument) {
  const auto* address = dyn_cast<clang::UnaryOperator>(argument.IgnoreParenCasts());
  const bool ofObject =
      address && address->getOpcode() == clang::UO_AddrOf && !address->getSubExpr()->getType()->isFunctionType();
  return ofObject ? address->getSubExpr() : nullptr;
}

HostValue HostWalker::valueOfCall(const clang::CallExpr& call) {
  if (isLaunch(call)) {
    recordLaunch(call);
    return {};
  }
  const auto* callee = call.getDirectCallee();
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
  llvm::ArrayRef<const clang::Expr*> written(call.getArgs(), call.getNumArgs());
  const clang::Expr* object = nullptr;
  if (const auto* member = dyn_cast<clang::CXXMemberCallExpr>(&call))
    object = member->getImplicitObjectArgument();
  else if (method && method->isInstance() && !written.empty())
    object = written.consume_front();

  if (object && method && method->isTrivial() && written.size() == 1) {
    HostValue value = valueOf(written[0]);
    assign(object, value);
    return value;
  }
  const bool isThis = object && isa<clang::CXXThisExpr>(object->IgnoreParenImpCasts());
  const bool byPointer = object && !isThis && object->getType()->isPointerType();
  HostValue self = isThis ? HostValue{} : valueOf(object);
  if (const auto own = isThis ? slotOf(object) : std::nullopt) self = state.variables[own->variable];
  if (byPointer) self.clear();
  std::vector<HostValue> arguments;
  std::vector<HostExpression> scalars;
  for (const auto* argument : written) {
    arguments.push_back(addressedBy(*argument) ? HostValue{} : valueOf(argument));
    for (const auto& part : arguments.back()) scalars.push_back(part.second);
  }

  const auto* definition = callee ? callee->getDefinition() : nullptr;
  const bool library = callee && ast.getSourceManager().isInSystemHeader(callee->getLocation());
  const llvm::StringRef name = library && callee->getIdentifier() ? callee->getName() : "";
  const auto* known = llvm::find_if(LibraryFunctions, [&](const auto& row) { return row.name == name; });
  if (known != std::end(LibraryFunctions) && !object && written.size() == known->arity &&
      scalars.size() == known->arity && call.getType()->isArithmeticType())
    return {{0, hostOperation(known->op, scalars)}};

  if (name == "clamp" && written.size() == 3 && scalars.size() == 3)
    return {
        {0, hostOperation(HostOp::Minimum, {hostOperation(HostOp::Maximum, {scalars[0], scalars[1]}), scalars[2]})}};
  const HostOp origin = llvm::is_contained(InputFunctions, name) ? HostOp::Input : HostOp::Unseen;
  // A library's bodies are left alone, but for those such as `make_uint3`, which only gather their arguments.
  const bool gathers =
      !method && call.getType()->isRecordType() && call.getType().isTrivialType(ast) && !written.empty() &&
      llvm::all_of(written, [](const auto* argument) { return argument->getType()->isArithmeticType(); });
  const bool entered = (!library || gathers) && shouldEnter(definition);
  HostValue result = entered ? enter(*definition, arguments, self) : constantOf(call);
  // A status code says nothing about the arguments, but a number may stand for a check on them.
  if (!entered && result.empty())
    result = unknown(call.getType(), "", origin, call.getType()->isBuiltinType() ? scalars : decltype(scalars){});

  // Asking an unchanged object twice, as in `v.size()`, gives one answer.
  if (!entered && method && method->isConst() && written.empty() && !self.empty())
    result = pointees.try_emplace({self.begin()->second, reinterpret_cast<uintptr_t>(method)}, result).first->second;
  for (const auto& [index, argument] : llvm::enumerate(written)) {
    const bool declared = callee && index < callee->getNumParams();
    if (const auto* target = addressedBy(*argument)) {
      // What a library stores through a pointer to a pointer is an allocation.
      const bool allocates = library && target->getType()->isPointerType();
      if (!target->getType().isConstQualified())
        assign(target, allocates ? HostValue{{0, hostConstant(1)}} : unknown(target->getType(), "", origin));
    } else if (declared ? isMutableReference(callee->getParamDecl(index)->getType()) : argument->isLValue()) {
      assign(argument, entered && declared ? HostValue(state.variables[definition->getParamDecl(index)]) : HostValue{});
    }
  }
  if (byPointer) pointees.clear();
  if (object && !byPointer && !(method && method->isConst())) assign(object, entered ? self : HostValue{});
  if (callee && callee->isNoReturn()) state.reachable = false;
  return result;
}

bool HostWalker::shouldEnter(const clang::FunctionDecl* definition) const {
  if (!definition || !definition->hasBody() || definition->isInvalidDecl() || frames.size() >= MaxCallDepth)
    return false;
  if (llvm::any_of(frames, [&](const Frame& frame) { return frame.function == definition; })) return false;
  return effort < (launchers.contains(definition) || !costly.contains(definition) ? MaxEffort : MaxHelperEffort);
}

const clang::VarDecl* HostWalker::objectOf(const clang::FunctionDecl& function) {
  if (isLambda(function)) return frames.empty() ? nullptr : frames.back().object;
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  if (!method || !method->isInstance()) return nullptr;
  auto& object = objects[&function];
  if (!object)
    object = clang::ImplicitParamDecl::Create(function.getASTContext(), const_cast<clang::CXXMethodDecl*>(method), {},
                                              nullptr, ast.getCanonicalTagType(method->getParent()),
                                              clang::ImplicitParamKind::Other);
  return object;
}

HostValue HostWalker::enter(const clang::FunctionDecl& function, const std::vector<HostValue>& arguments,
                            HostValue& object) {
  llvm::DenseSet<const clang::Decl*> outer;
  for (const auto& entry : state.variables) outer.insert(entry.first);
  for (const auto& [index, parameter] : llvm::enumerate(function.parameters())) {
    bind(*parameter, index < arguments.size() ? arguments[index] : HostValue{});
    outer.insert(parameter);
  }
  const auto* self = objectOf(function);
  if (self && !isLambda(function)) bind(*self, object);
  frames.push_back({.function = &function, .object = self});
  const size_t effortBefore = effort;
  walk(function.getBody());
  if (effort - effortBefore > CostlyEffort) costly.insert(&function);
  state.merge(std::move(frames.back().returned));
  frames.pop_back();
  object = self && !isLambda(function) && !escaped.contains(self) ? state.variables[self] : HostValue{};

  HostValue result = std::move(state.variables[&function]);
  std::erase_if(state.variables, [&](const auto& entry) {
    const auto* variable = dyn_cast<clang::VarDecl>(entry.first);
    return !outer.contains(entry.first) && (!variable || variable->hasLocalStorage());
  });
  return result;
}

HostValue HostWalker::valueOfConstruction(const clang::CXXConstructExpr& construction) {
  const auto* constructor = construction.getConstructor();
  std::vector<HostValue> arguments;
  for (const auto* argument : construction.arguments()) arguments.push_back(valueOf(argument));
  if (constructor->isCopyOrMoveConstructor() && constructor->isTrivial()) return arguments.front();

  const auto* definition = llvm::dyn_cast_or_null<clang::CXXConstructorDecl>(constructor->getDefinition());
  if (!definition || !definition->hasBody()) return {};
  const bool hasStatements = !definition->getBody()->children().empty();
  if (hasStatements && (ast.getSourceManager().isInSystemHeader(definition->getLocation()) || !shouldEnter(definition)))
    return {};
  const auto* self = objectOf(*definition);
  if (llvm::any_of(frames, [&](const Frame& frame) { return frame.object == self; })) return {};
  for (const auto& [parameter, argument] : llvm::zip(definition->parameters(), arguments)) bind(*parameter, argument);
  forget(*self);
  frames.push_back({.function = definition, .object = self});
  for (const auto* initializer : definition->inits())
    if (const auto offset = initializer->isMemberInitializer() ? offsetOf(initializer->getMember()) : std::nullopt)
      store({self, *offset}, initializer->getMember()->getType(), valueOf(initializer->getInit()));
  frames.pop_back();
  HostValue value = std::move(state.variables[self]);
  state.variables.erase(self);
  if (hasStatements) enter(*definition, arguments, value);
  return value;
}

} // namespace smemlint
