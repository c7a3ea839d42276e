#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "bot/http/router.hpp"

namespace benchwarmer::http {

// One answered request.
struct Exchange {
  const IncomingRequest& request;
  const Route& route;
  int status;
  double seconds;
  bool byShortcut;
  std::string_view failure;  // What was thrown, if anything.
};

struct ServerOptions {
  std::string address = "127.0.0.1:0";
  size_t maxConnections = 1000;
  // For a whole request head, and for each wait on a client after that.
  std::chrono::milliseconds timeout = std::chrono::seconds(60);
  std::function<void(const Exchange&)> observe;
};

// Plain HTTP/1.1. It serves from construction; destruction lets requests in progress finish.
class Server {
 public:
  // `router` must outlive it. Throws if it cannot listen.
  explicit Server(const Router& router, ServerOptions options = {});
  ~Server();

  int port() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace benchwarmer::http
