#include "tests/support/http_client.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include "analysis/support/text.hpp"

namespace benchwarmer::testing {
namespace {

size_t appendReceived(char* data, size_t, size_t size, void* body) {
  static_cast<std::string*>(body)->append(data, size);
  return size;
}

}  // namespace

HttpReply httpRequest(const std::string& method, const std::string& url, const Headers& headers,
                      const std::string& body) {
  CURL* curl = curl_easy_init();
  curl_slist* lines = nullptr;
  for (const auto& [name, value] : headers) {
    lines = curl_slist_append(lines, fmt::format("{}: {}", name, value).c_str());
  }
  HttpReply reply;
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt(curl, CURLOPT_PROXY, "");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, 300L);
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method.c_str());
  curl_easy_setopt(curl, CURLOPT_NOBODY, method == "HEAD" ? 1L : 0L);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, lines);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, appendReceived);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
  if (method == "POST" || !body.empty()) {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.data());
  }
  if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
    reply.body = curl_easy_strerror(code);
  } else {
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    reply.status = static_cast<int>(status);
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header)) != nullptr;) {
      std::string& value = reply.headers[toLower(header->name)];
      value.append(value.empty() ? "" : "\n").append(header->value);
    }
  }
  curl_slist_free_all(lines);
  curl_easy_cleanup(curl);
  return reply;
}

}  // namespace benchwarmer::testing
