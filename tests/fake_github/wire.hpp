#pragma once

#include <functional>
#include <memory>
#include <string>

#include "tests/fake_github/state.hpp"

// HTTP on 127.0.0.1. It shares no code with the server under test, so that their faults differ.
namespace benchwarmer::fake {

struct Request {
  std::string method;
  std::string target;
  Strings headers;  // Received names are in lower case.
  std::string body;
};

struct Response {
  int status = 200;  // 0 is no answer at all.
  std::string body;
  Strings headers;
};

// Calls the handler on one thread a connection.
class Listener {
 public:
  explicit Listener(std::function<Response(const Request&)> handler);
  ~Listener();
  std::string url() const;

 private:
  struct Sockets;
  std::unique_ptr<Sockets> sockets_;
};

// Only the port of `url` chooses the peer, so nothing can leave this machine.
Response post(const std::string& url, const Strings& headers, const std::string& body);

std::string percentDecode(std::string_view text);
Strings parseForm(std::string_view text);

// Empty if there is none.
std::string lookUp(const Strings& values, const std::string& key);

}  // namespace benchwarmer::fake
