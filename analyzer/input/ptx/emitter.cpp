#include "analyzer/input/ptx/emitter.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>

#include <bit>

namespace smemlint::ptx {

using namespace ir;

namespace {

using llvm::StringRef;
using llvm::Value;

/// Registers have 64 bits, so one of 128 has a second under this name.
std::string upperHalfOf(const std::string& name) { return name + " upper"; }

const Instruction* findInstruction(const Statement& statement) {
  static const auto Table = [] {
    llvm::StringMap<const Instruction*> table;
    for (const auto rows : {arithmeticInstructions(), carryInstructions(), callInstructions(), memoryInstructions(),
                            synchronisingInstructions(), asynchronousInstructions(), tensorCoreInstructions()})
      for (const auto& row : rows) table[row.opcode] = &row;
    return table;
  }();
  for (StringRef opcode = StringRef(statement.text).ltrim('.');; opcode = opcode.rsplit('.').first) {
    if (const auto* row = Table.lookup(opcode)) return row;
    if (!opcode.contains('.')) return nullptr;
  }
}

/// A constant operand may be part of a qualifier, as in `cta_group::%0`.
void fillInQualifiers(Statement& statement, const std::map<std::string, Value*>& inputs) {
  if (statement.kind != Statement::Kind::Instruction || !StringRef(statement.text).contains('$')) return;
  for (std::string& word : statement.words)
    for (size_t at = word.find('$'); at != std::string::npos; at = word.find('$', at + 1)) {
      const size_t length = 1 + StringRef(word).drop_front(at + 1).take_while(llvm::isDigit).size();
      if (const auto input = inputs.find(word.substr(at, length)); input != inputs.end())
        if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(input->second))
          word.replace(at, length, std::to_string(number->getLimitedValue()));
    }
  statement.text = llvm::join(statement.words, ".");
}

} // namespace

void Emitter::replace(llvm::CallInst& call, StringRef text, llvm::ArrayRef<Value*> inputs,
                      const std::map<unsigned, unsigned>& tied) {
  builder.SetInsertPoint(&call);
  auto statements = parse(text);
  if (!statements) {
    const auto what = "inline PTX that could not be read (" + toString(statements.takeError()) + ")";
    call.replaceAllUsesWith(device::emitUnmodelled(builder, call.getType(), what));
    call.eraseFromParent();
    return;
  }
  // Benchmarks keep a value alive with an empty statement.
  if (statements->empty() && call.getType()->isVoidTy()) device::emitOutput(builder, inputs);
  auto* record = llvm::dyn_cast<llvm::StructType>(call.getType());
  llvm::SmallVector<llvm::Type*> results;
  if (record)
    llvm::append_range(results, record->elements());
  else if (!call.getType()->isVoidTy())
    results.push_back(call.getType());
  const auto nameOf = [](size_t number) { return "$" + std::to_string(number); };
  outputs.clear();
  inputValues.clear();
  labels.clear();
  for (size_t index = 0; index < results.size(); ++index) {
    outputs[nameOf(index)] = newRegister(64);
    if (results[index]->isIntegerTy(128)) outputs[upperHalfOf(nameOf(index))] = newRegister(64);
  }
  for (const auto& [index, input] : llvm::enumerate(inputs)) {
    inputValues[nameOf(results.size() + index)] = input;
    if (input->getType()->isIntegerTy(128))
      inputValues[upperHalfOf(nameOf(results.size() + index))] = builder.CreateLShr(input, 64);
  }
  for (const auto& output : outputs) builder.CreateStore(builder.getInt64(0), output.second);
  for (auto& next : *statements) fillInQualifiers(next, inputValues);
  for (const auto& [input, result] : tied) builder.CreateStore(toBits(inputs[input]), outputs.at(nameOf(result)));

  // The statements may branch, so they get an open block of their own, which then leads to the rest.
  // It is the head that moves, so that the calls of a long block take linear time.
  auto* tail = call.getParent();
  auto* head = tail->splitBasicBlockBefore(&call);
  head->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(head);
  for (const auto& next : *statements)
    if (next.kind == Statement::Kind::Label && !labels.contains(next.text)) labels[next.text] = newBlock();
  for (const auto& next : *statements) emitStatement(next);
  builder.CreateBr(tail);

  builder.SetInsertPoint(&call);
  Value* whole = results.empty() ? nullptr : llvm::PoisonValue::get(call.getType());
  for (const auto& [index, wanted] : llvm::enumerate(results)) {
    auto* part = fromBits(builder.CreateLoad(builder.getInt64Ty(), outputs.at(nameOf(index))), wanted);
    if (wanted->isIntegerTy(128)) {
      Value* upper = builder.CreateLoad(builder.getInt64Ty(), outputs.at(upperHalfOf(nameOf(index))));
      part = builder.CreateOr(part, builder.CreateShl(builder.CreateZExt(upper, wanted), 64));
    }
    whole = record ? builder.CreateInsertValue(whole, part, index) : part;
  }
  if (whole) call.replaceAllUsesWith(whole);
  call.eraseFromParent();
}

void Emitter::emitStatement(const Statement& next) {
  current = &next;
  rejected = false;
  switch (next.kind) {
  case Statement::Kind::OpenScope: scopes.emplace_back(); return;
  case Statement::Kind::CloseScope: scopes.resize(std::max<size_t>(1, scopes.size() - 1)); return;
  case Statement::Kind::Declaration: return declareRegisters();
  case Statement::Kind::Label: {
    auto*& target = labels.at(next.text);
    if (target->getTerminator() || target == builder.GetInsertBlock()) target = newBlock();
    builder.CreateBr(target);
    builder.SetInsertPoint(target);
    return;
  }
  case Statement::Kind::Instruction: break;
  }
  if (next.guard)
    emitIf(read(*next.guard, 1), [&] { emitInstruction(); });
  else
    emitInstruction();
  usedMask.reset();
  if (StringRef text = next.words.front() == "pragma" ? StringRef(next.operands.front().name) : StringRef();
      text.consume_front("\"used_bytes_mask"))
    if (uint32_t mask = 0; !text.trim(" \"").getAsInteger(0, mask)) usedMask = mask;
}

void Emitter::declareRegisters() {
  const bool isWide = has("b128");
  for (const Operand& each : current->operands) {
    scopes.back().declared[each.name] = {isWide ? 128 : type().bits, each.number};
    scopes.back().registers.erase(each.name);
    scopes.back().registers.erase(upperHalfOf(each.name));
  }
}

void Emitter::emitInstruction() {
  if (const auto* instruction = findInstruction(*current); instruction && !StringRef(current->text).contains('$'))
    instruction->emit(*this);
  else
    reject();
  if (!rejected) return;
  auto* unknown = device::emitUnmodelled(builder, builder.getInt64Ty(), "the PTX instruction '" + current->text + "'");
  for (const auto& written : count() == 0 ? std::span<const Operand>() : elements(0))
    if (auto* target = findRegister(written.name)) assign(target, unknown);
}

const Operand& Emitter::operand(size_t index) {
  static const Operand Absent{.kind = Operand::Kind::Number};
  if (index < count()) return current->operands[index];
  reject();
  return Absent;
}

std::span<const Operand> Emitter::elements(size_t index) {
  const Operand& whole = operand(index);
  const bool several = whole.kind == Operand::Kind::List || whole.kind == Operand::Kind::Pair;
  return several ? std::span<const Operand>(whole.parts) : std::span(&whole, 1);
}

ScalarType Emitter::type(unsigned fromEnd) const {
  for (const auto& word : llvm::reverse(llvm::drop_begin(current->words)))
    if (const auto named = typeNamed(word); named && fromEnd-- == 0) return *named;
  return {};
}

Value* Emitter::read(const Operand& operand, unsigned bits) {
  auto* wanted = builder.getIntNTy(bits);
  const auto constant = [&](uint64_t number) { return builder.CreateTrunc(builder.getInt64(number), wanted); };
  if (operand.kind == Operand::Kind::Number) {
    if (!operand.real || bits != 32) return constant(operand.number);
    return constant(std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(operand.number))));
  }
  if (operand.kind == Operand::Kind::List && bits % operand.parts.size() == 0) {
    const unsigned each = bits / operand.parts.size();
    Value* packed = constant(0);
    for (const auto& [index, part] : llvm::enumerate(operand.parts))
      packed = builder.CreateOr(packed, builder.CreateShl(builder.CreateZExt(read(part, each), wanted), index * each));
    return packed;
  }
  Value* value = nullptr;
  if (auto* held = findRegister(operand.name))
    value = builder.CreateLoad(held->getAllocatedType(), held);
  else if (Value* address = symbol(operand))
    value = toBits(address);
  else if (const auto input = inputValues.find(operand.name); input != inputValues.end())
    value = toBits(input->second, llvm::isa<llvm::Constant>(input->second));
  else
    value = readSpecialRegister(builder, operand.name);
  if (!value) {
    undeclared = operand.name;
    reject();
    return constant(0);
  }
  value = builder.CreateZExtOrTrunc(value, wanted);
  if (operand.number != 0) value = builder.CreateAdd(value, constant(operand.number));
  for (const auto& addend : operand.addends) value = builder.CreateAdd(value, read(addend, bits));
  return operand.negated ? builder.CreateNot(value) : value;
}

Value* Emitter::readReal(size_t index, unsigned bits) {
  return builder.CreateBitCast(read(index, bits), bits == 32 ? builder.getFloatTy() : builder.getDoubleTy());
}

Value* Emitter::readWide(size_t index) {
  const auto parts = elements(index);
  Value* halves = llvm::PoisonValue::get(llvm::FixedVectorType::get(builder.getInt64Ty(), 2));
  if (parts.size() != 1 && parts.size() != 2 && parts.size() != 4) reject();
  for (size_t half = 0; half < 2; ++half) {
    Operand source = parts[half * parts.size() / 2];
    if (parts.size() == 1 && half == 1) source.name = upperHalfOf(source.name);
    if (parts.size() == 4) source = {.kind = Operand::Kind::List, .parts = {source, parts[(2 * half) + 1]}};
    halves = builder.CreateInsertElement(halves, read(source, 64), half);
  }
  return halves;
}

void Emitter::writeWide(size_t index, Value* halves) {
  const auto parts = elements(index);
  if (parts.size() != 1 && parts.size() != 2 && parts.size() != 4) return reject();
  for (size_t half = 0; half < 2; ++half) {
    Operand target = parts[half * parts.size() / 2];
    if (parts.size() == 1 && half == 1 && target.name != "_") target.name = upperHalfOf(target.name);
    if (parts.size() == 4) target = {.kind = Operand::Kind::List, .parts = {target, parts[(2 * half) + 1]}};
    write(target, builder.CreateExtractElement(halves, half));
  }
}

unsigned Emitter::bitsOf(const Operand& operand) {
  const auto* held = findRegister(operand.name);
  return held ? held->getAllocatedType()->getIntegerBitWidth() : 0;
}

Value* Emitter::symbol(const Operand& operand) const {
  for (const Scope& scope : llvm::reverse(scopes))
    if (Value* address = scope.symbols.lookup(operand.name)) return address;
  return inModule ? function.getParent()->getNamedValue(operand.name) : nullptr;
}

llvm::AllocaInst* Emitter::carry() { return carryFlag = carryFlag ? carryFlag : newRegister(1); }

const Operand& Emitter::base(size_t index) {
  const Operand& whole = operand(index);
  return whole.kind == Operand::Kind::Address ? whole.parts.front() : whole;
}

Value* Emitter::pointer(size_t index, unsigned space) {
  const Operand& base = this->base(index);
  // A pointer that is passed as one stays one, so that its origin can still be seen.
  const auto input = inputValues.find(base.name);
  if (Value* start = input != inputValues.end() ? input->second
                     : findRegister(base.name)  ? nullptr
                                                : symbol(base);
      start && start->getType()->isPointerTy()) {
    Value* offset = builder.getInt64(base.number);
    for (const auto& addend : base.addends) offset = builder.CreateAdd(offset, read(addend, 64));
    return builder.CreatePtrAdd(start, offset);
  }
  return builder.CreateIntToPtr(read(base, space == device::SharedSpace ? 32 : 64), builder.getPtrTy(space));
}

void Emitter::write(const Operand& operand, Value* value, bool isSigned) {
  if (operand.name == "_") return;
  if (operand.kind == Operand::Kind::List) {
    const unsigned each = value->getType()->getPrimitiveSizeInBits() / operand.parts.size();
    if (each == 0) return reject();
    for (const auto& [index, part] : llvm::enumerate(operand.parts))
      write(part, builder.CreateTrunc(builder.CreateLShr(toBits(value), index * each), builder.getIntNTy(each)));
    return;
  }
  if (auto* target = findRegister(operand.name)) return assign(target, toBits(value, isSigned));
  undeclared = operand.name;
  reject();
}

void Emitter::assign(llvm::AllocaInst* target, Value* bits) {
  // Most values have their register's width, and were only just widened.
  auto* widened = llvm::dyn_cast<llvm::CastInst>(bits);
  const bool fits = widened && widened->isIntegerCast() && widened->getSrcTy() == target->getAllocatedType();
  builder.CreateStore(fits ? widened->getOperand(0) : builder.CreateTrunc(bits, target->getAllocatedType()), target);
}

llvm::CallInst* Emitter::emit(Opcode code, Mode mode, llvm::Type* result, llvm::ArrayRef<Value*> operands) {
  auto* call = device::emitPrimitive(builder, {code, mode}, result, operands);
  if (!isPure(code) || code == Opcode::Opaque) device::setDescription(*call, current->text);
  return call;
}

void Emitter::emitUnknownResult(Opcode code, uint8_t flags) {
  std::vector<Value*> sources{builder.getInt64(llvm::xxh3_64bits(current->text))};
  const std::function<void(const Operand&)> collect = [&](const Operand& source) {
    if (source.parts.empty()) sources.push_back(read(source, 64));
    llvm::for_each(source.parts, collect);
  };
  if (count() > 0) llvm::for_each(llvm::drop_begin(current->operands), collect);
  const auto targets = elements(0);
  auto* all = emit(code, {.flags = flags}, llvm::ArrayType::get(builder.getInt64Ty(), targets.size()), sources);
  for (const auto& [index, target] : llvm::enumerate(targets)) write(target, builder.CreateExtractValue(all, index));
}

void Emitter::emitIf(Value* condition, llvm::function_ref<void()> emit) {
  auto* taken = newBlock();
  auto* after = newBlock();
  builder.CreateCondBr(condition, taken, after);
  builder.SetInsertPoint(taken);
  emit();
  builder.CreateBr(after);
  builder.SetInsertPoint(after);
}

void Emitter::jumpTo(const Operand& label) {
  const auto target = labels.find(label.name);
  if (target == labels.end()) return reject();
  builder.CreateBr(target->second);
  builder.SetInsertPoint(newBlock());
}

void Emitter::jumpToOneOf(Value* index, std::span<const Operand> targets) {
  if (!llvm::all_of(targets, [&](const Operand& each) { return labels.contains(each.name); })) return reject();
  auto* choice = builder.CreateSwitch(index, labels.at(targets.back().name));
  for (const auto& [number, target] : llvm::enumerate(llvm::drop_end(targets)))
    choice->addCase(builder.getInt32(number), labels.at(target.name));
  builder.SetInsertPoint(newBlock());
}

void Emitter::leave(bool trap) {
  if (!trap) emit(Opcode::Exit, {}, nullptr);
  builder.CreateUnreachable();
  builder.SetInsertPoint(newBlock());
}

llvm::AllocaInst* Emitter::newRegister(unsigned bits) {
  auto& entry = function.getEntryBlock();
  llvm::IRBuilder<> atEntry(&entry, entry.begin());
  auto* slot = atEntry.CreateAlloca(builder.getIntNTy(bits));
  atEntry.CreateStore(builder.getIntN(bits, 0), slot);
  return slot;
}

llvm::AllocaInst* Emitter::findRegister(const std::string& name) {
  if (const auto output = outputs.find(name); output != outputs.end()) return output->second;
  const auto [whole, half] = StringRef(name).split(' ');
  for (Scope& scope : llvm::reverse(scopes)) {
    if (auto* known = scope.registers.lookup(name)) return known;
    // Any of the last digits may be the number of a register of a range.
    for (StringRef stem = whole; !stem.empty(); stem = stem.drop_back()) {
      const auto found = scope.declared.find(stem);
      uint64_t number = 0;
      if (stem != whole && whole.drop_front(stem.size()).getAsInteger(10, number)) break;
      if (found == scope.declared.end()) continue;
      const auto [bits, count] = found->second;
      if ((stem == whole ? count == 0 : number < count) && (half.empty() || bits == 128))
        return scope.registers[name] = newRegister(std::min(bits, 64U));
    }
  }
  return nullptr;
}

Value* Emitter::toBits(Value* value, bool isSigned) {
  if (value->getType()->isPointerTy()) return builder.CreatePtrToInt(value, builder.getInt64Ty());
  const unsigned bits = value->getType()->getPrimitiveSizeInBits();
  if (bits == 0) {
    reject();
    return builder.getInt64(0);
  }
  return builder.CreateIntCast(builder.CreateBitCast(value, builder.getIntNTy(bits)), builder.getInt64Ty(),
                               isSigned && bits > 1);
}

Value* Emitter::fromBits(Value* bits, llvm::Type* wanted) {
  if (wanted->isPointerTy()) return builder.CreateIntToPtr(bits, wanted);
  const unsigned width = wanted->getPrimitiveSizeInBits();
  if (width == 0) return device::emitUnmodelled(builder, wanted, "an asm result of an aggregate type");
  return builder.CreateBitCast(builder.CreateZExtOrTrunc(bits, builder.getIntNTy(width)), wanted);
}

llvm::BasicBlock* Emitter::newBlock() { return llvm::BasicBlock::Create(function.getContext(), "", &function); }

} // namespace smemlint::ptx
