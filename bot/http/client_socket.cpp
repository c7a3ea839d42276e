#include "bot/http/client_socket.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>

#include "bot/http/message.hpp"

namespace benchwarmer::http {
namespace {

using namespace std::chrono_literals;

constexpr auto kEarnedPerByte = 1ms;
constexpr auto kShortPatience = 2s;  // While the server stops, and after the last answer.
constexpr auto kMaxDrain = 30s;
constexpr int kPollMilliseconds = 250;

}  // namespace

bool ClientSocket::receiveAvailable(std::string& input) {
  std::array<char, 65536> buffer;
  const ssize_t size = recv(descriptor_, buffer.data(), buffer.size(), MSG_DONTWAIT);
  if (size < 0 && errno == EAGAIN) return false;
  if (size <= 0) throw ClientGone();
  input.append(buffer.data(), size);
  earn(size);
  return true;
}

void ClientSocket::sendWhatFits(std::string_view& bytes) {
  const ssize_t size = ::send(descriptor_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (size < 0 && errno == EAGAIN) return;
  if (size < 0) throw ClientGone();
  bytes.remove_prefix(size);
  earn(size);
}

void ClientSocket::receive(std::string& input) {
  while (!receiveAvailable(input)) {
    if (!waitFor(POLLIN)) throw Error(408, "the request's body came too slowly");
  }
}

void ClientSocket::send(std::string_view bytes) {
  for (sendWhatFits(bytes); !bytes.empty(); sendWhatFits(bytes)) {
    if (!waitFor(POLLOUT)) throw ClientGone();
  }
}

void ClientSocket::finishSending() {
  shutdown(descriptor_, SHUT_WR);
  patience_ = timeout_ = kShortPatience;
  std::string discarded;
  for (const Instant end = instantNow() + kMaxDrain; instantNow() < end; discarded.clear()) {
    if (!receiveAvailable(discarded) && !waitFor(POLLIN)) return;
  }
}

void ClientSocket::shutDown() const {
  shutdown(descriptor_, SHUT_RDWR);
}

bool ClientSocket::waitFor(short events) {
  pollfd watched{.fd = descriptor_, .events = events};
  while (patience_ > 0s) {
    const Instant began = instantNow();
    if (began - kMaxDrain > stoppingSince_.load()) return false;
    if (began > stoppingSince_.load() && patience_ > kShortPatience) patience_ = kShortPatience;
    const bool ready = poll(&watched, 1, kPollMilliseconds) > 0;
    patience_ -= instantNow() - began;
    if (ready) return true;
  }
  return false;
}

void ClientSocket::earn(size_t bytes) {
  patience_ = std::min(timeout_, patience_ + static_cast<int64_t>(bytes) * kEarnedPerByte);
}

}  // namespace benchwarmer::http
