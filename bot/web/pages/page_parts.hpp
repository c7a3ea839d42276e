#pragma once

#include <string>
#include <vector>

#include "analysis/report/reports.hpp"
#include "bot/web/data/subjects.hpp"
#include "bot/web/view/page.hpp"
#include "bot/web/view/report_html.hpp"

// What several pages have in common.
namespace benchwarmer::web {

struct PageView {
  const char* name;  // In `?view=`. Empty for the first.
  std::string title;
  bool isEmpty = false;  // Then it has a tab only while it is shown.
};

// Another view of the runs being looked at, as a query.
std::string viewUrl(const http::IncomingRequest& request, std::string_view view,
                    http::Fields more = {});

// Tabs that keep the runs being looked at. Throws http::Error if `?view=` names none of them.
std::vector<Link> viewTabs(const http::IncomingRequest& request,
                           const std::vector<PageView>& views);

// "Modules 218"
std::string titleWithCount(std::string_view title, size_t count);

// For a list that most projects have nothing in.
PageView viewIfAny(const char* name, std::string_view title, size_t count);

// Its SHA, title and pull request, linked to GitHub.
report::Text describeCommit(const RepositoryUrls& urls, const CommitFacts& commit);

// For a report that sits inside a page.
report::Options embeddedReportOptions(const Site& site, const http::IncomingRequest& request,
                                      const Repository& repository, const StoredRun& run);

// A table that one of the page's views holds in full leads there, and any other to `?rows=`.
MoreRows moreRowsIn(const http::IncomingRequest& request);

}  // namespace benchwarmer::web
