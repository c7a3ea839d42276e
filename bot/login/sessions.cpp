#include "bot/login/sessions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/text.hpp"
#include "bot/routes/links.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer {

// Browsers read "//host" and "/\host" as other sites.
std::string localPath(std::string_view path) {
  constexpr size_t kMaxReturnPathBytes = 1200;
  const bool printable = std::ranges::all_of(path, [](char c) {
    const auto byte = static_cast<unsigned char>(c);
    return byte > ' ' && byte < 0x7F && byte != '\\';
  });
  const bool isLocal = printable && path.starts_with('/') && !path.starts_with("//");
  return std::string(isLocal && path.size() <= kMaxReturnPathBytes ? path : "/");
}

std::shared_ptr<Session> Sessions::of(const http::IncomingRequest& request) {
  const auto found = byCookieHash_.find(sha256(cookie(request, "session")));
  if (!found) return nullptr;
  const Session& session = **found;
  const bool revoked = session.user && session.user->isRevoked();
  return !revoked && currentTime() < session.expiresAt ? *found : nullptr;
}

http::Response Sessions::open(std::shared_ptr<Session> session, std::string_view returnPath) {
  const std::string id = randomToken();
  byCookieHash_.insert(sha256(id), std::move(session), 1);
  auto response = http::redirectTo(services_.settings.rootPath() + localPath(returnPath));
  setCookie(response, "session", id, kSessionSeconds);
  return response;
}

http::Response Sessions::close(const http::IncomingRequest& request) {
  auto response = http::redirectTo(services_.settings.rootPath() + "/");
  if (const auto session = of(request)) {
    session->expiresAt = 0;
    setCookie(response, "session", "", 0);
  }
  return response;
}

// The pages' own link has no `next`, so that a 404 reads the same at every address.
std::string Sessions::returnPathOf(const http::IncomingRequest& request) const {
  if (!request.query("next").empty()) return localPath(request.query("next"));
  std::string_view referrer = request.header("referer");
  const bool isOurPage = consumePrefix(referrer, serverUrl(services_, request)) &&
                         !referrer.starts_with("/-/login") && !referrer.starts_with("/-/setup");
  return localPath(isOurPage ? referrer : "");
}

std::string Sessions::cookie(const http::IncomingRequest& request, std::string_view purpose) const {
  return request.cookie(cookieName(purpose));
}

void Sessions::setCookie(http::Response& response, std::string_view purpose, std::string_view value,
                         UnixTime seconds) const {
  response.headers.emplace_back(
      "Set-Cookie",
      fmt::format("{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Lax{}", cookieName(purpose), value,
                  seconds, usesHttps() ? "; Secure" : ""));
}

bool Sessions::usesHttps() const {
  return services_.settings.baseUrl.starts_with("https://");
}

// The prefix keeps other hosts of the domain from planting the cookie.
std::string Sessions::cookieName(std::string_view purpose) const {
  return fmt::format("{}benchwarmer_{}", usesHttps() ? "__Host-" : "", purpose);
}

}  // namespace benchwarmer
