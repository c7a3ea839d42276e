#include "bot/github/transport.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <memory>

#include "analysis/support/text.hpp"

namespace benchwarmer::github {
namespace {

constexpr long kConnectSeconds = 10;
constexpr long kExchangeSeconds = 30;
constexpr size_t kMaxAnswerBytes = 64 << 20;

size_t keepBody(char* data, size_t, size_t size, void* response) {
  std::string& body = static_cast<HttpResponse*>(response)->body;
  if (body.size() + size > kMaxAnswerBytes) return 0;
  body.append(data, size);
  return size;
}

void readHeaders(CURL* handle, HttpResponse& response) {
  curl_header* header = nullptr;
  while ((header = curl_easy_nextheader(handle, CURLH_HEADER, -1, header)) != nullptr) {
    response.headers[toLower(header->name)] = header->value;
  }
}

// One handle a thread, so that connections are kept.
CURL* threadHandle() {
  thread_local const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle = [] {
    [[maybe_unused]] static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
    return std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>(curl_easy_init(), curl_easy_cleanup);
  }();
  curl_easy_reset(handle.get());
  return handle.get();
}

}  // namespace

std::string HttpResponse::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

HttpResponse exchange(const HttpRequest& request) {
  CURL* handle = threadHandle();
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(nullptr, "Expect:"), curl_slist_free_all);
  for (const std::string& header : request.headers) {
    curl_slist_append(headers.get(), header.c_str());
  }
  HttpResponse response;
  curl_easy_setopt(handle, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "benchwarmer/" BENCHWARMER_VERSION);
  curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  curl_easy_setopt(handle, CURLOPT_TIMEOUT, kExchangeSeconds);
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, keepBody);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &response);
  if (request.method == "POST" || !request.body.empty()) {
    curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request.body.c_str());
    // libcurl silently sends a request again if a reused connection drops, repeating the write.
    curl_easy_setopt(handle, CURLOPT_FRESH_CONNECT, 1L);
  }
  if (const CURLcode code = curl_easy_perform(handle); code != CURLE_OK) {
    throw Error(fmt::format("GitHub did not answer: {}", curl_easy_strerror(code)), 0);
  }
  long status = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  response.status = static_cast<int>(status);
  readHeaders(handle, response);
  return response;
}

}  // namespace benchwarmer::github
