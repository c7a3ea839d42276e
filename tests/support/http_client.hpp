#pragma once

#include <map>
#include <string>

namespace benchwarmer::testing {

using Headers = std::map<std::string, std::string>;

struct HttpReply {
  int status = 0;   // 0 if no answer came; `body` then says why.
  Headers headers;  // Names in lower case. Repeated ones are joined by line ends.
  std::string body;
};

// Follows no redirect and uses no proxy.
HttpReply httpRequest(const std::string& method, const std::string& url,
                      const Headers& headers = {}, const std::string& body = "");

inline HttpReply httpGet(const std::string& url, const Headers& headers = {}) {
  return httpRequest("GET", url, headers);
}

inline Headers bearer(const std::string& token) {
  return {{"Authorization", "Bearer " + token}};
}

}  // namespace benchwarmer::testing
