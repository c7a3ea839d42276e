#pragma once

#include <string>
#include <string_view>

#include "bot/web/site.hpp"

namespace benchwarmer::web {

// "?a=1&b=2", leaving out empty values.
std::string queryString(const http::Fields& fields);

// The request's own query, with some values replaced.
std::string changedQuery(const http::Request& request, const http::Fields& changes);

// Where one repository's pages are.
class RepositoryUrls {
 public:
  RepositoryUrls(const Site& site, const Repository& repository);

  const std::string& home() const { return home_; }
  std::string run(std::string_view commit, const http::Fields& query = {}) const;
  // The run's own page if there is no base.
  std::string comparison(std::string_view base, std::string_view head) const;
  std::string history(std::string_view module, std::string_view declaration = "") const;
  std::string api(std::string_view path) const;
  std::string onGitHub(std::string_view path = "") const;
  std::string source(std::string_view commit, std::string_view path, int line = 0) const;

 private:
  std::string home_;
  std::string api_;
  std::string github_;
};

}  // namespace benchwarmer::web
