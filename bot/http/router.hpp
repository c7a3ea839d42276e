#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "bot/http/message.hpp"

namespace benchwarmer::http {

// Runs on a thread of its own, so it may block.
using Handler = std::function<Response(const IncomingRequest&)>;

struct Route {
  std::string method;
  std::string pattern;  // `/:owner/:name/trace`. A fixed part wins over a parameter.
  Handler handler;
  int64_t maxBodyBytes = 1 << 20;
  bool streamsBody = false;  // The handler decides whether to read it.
  std::string corsOrigin;    // A site whose scripts may read the answer.

  // Tried first, on the polling thread, so it must not block. Nothing passes on to `handler`.
  std::function<std::optional<Response>(const IncomingRequest&)> shortcut;
};

// Add every route before serving. A trailing or doubled slash is ignored, and a path under `/-/`
// matches only patterns under `/-/`.
class Router {
 public:
  Router();
  ~Router();

  void add(Route route);
  void get(std::string pattern, Handler handler);
  void post(std::string pattern, Handler handler);

  // Fills in the request's parameters and queries. Where no route fits, gives one that answers
  // with 404, 405 or a CORS preflight.
  const Route& match(IncomingRequest& request) const;

  // A browser gets an error as `errorPage` draws it, and any other client gets its JSON.
  Response suitedTo(const IncomingRequest& request, Response response) const;

  std::function<Response(const IncomingRequest&, int status, const std::string& cause)> errorPage;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace benchwarmer::http
