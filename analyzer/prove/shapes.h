// Formulas apart from the names of their symbols, so that the answer about one holds for the others.
#pragma once

#include "analyzer/prove/terms.h"

namespace smemlint::prove {

struct Shape {
  explicit Shape(const Term& formula);

  uint64_t hash = 0;
  std::vector<z3::expr> uses; ///< Of the symbols, with their arguments if they are functions.
};

/// Nothing for a model that numbers of 64 bits cannot describe.
std::optional<std::vector<uint64_t>> valuesIn(const z3::model& model, const Shape& shape);
z3::model modelOf(z3::context& context, const Shape& shape, const std::vector<uint64_t>& values);

} // namespace smemlint::prove
