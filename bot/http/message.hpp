#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace benchwarmer::http {

using Fields = std::map<std::string, std::string, std::less<>>;

// Lookups give an empty string for what is missing.
struct IncomingRequest {
  const std::string& header(std::string_view lowerCaseName) const;
  const std::string& parameter(std::string_view name) const;  // Of the route, without its colon.
  const std::string& query(std::string_view name) const;
  std::string cookie(std::string_view name) const;
  std::string bearerToken() const;

  std::string id;      // In each log line, and in the reply's X-Request-Id.
  std::string method;  // HEAD is routed as GET.
  std::string target;  // The path and query as they were sent.
  Fields headers;
  Fields parameters;  // Percent-decoded, like the next.
  Fields queries;
  std::string body;

  // Only on a route that streams: asks the client for the body, and hands it over piece by piece.
  std::function<void(const std::function<void(std::string_view)>&)> streamBody;
};

struct Response {
  int status = 200;
  std::string contentType;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
  std::filesystem::path file;  // If set, it is sent in place of `body`.
  std::string cause;           // Of an errorResponse().
};

Response textResponse(int status, std::string text);
Response jsonResponse(std::string json, int status = 200);
Response errorResponse(int status, std::string_view cause);  // {"error": cause}
Response redirectTo(std::string url);

// The one answer for what does not exist and for what the client may not see.
Response notFound();

// Thrown by a handler, it becomes an errorResponse(). So do InputError (400) and LimitError (413).
// Any other exception is logged, and the client is told only its request's id.
class Error : public std::runtime_error {
 public:
  Error(int status, const std::string& cause) : std::runtime_error(cause), status(status) {}
  int status;
};

std::string percentDecode(std::string_view text);

// A query string, or the body of a form.
Fields parseForm(std::string_view text);

}  // namespace benchwarmer::http
