#include <fmt/format.h>

#include "bot/handlers/handlers.hpp"
#include "bot/operations/log.hpp"
#include "bot/requests/commits.hpp"
#include "bot/requests/open.hpp"

namespace benchwarmer::bot {

void handlePullRequest(const RepositoryScope& scope, const Delivery& delivery) {
  const json::View announced = delivery.payload["pull_request"];
  const std::optional<ProjectSettings> project = readProject(scope);
  if (!project || !project->config.enabled || !project->config.everyPullRequest) return;
  // Others can be let to push to a writer's fork.
  const std::string sender = delivery.payload["sender"]["login"].string();
  const std::string author = announced["user"]["login"].stringOr();
  if (!scope.mayWrite(sender) || (author != sender && !scope.mayWrite(author))) return;

  Request request{.asked = {.at = parseTimestamp(announced["updated_at"].view()).value_or(0),
                            .pullRequest = static_cast<int>(announced["number"].integer())},
                  .head = {announced["head"]["sha"].string()}};
  request.origin =
      fmt::format("pull-{}-{}-{}", request.asked.pullRequest, request.head.sha, request.asked.at);
  const json::Document pull = readPull(scope, request.asked.pullRequest);
  const bool current =
      pull["state"].view() == "open" && pull["head"]["sha"].view() == request.head.sha;
  if (!current) {
    return logInfo("push not measured: its pull request has moved on or is closed",
                   {{"repository", scope.repository.fullName()}, {"origin", request.origin}});
  }
  request.fork = isFromFork(scope, pull.root());
  useMergeBase(scope, pull.root(), request);
  if (request.base.sha != request.head.sha) openRequest(scope, request, *project);
}

}  // namespace benchwarmer::bot
