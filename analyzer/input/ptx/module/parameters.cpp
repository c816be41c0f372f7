#include "analyzer/input/ptx/module/parameters.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace smemlint::ptx {
namespace {

using llvm::StringRef;

constexpr uint64_t TensorMapBytes = 128;
constexpr uint64_t TensorMapAlignment = 64;

std::vector<const Statement*> instructionsOf(const Function& function) {
  std::vector<const Statement*> all;
  for (const BodyLine& line : function.body ? llvm::ArrayRef(*function.body) : llvm::ArrayRef<BodyLine>())
    if (const auto* each = std::get_if<Statement>(&line.content);
        each && each->kind == Statement::Kind::Instruction && !each->operands.empty())
      all.push_back(each);
  return all;
}

llvm::ArrayRef<Operand> partsOrWhole(const Operand& operand) {
  return operand.parts.empty() ? llvm::ArrayRef(operand) : llvm::ArrayRef(operand.parts);
}

/// Which names a register may be a copy of, with or without an offset, in whatever order the code runs.
class AddressFlow {
public:
  explicit AddressFlow(llvm::ArrayRef<const Statement*> instructions) {
    for (const Statement* each : instructions) {
      const StringRef opcode = each->words.front();
      llvm::ArrayRef<Operand> inputs = llvm::ArrayRef(each->operands).drop_front();
      if (opcode == "mad") inputs = inputs.take_back();
      if (opcode == "sub") inputs = inputs.take_front();
      if (!llvm::is_contained({"mov", "cvta", "add", "sub", "mad", "selp", "and", "or"}, opcode)) continue;
      for (const Operand& input : inputs)
        if (!input.name.empty()) sources[each->operands.front().name].push_back(input.name);
    }
  }

  /// Adds `start` and all that it may come from.
  void addSources(StringRef start, llvm::StringSet<>& found) const {
    for (llvm::SmallVector<StringRef> pending{start}; !pending.empty();)
      if (const StringRef name = pending.pop_back_val(); found.insert(name).second)
        if (const auto own = sources.find(name); own != sources.end()) llvm::append_range(pending, own->second);
  }

  /// For each name that comes from any of `roots`: that one, or an empty name if from several.
  llvm::StringMap<StringRef> soleRoots(llvm::ArrayRef<StringRef> roots) const {
    llvm::StringMap<llvm::SmallVector<StringRef, 2>> copies;
    for (const auto& [copy, own] : sources)
      for (const StringRef source : own) copies[source].push_back(copy);
    llvm::StringMap<StringRef> found;
    for (const StringRef root : roots)
      for (llvm::SmallVector<StringRef> pending{root}; !pending.empty();) {
        const auto [entry, added] = found.try_emplace(pending.pop_back_val(), root);
        if (!added && (entry->second.empty() || entry->second == root)) continue;
        if (!added) entry->second = {};
        llvm::append_range(pending, copies.lookup(entry->first()));
      }
    return found;
  }

private:
  llvm::StringMap<llvm::SmallVector<StringRef, 2>> sources;
};

/// The loaded registers that are the only start that some global or generic address can have. An integer parameter
/// stands for every value, so a pointer that is missed here does no harm, while a size that is taken for one would.
llvm::StringSet<> pointersIn(llvm::ArrayRef<const Statement*> instructions) {
  std::vector<StringRef> roots;
  for (const Statement* each : instructions) {
    const StringRef opcode = each->words.front();
    const bool loads = (opcode == "ld" || opcode == "atom") && StringRef(each->words.back()).ends_with("64");
    const bool namesVariable = opcode == "mov" && !each->operands.back().name.starts_with('%') &&
                               each->operands.back().kind == Operand::Kind::Name;
    if (loads || namesVariable || (opcode == "cvta" && !each->has("global")))
      for (const Operand& target : partsOrWhole(each->operands.front())) roots.emplace_back(target.name);
  }
  const llvm::StringMap<StringRef> starts = AddressFlow(instructions).soleRoots(roots);
  llvm::StringSet<> pointers;
  for (const Statement* each : instructions)
    for (const Operand& operand : each->operands) {
      if (each->words.front() == "cvta" && each->has("global")) pointers.insert(starts.lookup(operand.name));
      if (operand.kind == Operand::Kind::Address && !each->has("param") && !each->has("local") &&
          (each->has("global") || !each->has("shared")))
        pointers.insert(starts.lookup(operand.parts.front().name));
    }
  return pointers;
}

Parameter::Kind kindOf(ScalarType type, bool isPointer) {
  if (isPointer && type.bits == 64) return Parameter::Kind::Pointer;
  return type.kind == 'f' ? Parameter::Kind::Real : Parameter::Kind::Integer;
}

/// One value that `ld.param` reads.
struct Field {
  ScalarType type;
  bool isPointer = false;
};

using Fields = std::map<std::string, std::map<uint64_t, Field>>;

Fields fieldsReadBy(const Function& entry) {
  const std::vector<const Statement*> instructions = instructionsOf(entry);
  const llvm::StringSet<> pointers = pointersIn(instructions);
  std::map<std::string, std::pair<std::string, uint64_t>> aliases;
  Fields fields;
  for (const Statement* each : instructions) {
    const Operand& source = each->operands.back();
    if (each->words.front() == "mov") aliases[each->operands.front().name] = {source.name, source.number};
    const auto type = typeNamed(each->words.back());
    if (each->words.front() != "ld" || !each->has("param") || source.kind != Operand::Kind::Address || !type) continue;
    const Operand& base = source.parts.front();
    auto [name, offset] = aliases.contains(base.name) ? aliases.at(base.name) : std::pair(base.name, uint64_t{0});
    offset += base.number;
    for (const Operand& target : partsOrWhole(each->operands.front()))
      fields[name]
          .try_emplace(std::exchange(offset, offset + (type->bits / 8)), Field{*type})
          .first->second.isPointer |= pointers.contains(target.name);
  }
  return fields;
}

} // namespace

std::vector<Parameter> parametersOf(const Function& entry) {
  Fields fields = fieldsReadBy(entry);
  // A compiler that marks pointers marks them all.
  const bool marksPointers = llvm::any_of(entry.parameters, std::mem_fn(&Variable::isPointer));
  std::vector<Parameter> parameters;
  for (const auto& [position, variable] : llvm::enumerate(entry.parameters)) {
    Parameter whole{.name = variable.name, .position = static_cast<unsigned>(position), .bytes = 4};
    std::map<uint64_t, Field>& read = fields[variable.name];
    if (!variable.isArray) {
      whole.kind = kindOf(variable.type, marksPointers ? variable.isPointer : read[0].isPointer);
      whole.bytes = variable.bytes;
      parameters.push_back(std::move(whole));
      continue;
    }
    whole.isTensorMap = read.empty() && variable.bytes == TensorMapBytes && variable.alignment >= TensorMapAlignment;
    if (whole.isTensorMap) parameters.push_back(whole);
    uint64_t end = 0;
    for (const auto& [offset, field] : read) {
      const unsigned bytes = field.type.bits / 8;
      if (offset < end || bytes == 0 || offset >= variable.bytes || offset + bytes > variable.bytes) continue;
      end = offset + bytes;
      parameters.push_back({.name = variable.name + "+" + std::to_string(offset),
                            .kind = kindOf(field.type, field.isPointer),
                            .position = whole.position,
                            .offset = static_cast<unsigned>(offset),
                            .bytes = bytes});
    }
  }
  return parameters;
}

std::set<std::string> writableVariablesOf(const ModuleSyntax& module) {
  std::set<std::string> writable;
  if (llvm::none_of(module.variables, [](const Variable& each) { return each.initialiser.has_value(); }))
    return writable;
  for (const Function& function : module.functions) {
    const std::vector<const Statement*> instructions = instructionsOf(function);
    const AddressFlow flow(instructions);
    llvm::StringSet<> names;
    for (const Statement* each : instructions)
      if (llvm::is_contained({"st", "atom", "red", "cp", "call", "multimem", "wmma"}, each->words.front()))
        for (const Operand& operand : each->operands)
          for (const Operand& part : partsOrWhole(operand)) flow.addSources(part.name, names);
    for (const Variable& variable : module.variables)
      if (names.contains(variable.name)) writable.insert(variable.name);
  }
  return writable;
}

} // namespace smemlint::ptx
