#include "analyzer/findings/suppressions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>

namespace smemlint::findings {
namespace {

using llvm::StringRef;

constexpr StringRef Marker = "NOLINT";

bool names(StringRef checks, StringRef rule) {
  return llvm::any_of(llvm::split(checks, ','), [&](StringRef text) {
    const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(text.trim()));
    return glob && glob->match(rule);
  });
}

} // namespace

bool Suppressions::covers(const Location& at, const std::string& rule) {
  return coversLine(at, rule) ||
         llvm::any_of(index.macroTextsOf(at), [&](const Location& text) { return coversLine(text, rule); });
}

bool Suppressions::coversLine(const Location& at, const std::string& rule) {
  const auto [entry, added] = files.try_emplace(at.file);
  std::vector<Range>& ranges = entry->second;
  std::vector<Range> open;
  for (unsigned line = 1; added && line <= sources.of(at.file).size(); ++line)
    for (StringRef rest = sources.at(at.file, line); rest.contains(Marker);) {
      rest = rest.split(Marker).second;
      const StringRef kind = rest.take_while(llvm::isAlpha);
      rest = rest.drop_front(kind.size());
      std::string checks = rest.starts_with("(") && rest.contains(')') ? rest.slice(1, rest.find(')')).str() : "*";
      std::erase(checks, ' ');
      if (kind.empty()) ranges.push_back({line, line, checks});
      if (kind == "NEXTLINE") ranges.push_back({line + 1, line + 1, checks});
      if (kind == "BEGIN") open.push_back({line, line, checks});
      // A beginning without its end silences nothing.
      if (kind != "END" || open.empty() || open.back().checks != checks) continue;
      ranges.push_back({open.back().first, line, checks});
      open.pop_back();
    }
  return llvm::any_of(ranges, [&](const Range& range) {
    return range.first <= at.line && at.line <= range.last && names(range.checks, rule);
  });
}

bool Suppressions::silence(const Finding& finding) {
  const auto isSilent = [&](const RacePlaces& pair) {
    return covers(pair.first.at, finding.rule) || covers(pair.second.at, finding.rule);
  };
  return covers(finding.location, finding.rule) || (!finding.pairs.empty() && llvm::all_of(finding.pairs, isSilent)) ||
         llvm::any_of(finding.vendoredLines, [&](const Location& line) { return covers(line, finding.rule); });
}

} // namespace smemlint::findings
