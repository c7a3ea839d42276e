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
bool wasPushedSince(const RepositoryScope& scope, json::View pull, const Request& asked) {
  const PullPush recorded = scope.ledger.lastPush(scope.repository.id, asked.pullRequest);
  if (recorded.at > asked.askedAt) return true;
  return isFromFork(scope, pull) && recorded.sha != pull["head"]["sha"].view() &&
         parseTimestamp(pull["head"]["repo"]["pushed_at"].stringOr()) > asked.askedAt;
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
  request.base = base->sha;
  request.chosenBase = ref;
  request.baseOnDefaultBranch = false;
  request.fork |= mayBeFromFork(ref, base->sha);
}

Request resolveCommits(const RepositoryScope& scope, Request request, const BenchCommand& command) {
  const json::Document pull = readPull(scope, request.pullRequest);
  request.head = chooseHead(pull["head"]["sha"].string(), command.commit,
                            wasPushedSince(scope, pull.root(), request),
                            [&] { return listCommitsOfPull(scope, request.pullRequest); });
  request.fork = isFromFork(scope, pull.root());
  if (command.base.empty()) {
    useMergeBase(scope, pull.root(), request);
  } else {
    chooseBase(scope, request, command.base);
  }
  if (request.base == request.head) throw Refusal(replies::nothingToCompare(request.head));
  return request;
}

void measureOnCommand(const RepositoryScope& scope, const Request& asked,
                      const BenchCommand& command, const ProjectSettings& project) {
  if (!project.config.enabled) return openReply(scope, asked, replies::disabled());
  try {
    openRequest(scope, resolveCommits(scope, asked, command), project,
                command.full ? Effort::full : Effort::reuse);
  } catch (const Refusal& refusal) {
    openReply(scope, asked, refusal.what());
  } catch (const github::Error& error) {
    if (error.transient()) throw;
    openReply(scope, asked, replies::lookUpRefused(error.what()));
  }
}

// Gives a refusal an origin that later ones share, so that it is said only once.
std::string refuseAsker(const RepositoryScope& scope, Request& asked, int64_t userId) {
  const int64_t limit = scope.bot.services.settings.commandsPerHour;
  if (scope.ledger.countCommands(scope.repository.id, asked.requester,
                                 asked.askedAt - kSecondsInHour) >= limit) {
    asked.origin = fmt::format("limit-{}-{}", userId, asked.askedAt / kSecondsInHour);
    return wording::tooManyCommands(asked.requester, limit);
  }
  if (scope.mayWrite(asked.requester)) return "";
  asked.origin = fmt::format("denied-{}-{}", userId, asked.pullRequest);
  return replies::noPermission(asked.requester);
}

}  // namespace

void handleIssueComment(const RepositoryScope& scope, const Delivery& delivery) {
  const json::View comment = delivery.payload["comment"];
  const json::View issue = delivery.payload["issue"];
  if (!issue["pull_request"] || comment["user"]["type"].stringOr() != "User") return;
  const std::optional<BenchCommand> command = parseBenchCommand(comment["body"].stringOr());
  if (!command) return;

  Request asked{.origin = fmt::format("comment-{}", comment["id"].integer()),
                .askedAt = parseTimestamp(comment["created_at"].view()).value_or(0),
                .pullRequest = static_cast<int>(issue["number"].integer()),
                .commentId = comment["id"].integer(),
                .requester = comment["user"]["login"].string()};
  const auto isKnown = [&] {
    return scope.ledger.requestFrom(scope.repository.id, asked.origin).has_value();
  };
  if (isKnown()) return;
  const std::string refusal = refuseAsker(scope, asked, comment["user"]["id"].integer());
  if (isKnown()) return;
  const std::optional<ProjectSettings> project = readProject(scope);
  if (!project) return;

  if (!refusal.empty()) return openReply(scope, asked, refusal);
  switch (command->verb) {
    case BenchCommand::Verb::measure:
      return measureOnCommand(scope, asked, *command, *project);
    case BenchCommand::Verb::cancel:
      return openCancellation(scope, asked);
    case BenchCommand::Verb::help:
      return openReply(
          scope, asked,
          command->misread.empty() ? replies::help() : replies::notUnderstood(command->misread));
  }
}

}  // namespace benchwarmer::bot
