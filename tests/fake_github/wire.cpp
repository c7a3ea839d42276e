#include "tests/fake_github/wire.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <list>
#include <system_error>
#include <thread>

#include "analysis/support/text.hpp"

namespace benchwarmer::fake {
namespace {

namespace http = boost::beast::http;

sockaddr_in loopback(int port) {
  return {.sin_family = AF_INET,
          .sin_port = htons(static_cast<uint16_t>(port)),
          .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

void sendMessage(int fd, const std::string& firstLine, const Strings& headers,
                 const std::string& body) {
  std::string message = fmt::format("{}\r\nContent-Length: {}\r\n", firstLine, body.size());
  for (const auto& [name, value] : headers) message += fmt::format("{}: {}\r\n", name, value);
  message += "\r\n" + body;
  ::send(fd, message.data(), message.size(), MSG_NOSIGNAL);
}

template <bool isRequest>
std::optional<http::message<isRequest, http::string_body>> receiveMessage(int fd) {
  http::parser<isRequest, http::string_body> parser;
  parser.body_limit(64 << 20);
  parser.eager(true);
  std::string pending;
  char block[16384];
  while (!parser.is_done()) {
    const ssize_t size = ::recv(fd, block, sizeof block, 0);
    if (size < 0 && errno == EINTR) continue;
    if (size <= 0) return std::nullopt;
    pending.append(block, size);
    boost::system::error_code error;
    pending.erase(0, parser.put(boost::asio::buffer(pending), error));
    if (error && error != http::error::need_more) return std::nullopt;
  }
  return parser.release();
}

}  // namespace

// Closed on exec, since tests start other programs while it is open.
struct Socket {
  explicit Socket(int opened = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) : fd(opened) {}
  Socket(const Socket&) = delete;
  ~Socket() { ::close(fd); }
  int fd;
};

struct Connection {
  explicit Connection(int fd) : socket(fd) {}
  Socket socket;
  std::atomic<bool> done = false;
  std::jthread thread;
};

struct Listener::Sockets {
  void acceptAll() {
    for (int fd; (fd = ::accept4(listening.fd, nullptr, nullptr, SOCK_CLOEXEC)) >= 0 ||
                 errno == EINTR || errno == ECONNABORTED;) {
      if (fd < 0) continue;
      connections.remove_if([](const Connection& old) { return old.done.load(); });
      Connection& connection = connections.emplace_back(fd);
      connection.thread = std::jthread([this, &connection] { serve(connection); });
    }
    for (const Connection& connection : connections) ::shutdown(connection.socket.fd, SHUT_RDWR);
  }

  void serve(Connection& connection) const {
    while (const auto message = receiveMessage<true>(connection.socket.fd)) {
      Request request{std::string(message->method_string()), std::string(message->target())};
      for (const auto& field : *message) {
        request.headers[toLower(std::string(field.name_string()))] = std::string(field.value());
      }
      request.body = message->body();
      const Response response = handler(request);
      if (response.status == 0) break;
      sendMessage(connection.socket.fd, fmt::format("HTTP/1.1 {} -", response.status),
                  response.headers, response.body);
    }
    ::shutdown(connection.socket.fd, SHUT_RDWR);
    connection.done = true;
  }

  std::function<Response(const Request&)> handler;
  Socket listening;
  sockaddr_in address = loopback(0);
  std::list<Connection> connections;
  std::jthread acceptor;
};

Listener::Listener(std::function<Response(const Request&)> handler)
    : sockets_(std::make_unique<Sockets>()) {
  sockets_->handler = std::move(handler);
  const int fd = sockets_->listening.fd;
  auto* address = reinterpret_cast<sockaddr*>(&sockets_->address);
  socklen_t size = sizeof sockets_->address;
  if (::bind(fd, address, size) || ::listen(fd, SOMAXCONN) || ::getsockname(fd, address, &size)) {
    throw std::system_error(errno, std::generic_category(), "the fake GitHub cannot listen");
  }
  sockets_->acceptor = std::jthread([sockets = sockets_.get()] { sockets->acceptAll(); });
}

Listener::~Listener() {
  ::shutdown(sockets_->listening.fd, SHUT_RDWR);
}

std::string Listener::url() const {
  return fmt::format("http://127.0.0.1:{}", ntohs(sockets_->address.sin_port));
}

Response post(const std::string& url, const Strings& headers, const std::string& body) {
  int port = 0;
  int pathStart = 0;
  if (std::sscanf(url.c_str(), "http://%*[^:/]:%d%n", &port, &pathStart) != 1) return {0};
  const Socket socket;
  const timeval patience{.tv_sec = 30};
  ::setsockopt(socket.fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  const sockaddr_in address = loopback(port);
  if (::connect(socket.fd, reinterpret_cast<const sockaddr*>(&address), sizeof address)) return {0};
  sendMessage(socket.fd,
              fmt::format("POST {} HTTP/1.1\r\nHost: 127.0.0.1:{}", url.substr(pathStart), port),
              headers, body);
  const auto message = receiveMessage<false>(socket.fd);
  if (!message) return {0};
  return {static_cast<int>(message->result_int()), message->body()};
}

std::string percentDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '%' && i + 2 < text.size()) {
      decoded += static_cast<char>(std::stoi(std::string(text.substr(i + 1, 2)), nullptr, 16));
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

Strings parseForm(std::string_view text) {
  Strings fields;
  for (const std::string_view field : split(text, '&')) {
    const size_t equals = field.find('=');
    if (equals == std::string_view::npos) continue;
    fields[percentDecode(field.substr(0, equals))] =
        percentDecode(replaceAll(field.substr(equals + 1), "+", " "));
  }
  return fields;
}

std::string lookUp(const Strings& values, const std::string& key) {
  const auto found = values.find(key);
  return found == values.end() ? "" : found->second;
}

}  // namespace benchwarmer::fake
