#include "bot/http/message.hpp"

#include <curl/curl.h>

#include <memory>

#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::http {
namespace {

const std::string& fieldOrEmpty(const Fields& fields, std::string_view name) {
  static const std::string kEmpty;
  const auto found = fields.find(name);
  return found == fields.end() ? kEmpty : found->second;
}

}  // namespace

const std::string& IncomingRequest::header(std::string_view lowerCaseName) const {
  return fieldOrEmpty(headers, lowerCaseName);
}

const std::string& IncomingRequest::parameter(std::string_view name) const {
  return fieldOrEmpty(parameters, name);
}

const std::string& IncomingRequest::query(std::string_view name) const {
  return fieldOrEmpty(queries, name);
}

std::string IncomingRequest::cookie(std::string_view name) const {
  for (std::string_view pair : split(header("cookie"), ';')) {
    pair = trim(pair);
    if (consumePrefix(pair, name) && consumePrefix(pair, "=")) return std::string(pair);
  }
  return "";
}

std::string IncomingRequest::bearerToken() const {
  constexpr std::string_view kScheme = "bearer ";
  const std::string_view value = header("authorization");
  if (toLower(value.substr(0, kScheme.size())) != kScheme) return "";
  return std::string(trim(value.substr(kScheme.size())));
}

Response textResponse(int status, std::string text) {
  return {status, "text/plain; charset=utf-8", std::move(text)};
}

Response jsonResponse(std::string json, int status) {
  return {status, "application/json", std::move(json)};
}

Response errorResponse(int status, std::string_view cause) {
  json::Writer out;
  Response response =
      jsonResponse(out.beginObject().field("error", cause).endObject().str(), status);
  response.cause = cause;
  if (status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

Response redirectTo(std::string url) {
  return {.status = 302, .headers = {{"Location", std::move(url)}}};
}

Response notFound() {
  return errorResponse(404, "not found");
}

std::string percentDecode(std::string_view text) {
  if (text.empty()) return "";
  int size = 0;
  const std::unique_ptr<char, void (*)(void*)> decoded(
      curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), curl_free);
  return {decoded.get(), static_cast<size_t>(size)};
}

Fields parseForm(std::string_view text) {
  constexpr size_t kMaxFormFields = 100;
  const auto decode = [](std::string_view part) {
    return percentDecode(replaceAll(part, "+", " "));
  };
  Fields fields;
  while (!text.empty() && fields.size() < kMaxFormFields) {
    const std::string_view pair = text.substr(0, text.find('&'));
    const std::string_view name = pair.substr(0, pair.find('='));
    fields.emplace(decode(name), decode(pair.substr(std::min(name.size() + 1, pair.size()))));
    text.remove_prefix(std::min(pair.size() + 1, text.size()));
  }
  return fields;
}

}  // namespace benchwarmer::http
