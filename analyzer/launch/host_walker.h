// Walks host code along all its paths at once, following calls, and records each launch that it meets.
// Statements are in host_statements.cpp, expressions in host_expressions.cpp, calls in host_calls.cpp and launches
// in kernel_launches.cpp.
#pragma once

#include "analyzer/launch/find_launches.h"
#include "analyzer/launch/host_state.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/UniqueVector.h>

#include <set>

namespace smemlint {

using FunctionSet = llvm::DenseSet<const clang::FunctionDecl*>;

inline bool isLambda(const clang::FunctionDecl& function) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  return method && method->getParent()->isLambda();
}

bool isLaunch(const clang::CallExpr& call);

/// `x` for `&x`, and otherwise null.
const clang::Expr* addressedBy(const clang::Expr& argument);

class HostWalker {
public:
  /// `launchers` are the functions from which a launch can be reached.
  HostWalker(const clang::ASTContext& ast, const FunctionSet& launchers) : ast(ast), launchers(launchers) {}

  /// Walks a function whose callers are not seen.
  void walkRoot(const clang::FunctionDecl& function);

  bool reached(const clang::CallExpr* launch) const { return reachedLaunches.contains(launch); }
  LaunchesByKernel takeLaunches() { return std::move(launches); }

private:
  /// A part of a variable.
  struct Slot {
    const clang::VarDecl* variable = nullptr;
    uint64_t offset = 0;
  };

  struct Frame {
    const clang::FunctionDecl* function = nullptr;
    const clang::VarDecl* object = nullptr; ///< Stands for `*this`.
    HostState returned{.reachable = false};
    std::vector<HostState> broken;   ///< One for each enclosing loop or switch.
    std::vector<HostState> switches; ///< The state on entering each enclosing switch.
    std::vector<std::map<const clang::SwitchCase*, HostExpression>> cases;
  };

  void walk(const clang::Stmt* statement);
  void walkIf(const clang::IfStmt& branch);
  void walkSwitch(const clang::SwitchStmt& choice);
  void walkCase(const clang::SwitchCase& label);
  void walkLoop(const clang::Stmt& loop, const clang::Expr* condition, const clang::Stmt* body);
  HostValue anyElementOf(const clang::Expr* range);
  bool runLoop(const clang::Expr* condition, const clang::Stmt* body, const clang::Expr* step);
  void chooseRound(const clang::ForStmt& loop, const HostState& before);
  void walkBreakable(const clang::Stmt* body);
  void declare(const clang::VarDecl& variable);
  void leaveTo(HostState& target);
  void forgetChangedIn(const clang::Stmt* statement);

  HostValue valueOf(const clang::Expr* expression);
  HostExpression scalarOf(const clang::Expr* expression);
  HostValue valueOfReference(const clang::DeclRefExpr& reference);
  HostValue valueOfMember(const clang::MemberExpr& member);
  HostValue valueOfCast(const clang::CastExpr& cast);
  HostValue valueOfUnary(const clang::UnaryOperator& unary);
  HostValue valueOfBinary(const clang::BinaryOperator& binary);
  HostValue valueOfChoice(const clang::Expr& key, const clang::Expr* condition, const clang::Expr* whenTrue,
                          const clang::Expr* whenFalse);
  HostValue elementOf(const clang::Expr& array, const HostExpression& index);
  HostValue valueOfList(const clang::InitListExpr& list);
  HostValue constantOf(const clang::Expr& expression) const;
  HostExpression arithmetic(clang::BinaryOperatorKind op, const HostExpression& left, const HostExpression& right,
                            clang::QualType type) const;
  HostExpression convert(const HostExpression& value, clang::QualType type) const;
  HostValue unknown(clang::QualType type, const std::string& name, HostOp origin = HostOp::Unseen,
                    const std::vector<HostExpression>& from = {}) const;
  HostValue partOf(const HostValue& whole, uint64_t offset, clang::QualType type) const;
  std::optional<uint64_t> offsetOf(const clang::ValueDecl* member) const;
  std::optional<Slot> slotOf(const clang::Expr* expression) const;
  void escape(const clang::Expr& object);
  void assign(const clang::Expr* target, const HostValue& value);
  void store(const Slot& slot, clang::QualType type, const HostValue& value);
  void bind(const clang::VarDecl& variable, const HostValue& value);
  void forget(const clang::VarDecl& variable, HostOp origin = HostOp::Unseen);

  HostValue valueOfCall(const clang::CallExpr& call);
  HostValue valueOfConstruction(const clang::CXXConstructExpr& construction);
  /// `object` is `*this`, before the call and after it.
  HostValue enter(const clang::FunctionDecl& function, const std::vector<HostValue>& arguments, HostValue& object);
  const clang::VarDecl* objectOf(const clang::FunctionDecl& function);
  bool shouldEnter(const clang::FunctionDecl* definition) const;

  HostValue addressOfKernel(const clang::FunctionDecl& function);
  void noteClusterExtent(const clang::Expr& target, const HostValue& value);
  std::vector<HostValue> valuesInArray(const clang::Expr& array);
  void readConfiguration(const clang::Expr& pointer, Launch& launch);
  void recordLaunch(const clang::CallExpr& call);

  const clang::ASTContext& ast;
  const FunctionSet& launchers;
  HostState state;
  std::vector<Frame> frames;
  llvm::DenseSet<const clang::VarDecl*> escaped; ///< Their address is kept somewhere, so they may change unseen.
  std::set<std::pair<const clang::VarDecl*, uint64_t>> escapedScalars; ///< Likewise, for one member of a variable.
  std::map<std::pair<HostExpression, uint64_t>, HostValue> pointees;   ///< Members read through a pointer.
  llvm::DenseMap<const clang::FunctionDecl*, const clang::VarDecl*> objects;
  size_t effort = 0;
  FunctionSet costly;
  llvm::UniqueVector<const clang::FunctionDecl*> kernels;
  /// Arrays such as `void* arguments[] = {&in, &n}`, while they hold what they started with.
  llvm::DenseMap<const clang::Decl*, const clang::InitListExpr*> argumentArrays;
  llvm::DenseSet<const clang::CallExpr*> reachedLaunches;
  LaunchesByKernel launches;
};

} // namespace smemlint
