#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/error.hpp"
#include "bot/routes/history_notes.hpp"
#include "bot/routes/one_method.hpp"
#include "bot/web/data/listings.hpp"

namespace benchwarmer::web {
namespace {

constexpr size_t kSparklineCommits = 30;

// One commit, of the whole project or of one module or declaration.
struct CommitRow {
  const HistoryPoint* point = nullptr;
  const Figures* measured = nullptr;
  const Figures* steady = nullptr;
  std::vector<std::string> notes;

  // These follow from the rows before.
  const HistoryPoint* previous = nullptr;  // The last that did not fail.
  std::optional<double> change;
  std::string note;
};

std::vector<CommitRow> newestFirst(std::vector<CommitRow> rows) {
  const CommitRow* last = nullptr;
  for (CommitRow& row : rows) {
    const StoredRun& run = row.point->run;
    if (last != nullptr && !run.partial) {
      row.previous = last->point;
      if (last->point->run.method != run.method) {
        row.notes.emplace_back("new method");
      } else {
        row.change = changeBetween(last->steady->heartbeats, row.steady->heartbeats);
      }
      row.notes.push_back(describeSpan(*row.point));
    }
    if (!run.partial) last = &row;
    std::erase(row.notes, "");
    row.note = fmt::to_string(fmt::join(row.notes, "; "));
  }
  std::ranges::reverse(rows);
  return rows;
}

// A time is shown in steady seconds, and the API has it as measured too.
template <typename Row, typename Measured, typename Steady>
void addFigureField(ListingOf<Row>& listing, Metric metric, std::string_view key,
                    std::string_view title, Shown shown, Measured measured, Steady steady) {
  const bool isTime = rowOf(metric).unit == MetricUnit::seconds;
  if (isTime) {
    listing.add(key, "", Unit::seconds, Shown::inApiOnly,
                [=](const Row& row) { return measured(row)[metric]; });
  }
  listing.add(fmt::format("{}{}", isTime ? "steady_" : "", key), title, unitOf(metric), shown,
              [=](const Row& row) { return steady(row)[metric]; });
}

Shown showingOfTotal(Metric metric) {
  return isHeadline(metric) ? Shown::always : Shown::inApiOnly;
}

enum class CommitFigures { totals, ofOneItem };

ListingOf<CommitRow> listingOfCommits(const RepositoryUrls& urls, std::vector<CommitRow> rows,
                                      CommitFigures figures) {
  using Row = CommitRow;
  ListingOf<Row> listing({"commit", "commits"}, newestFirst(std::move(rows)));
  listing
      .add("commit", "Commit", Unit::commit, Shown::always,
           [](const Row& row) { return Value(row.point->commit.sha); })
      .linkedTo([&urls](const Row& row) { return urls.step(row.previous, *row.point); })
      .add("title", "Title", Unit::text, Shown::always,
           [](const Row& row) { return Value(row.point->commit.title); })
      .styledAs([](const Row& row) { return report::Text{titleWithoutPull(row.point->commit)}; })
      .add("author", "Author", Unit::text, Shown::always,
           [](const Row& row) { return Value(row.point->commit.author); })
      .add("pull_request", "PR", Unit::pullRequest, Shown::always,
           [](const Row& row) { return ifPositive(row.point->commit.pullRequest); })
      .linkedTo([&urls](const Row& row) {
        return urls.onGitHub(fmt::format("/pull/{}", row.point->commit.pullRequest));
      })
      .add("committed_at", "Date", Unit::time, Shown::always,
           [](const Row& row) { return static_cast<double>(row.point->commit.committedAt); })
      .add("toolchain", "", Unit::text, Shown::inApiOnly,
           [](const Row& row) { return Value(row.point->run.toolchain); });
  const auto measured = [](const Row& row) { return *row.measured; };
  const auto steady = [](const Row& row) { return *row.steady; };
  for (const MetricRow& row : kMetrics) {
    const Metric metric = row.metric;
    if (figures == CommitFigures::totals) {
      addFigureField(listing, metric, row.totalKey, row.totalLabel, showingOfTotal(metric),
                     measured, steady);
    } else if (row.isOfModules()) {
      addFigureField(listing, metric, listKeyOf(metric), row.label, Shown::always, measured,
                     steady);
    }
    if (metric != Metric::heartbeats) continue;
    listing.add("heartbeats_change", "Change", Unit::change, Shown::always,
                [](const Row& commit) { return commit.change; });
  }
  listing
      .add("method", "", Unit::integer, Shown::inApiOnly,
           [](const Row& row) { return row.point->run.method; })
      .add("note", "Note", Unit::text, Shown::always,
           [](const Row& row) { return Value(row.note); });
  return listing;
}

std::string describeMove(const CostItem& from, const CostItem& to) {
  if (from == to) return "";
  if (from.declaration == to.declaration) {
    return fmt::format("moved from {} to {}", from.module, to.module);
  }
  return fmt::format("renamed from {}{} to {}", from.declaration,
                     from.module == to.module ? "" : " in " + from.module, to.declaration);
}

struct RepositoryRow {
  std::string name;
  std::string url;
  std::optional<double> measuredAt;
  Figures measured;
  Figures latest;
  std::string note;
  std::vector<double> trend;  // Heartbeats, or build time if the latest run has none.
};

RepositoryRow summariseRepository(const Site& site, const Repository& repository) {
  RepositoryRow row{repository.fullName(), RepositoryUrls(site, repository).home()};
  RunStore& store = site.services.store;
  const auto tip = store.historyWithFailures(repository, 1);
  if (!tip.empty() && tip.back().run.partial) row.note = "the latest commit failed";
  const auto history = store.history(repository, kSparklineCommits);
  if (history.empty()) return row;
  row.measuredAt = static_cast<double>(history.back().run.uploadedAt);
  row.measured = static_cast<const Figures&>(history.back().run.totals);
  row.latest = history.back().steady;
  for (const HistoryPoint& point : sinceMethodChanged(history)) {
    const Figures& totals = point.steady;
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
  for (const MetricRow& total : kMetrics) {
    addFigureField(
        listing, total.metric, total.totalKey, total.totalLabel, showingOfTotal(total.metric),
        [](const Row& row) { return row.measured; }, [](const Row& row) { return row.latest; });
  }
  return listing
      .add("measured_at", "Measured", Unit::time, Shown::always,
           [](const Row& row) { return row.measuredAt; })
      .add("note", "Note", Unit::text, Shown::always,
           [](const Row& row) { return Value(row.note); })
      .sortedBy("repository");
}

Listing commitListing(const RepositoryUrls& urls, std::span<const HistoryPoint> history) {
  std::vector<CommitRow> rows;
  rows.reserve(history.size());
  for (const HistoryPoint& point : history) {
    rows.push_back({&point, &point.run.totals, &point.steady, notesOnTotals(point)});
  }
  auto listing = listingOfCommits(urls, std::move(rows), CommitFigures::totals);
  for (const std::string& name : currentBenchmarks(history)) {
    listing.add("benchmark_seconds:" + name, "", Unit::seconds, Shown::inApiOnly,
                [=](const CommitRow& row) {
                  const auto& seconds = row.point->run.benchmarkSeconds;
                  return seconds.contains(name) ? Value(seconds.at(name)) : Value();
                });
  }
  return listing.sortedBy("");
}

Listing costListing(const RepositoryUrls& urls, std::span<const CostPoint> history) {
  std::vector<CommitRow> rows;
  rows.reserve(history.size());
  for (const CostPoint& point : history) {
    const CostItem& before = rows.empty() ? point.item : history[rows.size() - 1].item;
    rows.push_back({&point.at, &point, &point.steady, {describeMove(before, point.item)}});
  }
  return listingOfCommits(urls, std::move(rows), CommitFigures::ofOneItem).sortedBy("");
}

Listing runListing(const Site& site, const RepositorySubject& subject) {
  using Row = StoredRun;
  ListingOf<Row> listing({"run", "runs"},
                         site.services.store.recentRuns(subject.repository, SIZE_MAX));
  listing
      .add("commit", "Commit", Unit::commit, Shown::always,
           [](const Row& run) { return Value(run.commit); })
      .linkedTo([&](const Row& run) { return subject.urls.run(run); })
      .add("run", "Run", Unit::integer, Shown::always, [](const Row& run) { return run.number; })
      .add("trusted", "Default branch", Unit::flag, Shown::always,
           [](const Row& run) { return run.trusted; })
      .add("complete", "Complete", Unit::flag, Shown::always,
           [](const Row& run) { return !run.partial; })
      .add("uploaded_at", "Uploaded", Unit::time, Shown::always,
           [](const Row& run) { return static_cast<double>(run.uploadedAt); });
  for (const MetricRow& row : kMetrics) {
    listing.add(row.totalKey, row.totalLabel, unitOf(row.metric), showingOfTotal(row.metric),
                [metric = row.metric](const Row& run) { return run.totals[metric]; });
  }
  return listing
      .add("method", "", Unit::integer, Shown::inApiOnly, [](const Row& run) { return run.method; })
      .add("compared_with", "", Unit::commit, Shown::inApiOnly,
           [](const Row& run) { return Value(run.comparedWith); })
      .sortedBy("");
}

std::vector<std::string> currentBenchmarks(std::span<const HistoryPoint> history) {
  const auto latest = std::find_if(history.rbegin(), history.rend(),
                                   [](const HistoryPoint& point) { return !point.run.partial; });
  if (latest == history.rend()) return {};
  std::vector<std::string> names = latest->run.failedBenchmarks;
  for (const auto& entry : latest->run.benchmarkSeconds) names.push_back(entry.first);
  std::ranges::sort(names);
  return names;
}

std::vector<CostPoint> requestedCosts(const Site& site, const http::IncomingRequest& request,
                                      const Repository& repository) {
  if (request.query("module").empty()) throw InputError("A history needs the name of a module.");
  const std::string& declaration = request.query("declaration");
  auto costs = site.services.store.costHistory(repository, request.query("module"), declaration);
  for (CostPoint& cost : costs) {
    // Where a declaration has heartbeats, its seconds are only estimated from them.
    if (!declaration.empty() && cost.heartbeats) {
      cost.wallSeconds = cost.steady.wallSeconds = std::nullopt;
    }
  }
  return costs;
}

}  // namespace benchwarmer::web
