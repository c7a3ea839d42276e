#include "bot/posting/wording.hpp"

#include <fmt/format.h>

#include "analysis/report/document.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "bot/embedded/files.hpp"
#include "bot/state/workflow_file.hpp"

namespace benchwarmer::bot::wording {
namespace {

constexpr size_t kMaxQuotedBytes = 600;
constexpr std::string_view kTryAgain = "Comment `!bench`, or re-run the check, to try again.";

std::string prose(const std::string& text) {
  return report::toMarkdown(report::Text{shorten(text, kMaxQuotedBytes)});
}

std::string code(const std::string& text, const std::string& url = "") {
  return report::toMarkdown(report::Text{report::code(shorten(text, kMaxQuotedBytes), url)});
}

std::string commit(const std::string& sha) {
  return code(report::shortSha(sha));
}

std::string logLink(const std::string& url) {
  return url.empty() ? "" : " (" + report::toMarkdown(report::Text{report::link("log", url)}) + ")";
}

std::string_view describeConclusion(const std::string& conclusion) {
  if (conclusion.empty()) return "has vanished";
  if (conclusion == "success") return "ended without uploading a result";
  if (conclusion == "cancelled") return "was cancelled";
  if (conclusion == "timed_out") return "timed out";
  if (conclusion == "startup_failure") return "could not start";
  return "failed";
}

}  // namespace

std::string waiting(const Request& request, const std::optional<Measurement>& head,
                    const std::optional<Measurement>& base) {
  std::string text = "⏳ Measuring " + commit(request.head) + logLink(head ? head->logUrl : "");
  if (request.base.empty()) return text + ".";
  text += fmt::format(" against {} {}",
                      request.chosenBase.empty() ? "its base" : code(request.chosenBase),
                      commit(request.base));
  if (base) text += ", which is being measured too" + logLink(base->logUrl);
  return text + ". The report will appear here.";
}

std::string superseded(const std::string& sha) {
  return fmt::format("The request for {} was superseded by a newer one.", commit(sha));
}

std::string cancelled(const std::string& sha) {
  return fmt::format("The request for {} was cancelled.", commit(sha));
}

std::string nothingToCancel() {
  return "Nothing is being measured here, so there is nothing to cancel.";
}

std::string folded(const std::string& report) {
  std::string_view headline = std::string_view(report).substr(0, report.find('\n'));
  if (!consumePrefix(headline, "### ")) headline = "";
  return fmt::format("<details><summary>Earlier report: {}</summary>\n\n{}\n</details>\n", headline,
                     report);
}

std::string help() {
  return R"(| Comment | What it does |
|---|---|
| `!bench` | Measures this pull request's head against its merge base. |
| `!bench SHA` | Measures one of its commits. |
| `!bench full` | Builds every module afresh, even if the commit was measured before. |
| `!bench base=REF` | Compares with a branch, tag or commit. |
| `!bench cancel` | Stops what is being measured here. |
| `!bench help` | Shows this table. |

A command is a line of its own, in a new comment. `SHA`, `full` and `base=REF` can be combined.)";
}

std::string notUnderstood(const std::string& word) {
  return fmt::format("I did not understand {}, so nothing was measured.\n\n{}", code(word), help());
}

std::string noPermission(const std::string& login) {
  return fmt::format(
      "`!bench` runs this pull request's code, so it needs write permission, which {} does not "
      "have here. A maintainer can ask for it instead.",
      code(login));
}

std::string tooManyCommands(const std::string& login, int64_t limit) {
  return fmt::format(
      "{} has reached the limit of {} an hour in this repository. Those past it are ignored.",
      code(login), report::counted(limit, "command"));
}

std::string disabled() {
  return "Nothing was measured: `benchwarmer.toml` has `enabled = false`.";
}

std::string pushedSince(const std::string& head) {
  return fmt::format(
      "Nothing was measured: there was a push after that comment, and the head is now {}. If you "
      "are content to run its code, comment `!bench {}`.",
      commit(head), head);
}

std::string notOneCommitOfPull(const std::string& prefix) {
  return fmt::format("Nothing was measured: {} does not name one commit of this pull request.",
                     code(prefix));
}

std::string unknownBase(const std::string& ref) {
  return fmt::format("Nothing was measured: this repository has no branch, tag or commit {}.",
                     code(ref));
}

std::string nothingToCompare(const std::string& sha) {
  return fmt::format("Nothing was measured: {} is its own base.", commit(sha));
}

std::string lookUpRefused(const std::string& cause) {
  return "⚠️ Nothing was measured: the commits could not be looked up. " + prose(cause);
}

std::string configMistake(const std::string& repository, const std::string& url,
                          const std::string& mistake) {
  return fmt::format(
      "⚠️ Nothing was measured: the settings on the default branch of {} have a mistake."
      "\n\n> {}",
      code(repository, url), prose(mistake));
}

std::string missingWorkflow(const InstalledRepository& repository, const std::string& webUrl) {
  const std::string editor = fmt::format(
      "{}/new/{}?filename={}&value={}", webUrl, percentEncode(repository.defaultBranch, "/"),
      kWorkflowPath, percentEncode(embeddedFile("workflows/benchwarmer.yml"), "/:,"));
  const std::string alternative =
      repository.isPrivate
          ? "A private repository needs its own copy."
          : fmt::format("One copy in {} would serve all its owner's public repositories.",
                        code(repository.owner + "/" + kOrganisationRepository));
  return fmt::format(
      "⚠️ Nothing was measured: the default branch has no `{}`. "
      "[Add it in GitHub's editor]({}), where it is filled in, then comment `!bench` again. {}",
      kWorkflowPath, editor, alternative);
}

std::string noBaseUrl() {
  return "⚠️ Nothing was measured: a workflow could not send its result, because this server's "
         "operator has not set `BENCHWARMER_BASE_URL`.";
}

std::string workflowRefused(const std::string& cause) {
  return fmt::format(
      "⚠️ The workflow could not be run. {}\n\nCheck that Actions is enabled and that `{}` is "
      "current. {}",
      prose(cause), kWorkflowPath, kTryAgain);
}

std::string runNeverStarted() {
  return fmt::format("⚠️ GitHub did not start the workflow, though asked many times. {}",
                     kTryAgain);
}

std::string runGaveNoResult(const std::string& sha, const std::string& conclusion,
                            const std::string& logUrl) {
  return fmt::format("⚠️ The workflow run for {} {}{}. {}", commit(sha),
                     describeConclusion(conclusion), logLink(logUrl), kTryAgain);
}

std::string runTimedOut(const std::string& sha, int hours, const std::string& logUrl) {
  return fmt::format(
      "⚠️ The workflow run for {} gave no result in {} hours{}. Check that a runner matches "
      "`runs-on`. {}",
      commit(sha), hours, logLink(logUrl), kTryAgain);
}

std::string baseFailed(const std::string& failure) {
  return failure + "\n\nWith no run of the base, there is no verdict.";
}

std::string unreadableRun(const std::string& cause) {
  return fmt::format("⚠️ The result cannot be read: {}. {}", prose(cause), kTryAgain);
}

std::string gateResult(double gate, bool failed) {
  return fmt::format("\nThe gate of {:g}% **{}**.\n", gate * 100, failed ? "failed" : "passed");
}

std::string weeklyTitle(UnixTime date) {
  return "Weekly Benchmark Report - " + formatDate(date);
}

}  // namespace benchwarmer::bot::wording
