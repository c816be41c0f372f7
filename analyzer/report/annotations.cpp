// Writes GitLab's Code Quality report and GitHub's workflow commands.
#include "analyzer/report/presentation.h"
#include "analyzer/report/summary.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace smemlint::report {
namespace {

/// A line end would let the user's text start a command of its own.
std::string escaped(std::string_view text, std::string_view special = "%\r\n") {
  std::string result;
  for (const char c : text)
    result += special.find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("%{:02X}", c);
  return result;
}

} // namespace

std::string gitlabReport(const Report& report, const Presentation& presentation) {
  using Json = nlohmann::ordered_json;
  constexpr std::array Severities{"info", "major", "critical"};
  Json issues = Json::array();
  for (const Finding& finding : withFailedFiles(report))
    issues.push_back({{"description",
                       finding.conflict ? fmt::format("{} ({})", finding.message, WavefrontMeaning) : finding.message},
                      {"check_name", finding.rule},
                      {"fingerprint", finding.fingerprint},
                      {"severity", Severities[static_cast<size_t>(finding.severity)]},
                      {"location",
                       {{"path", presentation.pathOf(finding.location.file)},
                        {"lines", {{"begin", std::max(finding.location.line, 1U)}}}}}});
  return issues.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string githubReport(const Report& report, const Presentation& presentation) {
  constexpr std::array Commands{"notice", "warning", "error"};
  std::string text;
  for (const Finding& finding : withFailedFiles(report)) {
    std::string message = finding.message;
    const auto add = [&](const Location& at, const std::string& note) {
      message += fmt::format("\n{}:{}: {}", presentation.pathOf(at.file), at.line, note);
    };
    for (const Related& note : finding.related) add(note.location, note.message);
    for (const Fix& fix : finding.fixes) add(fix.location, fix.message);
    const Location& at = finding.location;
    text +=
        fmt::format("::{} file={},line={},col={},endColumn={},title={}::{}\n",
                    Commands[static_cast<size_t>(finding.severity)], escaped(presentation.pathOf(at.file), "%\r\n:,"),
                    at.line, at.column, at.column + at.length, escaped(finding.rule, "%\r\n:,"), escaped(message));
  }
  return text + fmt::format("::notice title=smemlint::{}\n", escaped(trimmed(summaryOf(report))));
}

} // namespace smemlint::report
