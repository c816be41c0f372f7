// The open documents, and the one analysis that runs for them at a time.
#pragma once

#include "analyzer/model/report.h"
#include "analyzer/project/child.h"

namespace smemlint::lsp {

/// The order in which a document's work is done. Diagnostics do not wait for fixes.
enum class Stage : uint8_t { Headers, Findings, Fixes, Done };

struct Document {
  std::string path;
  int64_t version = 0;
  Stage next = Stage::Headers;
  uint64_t touched = 0;
  Report report; ///< For the present text once `next` is past `Findings`.
};

class Workspace {
public:
  explicit Workspace(Settings given);
  Workspace(const Workspace&) = delete;
  ~Workspace();

  void update(const std::string& uri, const std::string& path, int64_t version, const std::string& text);
  void close(const std::string& uri);
  /// For a file on disk, which may now matter to any document. The cache makes it cheap for those where it does not.
  void invalidate();

  /// Starts the most urgent work if none is running. Gives the descriptor to wait on, or -1.
  int work();
  /// Reads from that descriptor. Gives the URI of a document once it has a new report.
  std::optional<std::string> collect();

  const Document* find(const std::string& uri) const;
  const Unsaved& unsaved() const { return settings.unsaved; }

private:
  struct Running {
    std::string uri;
    Stage stage;
    project::Child child;
  };

  /// Only the documents whose last analysis read the file.
  void invalidateReadersOf(const std::string& path);
  void cancel();
  std::string run(const Document& document) const;

  Settings settings;
  std::map<std::string, Document> documents;
  std::optional<Running> running;
  uint64_t clock = 0;
};

} // namespace smemlint::lsp
