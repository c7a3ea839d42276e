#pragma once

#include <memory>
#include <string>

#include "bot/routes/run_address.hpp"
#include "bot/routes/workroom.hpp"
#include "bot/web/site.hpp"
#include "bot/web/urls.hpp"

// What a request is about. These throw http::Error 404 for what is missing or may not be read.
namespace benchwarmer::web {

struct RepositorySubject {
  Repository repository;
  RepositoryUrls urls;
};

// These two hold a turn in the workroom, so a request may have only one of them at a time.
struct RunSubject {
  std::unique_ptr<WorkTurn> turn;
  StoredRun stored;
  std::shared_ptr<const Artifact> artifact;
};

struct ComparisonSubject {
  std::unique_ptr<WorkTurn> turn;
  StoredRun base;
  StoredRun head;
  std::shared_ptr<const ComparedRuns> runs;

  const Comparison& comparison() const { return runs->comparison; }
};

// From the route's `owner` and `name`.
RepositorySubject requestedRepository(const Site& site, const http::IncomingRequest& request);

// From the route's `commit`, which may be abbreviated, and the query's `run`.
RunSubject requestedRun(const Site& site, const http::IncomingRequest& request,
                        const Repository& repository);

// The requested run against the query's `base` and `base_run`.
ComparisonSubject requestedComparison(const Site& site, const http::IncomingRequest& request,
                                      const Repository& repository);

const Module& requestedModule(const Run& run, std::string_view name);

// What a person typed or picked, with the full SHA of a measured commit.
RunAddress withMeasuredCommit(const Site& site, const Repository& repository, RunAddress address);

}  // namespace benchwarmer::web
