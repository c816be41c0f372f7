#include "analyzer/prove/shapes.h"

#include <llvm/ADT/Hashing.h>

#include <unordered_map>

namespace smemlint::prove {

Shape::Shape(const Term& formula) {
  std::unordered_map<unsigned, size_t> numbers;
  std::unordered_map<unsigned, size_t> symbolNumbers;
  const auto numberOf = [](auto& known, unsigned id) { return known.try_emplace(id, known.size()); };
  std::vector<z3::expr> terms{formula};
  numberOf(numbers, formula.id());
  llvm::hash_code all(0);
  for (size_t next = 0; next < terms.size(); ++next) {
    const z3::expr term = terms[next];
    const z3::func_decl operation = term.decl();
    all = llvm::hash_combine(all, operation.decl_kind(), term.is_bv() ? term.get_sort().bv_size() : 0, term.num_args());
    if (term.is_numeral()) all = llvm::hash_combine(all, term.get_decimal_string(0));
    for (unsigned index = 0; !term.is_numeral() && index < Z3_get_decl_num_parameters(term.ctx(), operation); ++index)
      if (Z3_get_decl_parameter_kind(term.ctx(), operation, index) == Z3_PARAMETER_INT)
        all = llvm::hash_combine(all, Z3_get_decl_int_parameter(term.ctx(), operation, index));
    if (operation.decl_kind() == Z3_OP_UNINTERPRETED) {
      uses.push_back(term);
      all = llvm::hash_combine(all, numberOf(symbolNumbers, operation.id()).first->second);
    }
    for (unsigned index = 0; index < term.num_args(); ++index) {
      const z3::expr argument = term.arg(index);
      const auto [entry, isNew] = numberOf(numbers, argument.id());
      if (isNew) terms.push_back(argument);
      all = llvm::hash_combine(all, entry->second);
    }
  }
  hash = all;
}

std::optional<std::vector<uint64_t>> valuesIn(const z3::model& model, const Shape& shape) {
  std::vector<uint64_t> values;
  for (const z3::expr& use : shape.uses)
    for (unsigned index = 0; index <= use.num_args(); ++index) {
      const z3::expr value = model.eval(index < use.num_args() ? use.arg(index) : use, true);
      uint64_t number = value.is_true() ? 1 : 0;
      if (!value.is_bool() && !value.is_numeral_u64(number)) return std::nullopt;
      values.push_back(number);
    }
  return values;
}

z3::model modelOf(z3::context& context, const Shape& shape, const std::vector<uint64_t>& values) {
  z3::model model(context);
  auto next = values.begin();
  const auto valueFor = [&](const z3::expr& term) {
    return term.is_bool() ? context.bool_val(*next++ != 0) : context.bv_val(*next++, term.get_sort().bv_size());
  };
  for (const z3::expr& use : shape.uses) {
    z3::expr_vector arguments(context);
    for (unsigned index = 0; index < use.num_args(); ++index) arguments.push_back(valueFor(use.arg(index)));
    z3::func_decl symbol = use.decl();
    z3::expr value = valueFor(use);
    if (arguments.empty())
      model.add_const_interp(symbol, value);
    else
      (model.has_interp(symbol) ? model.get_func_interp(symbol) : model.add_func_interp(symbol, value))
          .add_entry(arguments, value);
  }
  return model;
}

} // namespace smemlint::prove
