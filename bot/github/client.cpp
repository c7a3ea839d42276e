#include "bot/github/client.hpp"

#include <fmt/format.h>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::github {
namespace {

constexpr int kMaxRedirects = 5;

json::Document parseAnswer(const HttpResponse& response) {
  try {
    return json::Document(response.body.empty() ? "null" : std::string_view(response.body));
  } catch (const InputError& error) {
    throw Error(fmt::format("GitHub's answer is not JSON: {}", error.what()), 0);
  }
}

std::string reasonGiven(const HttpResponse& response) {
  try {
    return shorten(json::Document(response.body)["message"].string(), 500);
  } catch (const InputError&) {
    return "no reason given";
  }
}

// The target of `<url>; rel="next"` in a Link header.
std::string nextPageUrl(const std::string& links) {
  const size_t relation = links.find(R"(rel="next")");
  if (relation == std::string::npos) return "";
  const size_t start = links.rfind('<', relation) + 1;
  return links.substr(start, links.find('>', start) - start);
}

}  // namespace

Client::Client(std::string apiUrl, const std::string& token)
    : Client(
          std::move(apiUrl), [token](const std::string&) { return token; },
          std::make_shared<RateLimit>()) {}

Client::Client(std::string apiUrl, TokenSource tokens, std::shared_ptr<RateLimit> limit)
    : apiUrl_(std::move(apiUrl)), tokens_(std::move(tokens)), limit_(std::move(limit)) {}

json::Document Client::get(const std::string& path) const {
  return parseAnswer(call("GET", apiUrl_ + path, ""));
}

std::optional<json::Document> Client::find(const std::string& path) const {
  try {
    return get(path);
  } catch (const Error& error) {
    if (error.status == 404) return std::nullopt;
    throw;
  }
}

json::Document Client::post(const std::string& path, const std::string& body) const {
  return parseAnswer(call("POST", apiUrl_ + path, body));
}

json::Document Client::patch(const std::string& path, const std::string& body) const {
  return parseAnswer(call("PATCH", apiUrl_ + path, body));
}

void Client::remove(const std::string& path) const {
  call("DELETE", apiUrl_ + path, "");
}

void Client::forEach(const std::string& path, std::string_view member,
                     const std::function<void(json::View)>& visit) const {
  forEachWhile(path, member, [&](json::View item) {
    visit(item);
    return true;
  });
}

void Client::forEachWhile(const std::string& path, std::string_view member,
                          const std::function<bool(json::View)>& visit) const {
  const char separator = path.find('?') == std::string::npos ? '?' : '&';
  std::string url = fmt::format("{}{}{}per_page=100", apiUrl_, path, separator);
  while (!url.empty()) {
    const HttpResponse response = call("GET", url, "");
    const json::Document page = parseAnswer(response);
    for (const json::View item : (member.empty() ? page.root() : page[member]).items()) {
      if (!visit(item)) return;
    }
    url = nextPageUrl(response.header("link"));
  }
}

HttpResponse Client::call(const std::string& method, std::string url,
                          const std::string& body) const {
  limit_->admit(method != "GET");
  const std::string token = tokens_("");
  for (int redirects = 0; redirects <= kMaxRedirects; ++redirects) {
    if (!url.starts_with(apiUrl_ + "/")) throw Error("GitHub pointed outside its API", 400);
    HttpResponse response = callOnce(method, url, body, token);
    if (response.status == 401) {
      const std::string renewed = tokens_(token);
      if (renewed != token) response = callOnce(method, url, body, renewed);
    }
    const std::optional<UnixTime> retryAt = limit_->observe(response);
    if (response.status / 100 == 2) return response;
    if (response.status / 100 != 3) {
      throw Error(fmt::format("GitHub answered {}: {}", response.status, reasonGiven(response)),
                  response.status, retryAt);
    }
    url = response.header("location");
  }
  throw Error("GitHub redirected too often", 400);
}

HttpResponse Client::callOnce(const std::string& method, const std::string& url,
                              const std::string& body, const std::string& token) const {
  HttpRequest request{method,
                      url,
                      {"Accept: application/vnd.github+json", "Content-Type: application/json",
                       "X-GitHub-Api-Version: 2022-11-28"},
                      body};
  if (!token.empty()) request.headers.push_back("Authorization: Bearer " + token);
  return exchange(request);
}

}  // namespace benchwarmer::github
