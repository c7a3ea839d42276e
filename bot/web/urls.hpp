#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/report/document.hpp"
#include "bot/web/site.hpp"

namespace benchwarmer::web {

// "?a=1&b=2", leaving out empty values.
std::string queryString(const http::Fields& fields);

// The request's own query, with some values replaced.
std::string changedQuery(const http::IncomingRequest& request, const http::Fields& changes);

// A name that would swell a page gets no link: empty if the URL is longer than real names make it.
std::string unlessOverlong(std::string url);

// Those of the links, as words and URL, that have a URL, with dots between them.
report::Text linksInARow(const std::vector<std::pair<std::string, std::string>>& links);

// Where one repository's pages are.
class RepositoryUrls {
 public:
  RepositoryUrls(const Site& site, const Repository& repository);

  const std::string& home() const { return home_; }
  std::string run(std::string_view commit, const http::Fields& query = {}) const;
  // Of this very run. `below` is a path such as "/artifact".
  std::string run(const StoredRun& stored, const http::Fields& query = {},
                  std::string_view below = "") const;
  std::string module(const StoredRun& stored, std::string_view name) const;
  std::string comparison(std::string_view base, std::string_view head) const;
  // Of these very runs.
  std::string comparison(const StoredRun& base, const StoredRun& head,
                         http::Fields query = {}) const;
  // A commit's comparison with the one before, or its own page if the two cannot be compared. Empty
  // if only its totals are left.
  std::string step(const HistoryPoint* previous, const HistoryPoint& point) const;
  std::string history(std::string_view module, std::string_view declaration = "") const;
  std::string api(std::string_view path) const;
  // Of one of the lists of a run, as in api("runs", stored, "modules").
  std::string api(std::string_view kind, const StoredRun& stored, std::string_view list) const;
  std::string onGitHub(std::string_view path = "") const;
  std::string sourceRoot(std::string_view commit) const;
  std::string source(std::string_view commit, std::string_view path, int line = 0) const;

 private:
  Repository repository_;
  std::string home_;
  std::string api_;
  std::string github_;
};

}  // namespace benchwarmer::web
