#include "bot/posting/weekly_issue.hpp"

#include <fmt/format.h>

#include <utility>

#include "analysis/support/text.hpp"
#include "bot/posting/comments.hpp"
#include "bot/posting/wording.hpp"

namespace benchwarmer::bot {

void postWeeklyIssue(const RepositoryScope& scope, const Request& request,
                     const std::string& markdown) {
  const std::string marker = markerOf(request.origin);
  const std::string anyWeek = marker.substr(0, marker.find(request.origin)) + kWeeklyOriginPrefix;
  const std::string creator = percentEncode(scope.bot.app.refreshProfile().botLogin);
  bool found = false;
  std::vector<int64_t> outdated;
  scope.api.forEach(scope.path("/issues?state=all&creator=" + creator), "", [&](json::View issue) {
    const std::string body = issue["body"].stringOr();
    if (!isOwnPost(scope, issue) || !body.starts_with(anyWeek)) return;
    // Markers sort by date.
    const bool earlier = body < marker && request.hasReport();
    const bool twin = body.starts_with(marker) && std::exchange(found, true);
    if ((earlier || twin) && issue["state"].view() == "open") {
      outdated.push_back(issue["number"].integer());
    }
  });
  if (!found) {
    json::Writer issue;
    issue.beginObject().field("title", wording::weeklyTitle(request.asked.at));
    scope.api.post(scope.path("/issues"),
                   issue.field("body", marker + "\n" + markdown).endObject().str());
  }
  for (const int64_t number : outdated) {
    scope.api.patch(scope.path(fmt::format("/issues/{}", number)), R"({"state":"closed"})");
  }
}

}  // namespace benchwarmer::bot
