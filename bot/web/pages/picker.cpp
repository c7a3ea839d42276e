#include "bot/web/pages/picker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "bot/web/pages/listing_html.hpp"
#include "bot/web/view/page.hpp"

namespace benchwarmer::web {
namespace {

constexpr size_t kRunsInAMenu = 100;

struct RunChoice {
  StoredRun run;
  CommitFacts commit;

  UnixTime time() const { return commit.committedAt != 0 ? commit.committedAt : run.uploadedAt; }
};

// The newest commit first.
std::vector<RunChoice> runChoices(const Site& site, const Repository& repository,
                                  const std::vector<StoredRun>& runs) {
  std::vector<RunChoice> choices;
  choices.reserve(runs.size());
  for (const StoredRun& run : runs) {
    choices.push_back({run, site.services.store.commitFacts(repository, run.commit)});
  }
  std::ranges::stable_sort(choices, std::greater(), &RunChoice::time);
  return choices;
}

std::string labelOf(const RunChoice& choice) {
  const StoredRun& run = choice.run;
  std::string label = report::shortSha(run.commit);
  if (run.number > 1) label += fmt::format(" run {}", run.number);
  if (run.partial) label += " (failed)";
  if (!run.trusted) label += " (branch)";
  const std::string& title = choice.commit.title;
  return label + " · " + (title.empty() ? formatDate(choice.time()) : shorten(title, 70));
}

std::vector<Slots> optionsOf(const std::vector<RunChoice>& choices, const StoredRun& chosen) {
  std::vector<Slots> options;
  options.reserve(choices.size());
  for (const RunChoice& choice : choices) {
    options.push_back({{"value", numberedName(choice.run)},
                       {"label", labelOf(choice)},
                       {"chosen", choice.run.id == chosen.id}});
  }
  return options;
}

Listing choiceListing(const Site& site, const RepositorySubject& where,
                      const http::IncomingRequest& request) {
  using Row = RunChoice;
  const auto pick = [&request](const std::string& side, const Row& row) {
    const std::string name = numberedName(row.run);
    if (request.query(side) == name) return report::strong("the " + side);
    const std::string other = side == "base" ? "head" : "base";
    return report::link(side, queryString({{side, name}, {other, request.query(other)}}));
  };
  const std::vector<StoredRun> runs = site.services.store.recentRuns(where.repository, SIZE_MAX);
  return ListingOf<Row>({"run", "runs"}, runChoices(site, where.repository, runs))
      .add("commit", "Commit", Unit::commit, Shown::always,
           [](const Row& row) { return Value(row.run.commit); })
      .linkedTo([&](const Row& row) { return where.urls.run(row.run); })
      .add("title", "Title", Unit::text, Shown::always,
           [](const Row& row) { return Value(row.commit.title); })
      .add("pull_request", "PR", Unit::pullRequest, Shown::always,
           [](const Row& row) { return ifPositive(row.commit.pullRequest); })
      .add("run", "Run", Unit::integer, Shown::always,
           [](const Row& row) { return row.run.number; })
      .add("date", "Date", Unit::time, Shown::always,
           [](const Row& row) { return static_cast<double>(row.time()); })
      .add("trusted", "Default branch", Unit::flag, Shown::always,
           [](const Row& row) { return row.run.trusted; })
      .addLinks("Use as",
                [=](const Row& row) {
                  return report::Text{pick("base", row), " · ", pick("head", row)};
                })
      .sortedBy("");
}

std::string pickedName(const Site& site, const Repository& repository, const std::string& typed) {
  const RunAddress address =
      withMeasuredCommit(site, repository, readAddress(std::string(trim(typed))));
  return address.commit + (address.number > 0 ? fmt::format(".{}", address.number) : "");
}

}  // namespace

Html runPicker(const Site& site, const RepositorySubject& where, const ComparisonSubject* shown) {
  std::vector<StoredRun> runs = site.services.store.recentRuns(where.repository, kRunsInAMenu);
  if (shown != nullptr) {
    for (const StoredRun* side : {&shown->head, &shown->base}) {
      if (std::ranges::count(runs, side->id, &StoredRun::id) == 0) runs.push_back(*side);
    }
  }
  if (runs.size() < 2) return {};
  const std::vector<RunChoice> choices = runChoices(site, where.repository, runs);
  // Unless a pair is shown, it offers the latest two of the default branch that built.
  std::vector<RunChoice> offered = choices;
  std::stable_partition(offered.begin(), offered.end(), [](const RunChoice& choice) {
    return choice.run.trusted && !choice.run.partial;
  });
  const StoredRun& head = shown != nullptr ? shown->head : offered[0].run;
  const StoredRun& base = shown != nullptr ? shown->base : offered[1].run;
  return fill("picker", {{"home", where.urls.home()},
                         {"bases", optionsOf(choices, base)},
                         {"heads", optionsOf(choices, head)},
                         {"swap", shown != nullptr ? where.urls.comparison(head, base) : ""}});
}

http::Response chooseRuns(const Site& site, const http::IncomingRequest& request) {
  const RepositorySubject where = requestedRepository(site, request);
  const std::string& base = request.query("base");
  const std::string& head = request.query("head");
  if (!base.empty() && !head.empty()) {
    return http::redirectTo(where.urls.comparison(pickedName(site, where.repository, base),
                                                  pickedName(site, where.repository, head)));
  }
  Page page{.title = {"Compare two runs"},
            .subtitle = {"Pick a base and a head."},
            .trail = {{where.repository.fullName(), where.urls.home()}},
            .body = listingCard(choiceListing(site, where, request), request, "")};
  if (base != head) {
    page.subtitle = {base.empty() ? "The head is " : "The base is ",
                     report::code(report::shortSha(base + head)),
                     base.empty() ? ". Now pick a base." : ". Now pick a head."};
  }
  return respond(site, request, page);
}

}  // namespace benchwarmer::web
