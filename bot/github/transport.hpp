#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "analysis/support/time.hpp"

namespace benchwarmer::github {

// A call that GitHub refused or did not answer. The message holds no secret.
class Error : public std::runtime_error {
 public:
  Error(const std::string& message, int code, std::optional<UnixTime> allowedAt = {})
      : std::runtime_error(message), status(code), retryAt(allowedAt) {}

  // Whether the same call may work later. If so, a write may have taken effect all the same.
  bool transient() const { return retryAt || status == 0 || status == 401 || status >= 500; }

  int status;                       // 0 if there was no answer.
  std::optional<UnixTime> retryAt;  // Set for a rate limit.
};

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  std::vector<std::string> headers;  // "Name: value"
  std::string body;
};

struct HttpResponse {
  int status = 0;
  std::map<std::string, std::string> headers;  // Names are in lower case.
  std::string body;

  // Empty if it is absent.
  std::string header(const std::string& name) const;
};

// One exchange, following no redirect. Throws Error only if no whole answer comes in time.
HttpResponse exchange(const HttpRequest& request);

}  // namespace benchwarmer::github
