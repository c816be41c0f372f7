#include "analyzer/report/text.h"

#include "analyzer/report/summary.h"

#include <fmt/color.h>
#include <fmt/format.h>

#include <map>
#include <sstream>

namespace smemlint {
namespace {

constexpr size_t TabStop = 8;
constexpr size_t MaxExcerptBytes = 400;
constexpr size_t MaxOtherKernels = 3;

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

class Writer {
public:
  Writer(bool colour, SourceReader readSource) : colour(colour), readSource(readSource) {}

  void write(const Finding& finding) {
    diagnostic(finding.location, finding.severity, fmt::format("{} [{}]", finding.message, finding.rule));
    excerpt(finding.location);
    const Location* shown = &finding.location;
    for (const Related& note : finding.related) {
      diagnostic(note.location, Severity::Note, note.message);
      if (note.location != *shown && note.location != finding.location) excerpt(note.location);
      shown = &note.location;
    }
    if (finding.alsoIn.empty() && finding.kernel.find('<') == std::string::npos) return;
    const size_t listed = std::min(finding.alsoIn.size(), MaxOtherKernels);
    std::string kernels = fmt::format("in '{}'", finding.kernel);
    for (size_t index = 0; index < listed; ++index) kernels += fmt::format(", '{}'", finding.alsoIn[index]);
    if (listed < finding.alsoIn.size()) kernels += fmt::format(" and {} more", finding.alsoIn.size() - listed);
    diagnostic(finding.location, Severity::Note, kernels);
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

  void excerpt(const Location& at) {
    const auto [entry, added] = sources.try_emplace(at.file);
    std::vector<std::string>& lines = entry->second;
    if (added) {
      std::istringstream file(readSource(at.file));
      for (std::string line; std::getline(file, line);) lines.push_back(line.substr(0, line.find('\r')));
    }
    if (at.line == 0 || at.line > lines.size() || lines[at.line - 1].size() > MaxExcerptBytes) return;
    const auto [shown, marks] = underline(lines[at.line - 1], at);
    text += fmt::format("{:5} | {}\n      | {}\n", at.line, shown,
                        styled(fmt::emphasis::bold | fmt::fg(fmt::terminal_color::green), marks));
  }

  bool colour;
  SourceReader readSource;
  std::string text;
  std::map<std::string, std::vector<std::string>> sources;
};

} // namespace

std::string textReport(const Report& report, bool colour, SourceReader readSource) {
  Writer writer(colour, readSource);
  for (const Finding& finding : report.findings) writer.write(finding);
  return writer.take() + (report.findings.empty() ? "" : "\n") + summaryOf(report);
}

} // namespace smemlint
