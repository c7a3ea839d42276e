#include "bot/github/rate_limit.hpp"

#include <algorithm>

#include "analysis/support/text.hpp"

namespace benchwarmer::github {
namespace {

constexpr UnixTime kMinute = 60;
constexpr double kLongestWait = 3600;

// The wait that the headers ask for.
std::optional<double> statedWait(const HttpResponse& response, UnixTime now) {
  if (const auto seconds = parseNumber(response.header("retry-after"))) return seconds;
  const std::optional<double> reset = parseNumber(response.header("x-ratelimit-reset"));
  if (!reset || response.header("x-ratelimit-remaining") != "0") return std::nullopt;
  return *reset - static_cast<double>(now);
}

}  // namespace

void RateLimit::admit(bool isWrite, UnixTime now) {
  const std::lock_guard lock(mutex_);
  if (now < closedUntil_) throw Error("waiting for GitHub's rate limit", 429, closedUntil_);
  if (!isWrite) return;
  while (!recentWrites_.empty() && recentWrites_.front() + kMinute <= now) {
    recentWrites_.pop_front();
  }
  if (recentWrites_.size() >= writesPerMinute_) {
    // Until there is room for several, since a job that starts again may repeat its first write.
    const UnixTime roomAt = recentWrites_[recentWrites_.size() / 4] + kMinute;
    throw Error("spacing out writes to GitHub", 429, roomAt);
  }
  recentWrites_.push_back(now);
}

std::optional<UnixTime> RateLimit::observe(const HttpResponse& response, UnixTime now) {
  const std::lock_guard lock(mutex_);
  std::optional<double> wait = statedWait(response, now);
  const bool refused =
      response.status == 429 ||
      (response.status == 403 && (wait || response.body.find("rate limit") != std::string::npos));
  if (refused && !wait) wait = kMinute << std::min(refusalsInARow_, 6);
  refusalsInARow_ = refused ? refusalsInARow_ + 1 : 0;
  if (wait) {
    // The extra second stands for the part of this one that has passed.
    const auto seconds = static_cast<UnixTime>(std::clamp(*wait, 0.0, kLongestWait));
    closedUntil_ = std::max(closedUntil_, now + seconds + 1);
  }
  return refused ? std::optional(closedUntil_) : std::nullopt;
}

}  // namespace benchwarmer::github
