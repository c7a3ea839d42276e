#include "bot/web/urls.hpp"

#include <fmt/format.h>

#include "analysis/report/tables.hpp"
#include "analysis/support/text.hpp"
#include "bot/routes/run_address.hpp"

namespace benchwarmer::web {

std::string queryString(const http::Fields& fields) {
  std::string query;
  for (const auto& [name, value] : fields) {
    if (value.empty()) continue;
    query += query.empty() ? '?' : '&';
    query += percentEncode(name) + "=" + percentEncode(value);
  }
  return query;
}

std::string changedQuery(const http::IncomingRequest& request, const http::Fields& changes) {
  http::Fields fields = changes;
  fields.insert(request.queries.begin(), request.queries.end());
  const std::string query = queryString(fields);
  return query.empty() ? "?" : query;
}

std::string unlessOverlong(std::string url) {
  constexpr size_t kMaxUrlBytes = 1000;
  if (url.size() > kMaxUrlBytes) url.clear();
  return url;
}

report::Text linksInARow(const std::vector<std::pair<std::string, std::string>>& links) {
  report::Text text;
  for (const auto& [words, url] : links) {
    if (url.empty()) continue;
    if (!text.empty()) text.emplace_back(" · ");
    text.push_back(report::link(words, url));
  }
  return text;
}

RepositoryUrls::RepositoryUrls(const Site& site, const Repository& repository)
    : repository_(repository),
      home_(site.services.settings.rootPath() + "/" + repository.fullName()),
      api_(site.services.settings.rootPath() + "/-/api/repositories/" + repository.fullName()),
      github_(site.services.settings.githubWebUrl + "/" + repository.fullName()) {}

std::string RepositoryUrls::run(std::string_view commit, const http::Fields& query) const {
  return fmt::format("{}/{}{}", home_, commit, queryString(query));
}

std::string RepositoryUrls::run(const StoredRun& stored, const http::Fields& query,
                                std::string_view below) const {
  return run(lastingName(repository_, stored).append(below), query);
}

std::string RepositoryUrls::step(const HistoryPoint* previous, const HistoryPoint& point) const {
  if (point.run.thinned) return "";
  const bool comparable =
      previous != nullptr && !previous->run.thinned && previous->run.method == point.run.method;
  return comparison(comparable ? previous->commit.sha : "", point.commit.sha);
}

std::string RepositoryUrls::comparison(std::string_view base, std::string_view head) const {
  return run(head, {{"base", std::string(base)}});
}

std::string RepositoryUrls::comparison(const StoredRun& base, const StoredRun& head,
                                       http::Fields query) const {
  query["base"] = numberedName(base);
  return run(head, query);
}

std::string RepositoryUrls::module(const StoredRun& stored, std::string_view name) const {
  return run(stored, {{"module", std::string(name)}, {"view", "declarations"}});
}

std::string RepositoryUrls::history(std::string_view module, std::string_view declaration) const {
  return home_ + "/history" +
         queryString({{"module", std::string(module)}, {"declaration", std::string(declaration)}});
}

std::string RepositoryUrls::api(std::string_view path) const {
  return api_ + std::string(path);
}

std::string RepositoryUrls::api(std::string_view kind, const StoredRun& stored,
                                std::string_view list) const {
  return fmt::format("{}/{}/{}/{}", api_, kind, lastingName(repository_, stored), list);
}

std::string RepositoryUrls::onGitHub(std::string_view path) const {
  return github_ + std::string(path);
}

std::string RepositoryUrls::sourceRoot(std::string_view commit) const {
  return fmt::format("{}/blob/{}/", github_, commit);
}

std::string RepositoryUrls::source(std::string_view commit, std::string_view path, int line) const {
  return report::sourceUrl(sourceRoot(commit), path, line);
}

}  // namespace benchwarmer::web
