#include "analyzer/model/source_index.h"

namespace smemlint::inline model {

Location SourceIndex::accessAt(const Location& reported) const {
  const auto found = all.accesses.find(reported);
  return found == all.accesses.end() ? reported : found->second;
}

Location SourceIndex::statementAround(const Location& inside) const {
  auto next = all.statements.upper_bound(inside);
  if (next == all.statements.begin()) return inside;
  const auto& [begin, end] = *--next;
  return inside <= end ? begin : inside;
}

std::optional<std::string> SourceIndex::functionAround(const Location& inside) const {
  for (auto each = all.functions.lower_bound({inside.file}); each != all.functions.end() && each->first <= inside;
       ++each)
    if (const auto& [end, name] = each->second; end.file == inside.file && inside <= end) return name;
  return std::nullopt;
}

std::set<Location> SourceIndex::macroTextsOf(const Location& use) const {
  const auto found = all.macroTexts.find(use);
  return found == all.macroTexts.end() ? std::set<Location>() : found->second;
}

} // namespace smemlint::inline model
