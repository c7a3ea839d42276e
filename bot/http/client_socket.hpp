#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include <string_view>

namespace benchwarmer::http {

using Instant = std::chrono::steady_clock::time_point;

inline Instant instantNow() {
  return std::chrono::steady_clock::now();
}

// The client hung up, or has stopped reading.
struct ClientGone : std::exception {};

// A connected socket that Pistache owns. A client has `timeout` in hand, which waiting spends and
// each byte earns back: a steady transfer may take any time, while a trickle may not.
class ClientSocket {
 public:
  ClientSocket(int descriptor, std::chrono::milliseconds timeout,
               const std::atomic<Instant>& stoppingSince)
      : descriptor_(descriptor),
        timeout_(timeout),
        patience_(timeout),
        stoppingSince_(stoppingSince) {}

  // These two never wait. Like the rest, they throw ClientGone.
  bool receiveAvailable(std::string& input);
  void sendWhatFits(std::string_view& bytes);

  // Throws http::Error if the client takes too long.
  void receive(std::string& input);
  void send(std::string_view bytes);

  // Closing with input unread would reset the connection, and could destroy our answer on its way.
  void finishSending();

  // Wakes Pistache, which then closes the descriptor.
  void shutDown() const;

 private:
  bool waitFor(short events);
  void earn(size_t bytes);

  int descriptor_;
  std::chrono::steady_clock::duration timeout_;
  std::chrono::steady_clock::duration patience_;
  const std::atomic<Instant>& stoppingSince_;  // Instant::max() until the server is told to stop.
};

}  // namespace benchwarmer::http
