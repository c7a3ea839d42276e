#include "bot/web/pages/backfill.hpp"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <tuple>

#include "analysis/support/text.hpp"
#include "bot/requests/backfill.hpp"
#include "bot/routes/links.hpp"
#include "bot/routes/query.hpp"
#include "storage/system/lru_cache.hpp"

namespace benchwarmer::web {
namespace {

// Only decides whether the form is shown, so the answer may be a minute old.
bool seemsToHaveWriteAccess(const bot::RepositoryScope& scope, const std::string& login) try {
  static LruCache<std::tuple<int64_t, std::string, UnixTime>, bool> answers(1000);
  const std::tuple key{scope.repository.id, login, currentTime() / 60};
  if (const auto known = answers.find(key)) return *known;
  return *answers.insert(key, scope.mayWrite(login), 1);
} catch (const github::Error&) {
  return false;
}

// Another site can make a browser post a form here, but not with our origin in that header.
void requireOwnOrigin(const ServerSettings& settings, const http::IncomingRequest& request) {
  const std::string& url = settings.baseUrl;
  const std::string own = toLower(url.substr(0, url.size() - settings.rootPath().size()));
  const std::string& origin = request.header("origin");
  const char* usualPort = origin.starts_with("https:") ? ":443" : ":80";
  if (origin.empty() || (origin != own && origin + usualPort != own)) {
    throw http::Error(403, fmt::format("This form can be sent only from a page of {}.", url));
  }
}

http::Response startBackfill(const Site& site, const http::IncomingRequest& request) {
  requireOwnOrigin(site.services.settings, request);
  const RepositorySubject subject = requestedRepository(site, request);
  const std::string login = site.visitor(request).login;
  if (login.empty()) throw http::Error(403, "Sign in with GitHub to measure past commits.");
  const std::optional<size_t> count = countParameter({.queries = http::parseForm(request.body)},
                                                     "commits", bot::kMostBackfilledCommits);
  if (!count) throw http::Error(400, "Say how many commits to measure.");
  const auto start = [&](const bot::RepositoryScope& scope) {
    if (!scope.mayWrite(login)) {
      throw http::Error(403, "Only someone who may write to the repository can do this.");
    }
    bot::openBackfill(scope, *count, login);
  };
  try {
    if (!site.services.withRepository(subject.repository.githubId, start)) {
      throw http::Error(409, "The App is not installed on this repository.");
    }
  } catch (const github::Error& error) {
    throw http::Error(502, fmt::format("Nothing was started, as GitHub failed: {}", error.what()));
  }
  return http::redirectTo(subject.urls.home());
}

}  // namespace

Html backfillCard(const Site& site, const http::IncomingRequest& request,
                  const RepositorySubject& subject, bool historyIsEmpty) {
  const Repository& repository = subject.repository;
  const std::string login = site.visitor(request).login;
  std::optional<bot::BackfillProgress> progress;
  bool mayStart = false;
  const bool served =
      repository.installed &&
      site.services.withRepository(repository.githubId, [&](const bot::RepositoryScope& scope) {
        progress = bot::backfillProgress(scope);
        mayStart = !progress && !login.empty() && seemsToHaveWriteAccess(scope, login);
      });
  if (!progress && !mayStart && !historyIsEmpty) return {};
  const std::string action =
      fmt::format("{}/-/backfill/{}", site.services.settings.rootPath(), repository.fullName());
  const std::string command = fmt::format("benchwarmer backfill 30 --server {} --repository {}",
                                          serverUrl(site.services, request), repository.fullName());
  return fill(
      "backfill",
      {{"progress", progress ? fmt::format("{} asked for {} commits, and {} of them are done.",
                                           progress->requester, progress->commits, progress->done)
                             : ""},
       {"action", mayStart ? action : ""},
       {"most", std::to_string(bot::kMostBackfilledCommits)},
       {"asksToSignIn", served && !progress && !mayStart},
       {"command", served ? "" : command}});
}

void addBackfillRoute(const Site& site) {
  site.services.router.post("/-/backfill/:owner/:name",
                            std::bind_front(startBackfill, std::cref(site)));
}

}  // namespace benchwarmer::web
