#pragma once

#include <span>

#include "analysis/statistics/relative_change.hpp"
#include "bot/web/data/listing.hpp"
#include "bot/web/data/subjects.hpp"

// Every table of the pages and the API. A listing points into its arguments, which must outlive it.
namespace benchwarmer::web {

// Those that the visitor may see.
Listing repositoryListing(const Site& site, const http::IncomingRequest& request);

// These three put the newest first.
Listing commitListing(const RepositoryUrls& urls, std::span<const HistoryPoint> history);
Listing costListing(const RepositoryUrls& urls, std::span<const CostPoint> history);
Listing runListing(const Site& site, const RepositorySubject& subject);

Listing moduleListing(const RepositoryUrls& urls, const RunSubject& subject);
// Of compiling C and linking.
Listing stepListing(const RepositoryUrls& urls, const RunSubject& subject);
Listing linterListing(const RunSubject& subject);
// Of one module, if it is named.
Listing declarationListing(const RepositoryUrls& urls, const RunSubject& subject,
                           std::string_view module);

// `view` is "findings", "notices", "modules", "steps" or "code".
Listing comparisonListing(std::string_view view, const RepositoryUrls& urls,
                          const ComparisonSubject& subject);

// Whether it is of a Lean module, and not of compiling C or linking.
bool isOfModule(const ModuleChange& change);

// The names of the declared benchmarks that the latest commit has.
std::vector<std::string> currentBenchmarks(std::span<const HistoryPoint> history);
std::optional<double> benchmarkSecondsAt(const HistoryPoint& point, const std::string& name);

// From the query's `module` and `declaration`.
std::vector<CostPoint> requestedCosts(const Site& site, const http::IncomingRequest& request,
                                      const Repository& repository);

// Relative; nothing unless both were measured and the base is not zero.
inline std::optional<double> changeBetween(std::optional<double> base, std::optional<double> head) {
  if (!base || !head || *base == 0) return std::nullopt;
  return relativeChange(*base, *head);
}

}  // namespace benchwarmer::web
