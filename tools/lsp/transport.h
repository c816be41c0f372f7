// Frames JSON-RPC messages, as the language server protocol does.
#pragma once

#include <nlohmann/json.hpp>

#include <optional>

namespace smemlint::lsp {

using Json = nlohmann::json;

class Inbox {
public:
  void add(std::string_view bytes) { buffer += bytes; }
  /// The next whole message; a discarded value if it is no JSON. Bytes outside a frame are skipped.
  std::optional<Json> next();

private:
  std::string buffer;
};

/// Writes to standard output.
void send(Json message);

} // namespace smemlint::lsp
