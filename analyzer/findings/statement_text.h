// Gives the code around a place in a form that no formatter changes.
#pragma once

#include "analyzer/model/source_lines.h"

namespace smemlint::findings {

/// From one of `;{}` to the next, or Python's logical line, without white space and comments.
class StatementTexts {
public:
  explicit StatementTexts(const SourceLines& sources) : sources(sources) {}

  std::string at(const Location& place);

private:
  struct File {
    std::vector<size_t> lineStarts{0};
    std::map<size_t, std::string> statements; ///< By where they end.
  };

  const SourceLines& sources;
  std::map<std::string, File> files;
};

} // namespace smemlint::findings
