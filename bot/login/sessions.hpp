#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>

#include "bot/login/github_user.hpp"
#include "bot/routes/services.hpp"
#include "storage/system/lru_cache.hpp"

namespace benchwarmer {

inline constexpr UnixTime kSessionSeconds = UnixTime{8} * 3600;

// One browser's sign-in: with GitHub, or else with an upload token.
struct Session {
  std::unique_ptr<GitHubUser> user;
  const UploadToken* token = nullptr;
  std::atomic<UnixTime> expiresAt = currentTime() + kSessionSeconds;
};

// Who is signed in, and the cookies that say so. Safe from any thread.
class Sessions {
 public:
  explicit Sessions(const Services& services) : services_(services) {}

  // Null unless the request comes from a browser that is signed in.
  std::shared_ptr<Session> of(const http::IncomingRequest& request);

  // These give the answer to send: a redirect that sets or clears the cookie.
  http::Response open(std::shared_ptr<Session> session, std::string_view returnPath);
  http::Response close(const http::IncomingRequest& request);

  // The page to come back to after signing in, from `?next=` or else the referrer.
  std::string returnPathOf(const http::IncomingRequest& request) const;

  std::string cookie(const http::IncomingRequest& request, std::string_view purpose) const;
  void setCookie(http::Response& response, std::string_view purpose, std::string_view value,
                 UnixTime seconds) const;

 private:
  static constexpr size_t kMaxSessions = 10'000;

  bool usesHttps() const;
  std::string cookieName(std::string_view purpose) const;

  const Services& services_;
  LruCache<std::string, std::shared_ptr<Session>> byCookieHash_{kMaxSessions};
};

// The path itself if it stays on this server, or else the home page's.
std::string localPath(std::string_view path);

}  // namespace benchwarmer
