// Records launches: `<<<>>>`, also through function pointers, and the runtime's launch functions.
#include "analyzer/launch/ast_location.h"
#include "analyzer/launch/host_walker.h"
#include "analyzer/launch/scalars.h"

#include <clang/AST/Attr.h>

#include <cmath>

namespace smemlint {

using llvm::dyn_cast;

namespace {

/// A kernel's address is this plus its number. No integer that a program computes is likely to be mistaken for one.
constexpr Number FirstKernelAddress = 0x5EED'0000'0000;

enum class Form : uint8_t { None, Chevrons, ArgumentArray, Configured, ConfiguredArray };

Form formOf(const clang::CallExpr& call) {
  if (llvm::isa<clang::CUDAKernelCallExpr>(call)) return Form::Chevrons;
  const auto* callee = call.getDirectCallee();
  const llvm::StringRef name = callee && callee->getIdentifier() ? callee->getName() : "";
  if ((name == "cudaLaunchKernel" || name == "cudaLaunchCooperativeKernel") && call.getNumArgs() >= 5)
    return Form::ArgumentArray;
  if (name == "cudaLaunchKernelEx" && call.getNumArgs() >= 2) return Form::Configured;
  return name == "cudaLaunchKernelExC" && call.getNumArgs() == 3 ? Form::ConfiguredArray : Form::None;
}

HostExpression scalarIn(const HostValue& value, uint64_t offset, const std::string& name = "") {
  return value.contains(offset) ? value.at(offset) : hostVariable(HostOp::Unseen, name);
}

std::array<HostExpression, 3> shapeIn(const HostValue& value, uint64_t offset = 0) {
  return {scalarIn(value, offset), scalarIn(value, offset + 4), scalarIn(value, offset + 8)};
}

} // namespace

bool isLaunch(const clang::CallExpr& call) { return formOf(call) != Form::None; }

HostValue HostWalker::addressOfKernel(const clang::FunctionDecl& function) {
  if (!function.hasAttr<clang::CUDAGlobalAttr>()) return {};
  const auto number = kernels.insert(function.getCanonicalDecl()) - 1;
  return {{0, hostConstant(FirstKernelAddress + number)}};
}

// The cluster's shape sits in a union inside an array of attributes, so it is kept apart from the variable.
void HostWalker::noteClusterExtent(const clang::Expr& target, const HostValue& value) {
  const auto* axis = dyn_cast<clang::MemberExpr>(target.IgnoreParens());
  const auto* whole = axis ? dyn_cast<clang::MemberExpr>(axis->getBase()->IgnoreParens()) : nullptr;
  const auto offset = whole ? offsetOf(axis->getMemberDecl()) : std::nullopt;
  if (offset && whole->getMemberDecl()->getName() == "clusterDim")
    state.variables[ast.getTranslationUnitDecl()][*offset] = scalarIn(value, 0);
}

std::vector<HostValue> HostWalker::valuesInArray(const clang::Expr& array) {
  const auto* reference = dyn_cast<clang::DeclRefExpr>(array.IgnoreParenCasts());
  const auto list = argumentArrays.find(reference ? reference->getDecl() : nullptr);
  if (list == argumentArrays.end()) return {};
  std::vector<HostValue> values;
  for (const auto* element : list->second->inits()) values.push_back(valueOf(addressedBy(*element)));
  return values;
}

void HostWalker::readConfiguration(const clang::Expr& pointer, Launch& launch) {
  const HostValue configuration = valueOf(addressedBy(pointer));
  const auto offsetNamed = [&](llvm::StringRef name) -> uint64_t {
    if (const auto* record = pointer.getType()->getPointeeCXXRecordDecl())
      for (const auto* field : record->fields())
        if (field->getName() == name) return offsetOf(field).value_or(0);
    return 0;
  };
  launch.grid = shapeIn(configuration, offsetNamed("gridDim"));
  launch.block = shapeIn(configuration, offsetNamed("blockDim"));
  launch.sharedBytes = scalarIn(configuration, offsetNamed("dynamicSmemBytes"));
  if (evaluate(scalarIn(configuration, offsetNamed("numAttrs"))) == 0) return;
  const auto cluster = shapeIn(state.variables[ast.getTranslationUnitDecl()]);
  for (unsigned axis = 0; axis < 3; ++axis) {
    const Number extent = evaluate(cluster[axis]);
    if (std::isnan(extent) || extent < 1) return launch.cluster.reset();
    (*launch.cluster)[axis] = static_cast<uint32_t>(toInteger(extent));
  }
}

void HostWalker::recordLaunch(const clang::CallExpr& call) {
  Launch launch{.location = locate(ast.getSourceManager(), call.getBeginLoc()), .cluster = Dim3{1, 1, 1}};
  const Form form = formOf(call);
  std::vector<HostValue> arguments;
  const clang::Expr* target = nullptr;
  const auto readShapes = [&](const clang::CallExpr& from, unsigned grid, unsigned sharedBytes) {
    launch.grid = shapeIn(valueOf(from.getArg(grid)));
    launch.block = shapeIn(valueOf(from.getArg(grid + 1)));
    launch.sharedBytes = scalarOf(from.getArg(sharedBytes));
  };
  if (form == Form::Chevrons) {
    const auto* configuration = llvm::cast<clang::CUDAKernelCallExpr>(call).getConfig();
    if (!configuration || configuration->getNumArgs() < 3) return;
    // In device code, and so in any lambda, Clang configures through cudaLaunchDevice, which has two arguments more.
    const unsigned grid = configuration->getNumArgs() > 4 ? 2 : 0;
    readShapes(*configuration, grid, grid + 2);
    target = call.getCallee();
    for (const auto* argument : call.arguments()) arguments.push_back(valueOf(argument));
  } else if (form == Form::ArgumentArray) {
    readShapes(call, 1, 4);
    target = call.getArg(0);
    arguments = valuesInArray(*call.getArg(3));
  } else {
    readConfiguration(*call.getArg(0), launch);
    target = call.getArg(1);
    if (form == Form::ConfiguredArray) arguments = valuesInArray(*call.getArg(2));
    for (unsigned index = 2; form == Form::Configured && index < call.getNumArgs(); ++index)
      arguments.push_back(valueOf(call.getArg(index)));
  }

  const HostExpression address = scalarOf(target);
  std::set<Number> candidates;
  for (const HostNode* node : nodesOf(address))
    if (node->op == HostOp::Constant && node->value >= FirstKernelAddress &&
        node->value < FirstKernelAddress + kernels.size())
      candidates.insert(node->value);
  for (const Number candidate : candidates) {
    HostState chosen{.guards = state.guards, .reachable = state.reachable};
    chosen.assume(hostOperation(HostOp::Equal, {address, hostConstant(candidate)}));
    if (!chosen.reachable) continue;
    const auto* kernel = kernels[toInteger(candidate - FirstKernelAddress) + 1];
    const auto* named = kernel->getDefinition() ? kernel->getDefinition() : kernel;
    Launch& own = launches[kernel].emplace_back(launch);
    own.guards = std::move(chosen.guards);
    arguments.resize(std::max<size_t>(arguments.size(), named->getNumParams()));
    for (const auto& [parameter, value] : llvm::zip(named->parameters(), arguments))
      for (const auto& scalar : scalarsOf(ast, parameter->getType(), parameter->getNameAsString()))
        own.arguments.push_back(scalarIn(value, scalar.offset, scalar.name));
    reachedLaunches.insert(&call);
  }
}

} // namespace smemlint
