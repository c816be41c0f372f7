// Honours NOLINT, NOLINTNEXTLINE, NOLINTBEGIN and NOLINTEND, as clang-tidy does.
#pragma once

#include "analyzer/model/finding.h"
#include "analyzer/model/source_index.h"
#include "analyzer/model/source_lines.h"

namespace smemlint::findings {

class Suppressions {
public:
  Suppressions(const SourceLines& sources, const SourceIndex& index) : sources(sources), index(index) {}

  /// A race is silent when each of its pairs has a comment on one side.
  bool silence(const Finding& finding);

private:
  struct Range {
    unsigned first = 0;
    unsigned last = 0;
    std::string checks;
  };

  /// By a comment there, or in a macro that the code there comes from.
  bool covers(const Location& at, const std::string& rule);
  bool coversLine(const Location& at, const std::string& rule);

  const SourceLines& sources;
  const SourceIndex& index;
  std::map<std::string, std::vector<Range>> files;
};

} // namespace smemlint::findings
