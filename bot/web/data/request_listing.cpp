#include <fmt/format.h>

#include <string>

#include "bot/web/data/listings.hpp"

namespace benchwarmer::web {
namespace {

std::string reportUrl(const RepositoryUrls& urls, const RequestSummary& request) {
  if (request.headRun == 0) return "";
  const std::string base =
      request.baseRun == 0 ? "" : fmt::format("{}.{}", request.base, request.baseRun);
  return urls.run(fmt::format("{}.{}", request.head, request.headRun), {{"base", base}});
}

}  // namespace

const char* nameOf(RequestSummary::State state) {
  switch (state) {
    case RequestSummary::State::queued:
      return "queued";
    case RequestSummary::State::running:
      return "running";
    case RequestSummary::State::reported:
      return "reported";
    case RequestSummary::State::failed:
      return "failed";
    case RequestSummary::State::cancelled:
      break;
  }
  return "cancelled";
}

Listing requestListing(const Site& site, const RepositorySubject& subject) {
  using Row = RequestSummary;
  const RepositoryUrls& urls = subject.urls;
  return ListingOf<Row>({"request", "requests"},
                        site.services.listRequests(subject.repository.githubId, SIZE_MAX))
      .add("commit", "Commit", Unit::commit, Shown::always,
           [](const Row& row) { return Value(row.head); })
      .linkedTo([&](const Row& row) { return urls.onGitHub("/commit/" + row.head); })
      .add("base", "", Unit::commit, Shown::inApiOnly,
           [](const Row& row) { return Value(row.base); })
      .add("cause", "Cause", Unit::text, Shown::always,
           [](const Row& row) { return Value(row.cause); })
      .add("pull_request", "PR", Unit::pullRequest, Shown::always,
           [](const Row& row) { return ifPositive(row.pullRequest); })
      .linkedTo(
          [&](const Row& row) { return urls.onGitHub(fmt::format("/pull/{}", row.pullRequest)); })
      .add("requester", "By", Unit::text, Shown::always,
           [](const Row& row) { return Value(row.requester); })
      .add("asked_at", "Asked", Unit::time, Shown::always,
           [](const Row& row) { return static_cast<double>(row.askedAt); })
      .add("state", "State", Unit::text, Shown::always,
           [](const Row& row) { return nameOf(row.state); })
      .add("result", "Verdict or reason", Unit::text, Shown::always,
           [](const Row& row) { return Value(row.result); })
      .styledAs([](const Row& row) {
        return row.result.empty() ? report::Text() : report::titleText(row.result);
      })
      .add("log_url", "", Unit::text, Shown::inApiOnly,
           [](const Row& row) { return Value(row.logUrl); })
      .addLinks("More",
                [&](const Row& row) {
                  return linksInARow({{"report", reportUrl(urls, row)}, {"log", row.logUrl}});
                })
      .sortedBy("");
}

}  // namespace benchwarmer::web
