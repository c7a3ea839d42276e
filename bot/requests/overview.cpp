#include "bot/requests/overview.hpp"

#include <algorithm>

#include "bot/posting/wording.hpp"
#include "bot/requests/open.hpp"
#include "bot/requests/project.hpp"
#include "bot/requests/sequence.hpp"

namespace benchwarmer::bot {
namespace {

const char* causeOf(const Request& request) {
  using Kind = Request::Kind;
  if (request.origin.starts_with(kRerunOriginPrefix)) return "re-run";
  if (request.origin.starts_with(kBaseOriginPrefix)) return "base of a pull request";
  if (request.origin.starts_with(kBisectionOriginPrefix)) return "search for a commit";
  if (request.origin.starts_with(kFoundOriginPrefix)) return "commit that a search found";
  if (request.kind == Kind::sequence) return "backfill";
  if (request.kind == Kind::weekly) return "weekly report";
  if (request.kind == Kind::mergeQueue) return "merge queue";
  if (request.kind == Kind::fix) return "!bench fix";
  if (request.asked.commentId != 0) return "!bench";
  return request.asked.pullRequest != 0 ? "pull request" : "push";
}

RequestSummary::State stateOf(const Request& request, const std::vector<Need>& needs) {
  using State = RequestSummary::State;
  using Outcome = Request::Outcome::Kind;
  const auto isIn = [&](Measurement::State state) {
    return std::ranges::any_of(needs, [&](const Need& n) { return n.measurement.state == state; });
  };
  if (request.isWaiting()) {
    return isIn(Measurement::State::running) ? State::running : State::queued;
  }
  if (request.outcome.kind == Outcome::withdrawn) return State::cancelled;
  if (request.outcome.kind != Outcome::explanation) return State::reported;
  const bool wasCancelled = std::ranges::any_of(needs, [&](const Need& need) {
    return need.measurement.state == Measurement::State::cancelled &&
           request.outcome.explanation.starts_with(need.measurement.failure);
  });
  return wasCancelled ? State::cancelled : State::failed;
}

// That of the failure which the outcome quotes, or else of the latest run that measures the head.
std::string logOf(const Request& request, const std::vector<Need>& needs) {
  std::string url;
  for (const auto& [role, round, measurement] : needs) {
    if (measurement.dispatch.logUrl.empty()) continue;
    const std::string& failure = measurement.failure;
    if (!failure.empty() && !request.hasReport() &&
        request.outcome.explanation.starts_with(failure)) {
      return measurement.dispatch.logUrl;
    }
    if (role != Need::Role::base && role != Need::Role::firstLook) {
      url = measurement.dispatch.logUrl;
    }
  }
  return url;
}

RequestSummary summariseRequest(Ledger& ledger, const Request& request) {
  const std::vector<Need> needs = ledger.needsOf(request.id);
  const bool reported = request.hasReport();
  return {
      .repositoryId = request.repositoryId,
      .cause = causeOf(request),
      .askedAt = request.asked.at,
      .pullRequest = request.asked.pullRequest,
      .requester = request.asked.requester,
      .head = request.head.sha,
      .base = request.base.sha,
      .headRun = reported ? request.head.run : 0,
      .baseRun = reported ? request.base.run : 0,
      .state = stateOf(request, needs),
      .result = reported ? request.outcome.title : wording::plainText(request.outcome.explanation),
      .logUrl = logOf(request, needs)};
}

Readiness::State readinessOf(Ledger& ledger, const InstalledRepository& repository) {
  using State = Readiness::State;
  if (repository.archived) return State::archived;
  const std::optional<RepositorySurvey> own = ledger.find<RepositorySurvey>(repository.id);
  if (!own) return State::unchecked;
  if (!own->isLeanProject) return State::notLean;
  if (!own->enabled) return State::disabled;
  if (own->hasWorkflow) return State::ready;
  const std::optional<InstalledRepository> host = possibleSharedHost(ledger, repository);
  if (!host) return State::noWorkflow;
  const std::optional<RepositorySurvey> shared = ledger.find<RepositorySurvey>(host->id);
  if (!shared) return State::unchecked;
  return shared->hasWorkflow ? State::ready : State::noWorkflow;
}

}  // namespace

std::vector<RequestSummary> summariseRequests(Ledger& ledger, int64_t repositoryId, size_t limit) {
  std::vector<RequestSummary> summaries;
  for (const Request& request : ledger.latestRequestsToMeasure(repositoryId, limit)) {
    summaries.push_back(summariseRequest(ledger, request));
  }
  return summaries;
}

std::vector<RequestSummary> summariseOpenRequests(Ledger& ledger) {
  std::vector<RequestSummary> summaries;
  for (const Request& request : ledger.unpostedRequests()) {
    if (request.isWaiting() && ledger.find<InstalledRepository>(request.repositoryId)) {
      summaries.push_back(summariseRequest(ledger, request));
    }
  }
  return summaries;
}

std::vector<Readiness> listReadiness(BotState& bot) {
  std::vector<Readiness> list;
  for (const InstalledRepository& repository : bot.ledger.repositories()) {
    Readiness& entry = list.emplace_back(Readiness{repository.id, repository.owner, repository.name,
                                                   readinessOf(bot.ledger, repository)});
    if (entry.state != Readiness::State::noWorkflow) continue;
    entry.addWorkflowUrl = wording::addWorkflowUrl(
        repository, bot.services.settings.githubWebUrl + "/" + repository.fullName());
  }
  for (std::string& owner : bot.installations.ignoredOwners()) {
    list.push_back({.owner = std::move(owner), .state = Readiness::State::notAllowed});
  }
  return list;
}

}  // namespace benchwarmer::bot
