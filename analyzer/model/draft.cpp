#include "analyzer/model/draft.h"

#include "analyzer/model/sorting.h"

#include <algorithm>

namespace smemlint::inline model {

std::optional<std::pair<size_t, size_t>> Draft::find(unsigned line) const {
  unsigned next = 1;
  for (size_t index = 0; index < current.size(); ++index) {
    if (current[index] == original[index]) {
      if (next++ == line) return std::pair(index, size_t{0});
      continue;
    }
    size_t offset = 0;
    for (const std::string& part : linesOf(current[index])) {
      if (!part.empty() && next++ == line) return std::pair(index, offset);
      offset += part.size();
    }
  }
  return std::nullopt;
}

bool Draft::apply(std::vector<Edit> edits) {
  sortStably(edits, &Edit::at);
  std::vector<std::string> edited = current;
  std::optional<std::pair<size_t, size_t>> later;
  for (size_t next = edits.size(); next-- > 0;) {
    const Edit& edit = edits[next];
    const auto place = find(edit.at.line);
    if (!place || edit.at.column == 0) return false;
    const auto [index, lineStart] = *place;
    const size_t begin = lineStart + edit.at.column - 1;
    const size_t end = begin + edit.at.length;
    const size_t lineEnd = std::min(current[index].find_first_of("\r\n", lineStart), current[index].size());
    if (end > lineEnd || (later && std::pair(index, end) > *later)) return false;
    edited[index].replace(begin, edit.at.length, edit.text);
    later = {index, begin};
  }
  current = std::move(edited);
  return true;
}

std::string Draft::text() const {
  std::string whole;
  for (const std::string& line : current) whole += line;
  return whole;
}

unsigned Draft::originalLineOf(unsigned line) const {
  const auto place = find(line);
  return place ? static_cast<unsigned>(place->first) + 1 : line;
}

unsigned Draft::currentLineOf(unsigned line) const {
  ptrdiff_t added = 0;
  for (size_t index = 0; index < std::min<size_t>(line, current.size()); ++index)
    if (current[index] != original[index])
      added += std::ssize(linesOf(current[index])) - std::ssize(linesOf(original[index]));
  return line + added;
}

std::vector<Draft::Change> Draft::changes() const {
  std::vector<Change> list;
  for (unsigned index = 0; index < current.size(); ++index)
    if (current[index] != original[index]) list.push_back({index + 1, original[index], current[index]});
  return list;
}

bool applyEdits(Drafts& drafts, const std::vector<Edit>& edits, const SourceLines& sources) {
  std::map<std::string, std::vector<Edit>> byFile;
  for (const Edit& edit : edits) byFile[edit.at.file].push_back(edit);
  Drafts changed;
  for (auto& [file, own] : byFile) {
    Draft draft = drafts.contains(file) ? drafts.at(file) : Draft(sources.textOf(file));
    if (!draft.apply(std::move(own))) return false;
    changed.emplace(file, std::move(draft));
  }
  for (auto& [file, draft] : changed) drafts.insert_or_assign(file, std::move(draft));
  return true;
}

Edit editFor(const std::string& file, const Draft::Change& change) {
  std::string_view before = change.before;
  std::string_view after = change.after;
  const auto continuesCharacter = [&](size_t at) { return at < before.size() && (before[at] & 0xC0) == 0x80; };
  size_t tail = std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin();
  while (continuesCharacter(before.size() - tail)) --tail;
  before.remove_suffix(tail);
  after.remove_suffix(tail);
  size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  while (head > 0 && continuesCharacter(head)) --head;
  return {{file, change.line, static_cast<unsigned>(head + 1), static_cast<unsigned>(before.size() - head)},
          std::string(after.substr(head))};
}

} // namespace smemlint::inline model
