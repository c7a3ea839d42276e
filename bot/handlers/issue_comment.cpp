#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "bot/handlers/command.hpp"
#include "bot/handlers/handlers.hpp"
#include "bot/posting/wording.hpp"
#include "bot/requests/commits.hpp"
#include "bot/requests/open.hpp"

namespace benchwarmer::bot {
namespace {

constexpr UnixTime kSecondsInHour = 3600;

// Why a command measures nothing, in markdown.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The asker vouched for the code that was there when they wrote. A fork's own time of pushing
// stands in while the delivery of its push is still on the way.
bool wasPushedSince(const Session& session, json::View pull, const Request& asked) {
  const PullPush recorded = session.ledger.lastPush(session.repository.id, asked.pullRequest);
  if (recorded.at > asked.askedAt) return true;
  return isFromFork(session, pull) && recorded.sha != pull["head"]["sha"].view() &&
         parseTimestamp(pull["head"]["repo"]["pushed_at"].stringOr()) > asked.askedAt;
}

std::string chooseHead(const Session& session, json::View pull, const Request& asked,
                       const std::string& prefix) {
  std::string head = pull["head"]["sha"].string();
  // A short SHA is easily forged, so only a whole one outlasts a push.
  if (!isCommitSha(prefix) && wasPushedSince(session, pull, asked)) {
    throw Refusal(wording::pushedSince(head));
  }
  if (prefix.empty() || prefix == head) return head;
  std::vector<std::string> matches;
  if (head.starts_with(prefix)) matches.push_back(head);
  session.api.forEach(session.path(fmt::format("/pulls/{}/commits", asked.pullRequest)), "",
                      [&](json::View commit) {
                        const std::string sha = commit["sha"].string();
                        if (sha != head && sha.starts_with(prefix)) matches.push_back(sha);
                      });
  if (matches.size() != 1) throw Refusal(wording::notOneCommitOfPull(prefix));
  return matches.front();
}

void chooseBase(const Session& session, Request& request, const std::string& ref) {
  // Git allows no such name, and in a URL it would lead elsewhere.
  const bool wellFormed = ref.find("..") == std::string::npos && !ref.starts_with('.');
  const std::optional<CommitFacts> base = wellFormed ? findCommit(session, ref) : std::nullopt;
  if (!base) throw Refusal(wording::unknownBase(ref));
  request.base = base->sha;
  request.chosenBase = ref;
  request.baseOnDefaultBranch = false;
  // GitHub also finds a fork's commit by its SHA or its pull request.
  request.fork |= base->sha.starts_with(toLower(ref)) || ref.find("pull/") != std::string::npos;
}

Request resolveCommits(const Session& session, Request request, const Command& command) {
  const json::Document pull =
      session.api.get(session.path(fmt::format("/pulls/{}", request.pullRequest)));
  request.head = chooseHead(session, pull.root(), request, command.commit);
  request.fork = isFromFork(session, pull.root());
  if (command.base.empty()) {
    useMergeBase(session, pull.root(), request);
  } else {
    chooseBase(session, request, command.base);
  }
  if (request.base == request.head) throw Refusal(wording::nothingToCompare(request.head));
  return request;
}

void measureOnCommand(const Session& session, const Request& asked, const Command& command,
                      const Project& project) {
  if (!project.config.enabled) return openReply(session, asked, wording::disabled());
  try {
    openRequest(session, resolveCommits(session, asked, command), project,
                command.full ? Effort::full : Effort::reuse);
  } catch (const Refusal& refusal) {
    openReply(session, asked, refusal.what());
  } catch (const github::Error& error) {
    if (error.transient()) throw;
    openReply(session, asked, wording::lookUpRefused(error.what()));
  }
}

// Gives a refusal an origin that later ones share, so that it is said only once.
std::string refuseAsker(const Session& session, Request& asked, int64_t userId) {
  const int64_t limit = session.bot.services.settings.commandsPerHour;
  if (session.ledger.countCommands(session.repository.id, asked.requester,
                                   asked.askedAt - kSecondsInHour) >= limit) {
    asked.origin = fmt::format("limit-{}-{}", userId, asked.askedAt / kSecondsInHour);
    return wording::tooManyCommands(asked.requester, limit);
  }
  if (session.mayWrite(asked.requester)) return "";
  asked.origin = fmt::format("denied-{}-{}", userId, asked.pullRequest);
  return wording::noPermission(asked.requester);
}

}  // namespace

void handleIssueComment(const Session& session, const Delivery& delivery) {
  const json::View comment = delivery.payload["comment"];
  const json::View issue = delivery.payload["issue"];
  if (!issue["pull_request"] || comment["user"]["type"].stringOr() != "User") return;
  const std::optional<Command> command = parseCommand(comment["body"].stringOr());
  if (!command) return;

  Request asked{.origin = fmt::format("comment-{}", comment["id"].integer()),
                .askedAt = parseTimestamp(comment["created_at"].view()).value_or(0),
                .pullRequest = static_cast<int>(issue["number"].integer()),
                .commentId = comment["id"].integer(),
                .requester = comment["user"]["login"].string()};
  const auto isKnown = [&] {
    return session.ledger.requestFrom(session.repository.id, asked.origin).has_value();
  };
  if (isKnown()) return;
  const std::string refusal = refuseAsker(session, asked, comment["user"]["id"].integer());
  if (isKnown()) return;
  const std::optional<Project> project = readProject(session);
  if (!project) return;

  if (!refusal.empty()) return openReply(session, asked, refusal);
  switch (command->verb) {
    case Command::Verb::measure:
      return measureOnCommand(session, asked, *command, *project);
    case Command::Verb::cancel:
      return openCancellation(session, asked);
    case Command::Verb::help:
      return openReply(
          session, asked,
          command->misread.empty() ? wording::help() : wording::notUnderstood(command->misread));
  }
}

}  // namespace benchwarmer::bot
