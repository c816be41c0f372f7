#include "tools/lsp/server.h"

#include "analyzer/input/sources/project.h"
#include "tools/lsp/views.h"
#include "tools/lsp/workspace.h"

#include <poll.h>
#include <unistd.h>

#include <csignal>

namespace smemlint::lsp {
namespace {

namespace error {
constexpr int Unreadable = -32700;
constexpr int InvalidRequest = -32600;
constexpr int UnknownMethod = -32601;
constexpr int InvalidParameters = -32602;
constexpr int NotInitialised = -32002;
constexpr int Cancelled = -32800;
constexpr int ContentModified = -32801;
} // namespace error

constexpr int WholeText = 1;
constexpr const char* WatchRequest = "watch";

/// Headers, callers, the configuration and the compile database can all change outside the editor.
void askToWatchFiles() {
  Json watchers = Json::array();
  for (const char* glob : {"**/*.{cu,cuh,h,hh,hpp,hxx,inc,inl,cc,cpp,cxx}", "**/.smemlint", "**/compile_commands.json"})
    watchers.push_back({{"globPattern", glob}});
  const Json registration{{"id", WatchRequest},
                          {"method", "workspace/didChangeWatchedFiles"},
                          {"registerOptions", {{"watchers", watchers}}}};
  send({{"id", WatchRequest},
        {"method", "client/registerCapability"},
        {"params", {{"registrations", Json::array({registration})}}}});
}

void answer(const Json& id, const Json& result) { send({{"id", id}, {"result", result}}); }

void refuse(const Json& id, int code, const std::string& message) {
  send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

struct Request {
  Json id;
  std::string method;
  std::string uri;
  Json where;
};

class Server {
public:
  explicit Server(const Settings& settings) : workspace(settings) {}

  int run() {
    std::array<char, 1 << 16> bytes;
    for (Inbox inbox; !exited;) {
      // Input goes first, so that no work starts on a text that is already stale.
      pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
      if (poll(&input, 1, 0) == 0) {
        std::array<pollfd, 2> both{input, pollfd{.fd = workspace.work(), .events = POLLIN}};
        if (poll(both.data(), both.size(), -1) > 0 && both[0].revents == 0)
          if (const auto uri = workspace.collect()) publish(*uri);
      } else if (const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size()); count > 0) {
        inbox.add({bytes.data(), static_cast<size_t>(count)});
        for (auto message = inbox.next(); message && !exited; message = inbox.next()) handle(*message);
      } else if (count == 0 || errno != EINTR) {
        break;
      }
      std::erase_if(waiting, [&](const Request& request) { return tryToAnswer(request); });
    }
    return shutDown ? 0 : 1;
  }

private:
  void handle(const Json& message) {
    if (message.is_discarded()) return refuse(nullptr, error::Unreadable, "the message is no JSON");
    const Json id = message.is_object() ? message.value("id", Json()) : Json();
    if (id == WatchRequest && !message.contains("method")) return;
    if (!message.is_object() || !message.value("method", Json()).is_string())
      return refuse(id, error::InvalidRequest, "the message names no method");
    try {
      const Json parameters = message.value("params", Json::object());
      if (id.is_null())
        notice(message.at("method"), parameters);
      else
        request(id, message.at("method"), parameters);
    } catch (const Json::exception& problem) {
      if (!id.is_null()) return refuse(id, error::InvalidParameters, problem.what());
      send({{"method", "window/logMessage"}, {"params", {{"type", 1}, {"message", problem.what()}}}});
    }
  }

  void request(const Json& id, const std::string& method, const Json& parameters) {
    if (method == "initialize") {
      initialised = true;
      canWatch = parameters.value("/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration"_json_pointer,
                                  Json()) == true;
      return answer(id, {{"serverInfo", {{"name", "smemlint"}, {"version", SMEMLINT_VERSION}}},
                         {"capabilities",
                          {{"positionEncoding", "utf-16"},
                           {"textDocumentSync", {{"openClose", true}, {"change", WholeText}, {"save", true}}},
                           {"hoverProvider", true},
                           {"codeActionProvider", {{"codeActionKinds", Json::array({"quickfix"})}}},
                           {"inlayHintProvider", true}}}});
    }
    if (!initialised) return refuse(id, error::NotInitialised, "initialize must come first");
    if (shutDown) return refuse(id, error::InvalidRequest, "the server has shut down");
    if (method == "shutdown") {
      shutDown = true;
      return answer(id, nullptr);
    }
    if (method != "textDocument/hover" && method != "textDocument/codeAction" && method != "textDocument/inlayHint")
      return refuse(id, error::UnknownMethod, "smemlint has no method " + method);
    waiting.push_back({id, method, parameters.at("textDocument").at("uri"),
                       parameters.at(method == "textDocument/hover" ? "position" : "range")});
  }

  void notice(const std::string& method, const Json& parameters) {
    exited |= method == "exit";
    if (!initialised) return;
    if (method == "initialized" && canWatch) askToWatchFiles();
    if (method == "$/cancelRequest")
      drop(error::Cancelled, [&](const Request& request) { return request.id == parameters.at("id"); });
    if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") workspace.invalidate();
    if (method != "textDocument/didOpen" && method != "textDocument/didChange" && method != "textDocument/didClose")
      return;

    const Json& document = parameters.at("textDocument");
    const std::string uri = document.at("uri");
    drop(error::ContentModified, [&](const Request& request) { return request.uri == uri; });
    if (method == "textDocument/didClose") {
      workspace.close(uri);
      return publish(uri);
    }
    const Json& changes = method == "textDocument/didOpen" ? Json::array({document}) : parameters.at("contentChanges");
    if (const std::string path = pathOf(uri); !path.empty() && !changes.empty())
      workspace.update(uri, sources::realPathOf(path), document.value("version", 0), changes.back().at("text"));
  }

  void drop(int code, const std::function<bool(const Request&)>& isStale) {
    std::vector<Request> kept;
    for (const Request& request : waiting)
      if (isStale(request))
        refuse(request.id, code, "the request is out of date");
      else
        kept.push_back(request);
    waiting = std::move(kept);
  }

  bool tryToAnswer(const Request& request) const {
    const Document* document = workspace.find(request.uri);
    const bool needsFixes = request.method == "textDocument/codeAction";
    if (document && document->next <= (needsFixes ? Stage::Fixes : Stage::Findings)) return false;
    if (!document) {
      answer(request.id, nullptr);
      return true;
    }
    try {
      const Views views(document->report, document->path, request.uri, workspace.unsaved());
      if (request.method == "textDocument/hover")
        answer(request.id, views.hover(request.where));
      else
        answer(request.id, needsFixes ? views.codeActions(request.where) : views.inlayHints(request.where));
    } catch (const Json::exception& problem) {
      refuse(request.id, error::InvalidParameters, problem.what());
    }
    return true;
  }

  void publish(const std::string& uri) const {
    Json parameters{{"uri", uri}, {"diagnostics", Json::array()}};
    if (const Document* document = workspace.find(uri)) {
      parameters["version"] = document->version;
      parameters["diagnostics"] = Views(document->report, document->path, uri, workspace.unsaved()).diagnostics();
    }
    send({{"method", "textDocument/publishDiagnostics"}, {"params", parameters}});
  }

  Workspace workspace;
  std::vector<Request> waiting; ///< For the analysis of the present text.
  bool initialised = false;
  bool canWatch = false;
  bool shutDown = false;
  bool exited = false;
};

} // namespace

int serve(const Settings& settings) {
  std::signal(SIGPIPE, SIG_IGN);
  return Server(settings).run();
}

} // namespace smemlint::lsp
