#include "analyzer/launch/host_walker.h"
#include "analyzer/launch/scalars.h"

namespace smemlint {

using llvm::dyn_cast;
using llvm::isa;

namespace {

HostValue scalar(HostExpression value) { return {{0, std::move(value)}}; }

std::optional<HostOp> operationFor(clang::BinaryOperatorKind op) {
  switch (op) {
  case clang::BO_Add: return HostOp::Add;
  case clang::BO_Sub: return HostOp::Subtract;
  case clang::BO_Mul: return HostOp::Multiply;
  case clang::BO_Div: return HostOp::Divide;
  case clang::BO_Rem: return HostOp::Remainder;
  case clang::BO_Shl: return HostOp::ShiftLeft;
  case clang::BO_Shr: return HostOp::ShiftRight;
  case clang::BO_And: return HostOp::BitAnd;
  case clang::BO_Or: return HostOp::BitOr;
  case clang::BO_Xor: return HostOp::BitXor;
  default: return std::nullopt;
  }
}

const clang::Expr* wrappedBy(const clang::Expr& expression) {
  if (const auto* parens = dyn_cast<clang::ParenExpr>(&expression)) return parens->getSubExpr();
  if (const auto* full = dyn_cast<clang::FullExpr>(&expression)) return full->getSubExpr();
  if (const auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(&expression)) return temporary->getSubExpr();
  if (const auto* bound = dyn_cast<clang::CXXBindTemporaryExpr>(&expression)) return bound->getSubExpr();
  if (const auto* argument = dyn_cast<clang::CXXDefaultArgExpr>(&expression)) return argument->getExpr();
  if (const auto* list = dyn_cast<clang::CXXStdInitializerListExpr>(&expression)) return list->getSubExpr();
  if (const auto* substituted = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(&expression))
    return substituted->getReplacement();
  if (const auto* member = dyn_cast<clang::CXXDefaultInitExpr>(&expression)) return member->getExpr();
  return nullptr;
}

} // namespace

HostValue HostWalker::valueOf(const clang::Expr* expression) {
  if (!expression) return {};
  ++effort;
  if (const auto* inner = wrappedBy(*expression)) return valueOf(inner);
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(expression)) return valueOfReference(*reference);
  if (const auto* member = dyn_cast<clang::MemberExpr>(expression)) return valueOfMember(*member);
  if (const auto* cast = dyn_cast<clang::CastExpr>(expression)) return valueOfCast(*cast);
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression)) return valueOfUnary(*unary);
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(expression)) return valueOfBinary(*binary);
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(expression))
    return valueOfChoice(*choice, choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr());
  if (const auto* call = dyn_cast<clang::CallExpr>(expression)) return valueOfCall(*call);
  if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(expression))
    return valueOfConstruction(*construction);
  if (const auto* list = dyn_cast<clang::InitListExpr>(expression)) return valueOfList(*list);
  // A `this` that is handed on may be used to change the object.
  if (isa<clang::CXXThisExpr>(expression)) forgetChangedIn(expression);
  if (isa<clang::ImplicitValueInitExpr>(expression) && expression->getType()->isScalarType())
    return scalar(hostConstant(0));
  if (isa<clang::CXXNullPtrLiteralExpr, clang::GNUNullExpr>(expression)) return scalar(hostConstant(0));
  if (const auto* lambda = dyn_cast<clang::LambdaExpr>(expression)) {
    forgetChangedIn(lambda);
    return {};
  }
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(expression))
    if (const auto* array = element->getBase()->IgnoreParenImpCasts(); array->getType()->isConstantArrayType())
      return elementOf(*array, scalarOf(element->getIdx()));
  if (HostValue constant = constantOf(*expression); !constant.empty()) return constant;
  // An expression with errors has lost the casts that tell reads from writes.
  if (expression->containsErrors()) forgetChangedIn(expression);
  for (const auto* child : expression->children()) walk(child);
  if (isa<clang::CXXThrowExpr>(expression)) state.reachable = false;
  return {};
}

HostExpression HostWalker::scalarOf(const clang::Expr* expression) {
  const HostValue value = valueOf(expression);
  return value.contains(0) ? value.at(0) : hostVariable(HostOp::Unseen, "");
}

HostValue HostWalker::constantOf(const clang::Expr& expression) const {
  clang::Expr::EvalResult result;
  if (expression.isValueDependent() || expression.getType().isNull() || !expression.getType()->isScalarType() ||
      !expression.EvaluateAsRValue(result, ast) || result.HasSideEffects)
    return {};
  if (result.Val.isFloat() && ast.getTypeSize(expression.getType()) <= 64)
    return scalar(hostConstant(result.Val.getFloat().convertToDouble()));
  if (!result.Val.isInt() || result.Val.getInt().getBitWidth() > 64) return {};
  const auto& integer = result.Val.getInt();
  return scalar(hostConstant(integer.isSigned() ? static_cast<Number>(integer.getSExtValue())
                                                : static_cast<Number>(integer.getZExtValue())));
}

HostValue HostWalker::valueOfReference(const clang::DeclRefExpr& reference) {
  const auto* variable = dyn_cast<clang::VarDecl>(reference.getDecl());
  if (const auto* function = dyn_cast<clang::FunctionDecl>(reference.getDecl())) return addressOfKernel(*function);
  if (!variable) return constantOf(reference);
  if (escaped.contains(variable)) return {};
  if (!state.variables.contains(variable)) {
    forget(*variable);
    const auto* initial = variable->getAnyInitializer();
    if (initial && variable->getType().isConstQualified() && !isa<clang::ParmVarDecl>(variable)) {
      const HostValue constant = constantOf(reference);
      bind(*variable, constant.empty() ? valueOf(initial) : constant);
    }
  }
  return state.variables[variable];
}

HostValue HostWalker::valueOfMember(const clang::MemberExpr& member) {
  const auto offset = offsetOf(member.getMemberDecl());
  if (!offset) {
    valueOf(member.getBase());
    return constantOf(member);
  }
  if (const auto own = member.isArrow() ? slotOf(&member) : std::nullopt)
    return escaped.contains(own->variable) ? HostValue{}
                                           : partOf(state.variables[own->variable], own->offset, member.getType());
  if (!member.isArrow()) return partOf(valueOf(member.getBase()), *offset, member.getType());
  const auto [entry, added] = pointees.try_emplace({scalarOf(member.getBase()), *offset});
  if (added) entry->second = unknown(member.getType(), member.getMemberDecl()->getNameAsString());
  return entry->second;
}

HostValue HostWalker::valueOfCast(const clang::CastExpr& cast) {
  switch (cast.getCastKind()) {
  case clang::CK_LValueToRValue:
  case clang::CK_NoOp:
  case clang::CK_BitCast:
  case clang::CK_FunctionToPointerDecay:
  case clang::CK_ConstructorConversion:
  case clang::CK_UserDefinedConversion:
  case clang::CK_IntegralToFloating:
  case clang::CK_FloatingCast:
  case clang::CK_NullToPointer: return valueOf(cast.getSubExpr());
  case clang::CK_IntegralCast:
  case clang::CK_FloatingToIntegral:
  case clang::CK_IntegralToBoolean:
  case clang::CK_FloatingToBoolean:
  case clang::CK_PointerToBoolean: return scalar(convert(scalarOf(cast.getSubExpr()), cast.getType()));
  case clang::CK_ArrayToPointerDecay:
    if (const auto slot = slotOf(cast.getSubExpr()); slot && !cast.getSubExpr()->getType().isConstQualified())
      escaped.insert(slot->variable);
    return {};
  default: valueOf(cast.getSubExpr()); return {};
  }
}

HostValue HostWalker::valueOfUnary(const clang::UnaryOperator& unary) {
  const auto* operand = unary.getSubExpr();
  if (operand->getType()->isFunctionType() || unary.getType()->isFunctionType()) return valueOf(operand);
  if (unary.getOpcode() == clang::UO_AddrOf) {
    escape(*operand);
    return {};
  }
  const HostExpression value = scalarOf(operand);
  const auto type = unary.getType();
  if (unary.isIncrementDecrementOp()) {
    const auto next = arithmetic(unary.isIncrementOp() ? clang::BO_Add : clang::BO_Sub, value, hostConstant(1), type);
    assign(operand, scalar(next));
    return scalar(unary.isPrefix() ? next : value);
  }
  switch (unary.getOpcode()) {
  case clang::UO_Plus:
  case clang::UO_Extension: return scalar(value);
  case clang::UO_Minus: return scalar(arithmetic(clang::BO_Sub, hostConstant(0), value, type));
  case clang::UO_Not: return scalar(arithmetic(clang::BO_Sub, hostConstant(-1), value, type));
  case clang::UO_LNot: return scalar(hostNot(value));
  default: return {};
  }
}

HostValue HostWalker::valueOfBinary(const clang::BinaryOperator& binary) {
  const auto* left = binary.getLHS();
  const auto* right = binary.getRHS();
  switch (binary.getOpcode()) {
  case clang::BO_Comma: valueOf(left); return valueOf(right);
  case clang::BO_LAnd: return valueOfChoice(binary, left, right, nullptr);
  case clang::BO_LOr: return valueOfChoice(binary, left, nullptr, right);
  case clang::BO_Assign: {
    HostValue value = valueOf(right);
    assign(left, value);
    return value;
  }
  default: break;
  }
  const bool compound = binary.isCompoundAssignmentOp();
  const auto op = compound ? clang::BinaryOperator::getOpForCompoundAssignment(binary.getOpcode()) : binary.getOpcode();
  const HostExpression first = scalarOf(left);
  HostValue value = scalar(arithmetic(op, first, scalarOf(right), binary.getType()));
  if (compound) assign(left, value);
  return value;
}

/// An arm that is null stands for the condition's own value, as in `&&` and `||`.
HostValue HostWalker::valueOfChoice(const clang::Expr& key, const clang::Expr* condition, const clang::Expr* whenTrue,
                                    const clang::Expr* whenFalse) {
  const HostExpression test = scalarOf(condition);
  const auto arm = [&](const clang::Expr* expression, bool taken) {
    state.assume(taken ? test : hostNot(test));
    if (!state.reachable) return HostValue{};
    return expression ? valueOf(expression) : scalar(hostConstant(taken ? 1 : 0));
  };
  HostState other = state;
  HostValue first = arm(whenTrue, true);
  std::swap(state, other);
  HostValue second = arm(whenFalse, false);
  const bool both = state.reachable && other.reachable;
  HostValue result = other.reachable ? first : second;
  other.merge(std::move(state));
  state = std::move(other);
  if (!both) return result;
  result = unknown(key.getType(), "");
  for (auto& [offset, part] : result)
    part = hostOperation(HostOp::Select, {test, first.contains(offset) ? first[offset] : part,
                                          second.contains(offset) ? second[offset] : part});
  return result;
}

HostValue HostWalker::elementOf(const clang::Expr& array, const HostExpression& index) {
  const auto* type = ast.getAsConstantArrayType(array.getType());
  const HostValue whole = valueOf(&array);
  if (!type || whole.empty() || type->getZExtSize() > MaxArrayLength) return {};
  const uint64_t size = ast.getTypeSize(type->getElementType()) / 8;
  HostValue chosen;
  for (uint64_t at = type->getZExtSize(); at-- > 0;) {
    const HostValue element = partOf(whole, at * size, type->getElementType());
    chosen = at + 1 == type->getZExtSize()
                 ? element
                 : select(hostOperation(HostOp::Equal, {index, hostConstant(at)}), element, chosen);
  }
  return chosen;
}

HostValue HostWalker::valueOfList(const clang::InitListExpr& list) {
  if (list.containsErrors()) return {};
  if (list.isTransparent()) return valueOf(list.getInit(0));
  HostValue value;
  const auto place = [&](unsigned index, std::optional<uint64_t> offset) {
    if (index >= list.getNumInits()) return;
    for (const auto& [inner, part] : valueOf(list.getInit(index)))
      if (offset) value[*offset + inner] = part;
  };
  if (const auto* array = ast.getAsConstantArrayType(list.getType())) {
    for (unsigned index = 0; index < list.getNumInits(); ++index)
      place(index, index * ast.getTypeSize(array->getElementType()) / 8);
  } else if (const auto* record = list.getType()->getAsCXXRecordDecl()) {
    for (const auto* field : record->fields()) place(record->getNumBases() + field->getFieldIndex(), offsetOf(field));
  }
  return value;
}

HostExpression HostWalker::arithmetic(clang::BinaryOperatorKind op, const HostExpression& left,
                                      const HostExpression& right, clang::QualType type) const {
  switch (op) {
  case clang::BO_LT: return hostOperation(HostOp::Less, {left, right});
  case clang::BO_GT: return hostOperation(HostOp::Less, {right, left});
  case clang::BO_LE: return hostNot(hostOperation(HostOp::Less, {right, left}));
  case clang::BO_GE: return hostNot(hostOperation(HostOp::Less, {left, right}));
  case clang::BO_EQ: return hostOperation(HostOp::Equal, {left, right});
  case clang::BO_NE: return hostNot(hostOperation(HostOp::Equal, {left, right}));
  default: break;
  }
  const auto operation = operationFor(op);
  if (!operation || type->isPointerType()) return hostVariable(HostOp::Unseen, "");
  return convert(hostOperation(*operation, {left, right}), type);
}

HostExpression HostWalker::convert(const HostExpression& value, clang::QualType type) const {
  if (type->isBooleanType()) return hostNot(hostNot(value));
  if (!type->isIntegralOrEnumerationType()) return value;
  const auto bits = static_cast<Number>(std::min<uint64_t>(64, ast.getTypeSize(type)));
  return hostOperation(HostOp::Wrap, {value}, type->isSignedIntegerOrEnumerationType() ? -bits : bits);
}

HostValue HostWalker::unknown(clang::QualType type, const std::string& name, HostOp origin,
                              const std::vector<HostExpression>& from) const {
  HostValue value;
  for (const auto& part : scalarsOf(ast, type, name)) {
    const auto variable = hostVariable(origin, part.name, from, part.kind != Parameter::Kind::Real);
    value[part.offset] = part.kind == Parameter::Kind::Flag ? hostNot(hostNot(variable)) : variable;
  }
  return value;
}

HostValue HostWalker::partOf(const HostValue& whole, uint64_t offset, clang::QualType type) const {
  HostValue part;
  for (const auto& member : scalarsOf(ast, type, ""))
    if (const auto known = whole.find(offset + member.offset); known != whole.end())
      part[member.offset] = known->second;
  return part;
}

std::optional<uint64_t> HostWalker::offsetOf(const clang::ValueDecl* member) const {
  const auto* field = dyn_cast<clang::FieldDecl>(member);
  if (!field || field->isBitField() || field->getType()->isReferenceType() || field->getParent()->isUnion() ||
      field->getParent()->isInvalidDecl())
    return std::nullopt;
  return ast.getFieldOffset(field) / 8;
}

std::optional<HostWalker::Slot> HostWalker::slotOf(const clang::Expr* expression) const {
  if (!expression) return std::nullopt;
  expression = expression->IgnoreParens();
  if (const auto* cast = dyn_cast<clang::CastExpr>(expression); cast && cast->getCastKind() == clang::CK_NoOp)
    return slotOf(cast->getSubExpr());
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(expression))
    if (const auto* variable = dyn_cast<clang::VarDecl>(reference->getDecl())) return Slot{.variable = variable};

  if (isa<clang::CXXThisExpr>(expression) && frames.back().object) return Slot{.variable = frames.back().object};

  std::optional<Slot> whole;
  std::optional<uint64_t> offset;
  if (const auto* member = dyn_cast<clang::MemberExpr>(expression);
      member && (!member->isArrow() || isa<clang::CXXThisExpr>(member->getBase()->IgnoreParenImpCasts()))) {
    whole = slotOf(member->getBase());
    offset = offsetOf(member->getMemberDecl());
  } else if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(expression)) {
    const auto* array = element->getBase()->IgnoreParenImpCasts();
    const HostValue index = constantOf(*element->getIdx());
    if (!array->getType()->isConstantArrayType() || index.empty()) return std::nullopt;
    whole = slotOf(array);
    offset = toInteger(index.at(0)->value) * ast.getTypeSize(element->getType()) / 8;
  }
  if (!whole || !offset) return std::nullopt;
  return Slot{.variable = whole->variable, .offset = whole->offset + *offset};
}

// Code may step from a scalar to its neighbours, but hardly from one struct to the next member.
void HostWalker::escape(const clang::Expr& object) {
  const auto slot = slotOf(&object);
  if (!slot || object.getType().isConstQualified()) return;
  if (!isa<clang::MemberExpr>(object.IgnoreParens()) || !object.getType()->isRecordType()) {
    escaped.insert(slot->variable);
    return;
  }
  for (const auto& part : scalarsOf(ast, object.getType(), "")) {
    escapedScalars.emplace(slot->variable, slot->offset + part.offset);
    state.variables[slot->variable].erase(slot->offset + part.offset);
  }
}

void HostWalker::assign(const clang::Expr* target, const HostValue& value) {
  noteClusterExtent(*target, value);
  const auto slot = slotOf(target);
  if (slot) argumentArrays.erase(slot->variable);
  if (!slot) {
    pointees.clear();
    return forgetChangedIn(target);
  }
  store(*slot, isa<clang::CXXThisExpr>(target->IgnoreParenImpCasts()) ? slot->variable->getType() : target->getType(),
        value);
}

void HostWalker::store(const Slot& slot, clang::QualType type, const HostValue& value) {
  if (!state.variables.contains(slot.variable)) forget(*slot.variable);
  for (const auto& [offset, fresh] : unknown(type, slot.variable->getNameAsString()))
    if (!escapedScalars.contains({slot.variable, slot.offset + offset}))
      state.variables[slot.variable][slot.offset + offset] =
          value.contains(offset) ? hostVariable(HostOp::Named, fresh->name, {value.at(offset)}) : fresh;
}

void HostWalker::bind(const clang::VarDecl& variable, const HostValue& value) {
  forget(variable);
  for (auto& [offset, part] : state.variables[&variable])
    if (value.contains(offset)) part = hostVariable(HostOp::Named, part->name, {value.at(offset)});
}

void HostWalker::forget(const clang::VarDecl& variable, HostOp origin) {
  HostValue& value = state.variables[&variable] =
      unknown(variable.getType().getNonReferenceType(), variable.getNameAsString(), origin);
  if (!escapedScalars.empty())
    std::erase_if(value, [&](const auto& part) { return escapedScalars.contains({&variable, part.first}); });
}

} // namespace smemlint
