#include <functional>

#include "analysis/support/error.hpp"
#include "bot/routes/one_method.hpp"
#include "bot/web/data/listings.hpp"

namespace benchwarmer::web {
namespace {

constexpr size_t kSparklineCommits = 30;
constexpr size_t kRecentRuns = 2000;

template <typename Point>
struct Step {
  const Point* point;
  const Point* previous;  // Null for the first.
};

template <typename Point>
std::vector<Step<Point>> newestFirst(std::span<const Point> history) {
  std::vector<Step<Point>> steps;
  for (size_t i = history.size(); i-- > 0;) {
    steps.push_back({&history[i], i > 0 ? &history[i - 1] : nullptr});
  }
  return steps;
}

template <typename Point, typename At>
bool changesMethod(const Step<Point>& step, At at) {
  return step.previous && at(*step.previous).run.method != at(*step.point).run.method;
}

// `at` gives a point's HistoryPoint.
template <typename Point, typename At>
void addCommitFields(ListingOf<Step<Point>>& listing, const RepositoryUrls& urls, At at) {
  using Row = Step<Point>;
  const auto facts = [at](const Row& row) -> const CommitFacts& { return at(*row.point).commit; };
  listing
      .add("commit", "Commit", Unit::commit, Shown::always,
           [=](const Row& row) { return Value(facts(row).sha); })
      .linkedTo([=, &urls](const Row& row) {
        return urls.step(row.previous ? &at(*row.previous) : nullptr, at(*row.point));
      })
      .add("title", "Title", Unit::text, Shown::always,
           [=](const Row& row) { return Value(facts(row).title); })
      .add("pull_request", "", Unit::integer, Shown::inApiOnly,
           [=](const Row& row) {
             return facts(row).pullRequest > 0 ? Value(facts(row).pullRequest) : Value();
           })
      .add("committed_at", "Date", Unit::time, Shown::onWideScreens,
           [=](const Row& row) { return static_cast<double>(facts(row).committedAt); })
      .add("toolchain", "", Unit::text, Shown::inApiOnly,
           [=](const Row& row) { return Value(at(*row.point).run.toolchain); });
}

// `at` gives a point's HistoryPoint, and `cost` its heartbeats.
template <typename Point, typename At, typename Cost>
void addChangeField(ListingOf<Step<Point>>& listing, At at, Cost cost) {
  listing.add("heartbeats_change", "Change", Unit::change, Shown::always,
              [=](const Step<Point>& row) -> std::optional<double> {
                if (!row.previous || changesMethod(row, at)) return std::nullopt;
                return changeBetween(cost(*row.previous), cost(*row.point));
              });
}

template <typename Point, typename At>
void addMethodFields(ListingOf<Step<Point>>& listing, At at) {
  using Row = Step<Point>;
  listing
      .add("method", "", Unit::integer, Shown::inApiOnly,
           [=](const Row& row) { return at(*row.point).run.method; })
      .add("note", "Note", Unit::text, Shown::always,
           [=](const Row& row) { return changesMethod(row, at) ? "new method" : ""; });
}

// `totals` gives a row's Totals. `afterHeartbeats` may add a field.
template <typename Row, typename TotalsOf>
void addTotalFields(
    ListingOf<Row>& listing, Shown heartbeats, TotalsOf totals,
    const std::function<void()>& afterHeartbeats = [] {}) {
  for (const MetricRow& row : kMetrics) {
    const Metric metric = row.metric;
    const Shown usually = isHeadline(metric) ? Shown::onWideScreens : Shown::inApiOnly;
    listing.add(row.totalKey, row.totalLabel, unitOf(metric),
                metric == Metric::heartbeats ? heartbeats : usually,
                [=](const Row& run) { return totals(run)[metric]; });
    if (metric == Metric::heartbeats) afterHeartbeats();
  }
}

struct RepositoryRow {
  std::string name;
  std::string url;
  std::optional<double> measuredAt;
  Totals latest;
  std::vector<double> trend;  // Heartbeats, or build time if the latest run has none.
};

RepositoryRow summariseRepository(const Site& site, const Repository& repository) {
  RepositoryRow row{repository.fullName(), RepositoryUrls(site, repository).home()};
  const auto history = site.services.store.history(repository, kSparklineCommits);
  if (history.empty()) return row;
  row.measuredAt = static_cast<double>(history.back().run.uploadedAt);
  row.latest = history.back().run.totals;
  for (const HistoryPoint& point : sinceMethodChanged(history)) {
    const Totals& totals = point.run.totals;
    if (const auto cost = row.latest.heartbeats ? totals.heartbeats : totals.wallSeconds) {
      row.trend.push_back(*cost);
    }
  }
  return row;
}

}  // namespace

Listing repositoryListing(const Site& site, const http::IncomingRequest& request) {
  using Row = RepositoryRow;
  std::vector<Row> rows;
  for (const Repository& repository : site.services.store.repositoriesWithRuns()) {
    if (site.services.access.mayRead(request, repository)) {
      rows.push_back(summariseRepository(site, repository));
    }
  }
  ListingOf<Row> listing({"repository", "repositories"}, std::move(rows));
  listing
      .add("repository", "Repository", Unit::text, Shown::always,
           [](const Row& row) { return Value(row.name); })
      .linkedTo([](const Row& row) { return row.url; })
      .add("recent_change", "Last 30 commits", Unit::change, Shown::always,
           [](const Row& row) {
             if (row.trend.size() < 2 || !row.latest.heartbeats) return Value();
             return Value(changeBetween(row.trend.front(), row.trend.back()));
           })
      .withTrend([](const Row& row) { return row.trend; });
  addTotalFields(listing, Shown::onWideScreens,
                 [](const Row& row) -> const Totals& { return row.latest; });
  return listing
      .add("measured_at", "Measured", Unit::time, Shown::onWideScreens,
           [](const Row& row) { return row.measuredAt; })
      .sortedBy("repository");
}

Listing commitListing(const RepositoryUrls& urls, std::span<const HistoryPoint> history) {
  using Row = Step<HistoryPoint>;
  ListingOf<Row> listing({"commit", "commits"}, newestFirst(history));
  const auto at = [](const HistoryPoint& point) -> const HistoryPoint& { return point; };
  const auto cost = [](const HistoryPoint& point) { return point.run.totals.heartbeats; };
  addCommitFields(listing, urls, at);
  addTotalFields(
      listing, Shown::always, [](const Row& row) -> const Totals& { return row.point->run.totals; },
      [&] { addChangeField(listing, at, cost); });
  addMethodFields(listing, at);
  for (const std::string& name : currentBenchmarks(history)) {
    listing.add("benchmark_seconds:" + name, "", Unit::seconds, Shown::inApiOnly,
                [=](const Row& row) { return benchmarkSecondsAt(*row.point, name); });
  }
  return listing.sortedBy("");
}

Listing costListing(const RepositoryUrls& urls, std::span<const CostPoint> history) {
  using Row = Step<CostPoint>;
  ListingOf<Row> listing({"commit", "commits"}, newestFirst(history));
  const auto at = [](const CostPoint& point) -> const HistoryPoint& { return point.at; };
  addCommitFields(listing, urls, at);
  for (const MetricRow& row : kMetrics) {
    if (!row.isOfModules()) continue;
    const Metric metric = row.metric;
    listing.add(listKeyOf(metric), row.label, unitOf(metric),
                metric == Metric::heartbeats ? Shown::always : Shown::onWideScreens,
                [metric](const Row& step) { return (*step.point)[metric]; });
    if (metric != Metric::heartbeats) continue;
    addChangeField(listing, at, [](const CostPoint& point) { return point.heartbeats; });
  }
  addMethodFields(listing, at);
  return listing.sortedBy("");
}

Listing runListing(const Site& site, const RepositorySubject& subject) {
  using Row = StoredRun;
  ListingOf<Row> listing({"run", "runs"},
                         site.services.store.recentRuns(subject.repository, kRecentRuns));
  listing
      .add("commit", "Commit", Unit::commit, Shown::always,
           [](const Row& run) { return Value(run.commit); })
      .linkedTo([&](const Row& run) { return subject.urls.run(run); })
      .add("run", "Run", Unit::integer, Shown::onWideScreens,
           [](const Row& run) { return run.number; })
      .add("trusted", "Default branch", Unit::flag, Shown::always,
           [](const Row& run) { return run.trusted; })
      .add("complete", "Complete", Unit::flag, Shown::onWideScreens,
           [](const Row& run) { return !run.partial; })
      .add("uploaded_at", "Uploaded", Unit::time, Shown::onWideScreens,
           [](const Row& run) { return static_cast<double>(run.uploadedAt); });
  addTotalFields(listing, Shown::always,
                 [](const Row& run) -> const Totals& { return run.totals; });
  return listing
      .add("method", "", Unit::integer, Shown::inApiOnly, [](const Row& run) { return run.method; })
      .add("compared_with", "", Unit::commit, Shown::inApiOnly,
           [](const Row& run) { return Value(run.comparedWith); })
      .sortedBy("");
}

std::vector<std::string> currentBenchmarks(std::span<const HistoryPoint> history) {
  std::vector<std::string> names;
  if (history.empty()) return names;
  for (const auto& entry : history.back().run.benchmarkSeconds) names.push_back(entry.first);
  return names;
}

std::optional<double> benchmarkSecondsAt(const HistoryPoint& point, const std::string& name) {
  const auto found = point.run.benchmarkSeconds.find(name);
  if (found == point.run.benchmarkSeconds.end()) return std::nullopt;
  return found->second;
}

std::vector<CostPoint> requestedCosts(const Site& site, const http::IncomingRequest& request,
                                      const Repository& repository) {
  if (request.query("module").empty()) throw InputError("A history needs the name of a module.");
  const std::string& declaration = request.query("declaration");
  auto costs = site.services.store.costHistory(repository, request.query("module"), declaration);
  for (CostPoint& cost : costs) {
    // Where a declaration has heartbeats, its seconds are only estimated from them.
    if (!declaration.empty() && cost.heartbeats) cost.wallSeconds.reset();
  }
  return costs;
}

}  // namespace benchwarmer::web
