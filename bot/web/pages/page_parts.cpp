#include "bot/web/pages/page_parts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/units.hpp"
#include "bot/routes/history_notes.hpp"
#include "bot/routes/links.hpp"
#include "bot/routes/query.hpp"

namespace benchwarmer::web {
namespace {

constexpr size_t kMostReportRows = 1000;

}  // namespace

std::string viewUrl(const http::IncomingRequest& request, std::string_view view,
                    http::Fields more) {
  http::IncomingRequest runs;
  for (const char* name : {"base", "base_run", "floor", "run", "threshold"}) {
    runs.queries[name] = request.query(name);
  }
  more["view"] = view;
  return changedQuery(runs, more);
}

std::vector<Link> viewTabs(const http::IncomingRequest& request,
                           const std::vector<PageView>& views) {
  std::vector<Link> tabs;
  bool known = false;
  for (const PageView& view : views) {
    const bool current = request.query("view") == view.name;
    if (view.isEmpty && !current) continue;
    tabs.push_back({view.title, viewUrl(request, view.name), current});
    known = known || current;
  }
  if (!known) throw http::Error(404, "This page has no such view.");
  return tabs;
}

std::string titleWithCount(std::string_view title, size_t count) {
  return fmt::format("{} ({})", title, report::formatCount(static_cast<double>(count)));
}

PageView viewIfAny(const char* name, std::string_view title, size_t count) {
  return {name, titleWithCount(title, count), count == 0};
}

report::Text describeCommit(const RepositoryUrls& urls, const CommitFacts& commit) {
  report::Text text = {
      report::code(report::shortSha(commit.sha), urls.onGitHub("/commit/" + commit.sha))};
  if (!commit.title.empty()) text.emplace_back(" " + titleWithoutPull(commit));
  if (commit.pullRequest > 0) {
    text.emplace_back(" · ");
    text.push_back(report::link(fmt::format("#{}", commit.pullRequest),
                                urls.onGitHub(fmt::format("/pull/{}", commit.pullRequest))));
  }
  if (!commit.author.empty()) text.emplace_back(" · " + commit.author);
  return text;
}

report::Options embeddedReportOptions(const Site& site, const http::IncomingRequest& request,
                                      const Repository& repository, const StoredRun& run) {
  report::Options options{.links = reportLinks(site.services, repository, run),
                          .headLabel = "Head"};
  options.links.details.clear();
  options.links.perfetto.clear();
  // A posted report may be read by more people than this page, and so may lack the link.
  if (options.links.profiles.empty() && !site.services.settings.baseUrl.empty()) {
    options.links.profiles = RepositoryUrls(site, repository).run(run, {}, "/profiler/");
  }
  options.maxRows = countParameter(request, "rows", kMostReportRows).value_or(options.maxRows);
  return options;
}

MoreRows moreRowsIn(const http::IncomingRequest& request) {
  return [&request](const report::Table& table, const std::string& anchor) {
    if (!table.list.empty()) return viewUrl(request, table.list);
    if (table.rows.size() >= kMostReportRows) return std::string();
    const size_t rows = std::min(table.rows.size() + table.omittedRows, kMostReportRows);
    return viewUrl(request, "", {{"rows", std::to_string(rows)}}) + anchor;
  };
}

}  // namespace benchwarmer::web
