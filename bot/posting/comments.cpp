#include "bot/posting/comments.hpp"

#include <fmt/format.h>

#include <functional>
#include <utility>

#include "analysis/support/text.hpp"
#include "bot/posting/wording.hpp"

namespace benchwarmer::bot {
namespace {

constexpr std::string_view kMarkerStart = "<!-- benchwarmer:";

struct OwnComment {
  std::string path;
  std::string body;
};

std::vector<OwnComment> listOwnComments(const RepositoryScope& scope, int number) {
  std::vector<OwnComment> comments;
  scope.api.forEach(
      scope.path(fmt::format("/issues/{}/comments", number)), "", [&](json::View comment) {
        if (!isOwnPost(scope, comment)) return;
        const int64_t id = comment["id"].integer();
        comments.push_back(
            {scope.path(fmt::format("/issues/comments/{}", id)), comment["body"].stringOr()});
      });
  return comments;
}

std::string commentBody(const std::string& text) {
  return json::Writer().beginObject().field("body", text).endObject().str();
}

void upsertComment(const RepositoryScope& scope, const Request& request,
                   const std::string& markdown, const std::vector<OwnComment>& comments) {
  const std::string marker = markerOf(request.origin);
  const std::string text = marker + "\n" + markdown;
  bool found = false;
  for (const OwnComment& comment : comments) {
    if (!comment.body.starts_with(marker)) continue;
    if (std::exchange(found, true)) {
      scope.api.remove(comment.path);
    } else if (trim(comment.body) != trim(text)) {
      scope.api.patch(comment.path, commentBody(text));
    }
  }
  if (found) return;
  scope.api.post(scope.path(fmt::format("/issues/{}/comments", request.asked.pullRequest)),
                 commentBody(text));
}

bool isFoldable(const Request& request) {
  return request.kind == Request::Kind::pull && request.hasReport();
}

void foldReport(const RepositoryScope& scope, const Request& earlier,
                const std::vector<OwnComment>& comments) {
  const std::string marker = markerOf(earlier.origin) + "\n";
  for (const OwnComment& comment : comments) {
    std::string_view report = comment.body;
    if (!consumePrefix(report, marker) || !report.starts_with("### ")) continue;
    scope.api.patch(comment.path, commentBody(marker + wording::folded(std::string(report))));
  }
}

}  // namespace

std::string markerOf(const std::string& origin) {
  return fmt::format("{}{} -->", kMarkerStart, origin);
}

bool isOwnPost(const RepositoryScope& scope, json::View post) {
  return post["body"].stringOr().starts_with(kMarkerStart) &&
         scope.bot.app.postsAs(post["user"]["login"].stringOr());
}

void postComment(const RepositoryScope& scope, const Request& request,
                 const std::string& markdown) {
  const std::vector<OwnComment> comments = listOwnComments(scope, request.asked.pullRequest);
  if (!isFoldable(request)) {
    return upsertComment(scope, request, markdown, comments);
  }
  std::vector<Request> reports =
      scope.ledger.requestsOnPull(request.repositoryId, request.asked.pullRequest);
  std::erase_if(reports, std::not_fn(isFoldable));
  const bool newest = reports.back().id == request.id;
  upsertComment(scope, request, newest ? markdown : wording::folded(markdown), comments);
  for (const Request& other : reports) {
    if (other.id < request.id) foldReport(scope, other, comments);
  }
}

void removeComment(const RepositoryScope& scope, const Request& request) {
  for (const OwnComment& comment : listOwnComments(scope, request.asked.pullRequest)) {
    if (comment.body.starts_with(markerOf(request.origin))) scope.api.remove(comment.path);
  }
}

void reactToCommand(const RepositoryScope& scope, const Request& request) {
  const char* reaction = request.kind == Request::Kind::cancel ? "+1" : "eyes";
  scope.api.post(scope.path(fmt::format("/issues/comments/{}/reactions", request.asked.commentId)),
                 json::Writer().beginObject().field("content", reaction).endObject().str());
}

}  // namespace benchwarmer::bot
