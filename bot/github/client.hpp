#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "analysis/support/json.hpp"
#include "bot/github/rate_limit.hpp"
#include "bot/github/transport.hpp"

namespace benchwarmer::github {

// GitHub's REST API, as one identity. Paths start with a slash and are already escaped. Calls
// follow redirects within the API, never sleep, and throw Error unless the answer is a success.
// Copies share a rate limit, and any thread may use one.
class Client {
 public:
  // Gives a bearer token other than `refused`, if it can.
  using TokenSource = std::function<std::string(const std::string& refused)>;

  // With a user's token, or none.
  explicit Client(std::string apiUrl, const std::string& token = "");
  Client(std::string apiUrl, TokenSource tokens, std::shared_ptr<RateLimit> limit);

  json::Document get(const std::string& path) const;
  std::optional<json::Document> find(const std::string& path) const;  // Nothing for a 404.

  // An answer with no body reads as null.
  json::Document post(const std::string& path, const std::string& body = "") const;
  json::Document patch(const std::string& path, const std::string& body) const;
  void remove(const std::string& path) const;

  // Visits a list page by page. `member` names the list where GitHub wraps it in an object.
  void forEach(const std::string& path, std::string_view member,
               const std::function<void(json::View)>& visit) const;
  // The same, until `visit` returns false.
  void forEachWhile(const std::string& path, std::string_view member,
                    const std::function<bool(json::View)>& visit) const;

 private:
  HttpResponse call(const std::string& method, std::string url, const std::string& body) const;
  HttpResponse callOnce(const std::string& method, const std::string& url, const std::string& body,
                        const std::string& token) const;

  std::string apiUrl_;
  TokenSource tokens_;
  std::shared_ptr<RateLimit> limit_;
};

}  // namespace benchwarmer::github
