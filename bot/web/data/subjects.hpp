#pragma once

#include <memory>
#include <string>

#include "analysis/comparison/comparison.hpp"
#include "bot/web/site.hpp"
#include "bot/web/urls.hpp"

// What a request is about. These throw http::Error 404 for what is missing or may not be read.
namespace benchwarmer::web {

struct RepositorySubject {
  Repository repository;
  RepositoryUrls urls;
};

struct RunSubject {
  StoredRun stored;
  std::shared_ptr<const Artifact> artifact;
};

struct ComparisonSubject {
  RunSubject base;
  RunSubject head;
  std::shared_ptr<const Comparison> comparison;
};

// From the route's `owner` and `name`.
RepositorySubject requestedRepository(const Site& site, const http::Request& request);

// From the route's `commit`, which may be abbreviated, and the query's `run`.
RunSubject requestedRun(const Site& site, const http::Request& request,
                        const Repository& repository);

// The requested run against the query's `base` and `base_run`.
ComparisonSubject requestedComparison(const Site& site, const http::Request& request,
                                      const Repository& repository);

// The full SHA of a measured commit, from what a person typed.
std::string measuredCommit(const Site& site, const Repository& repository, std::string_view typed);

}  // namespace benchwarmer::web
