#pragma once

#include <deque>
#include <mutex>
#include <optional>

#include "bot/github/transport.hpp"

namespace benchwarmer::github {

// What one identity may still ask of GitHub. Thread-safe.
class RateLimit {
 public:
  explicit RateLimit(size_t writesPerMinute = SIZE_MAX) : writesPerMinute_(writesPerMinute) {}

  // Counts a call, or throws an Error that says when to come back.
  void admit(bool isWrite, UnixTime now = currentTime());

  // Learns from an answer. If it is a refusal for rate, returns when to come back.
  std::optional<UnixTime> observe(const HttpResponse& response, UnixTime now = currentTime());

 private:
  const size_t writesPerMinute_;
  std::mutex mutex_;
  std::deque<UnixTime> recentWrites_;
  UnixTime closedUntil_ = 0;
  int refusalsInARow_ = 0;
};

}  // namespace benchwarmer::github
