#include "bot/requests/bisection.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "bot/requests/commits.hpp"
#include "bot/requests/open.hpp"
#include "bot/requests/sequence.hpp"
#include "config/rules.hpp"

namespace benchwarmer::bot {
namespace {

constexpr size_t kLongestSearchedStep = 500;
// Commits that do not build say nothing, so a step that is full of them is given up.
constexpr size_t kMostFailuresInAStep = 8;

// Two neighbours among the commits that built.
struct SearchedStep {
  const HistoryPoint& from;
  const HistoryPoint& to;

  double before() const { return from.steady.heartbeats.value_or(0); }
  double after() const { return to.steady.heartbeats.value_or(0); }
  double size() const { return std::abs(after() - before()); }

  bool movesTotal(const RepositoryConfig& config) const {
    Thresholds thresholds = thresholdsOf(config);
    thresholds.floor = thresholds.floorFor(before());
    return from.run.method == to.run.method && from.steady.heartbeats && to.steady.heartbeats &&
           thresholds.passedBy(before(), after());
  }
};

// Newest first. Nothing unless the store knows the whole line.
std::optional<std::vector<std::string>> commitsWithin(const RepositoryScope& scope,
                                                      const SearchedStep& step) {
  const Repository stored = scope.stored();
  std::vector<std::string> commits;
  for (std::string sha = step.to.commit.parent; sha != step.from.commit.sha;
       sha = scope.store.commitFacts(stored, sha).parent) {
    if (sha.empty() || commits.size() == kLongestSearchedStep) return std::nullopt;
    commits.push_back(sha);
  }
  return commits;
}

// Measures the commit in the middle of the step. Once there is none, the step's own commit gets a
// check against its parent, which says what it changed.
void narrowDown(const RepositoryScope& scope, const SearchedStep& step,
                const ProjectSettings& project) {
  std::optional<std::vector<std::string>> within = commitsWithin(scope, step);
  if (!within) return;
  if (within->empty()) {
    return openRequest(scope,
                       {.origin = kFoundOriginPrefix + step.to.commit.sha,
                        .kind = Request::Kind::commit,
                        .asked = {currentTime()},
                        .head = {step.to.commit.sha},
                        .base = {step.from.commit.sha}},
                       project);
  }
  const Repository stored = scope.stored();
  const size_t failures = std::erase_if(*within, [&](const std::string& sha) {
    const std::optional<StoredRun> run = scope.store.findRun(stored, sha);
    return run && run->trusted;
  });
  if (within->empty() || failures >= kMostFailuresInAStep) return;
  const std::string& middle = within->at(within->size() / 2);
  openSequence(scope, {.origin = kBisectionOriginPrefix + middle}, project,
               {{middle, step.from.commit.sha}});
}

// The index of the commit's point, or the size if it has none.
size_t placeInHistory(const std::vector<HistoryPoint>& history, const std::string& commit) {
  return std::ranges::find_if(history, [&](auto& point) { return point.commit.sha == commit; }) -
         history.begin();
}

}  // namespace

void searchPush(const RepositoryScope& scope, const std::string& tip, const std::string& config) {
  std::vector<HistoryPoint> history = scope.store.history(scope.stored());
  size_t place = placeInHistory(history, tip);
  if (place == 0 || place == history.size() || history[place].run.thinned) return;
  const std::string last = history[place - 1].commit.sha;
  if (scope.store.load(history[place].run)->run.commitDetails.parent == last) return;
  recordLine(scope, listFirstParents(scope, tip, kLongestSearchedStep, last));

  history = scope.store.history(scope.stored());
  place = placeInHistory(history, tip);
  if (place == 0 || place == history.size()) return;
  const SearchedStep step{history[place - 1], history[place]};
  const ProjectSettings project{parseRepositoryConfig(config)};
  if (step.to.commitsSpanned > 1 && step.movesTotal(project.config)) {
    narrowDown(scope, step, project);
  }
}

void continueSearch(const RepositoryScope& scope, const std::string& commit,
                    const std::string& config) {
  const std::vector<HistoryPoint> history = scope.store.historyWithFailures(scope.stored());
  const auto own = history.begin() + static_cast<ptrdiff_t>(placeInHistory(history, commit));
  if (own == history.end()) return;
  const auto built = [](const HistoryPoint& point) { return !point.run.partial; };
  const auto earlier = std::find_if(std::reverse_iterator(own), history.rend(), built);
  const auto later = std::find_if(own + 1, history.end(), built);
  if (earlier == history.rend() || later == history.end()) return;

  const ProjectSettings project{parseRepositoryConfig(config)};
  if (!built(*own)) return narrowDown(scope, {*earlier, *later}, project);
  const SearchedStep first{*earlier, *own};
  const SearchedStep second{*own, *later};
  const bool firstIsLarger = first.size() >= second.size();
  if (firstIsLarger || first.movesTotal(project.config)) narrowDown(scope, first, project);
  if (!firstIsLarger || second.movesTotal(project.config)) narrowDown(scope, second, project);
}

}  // namespace benchwarmer::bot
