#include "analyzer/report/text.h"

#include "analyzer/report/diff.h"
#include "analyzer/report/empty_run.h"
#include "analyzer/report/pictures.h"
#include "analyzer/report/summary.h"

#include <fmt/color.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace smemlint::report {
namespace {

constexpr size_t TabStop = 8;
constexpr size_t MaxExcerptBytes = 400;
constexpr size_t MaxOtherKernels = 3;
constexpr size_t MaxChangesShown = 8;
constexpr std::string_view Gutter = "      | ";

fmt::text_style styleOf(Severity severity) {
  constexpr std::array Colours{fmt::terminal_color::cyan, fmt::terminal_color::magenta, fmt::terminal_color::red};
  return fmt::emphasis::bold | fmt::fg(Colours[static_cast<size_t>(severity)]);
}

/// A source line as a terminal shows it, and the marks that go under it.
std::pair<std::string, std::string> underline(std::string_view line, const Location& location) {
  std::string shown;
  std::string marks;
  const size_t begin = location.column - 1;
  for (size_t at = 0; at < line.size(); ++at) {
    const auto byte = static_cast<unsigned char>(line[at]);
    const bool continuesCharacter = (byte & 0xC0) == 0x80;
    size_t width = continuesCharacter ? 0 : 1;
    if (byte == '\t') width = TabStop - (marks.size() % TabStop);
    shown += byte < ' ' ? std::string(width, ' ') : std::string(1, line[at]);
    marks.append(width, at >= begin && at < begin + std::max(1U, location.length) ? '~' : ' ');
  }
  marks.erase(marks.find_last_of('~') + 1);
  if (!marks.empty()) marks[marks.find('~')] = '^';
  return {shown, marks};
}

/// Advice has the form "remedy" or "reason: remedy", and a verified fix takes the remedy's place.
std::string reasonIn(const std::string& advice) {
  const size_t colon = advice.find(": ");
  return colon == std::string::npos ? "" : advice.substr(0, colon);
}

class TextWriter {
public:
  TextWriter(bool colour, SourceReader readSource, std::set<std::string>& advised)
      : colour(colour), sources(readSource), advised(advised) {}

  void write(const Finding& finding, bool drawn) {
    diagnostic(finding.location, finding.severity, fmt::format("{} [{}]", finding.message, finding.rule));
    excerpt(finding.location);
    if (drawn) text += drawFinding(finding, Gutter);
    const Location* shown = &finding.location;
    for (size_t index = 0; index < finding.related.size(); ++index) {
      const Related& note = finding.related[index];
      if (finding.advice.contains(index)) {
        advise(note.location, finding.editingFix() && !finding.conflict ? reasonIn(note.message) : note.message);
        continue;
      }
      diagnostic(note.location, Severity::Note, note.message);
      if (note.location != *shown && note.location != finding.location) excerpt(note.location);
      shown = &note.location;
    }
    for (const Fix& fix : finding.fixes) {
      diagnostic(fix.location, Severity::Note, fix.message);
      if (!fix.edits.empty() && editsShown.insert(fix.edits).second) fixIts(fix);
    }
    if (finding.alsoIn.empty() && finding.kernel.find('<') == std::string::npos) return;
    const size_t listed = std::min(finding.alsoIn.size(), MaxOtherKernels);
    std::string kernels = fmt::format("in '{}'", finding.kernel);
    for (size_t index = 0; index < listed; ++index) kernels += fmt::format(", '{}'", finding.alsoIn[index]);
    if (listed < finding.alsoIn.size()) kernels += fmt::format(" and {} more", finding.alsoIn.size() - listed);
    diagnostic(finding.location, Severity::Note, kernels);
  }

  void write(const KernelReport& entry, const AccessCost& access) {
    diagnostic(access.site.place.at, Severity::Note, costText(entry, access));
    excerpt(access.site.place.at);
    if (access.witness.map) text += drawBanks(*access.witness.map, "As it is", Gutter);
    advise(access.site.place.at, WavefrontMeaning);
  }

  std::string take() { return std::move(text); }

private:
  std::string styled(fmt::text_style style, std::string_view part) const {
    return colour ? fmt::format(style, "{}", part) : std::string(part);
  }

  void diagnostic(const Location& at, Severity severity, std::string_view message) {
    text += styled(fmt::emphasis::bold, fmt::format("{}:{}:{}: ", at.file, at.line, at.column));
    text += styled(styleOf(severity), fmt::format("{}: ", nameOf(severity)));
    text += severity == Severity::Note ? std::string(message) : styled(fmt::emphasis::bold, message);
    text += '\n';
  }

  void advise(const Location& at, const std::string& advice) {
    const bool namesLine = advice.find("line ") != std::string::npos;
    if (!advice.empty() && advised.insert((namesLine ? at.file : "") + advice).second)
      diagnostic(at, Severity::Note, advice);
  }

  void excerpt(const Location& at) {
    const std::string_view line = sources.at(at.file, at.line);
    if (line.empty() || line.size() > MaxExcerptBytes) return;
    const auto [shown, marks] = underline(line, at);
    text += fmt::format("{:5} | {}\n      | {}\n", at.line, shown,
                        styled(fmt::emphasis::bold | fmt::fg(fmt::terminal_color::green), marks));
  }

  /// As Clang shows them, under the text that they replace. New lines are marked as GCC marks them.
  void fixIts(const Fix& fix) {
    Drafts drafts;
    applyEdits(drafts, fix.edits, sources);
    for (const auto& [file, draft] : drafts) {
      const std::vector<Draft::Change> changes = draft.changes();
      for (size_t index = 0; index < std::min(changes.size(), MaxChangesShown); ++index) fixIt(file, changes[index]);
      if (changes.size() > MaxChangesShown)
        text += fmt::format("{}and {} more lines\n", Gutter, changes.size() - MaxChangesShown);
    }
  }

  void fixIt(const std::string& file, const Draft::Change& change) {
    if (change.before.size() > MaxExcerptBytes) return;
    const auto green = fmt::fg(fmt::terminal_color::green);
    if (const Edit edit = editFor(file, change); edit.text.find_first_of("\r\n") == std::string::npos) {
      excerpt(edit.at);
      const size_t column = underline(change.before + " ", edit.at).second.find('^');
      text += fmt::format("{}{:{}}{}\n", Gutter, "", column, styled(green, underline(edit.text, {.column = 1}).first));
      return;
    }
    for (const std::string& marked : markedLines(change.before, change.after)) {
      const std::string line = underline(marked.substr(1, marked.find_first_of("\r\n") - 1), {.column = 1}).first;
      text += marked.starts_with('+') ? fmt::format("  +++ |+{}\n", styled(green, line))
                                      : fmt::format("{:5} |{}{}\n", change.line, marked.front(), line);
    }
  }

  bool colour;
  SourceLines sources;
  std::set<std::string>& advised;
  std::string text;
  std::set<std::vector<Edit>> editsShown;
};

std::string worstArraysOf(const Report& report) {
  constexpr size_t Listed = 5;
  std::vector<const Finding*> worst;
  for (const Finding& each : report.findings)
    if (each.conflict && each.severity != Severity::Note && worst.size() < Listed) worst.push_back(&each);
  std::string text = worst.empty() ? "" : "Worst arrays, by the wavefronts that a block wastes:\n";
  for (const Finding* each : worst)
    text += fmt::format("  {}:{}: '{}' in '{}': {}, {} of the kernel's\n", each->location.file, each->location.line,
                        each->conflict->array, each->kernel, each->conflict->totalWaste(),
                        shareText(each->conflict->share));
  return text;
}

std::string wholeTextOf(const Finding& finding, SourceReader readSource) {
  std::set<std::string> advised;
  TextWriter writer(false, readSource, advised);
  writer.write(finding, false);
  return writer.take();
}

} // namespace

std::string textOfFinding(const Finding& finding, bool colour, SourceReader readSource, Printed& printed) {
  printed.findings.insert(wholeTextOf(finding, readSource));
  TextWriter writer(colour, readSource, printed.advice);
  writer.write(finding, false);
  return writer.take();
}

std::string textReport(const Report& report, bool colour, SourceReader readSource, const std::vector<Shown>& shown,
                       const Printed& printed) {
  std::set<std::string> advised = printed.advice;
  TextWriter writer(colour, readSource, advised);
  std::set<std::pair<Location, bool>> drawn;
  for (const Finding& finding : report.findings) {
    const auto covers = [&](const Shown& line) {
      const auto isShown = [&](const Timeline::Event& event) { return event.isAccess && line.covers(event.location); };
      return line.covers(finding.location) ||
             (!finding.timelines.empty() && std::ranges::any_of(finding.timelines.front().events, isShown));
    };
    if (printed.findings.empty() || !printed.findings.contains(wholeTextOf(finding, readSource)))
      writer.write(finding, std::ranges::any_of(shown, covers));
    if (finding.conflict) drawn.emplace(finding.location, finding.conflict->writes);
  }
  for (const KernelReport& entry : report.kernels)
    for (const AccessCost& access : entry.accesses) {
      const auto names = [&](const Shown& line) { return line.line != 0 && line.covers(access.site.place.at); };
      if (std::ranges::any_of(shown, names) && drawn.emplace(access.site.place.at, writes(access.site.kind)).second)
        writer.write(entry, access);
    }
  const auto cause = whyNothingWasAnalysed(report);
  return (cause ? *cause + "\n" : "") + writer.take() + (report.findings.empty() ? "" : "\n") + summaryOf(report) +
         worstArraysOf(report);
}

} // namespace smemlint::report
