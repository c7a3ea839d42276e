#include "bot/posting/review.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/fix/patch.hpp"
#include "analysis/fix/remedies_json.hpp"
#include "analysis/fix/remedies_report.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "bot/github/changed_files.hpp"
#include "bot/posting/comments.hpp"
#include "bot/posting/wording.hpp"
#include "bot/state/parts.hpp"
#include "storage/archive/artifact.hpp"

namespace benchwarmer::bot {
namespace {

constexpr size_t kMostSuggestions = 30;
// Together they stay within GitHub's limit on a body.
constexpr size_t kMostSummaryBytes = 20'000;
constexpr size_t kMostPatchBytes = 40'000;

fix::Remedies readProposal(const RepositoryScope& scope, const Request& request) {
  const std::vector<Need> needs = scope.ledger.needsOf(request.id);
  const std::filesystem::path archive = partFile(scope.bot, needs.at(0).measurement);
  if (!std::filesystem::exists(archive)) throw InputError("it is no longer stored");
  const std::optional<std::string> text = readArtifactFile(archive, fix::kRemediesFile);
  if (!text) throw InputError(fmt::format("it has no {}", fix::kRemediesFile));
  return fix::readRemedies(*text);
}

fix::Lines readLinesAt(const RepositoryScope& scope, const std::string& sha,
                       const std::string& path) {
  const auto file =
      scope.api.find(scope.path(fmt::format("/contents/{}?ref={}", percentEncode(path, "/"), sha)));
  if (!file || !file->root().isObject()) return {};
  return fix::linesOf(github::decodeBase64((*file)["content"].stringOr()));
}

// The lines around it count too, or `git apply` could put the edit somewhere else.
bool standsIn(const fix::Lines& source, const fix::Edit& edit) {
  fix::Lines quoted = edit.above;
  quoted.insert(quoted.end(), edit.original.begin(), edit.original.end());
  quoted.insert(quoted.end(), edit.below.begin(), edit.below.end());
  const std::ptrdiff_t start = edit.line - 1 - std::ssize(edit.above);
  return start >= 0 && start + std::ssize(quoted) <= std::ssize(source) &&
         std::equal(quoted.begin(), quoted.end(), source.begin() + start);
}

// A suggestion is whole lines, and GitHub drops an empty one at its end.
bool canBeSuggested(const fix::Edit& edit, const github::ChangedFile& file) {
  const bool endsWell = edit.replacement.empty() || !trim(edit.replacement.back()).empty();
  return endsWell && std::ranges::any_of(file.shownLines, [&](const github::LineRange& shown) {
           return shown.first <= edit.line && edit.lastLine() <= shown.last;
         });
}

// As many of the edits as fit, the best first.
std::string wordPatch(const std::vector<fix::Edit>& edits, size_t suggested) {
  std::vector<fix::Edit> fitting;
  std::string block;
  for (const fix::Edit& edit : edits) {
    fitting.push_back(edit);
    std::string longer = wording::fenced("diff", fix::toPatch(fitting));
    if (longer.size() <= kMostPatchBytes) {
      block = std::move(longer);
    } else {
      fitting.pop_back();
    }
  }
  return wording::whereEditsAre(suggested, fitting.size(), edits.size() - fitting.size(), block);
}

// A suggestion on an earlier commit is outdated at once, and one on a closed pull request is moot.
bool takesSuggestions(const RepositoryScope& scope, const Request& request) {
  const json::Document pull =
      scope.api.get(scope.path(fmt::format("/pulls/{}", request.asked.pullRequest)));
  return pull["state"].view() == "open" && pull["head"]["sha"].view() == request.head.sha;
}

std::string reviewBody(const Request& request, const std::string& markdown,
                       const std::vector<Suggestion>& suggestions) {
  json::Writer out;
  out.beginObject().field("commit_id", request.head.sha).field("event", "COMMENT");
  out.field("body", markerOf(request.origin) + "\n" + markdown);
  out.objects("comments", suggestions, [&](const Suggestion& suggestion) {
    out.field("path", suggestion.path).field("line", suggestion.lastLine).field("side", "RIGHT");
    if (suggestion.line < suggestion.lastLine) {
      out.field("start_line", suggestion.line).field("start_side", "RIGHT");
    }
    out.field("body", suggestion.markdown);
  });
  return out.endObject().str();
}

}  // namespace

Answer composeFixes(const RepositoryScope& scope, const Request& request) try {
  const fix::Remedies remedies = readProposal(scope, request);
  report::Options options;
  options.links.source = fmt::format("{}/blob/{}/", scope.webUrl(), request.head.sha);
  const report::Document document = fix::describeRemedies(remedies, options);
  const std::string origin = request.fork ? wording::madeByForksJob() : "";
  Answer answer{plainTitleOf(document), origin + report::toMarkdown(document, kMostSummaryBytes)};
  if (remedies.edits.empty() || !remedies.failure.empty()) return answer;

  const std::vector<github::ChangedFile> files =
      github::listChangedFiles(scope.api, scope.path(), request.base.sha, request.head.sha);
  const size_t mostSuggestions = takesSuggestions(scope, request) ? kMostSuggestions : 0;
  std::map<std::string, fix::Lines> sources;
  Review review;
  std::vector<fix::Edit> rest;
  for (const fix::Edit& edit : remedies.edits) {
    const auto file = std::ranges::find(files, edit.path, &github::ChangedFile::path);
    if (file == files.end()) {
      throw InputError(fmt::format(
          "it edits {}, which GitHub does not list among the files of this pull request",
          edit.path));
    }
    const auto [source, isNew] = sources.try_emplace(edit.path);
    if (isNew) source->second = readLinesAt(scope, request.head.sha, edit.path);
    if (!standsIn(source->second, edit)) {
      throw InputError(fmt::format("it misquotes {} at line {}", edit.path, edit.line));
    }
    const std::string markdown =
        fmt::format("{}{}\n\n{}", origin, report::toMarkdown(fix::describeEdit(edit)),
                    wording::fenced("suggestion", fix::textOf(edit.replacement)));
    if (review.suggestions.size() < mostSuggestions && markdown.size() <= kMostPatchBytes &&
        canBeSuggested(edit, *file)) {
      review.suggestions.push_back({edit.path, edit.line, edit.lastLine(), markdown});
    } else {
      rest.push_back(edit);
    }
  }
  review.withoutSuggestions = answer.markdown + wordPatch(remedies.edits, 0);
  answer.markdown += wordPatch(rest, review.suggestions.size());
  answer.review = std::move(review);
  return answer;
} catch (const github::Error& error) {
  if (error.transient()) throw;
  throw InputError(error.what());
}

void postReview(const RepositoryScope& scope, const Request& request, const Answer& answer) {
  const std::string path = scope.path(fmt::format("/pulls/{}/reviews", request.asked.pullRequest));
  bool found = false;
  scope.api.forEach(path, "", [&](json::View review) {
    found = found || (review["body"].stringOr().starts_with(markerOf(request.origin)) &&
                      isOwnPost(scope, review));
  });
  if (found || !answer.review) return;
  try {
    scope.api.post(path, reviewBody(request, answer.markdown, answer.review->suggestions));
  } catch (const github::Error& error) {
    if (error.status != 422) throw;
    scope.api.post(path, reviewBody(request, answer.review->withoutSuggestions, {}));
  }
}

}  // namespace benchwarmer::bot
