#pragma once

#include <string>
#include <string_view>

#include "tests/support/http_client.hpp"

namespace benchwarmer::testing {

// A connection to a loopback port, for saying what a well-behaved client would not.
class HttpSocket {
 public:
  explicit HttpSocket(int port);
  HttpSocket(const HttpSocket&) = delete;
  HttpSocket& operator=(const HttpSocket&) = delete;
  ~HttpSocket();

  // False if the server has hung up.
  bool send(std::string_view bytes) const;

  // The next reply, without its headers. Its status is 0 if the connection ended first.
  HttpReply receive();

  HttpReply ask(std::string_view request) {
    send(request);
    return receive();
  }

  std::string receiveUntilClosed();

 private:
  bool receiveMore();

  int descriptor_;
  std::string input_;
};

// `headers` are whole lines, each with its CRLF.
std::string requestHead(std::string_view method, std::string_view target,
                        std::string_view headers = "");

}  // namespace benchwarmer::testing
