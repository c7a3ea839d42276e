#include "bot/web/view/urls.hpp"

#include <fmt/format.h>

#include "analysis/support/text.hpp"

namespace benchwarmer::web {

std::string rootPath(const Site& site) {
  const std::string& url = site.services.settings.baseUrl;
  const size_t slash = url.find('/', std::string_view("https://").size());
  return slash == std::string::npos ? "" : url.substr(slash);
}

std::string queryString(const http::Fields& fields) {
  std::string query;
  for (const auto& [name, value] : fields) {
    if (value.empty()) continue;
    query += query.empty() ? '?' : '&';
    query += percentEncode(name) + "=" + percentEncode(value);
  }
  return query;
}

std::string changedQuery(const http::Request& request, const http::Fields& changes) {
  http::Fields fields = changes;
  fields.insert(request.queries.begin(), request.queries.end());
  const std::string query = queryString(fields);
  return query.empty() ? "?" : query;
}

RepositoryUrls::RepositoryUrls(const Site& site, const Repository& repository)
    : home_(rootPath(site) + "/" + repository.fullName()),
      api_(rootPath(site) + "/-/api/repositories/" + repository.fullName()),
      github_(site.services.settings.githubWebUrl + "/" + repository.fullName()) {}

std::string RepositoryUrls::run(std::string_view commit, const http::Fields& query) const {
  return fmt::format("{}/{}{}", home_, commit, queryString(query));
}

std::string RepositoryUrls::comparison(std::string_view base, std::string_view head) const {
  return run(head, {{"base", std::string(base)}});
}

std::string RepositoryUrls::history(std::string_view module, std::string_view declaration) const {
  return home_ + "/history" +
         queryString({{"module", std::string(module)}, {"declaration", std::string(declaration)}});
}

std::string RepositoryUrls::api(std::string_view path) const {
  return api_ + std::string(path);
}

std::string RepositoryUrls::onGitHub(std::string_view path) const {
  return github_ + std::string(path);
}

std::string RepositoryUrls::source(std::string_view commit, std::string_view path, int line) const {
  // A browser would resolve ".." in an artifact's path, and leave the repository.
  if (path.empty() || ("/" + std::string(path)).find("/../") != std::string::npos) return "";
  return fmt::format("{}/blob/{}/{}{}", github_, commit, percentEncode(path, "/"),
                     line > 0 ? fmt::format("#L{}", line) : "");
}

}  // namespace benchwarmer::web
