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

// `list` is "modules", "declarations", "linters", "path", "steps" for compiling C and linking, or
// "parts" for all that adds up to one module's cost. `module` may also narrow down declarations.
Listing listingOfRun(std::string_view list, const RepositoryUrls& urls, const RunSubject& subject,
                     std::string_view module);

// The steps of a chain of imports in `run`, in the order in which they are built.
Listing pathListing(const RepositoryUrls& urls, const StoredRun& stored, const Run& run,
                    const BuildPath& path);

// `view` is "findings", "notices", "modules", "steps", "code" or "path".
Listing comparisonListing(std::string_view view, const RepositoryUrls& urls,
                          const ComparisonSubject& subject);

Listing findingListing(const RepositoryUrls& urls, const ComparisonSubject& subject);

// The comparison's source view at that place. Empty if its module was not traced.
std::string tracedLinesUrl(const RepositoryUrls& urls, const ComparisonSubject& subject,
                           const Location& place);

// What the App was asked to measure, the newest first.
Listing requestListing(const Site& site, const RepositorySubject& subject);
const char* nameOf(RequestSummary::State state);

// Whether it is of a Lean module, and not of compiling C or linking.
bool isOfModule(const ModuleChange& change);

// The names of the declared benchmarks that the latest commit to build has, failed ones too.
std::vector<std::string> currentBenchmarks(std::span<const HistoryPoint> history);

// From the query's `module` and `declaration`.
std::vector<CostPoint> requestedCosts(const Site& site, const http::IncomingRequest& request,
                                      const Repository& repository);

// Relative; nothing unless both were measured and the base is not zero.
inline std::optional<double> changeBetween(std::optional<double> base, std::optional<double> head) {
  if (!base || !head || *base == 0) return std::nullopt;
  return relativeChange(*base, *head);
}

}  // namespace benchwarmer::web
