#include "analysis/support/text.hpp"
#include "tests/fake_github/api.hpp"

// Issues, pull requests, comments and reactions.
namespace benchwarmer::fake {
namespace {

// GitHub measures more leniently than it says. This holds to what it says, and counts bytes.
constexpr size_t kMaxBodyBytes = 65536;

Issue& issueInPath(const Exchange& exchange) {
  for (Issue& issue : exchange.world.issues) {
    if (issue.repositoryId == exchange.repository->id && issue.number == exchange.number()) {
      return issue;
    }
  }
  throw Refusal();
}

Response getPull(Exchange& exchange) {
  Issue shown = pullInPath(exchange);
  if (Pull& pull = *exchange.world.issue(exchange.repository->fullName(), shown.number).pull;
      pull.staleReads > 0) {
    --pull.staleReads;
    shown.pull->headSha = pull.formerHeadSha;
  }
  return reply(pullJson(exchange.world, shown));
}

Response commitsOfPull(Exchange& exchange) {
  const World& world = exchange.world;
  const Pull& pull = *pullInPath(exchange).pull;
  const auto shas = world.commitsBetween(pull.baseSha, pull.headSha);
  return exchange.page(shas.size(), [&](size_t index) {
    return Json(commitJson(world, *exchange.repository, world.commits.at(shas[index])));
  });
}

Response pullsOfCommit(Exchange& exchange) {
  const std::string& sha = exchange.wildcards[0];
  return exchange.pageOf(
      exchange.world.issues,
      [&](const Issue& issue) {
        return issue.repositoryId == exchange.repository->id && issue.pull &&
               (issue.pull->mergeSha == sha || (issue.open && issue.pull->headSha == sha));
      },
      pullJson);
}

Response listIssues(Exchange& exchange) {
  const std::string state = exchange.parameter("state");
  const std::string creator = exchange.parameter("creator");
  const std::string label = exchange.parameter("labels");
  const auto& oldestFirst = exchange.world.issues;
  return exchange.pageOf(
      std::vector<Issue>(oldestFirst.rbegin(), oldestFirst.rend()),
      [&](const Issue& issue) {
        return issue.repositoryId == exchange.repository->id &&
               (state == "all" || issue.open == (state != "closed")) &&
               (creator.empty() || creator == issue.author) &&
               (label.empty() || std::count(issue.labels.begin(), issue.labels.end(), label) > 0);
      },
      issueJson);
}

Response createIssue(Exchange& exchange) {
  if (!exchange.repository->hasIssues) throw Refusal(410, "Issues are disabled for this repo");
  const std::string body = checkedBody(exchange.body);
  Issue& issue = exchange.world.addIssue(*exchange.repository, exchange.token.login,
                                         exchange.body["title"].string());
  issue.body = body;
  for (const json::View label : exchange.body["labels"].items()) {
    issue.labels.push_back(label.string());
  }
  return reply(issueJson(exchange.world, issue), 201);
}

Response updateIssue(Exchange& exchange) {
  Issue& issue = issueInPath(exchange);
  if (exchange.body["body"]) issue.body = checkedBody(exchange.body);
  if (exchange.body["state"]) issue.open = exchange.body["state"].view() == "open";
  return reply(issueJson(exchange.world, issue));
}

Response listComments(Exchange& exchange) {
  const Issue& issue = issueInPath(exchange);
  const UnixTime since = parseTimestamp(exchange.parameter("since")).value_or(0);
  return exchange.pageOf(
      exchange.world.comments,
      [&](const Comment& comment) {
        return comment.repositoryId == issue.repositoryId && comment.number == issue.number &&
               comment.createdAt >= since;
      },
      commentJson);
}

Response createComment(Exchange& exchange) {
  const Issue& issue = issueInPath(exchange);
  if (issue.locked) throw Refusal(403, "Unable to create comment because issue is locked.");
  World& world = exchange.world;
  return reply(
      commentJson(world, world.addComment(issue, exchange.token.login, checkedBody(exchange.body))),
      201);
}

Response updateComment(Exchange& exchange) {
  Comment& comment = exchange.byId(exchange.world.comments);
  comment.earlierBodies.push_back(std::exchange(comment.body, checkedBody(exchange.body)));
  return reply(commentJson(exchange.world, comment));
}

Response deleteComment(Exchange& exchange) {
  auto& comments = exchange.world.comments;
  comments.erase(comments.begin() + (&exchange.byId(comments) - comments.data()));
  return {204};
}

Response react(Exchange& exchange) {
  auto& reactions = exchange.byId(exchange.world.comments).reactions;
  const std::string content = exchange.body["content"].string();
  const bool isNew = std::count(reactions.begin(), reactions.end(), content) == 0;
  if (isNew) reactions.push_back(content);
  return reply(Object{{"id", exchange.world.newId()},
                      {"node_id", "N_reaction"},
                      {"user", userJson(exchange.world, exchange.token.login)},
                      {"content", content},
                      {"created_at", formatTimestamp(currentTime())}},
               isNew ? 201 : 200);
}

}  // namespace

std::string checkedBody(json::View post) {
  std::string body = post["body"].string();
  if (body.size() > kMaxBodyBytes) {
    throw Refusal(422, "Body is too long (maximum is 65536 characters)");
  }
  if (trim(body).empty()) throw Refusal(422, "Body cannot be blank");
  return body;
}

const Issue& pullInPath(const Exchange& exchange) {
  const Issue& issue = issueInPath(exchange);
  if (!issue.pull) throw Refusal();
  return issue;
}

std::vector<Route> issueRoutes() {
  constexpr std::string_view kRead = "issues|pull_requests:read";
  constexpr std::string_view kWrite = "issues|pull_requests:write";
  return {
      {"GET", "@/pulls/*", "pull_requests:read", getPull},
      {"GET", "@/pulls/*/commits", "pull_requests:read", commitsOfPull},
      {"GET", "@/commits/*/pulls", "pull_requests:read", pullsOfCommit},
      {"GET", "@/issues", "issues:read", listIssues},
      {"POST", "@/issues", "issues:write", createIssue},
      {"PATCH", "@/issues/*", kWrite, updateIssue},
      {"GET", "@/issues/*/comments", kRead, listComments},
      {"POST", "@/issues/*/comments", kWrite, createComment},
      {"PATCH", "@/issues/comments/*", kWrite, updateComment},
      {"DELETE", "@/issues/comments/*", kWrite, deleteComment},
      {"POST", "@/issues/comments/*/reactions", kWrite, react},
  };
}

}  // namespace benchwarmer::fake
