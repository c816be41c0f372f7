#include "analyzer/report/diff.h"

#include <fmt/format.h>

#include <algorithm>

namespace smemlint {
namespace {

constexpr unsigned Context = 3;

} // namespace

std::vector<std::string> markedLines(const std::string& before, const std::string& after) {
  std::vector<std::string> lines = linesOf(after);
  if (lines.back().empty()) lines.pop_back();
  const auto kept = std::ranges::find(lines, before);
  for (auto line = lines.begin(); line != lines.end(); ++line) line->insert(0, 1, line == kept ? ' ' : '+');
  if (kept == lines.end()) lines.insert(lines.begin(), '-' + before);
  return lines;
}

std::string unifiedDiff(const std::string& path, const std::vector<std::string>& lines,
                        const std::vector<Draft::Change>& changes) {
  const auto count = static_cast<unsigned>(lines.size() - (lines.back().empty() ? 1 : 0));
  const std::string name = path.substr(path.starts_with('/') ? 1 : 0) + (path.find(' ') == std::string::npos ? "" : "\t");
  std::string text = fmt::format("--- a/{0}\n+++ b/{0}\n", name);
  int grown = 0;
  for (auto change = changes.begin(); change != changes.end();) {
    const unsigned first = change->line - std::min(change->line - 1, Context);
    std::string hunk;
    unsigned size = 0;
    unsigned line = first;
    for (unsigned last = change->line; line <= std::min(last, count); ++line) {
      const bool changed = change != changes.end() && change->line == line;
      for (const std::string& marked : markedLines(lines[line - 1], changed ? change->after : lines[line - 1])) {
        hunk += marked.ends_with('\n') ? marked : marked + "\n\\ No newline at end of file\n";
        size += marked.starts_with('-') ? 0 : 1;
      }
      if (!changed) continue;
      ++change;
      last = change != changes.end() && change->line <= line + (2 * Context) + 1 ? change->line : line + Context;
    }
    if (line == first || (change != changes.end() && change->line > count && line > count)) change = changes.end();
    text += fmt::format("@@ -{},{} +{},{} @@\n{}", first, line - first, static_cast<int>(first) + grown, size, hunk);
    grown += static_cast<int>(size) - static_cast<int>(line - first);
  }
  return text;
}

std::string unifiedDiff(const Fix& fix, const SourceLines& sources) {
  Drafts drafts;
  applyEdits(drafts, fix.edits, sources);
  std::string text;
  for (const auto& [path, draft] : drafts) text += unifiedDiff(path, draft.originalLines(), draft.changes());
  return text;
}

} // namespace smemlint
