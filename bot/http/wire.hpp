#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "bot/http/message.hpp"

// HTTP/1.1 as bytes.
namespace benchwarmer::http {

inline constexpr size_t kMaxHeadBytes = 16 << 10;

using BodySink = std::function<void(std::string_view)>;

// Reads one request from input that may be cut anywhere. Both readers drop what they have used from
// the front of `input`, say whether their part is complete, and throw http::Error.
class RequestParser {
 public:
  RequestParser();
  ~RequestParser();

  bool readHead(std::string& input);
  bool readBody(std::string& input, const BodySink& sink);

  IncomingRequest& request();
  bool begun() const;
  bool finished() const;
  bool keepsAlive() const;
  std::optional<uint64_t> declaredLength() const;

 private:
  class Beast;
  std::unique_ptr<Beast> beast_;
};

std::string formatResponseHead(const Response& response, uint64_t bodyBytes);

}  // namespace benchwarmer::http
