#include "bot/http/wire.hpp"

#include <fmt/format.h>

// Beast 1.74 asserts that a last chunk has five bytes at hand, which a body of no chunks need not.
#define BOOST_DISABLE_ASSERTS
#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>

#include "analysis/support/text.hpp"

namespace benchwarmer::http {

namespace beast = boost::beast;

class RequestParser::Beast : public beast::http::basic_parser<true> {
 public:
  Beast() {
    header_limit(2 * kMaxHeadBytes);
    body_limit(UINT64_MAX);
  }

  // Returns the number of bytes used.
  size_t feed(std::string_view input) {
    beast::error_code error;
    const size_t used = put(boost::asio::const_buffer(input.data(), input.size()), error);
    if (error && error != beast::http::error::need_more) {
      throw Error(400, "malformed request: " + error.message());
    }
    return used;
  }

  IncomingRequest request;
  size_t headBytes = 0;
  const BodySink* sink = nullptr;

 private:
  using Text = beast::string_view;
  using Code = beast::error_code;

  void on_request_impl(beast::http::verb, Text method, Text target, int, Code&) override {
    request.method = std::string(method);
    request.target = std::string(target);
  }

  void on_field_impl(beast::http::field field, Text name, Text value, Code&) override {
    if (sink != nullptr) return;  // A trailer.
    std::string& joined = request.headers[toLower({name.data(), name.size()})];
    if (!joined.empty()) joined += field == beast::http::field::cookie ? "; " : ", ";
    joined.append(value.data(), value.size());
  }

  size_t on_body_impl(Text body, Code&) override {
    (*sink)({body.data(), body.size()});
    return body.size();
  }

  size_t on_chunk_body_impl(uint64_t, Text body, Code& code) override {
    return on_body_impl(body, code);
  }

  void on_response_impl(int, Text, int, Code&) override {}
  void on_header_impl(Code&) override {}
  void on_body_init_impl(const boost::optional<uint64_t>&, Code&) override {}
  void on_chunk_header_impl(uint64_t, Text, Code&) override {}
  void on_finish_impl(Code&) override {}
};

RequestParser::RequestParser() : beast_(std::make_unique<Beast>()) {}

RequestParser::~RequestParser() = default;

bool RequestParser::readHead(std::string& input) {
  if (input.empty()) return false;
  const size_t allowed = kMaxHeadBytes - beast_->headBytes;
  const bool atLimit = input.size() >= allowed;
  const size_t used = beast_->feed(std::string_view(input).substr(0, allowed));
  beast_->headBytes += used;
  input.erase(0, used);
  if (!beast_->is_header_done()) {
    if (!atLimit) return false;
    throw Error(431, fmt::format("the request's head is over {} KB", kMaxHeadBytes >> 10));
  }
  if (request().headers.contains("transfer-encoding") && !beast_->chunked()) {
    throw Error(400, "the only transfer encoding understood is chunked");
  }
  return true;
}

bool RequestParser::readBody(std::string& input, const BodySink& sink) {
  beast_->sink = &sink;
  std::string_view rest = input;
  for (size_t used = 1; used > 0 && !rest.empty() && !finished(); rest.remove_prefix(used)) {
    used = beast_->feed(rest);
  }
  input.erase(0, input.size() - rest.size());
  if (!finished() && input.size() > kMaxHeadBytes) throw Error(400, "a chunk's header is too long");
  return finished();
}

IncomingRequest& RequestParser::request() {
  return beast_->request;
}

bool RequestParser::begun() const {
  return beast_->got_some();
}

bool RequestParser::finished() const {
  return beast_->is_done();
}

bool RequestParser::keepsAlive() const {
  return beast_->keep_alive();
}

std::optional<uint64_t> RequestParser::declaredLength() const {
  const auto length = beast_->content_length();
  return length ? std::optional(*length) : std::nullopt;
}

std::string formatResponseHead(const Response& response, uint64_t bodyBytes) {
  const auto reason = beast::http::obsolete_reason(beast::http::int_to_status(response.status));
  std::string head = fmt::format("HTTP/1.1 {} {}\r\n", response.status, std::string(reason));
  const auto add = [&](std::string_view name, std::string_view value) {
    // A line end in a value would begin a header of someone else's choosing.
    value = value.substr(0, value.find_first_of("\r\n\0", 0, 3));
    head.append(name).append(": ").append(value).append("\r\n");
  };
  if (!response.contentType.empty()) add("Content-Type", response.contentType);
  if (response.status != 204) add("Content-Length", std::to_string(bodyBytes));
  add("X-Content-Type-Options", "nosniff");
  bool saysHowToCache = false;
  for (const auto& [name, value] : response.headers) {
    add(name, value);
    saysHowToCache |= toLower(name) == "cache-control";
  }
  if (!saysHowToCache) add("Cache-Control", "no-store");
  return head + "\r\n";
}

}  // namespace benchwarmer::http
