#include <fmt/format.h>

#include "analysis/conversation/bench_command.hpp"
#include "analysis/conversation/chosen_commits.hpp"
#include "analysis/conversation/replies.hpp"
#include "bot/handlers/handlers.hpp"
#include "bot/posting/wording.hpp"
#include "bot/requests/commits.hpp"
#include "bot/requests/open.hpp"

namespace benchwarmer::bot {
namespace {

constexpr UnixTime kSecondsInHour = 3600;

// A fork's own time of pushing stands in while the delivery of its push is still on the way.
bool wasPushedSince(const RepositoryScope& scope, json::View pull, const Request& request) {
  const PullPush recorded = scope.ledger.lastPush(scope.repository.id, request.asked.pullRequest);
  if (recorded.at > request.asked.at) return true;
  return isFromFork(scope, pull) && recorded.sha != pull["head"]["sha"].view() &&
         parseTimestamp(pull["head"]["repo"]["pushed_at"].stringOr()) > request.asked.at;
}

std::vector<std::string> listCommitsOfPull(const RepositoryScope& scope, int number) {
  std::vector<std::string> shas;
  scope.api.forEach(scope.path(fmt::format("/pulls/{}/commits", number)), "",
                    [&](json::View commit) { shas.push_back(commit["sha"].string()); });
  return shas;
}

void chooseBase(const RepositoryScope& scope, Request& request, const std::string& ref) {
  const std::optional<CommitFacts> base =
      isWellFormedRef(ref) ? findCommit(scope, ref) : std::nullopt;
  if (!base) throw Refusal(replies::unknownBase(ref));
  request.base.sha = base->sha;
  request.base.chosenRef = ref;
  request.base.onDefaultBranch = false;
  request.fork |= mayBeFromFork(ref, base->sha);
}

Request resolveCommits(const RepositoryScope& scope, Request request, const BenchCommand& command) {
  const json::Document pull = readPull(scope, request.asked.pullRequest);
  request.head.sha =
      chooseHead(pull["head"]["sha"].string(), command, wasPushedSince(scope, pull.root(), request),
                 [&] { return listCommitsOfPull(scope, request.asked.pullRequest); });
  request.fork = isFromFork(scope, pull.root());
  if (command.base.empty()) {
    useMergeBase(scope, pull.root(), request);
  } else {
    chooseBase(scope, request, command.base);
  }
  if (request.base.sha == request.head.sha) {
    throw Refusal(replies::nothingToCompare(request.head.sha));
  }
  return request;
}

void measureOnCommand(const RepositoryScope& scope, const Request& request,
                      const BenchCommand& command, const ProjectSettings& project) {
  if (!project.config.enabled) return openReply(scope, request, replies::disabled());
  try {
    openRequest(scope, resolveCommits(scope, request, command), project,
                command.full ? Effort::full : Effort::reuse);
  } catch (const Refusal& refusal) {
    openReply(scope, request, refusal.what());
  } catch (const github::Error& error) {
    if (error.transient()) throw;
    openReply(scope, request, replies::lookUpRefused(error.what()));
  }
}

// Gives a refusal an origin that later ones share, so that it is said only once.
std::string refuseAsker(const RepositoryScope& scope, Request& request, int64_t userId) {
  const int64_t limit = scope.bot.services.settings.commandsPerHour;
  if (scope.ledger.countCommands(scope.repository.id, request.asked.requester,
                                 request.asked.at - kSecondsInHour) >= limit) {
    request.origin = fmt::format("limit-{}-{}", userId, request.asked.at / kSecondsInHour);
    return wording::tooManyCommands(request.asked.requester, limit);
  }
  if (scope.mayWrite(request.asked.requester)) return "";
  request.origin = fmt::format("denied-{}-{}", userId, request.asked.pullRequest);
  return replies::noPermission(request.asked.requester);
}

}  // namespace

void handleIssueComment(const RepositoryScope& scope, const Delivery& delivery) {
  const json::View comment = delivery.payload["comment"];
  const json::View issue = delivery.payload["issue"];
  if (!issue["pull_request"] || comment["user"]["type"].stringOr() != "User") return;
  const std::optional<BenchCommand> command = parseBenchCommand(comment["body"].stringOr());
  if (!command) return;

  Request request{.origin = fmt::format("comment-{}", comment["id"].integer()),
                  .asked = {.at = parseTimestamp(comment["created_at"].view()).value_or(0),
                            .pullRequest = static_cast<int>(issue["number"].integer()),
                            .commentId = comment["id"].integer(),
                            .requester = comment["user"]["login"].string()}};
  const auto isKnown = [&] {
    return scope.ledger.requestFrom(scope.repository.id, request.origin).has_value();
  };
  if (isKnown()) return;
  const std::string refusal = refuseAsker(scope, request, comment["user"]["id"].integer());
  if (isKnown()) return;
  const std::optional<ProjectSettings> project = readProject(scope);
  if (!project) return;

  if (!refusal.empty()) return openReply(scope, request, refusal);
  switch (command->verb) {
    case BenchCommand::Verb::fix:
      request.kind = Request::Kind::fix;
      [[fallthrough]];
    case BenchCommand::Verb::measure:
      return measureOnCommand(scope, request, *command, *project);
    case BenchCommand::Verb::cancel:
      return openCancellation(scope, request);
    case BenchCommand::Verb::help:
      return openReply(
          scope, request,
          command->misread.empty() ? replies::help() : replies::notUnderstood(command->misread));
  }
}

}  // namespace benchwarmer::bot
