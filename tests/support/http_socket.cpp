#include "tests/support/http_socket.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <system_error>
#include <utility>

namespace benchwarmer::testing {

HttpSocket::HttpSocket(int port) : descriptor_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const int on = 1;
  const timeval patience{.tv_sec = 120};
  setsockopt(descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    const int cause = errno;
    close(descriptor_);
    throw std::system_error(cause, std::generic_category(), "cannot connect");
  }
}

HttpSocket::~HttpSocket() {
  close(descriptor_);
}

bool HttpSocket::send(std::string_view bytes) const {
  return ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

bool HttpSocket::receiveMore() {
  std::array<char, 65536> buffer;
  const ssize_t size = recv(descriptor_, buffer.data(), buffer.size(), 0);
  if (size > 0) input_.append(buffer.data(), size);
  return size > 0;
}

HttpReply HttpSocket::receive() {
  constexpr std::string_view kLength = "Content-Length: ";
  size_t headEnd = 0;
  while ((headEnd = input_.find("\r\n\r\n")) == std::string::npos) {
    if (!receiveMore()) return {};
  }
  const size_t lengthAt = input_.find(kLength);
  const size_t length =
      lengthAt < headEnd ? std::strtoul(&input_[lengthAt + kLength.size()], nullptr, 10) : 0;
  while (input_.size() < headEnd + 4 + length) {
    if (!receiveMore()) return {};
  }
  HttpReply reply{.status = std::stoi(input_.substr(9, 3)),
                  .body = input_.substr(headEnd + 4, length)};
  input_.erase(0, headEnd + 4 + length);
  return reply;
}

std::string HttpSocket::receiveUntilClosed() {
  while (receiveMore()) {
  }
  return std::exchange(input_, "");
}

std::string requestHead(std::string_view method, std::string_view target,
                        std::string_view headers) {
  return fmt::format("{} {} HTTP/1.1\r\nHost: test\r\n{}\r\n", method, target, headers);
}

}  // namespace benchwarmer::testing
