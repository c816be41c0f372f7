// Turns a report into what an editor shows for one file.
#pragma once

#include "analyzer/model/report.h"
#include "analyzer/model/source_lines.h"
#include "tools/lsp/transport.h"

namespace smemlint::lsp {

/// Empty unless it is a `file:` URI.
std::string pathOf(const std::string& uri);

class Views {
public:
  /// `path` is the document's real path, and `uri` the editor's name for it.
  Views(const Report& report, std::string path, std::string uri, const Unsaved& unsaved);

  Json diagnostics() const;
  Json codeActions(const Json& range) const;
  Json hover(const Json& position) const;
  Json inlayHints(const Json& range) const;

private:
  bool isOwn(const Location& at) const;
  std::string uriOf(const std::string& file) const;
  /// A finding in a header stands at the document's call that leads there.
  std::optional<Location> placeOf(const Finding& finding) const;
  Json positionOf(const Location& at, unsigned bytesOn = 0) const;
  Json rangeOf(const Location& at) const;
  Json diagnosticOf(const Finding& finding, const Location& at) const;
  bool holds(const Location& at, const Json& position) const;

  const Report& report;
  std::string path;
  std::string uri;
  SourceLines sources;
  mutable std::map<std::string, bool> own;
};

} // namespace smemlint::lsp
