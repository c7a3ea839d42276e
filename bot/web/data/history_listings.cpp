#include "analysis/support/error.hpp"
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

// `at` gives a point's HistoryPoint.
template <typename Point, typename At>
void addCommitFields(ListingOf<Step<Point>>& listing, const RepositoryUrls& urls, At at) {
  using Row = Step<Point>;
  const auto facts = [at](const Row& row) -> const CommitFacts& { return at(*row.point).commit; };
  listing
      .add("commit", "Commit", Unit::commit, Shown::always,
           [=](const Row& row) { return Value(facts(row).sha); })
      .linkedTo([=, &urls](const Row& row) {
        return urls.comparison(row.previous ? at(*row.previous).commit.sha : "", facts(row).sha);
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

// `cost` gives a point's heartbeats.
template <typename Point, typename Cost>
void addHeartbeatFields(ListingOf<Step<Point>>& listing, Cost cost) {
  using Row = Step<Point>;
  listing
      .add("heartbeats", "Heartbeats", Unit::count, Shown::always,
           [=](const Row& row) { return cost(*row.point); })
      .add("heartbeats_change", "Change", Unit::change, Shown::always, [=](const Row& row) {
        return row.previous ? changeBetween(cost(*row.previous), cost(*row.point)) : std::nullopt;
      });
}

// `totals` gives a row's Totals.
template <typename Row, typename TotalsOf>
void addBuildFields(ListingOf<Row>& listing, TotalsOf totals) {
  listing
      .add("build_seconds", "Build time", Unit::seconds, Shown::onWideScreens,
           [=](const Row& row) { return totals(row).wallSeconds; })
      .add("longest_path_seconds", "Longest path", Unit::seconds, Shown::onWideScreens,
           [=](const Row& row) { return totals(row).longestPathSeconds; })
      .add("peak_memory_bytes", "Memory", Unit::bytes, Shown::onWideScreens,
           [=](const Row& row) { return totals(row).peakMemoryBytes; });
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
  for (const HistoryPoint& point : history) {
    const Totals& totals = point.run.totals;
    if (const auto cost = row.latest.heartbeats ? totals.heartbeats : totals.wallSeconds) {
      row.trend.push_back(*cost);
    }
  }
  return row;
}

}  // namespace

Listing repositoryListing(const Site& site, const http::Request& request) {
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
      .withTrend([](const Row& row) { return row.trend; })
      .add("heartbeats", "Heartbeats", Unit::count, Shown::onWideScreens,
           [](const Row& row) { return row.latest.heartbeats; });
  addBuildFields(listing, [](const Row& row) -> const Totals& { return row.latest; });
  return listing
      .add("measured_at", "Measured", Unit::time, Shown::onWideScreens,
           [](const Row& row) { return row.measuredAt; })
      .sortedBy("repository");
}

Listing commitListing(const RepositoryUrls& urls, std::span<const HistoryPoint> history) {
  using Row = Step<HistoryPoint>;
  ListingOf<Row> listing({"commit", "commits"}, newestFirst(history));
  addCommitFields(listing, urls, [](const HistoryPoint& at) -> const HistoryPoint& { return at; });
  addHeartbeatFields(listing, [](const HistoryPoint& at) { return at.run.totals.heartbeats; });
  addBuildFields(listing, [](const Row& row) -> const Totals& { return row.point->run.totals; });
  for (const std::string& name : currentBenchmarks(history)) {
    listing.add(("benchmark_seconds:" + name).c_str(), "", Unit::seconds, Shown::inApiOnly,
                [=](const Row& row) { return benchmarkSecondsAt(*row.point, name); });
  }
  return listing.sortedBy("");
}

Listing costListing(const RepositoryUrls& urls, std::span<const CostPoint> history) {
  using Row = Step<CostPoint>;
  ListingOf<Row> listing({"commit", "commits"}, newestFirst(history));
  addCommitFields(listing, urls,
                  [](const CostPoint& cost) -> const HistoryPoint& { return cost.at; });
  addHeartbeatFields(listing, [](const CostPoint& cost) { return cost.heartbeats; });
  return listing
      .add("seconds", "Time", Unit::seconds, Shown::onWideScreens,
           [](const Row& row) { return row.point->seconds; })
      .add("cpu_seconds", "CPU time", Unit::seconds, Shown::onWideScreens,
           [](const Row& row) { return row.point->cpuSeconds; })
      .add("peak_memory_bytes", "Memory", Unit::bytes, Shown::onWideScreens,
           [](const Row& row) { return row.point->peakMemoryBytes; })
      .sortedBy("");
}

Listing runListing(const Site& site, const RepositorySubject& subject) {
  using Row = StoredRun;
  ListingOf<Row> listing({"run", "runs"},
                         site.services.store.recentRuns(subject.repository, kRecentRuns));
  listing
      .add("commit", "Commit", Unit::commit, Shown::always,
           [](const Row& run) { return Value(run.commit); })
      .linkedTo([&](const Row& run) {
        return subject.urls.run(run.commit, {{"run", std::to_string(run.number)}});
      })
      .add("run", "Run", Unit::integer, Shown::onWideScreens,
           [](const Row& run) { return run.number; })
      .add("trusted", "Default branch", Unit::flag, Shown::always,
           [](const Row& run) { return run.trusted; })
      .add("complete", "Complete", Unit::flag, Shown::onWideScreens,
           [](const Row& run) { return !run.partial; })
      .add("uploaded_at", "Uploaded", Unit::time, Shown::onWideScreens,
           [](const Row& run) { return static_cast<double>(run.uploadedAt); })
      .add("heartbeats", "Heartbeats", Unit::count, Shown::always,
           [](const Row& run) { return run.totals.heartbeats; });
  addBuildFields(listing, [](const Row& run) -> const Totals& { return run.totals; });
  return listing.sortedBy("");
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

std::vector<CostPoint> requestedCosts(const Site& site, const http::Request& request,
                                      const Repository& repository) {
  if (request.query("module").empty()) throw InputError("A history needs the name of a module.");
  const std::string& declaration = request.query("declaration");
  auto costs = site.services.store.costHistory(repository, request.query("module"), declaration);
  for (CostPoint& cost : costs) {
    // Where a declaration has heartbeats, its seconds are only estimated from them.
    if (!declaration.empty() && cost.heartbeats) cost.seconds.reset();
  }
  return costs;
}

}  // namespace benchwarmer::web
