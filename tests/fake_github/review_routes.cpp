#include "analysis/support/text.hpp"
#include "tests/fake_github/api.hpp"
#include "tests/fake_github/diffs.hpp"

// Reviews of pull requests.
namespace benchwarmer::fake {
namespace {

Object reviewJson(const World& world, const Review& review) {
  const Object link{{"href", world.url}};
  return alike("html_url pull_request_url", world.url) +
         Object{{"id", review.id},
                {"node_id", "N_review"},
                {"user", userJson(world, review.author)},
                {"body", review.body},
                {"state", "COMMENTED"},
                {"commit_id", review.sha},
                {"author_association", "NONE"},
                {"_links", alike("html pull_request", link)}};
}

bool isWithinOneHunk(const std::string& patch, const ReviewComment& comment) {
  return std::ranges::any_of(splitLines(patch), [&](std::string_view line) {
    if (!line.starts_with("@@")) return false;
    const std::string_view range = split(line.substr(line.find('+') + 1), ' ').front();
    const std::vector<std::string_view> numbers = split(range, ',');
    const double first = parseNumber(numbers.front()).value_or(0);
    const double count = numbers.size() > 1 ? parseNumber(numbers[1]).value_or(0) : 1;
    return first <= comment.startLine && comment.line < first + count;
  });
}

ReviewComment readReviewComment(json::View given, const Strings& patches) {
  const auto line = static_cast<int>(given["line"].integer());
  ReviewComment comment{given["path"].string(),
                        static_cast<int>(given["start_line"].integerOr(line)), line,
                        checkedBody(given)};
  if (given["start_line"] && comment.startLine >= line) {
    throw Refusal(422, "Pull request review thread start line must precede the end line.");
  }
  if (given["side"].stringOr() != "RIGHT" ||
      !isWithinOneHunk(lookUp(patches, comment.path), comment)) {
    throw Refusal(422, "Pull request review thread line must be part of the diff");
  }
  return comment;
}

Response createReview(Exchange& exchange) {
  World& world = exchange.world;
  const Issue& issue = pullInPath(exchange);
  if (issue.locked) throw Refusal(422, "lock prevents review");
  // Without an event, GitHub would keep the review as a draft that no one else sees.
  if (exchange.body["event"].stringOr() != "COMMENT") throw Refusal(422, "event is not supported");
  Review review{world.newId(),
                issue.repositoryId,
                issue.number,
                exchange.token.login,
                exchange.body["commit_id"].string(),
                checkedBody(exchange.body)};
  const std::string base = world.mergeBase(issue.pull.value().baseSha, review.sha);
  const Strings patches = patchesBetween(world, base, review.sha);
  for (const json::View comment : exchange.body["comments"].items()) {
    review.comments.push_back(readReviewComment(comment, patches));
  }
  return reply(reviewJson(world, world.reviews.emplace_back(review)));
}

Response listReviews(Exchange& exchange) {
  const Issue& issue = pullInPath(exchange);
  return exchange.pageOf(
      exchange.world.reviews,
      [&](const Review& review) {
        return review.repositoryId == issue.repositoryId && review.number == issue.number;
      },
      reviewJson);
}

}  // namespace

std::vector<Route> reviewRoutes() {
  return {{"GET", "@/pulls/*/reviews", "pull_requests:read", listReviews},
          {"POST", "@/pulls/*/reviews", "pull_requests:write", createReview}};
}

}  // namespace benchwarmer::fake
