#include "bot/posting/wording.hpp"

#include <cmark-gfm.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>

#include "analysis/conversation/replies.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "bot/embedded/files.hpp"
#include "bot/state/runners.hpp"
#include "bot/state/workflow_file.hpp"

namespace benchwarmer::bot::wording {
namespace {

using replies::code;
using replies::commit;
using replies::logLink;
using replies::prose;

constexpr std::string_view kTryAgain = "Comment `!bench`, or re-run the check, to try again.";

constexpr std::string_view kTryFixAgain = "Comment `!bench fix` to try again.";

// A job waits for a runner of the repository that holds the workflow, without a word from GitHub.
std::string sharedRunnerHint(const Measurement& measurement) {
  const int64_t host = measurement.dispatch.hostId;
  if (host == 0 || host == measurement.repositoryId || !mayBeSelfHosted(measurement)) return "";
  return fmt::format(
      " The job runs in the owner's `{}` repository, so its runner must be available there.",
      kOrganisationRepository);
}

// The latest run of each shard.
std::string describeShards(const std::vector<Need>& needs) {
  constexpr int kMostLinks = 32;
  std::map<int, std::string> links;
  int count = 0;
  for (const auto& [role, round, measurement] : needs) {
    if (role != Need::Role::shard) continue;
    const int shard = measurement.order.shard;
    count = measurement.order.shards;
    if (shard > kMostLinks || measurement.dispatch.logUrl.empty()) continue;
    links[shard] = report::toMarkdown(
        report::Text{report::link(std::to_string(shard), measurement.dispatch.logUrl)});
  }
  if (count == 0) return "";
  std::string logs;
  for (const auto& entry : links) logs += (logs.empty() ? " (logs: " : ", ") + entry.second;
  return fmt::format(" on {} runners{}", count, logs.empty() ? "" : logs + ")");
}

std::string_view adviceToRetry(const Measurement& measurement) {
  return measurement.order.work == Order::Work::fix ? kTryFixAgain : kTryAgain;
}

// GitHub reads no markdown inside a <summary>, where the text of a code span would pass for HTML.
std::string inlineHtml(std::string_view markdown) {
  const std::unique_ptr<char, decltype(&std::free)> html(
      cmark_markdown_to_html(markdown.data(), markdown.size(), CMARK_OPT_DEFAULT), std::free);
  return replaceAll(replaceAll(trim(html.get()), "<p>", ""), "</p>", "");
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

std::string waiting(const Request& request, const std::vector<Need>& needs) {
  const Measurement* head = findNeeded(needs, Need::Role::head);
  const Measurement* base = findNeeded(needs, Need::Role::base);
  const Measurement* any = head != nullptr ? head : findNeeded(needs, Need::Role::shard);
  const std::string hint = any != nullptr ? sharedRunnerHint(*any) : "";
  const std::string subject =
      commit(request.head.sha) +
      (head != nullptr ? logLink(head->dispatch.logUrl) : describeShards(needs));
  if (request.kind == Request::Kind::fix) {
    return fmt::format("⏳ Looking for ways to make {} cheaper. They will come as a review.{}",
                       subject, hint);
  }
  std::string text = "⏳ Measuring " + subject;
  if (request.base.sha.empty()) return text + "." + hint;
  text += fmt::format(" against {} {}",
                      request.base.chosenRef.empty() ? "its base" : code(request.base.chosenRef),
                      commit(request.base.sha));
  if (base != nullptr) text += ", which is being measured too" + logLink(base->dispatch.logUrl);
  text += ". The report will appear here." + hint;
  return request.shown.firstLook.empty() ? text : text + "\n\n" + request.shown.firstLook;
}

std::string folded(const std::string& report) {
  std::string_view headline = std::string_view(report).substr(0, report.find('\n'));
  if (!consumePrefix(headline, "### ")) headline = "";
  return fmt::format("<details><summary>Earlier report: {}</summary>\n\n{}\n</details>\n",
                     inlineHtml(headline), report);
}

std::string tooManyCommands(const std::string& login, int64_t limit) {
  return fmt::format(
      "{} has reached the limit of {} an hour in this repository. Those past it are ignored.",
      code(login), report::counted(limit, "command"));
}

std::string addWorkflowUrl(const InstalledRepository& repository, const std::string& webUrl) {
  return fmt::format("{}/new/{}?filename={}&value={}", webUrl,
                     percentEncode(repository.defaultBranch, "/"), kWorkflowPath,
                     percentEncode(embeddedFile("workflows/benchwarmer.yml"), "/:,"));
}

std::string missingWorkflow(const InstalledRepository& repository, const std::string& webUrl) {
  const std::string alternative =
      repository.isPrivate
          ? "A private repository needs its own copy."
          : fmt::format("One copy in {} would serve all its owner's public repositories.",
                        code(repository.owner + "/" + kOrganisationRepository));
  return fmt::format(
      "⚠️ Nothing was measured: the default branch has no `{}`. "
      "[Add it in GitHub's editor]({}), where it is filled in, then comment `!bench` again. {}",
      kWorkflowPath, addWorkflowUrl(repository, webUrl), alternative);
}

std::string archived() {
  return "The repository was archived before there was a result.";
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

std::string runGaveNoResult(const Measurement& measurement, const std::string& conclusion) {
  // GitHub also calls a job that ran out of time cancelled.
  const char* hint = conclusion == "cancelled" || conclusion == "timed_out"
                         ? " A job is stopped after 6 hours, or on a self-hosted runner after the "
                           "Actions variable `BENCHWARMER_TIMEOUT_MINUTES`."
                         : "";
  return fmt::format("⚠️ The workflow run for {} {}{}.{} {}", commit(measurement.order.sha),
                     describeConclusion(conclusion), logLink(measurement.dispatch.logUrl), hint,
                     adviceToRetry(measurement));
}

std::string runTimedOut(const Measurement& measurement, int hours) {
  return fmt::format(
      "⚠️ The workflow run for {} gave no result in {} hours{}. Check that a runner matches "
      "`runs-on`.{} {}",
      commit(measurement.order.sha), hours, logLink(measurement.dispatch.logUrl),
      sharedRunnerHint(measurement), adviceToRetry(measurement));
}

std::string unusablePart(const Measurement& shard, const std::string& cause) {
  return fmt::format(
      "⚠️ The workflow run for {} gave a result that cannot be used{}. {}\n\n> {}",
      commit(shard.order.sha), logLink(shard.dispatch.logUrl), kTryAgain, prose(cause));
}

std::string shardGivenUp(const Measurement& shard, int tries) {
  return fmt::format(
      "{}\n\nThat run was to measure share {} of {}, which has now been tried {} times. With a "
      "share missing, there is no verdict.",
      shard.failure, shard.order.shard, shard.order.shards, tries);
}

std::string baseFailed(const std::string& failure) {
  return failure + "\n\nWith no run of the base, there is no verdict.";
}

std::string methodsDiffer(const Request& request) {
  return fmt::format(
      "⚠️ There is no verdict: {} and its base {} were measured by different methods, although "
      "the base was measured afresh. Check that no runner has a `benchwarmer` of its own that is "
      "older or newer than the server's.",
      commit(request.head.sha), commit(request.base.sha));
}

std::string queueHasNoGate() {
  return "`benchwarmer.toml` sets no `gate` and no `budget`, so the merge queue need not wait for "
         "a measurement.";
}

std::string leftQueue(const std::string& sha) {
  return fmt::format("{} has left the merge queue.", commit(sha));
}

std::string unreadableRun(const std::string& cause) {
  return fmt::format("⚠️ The result cannot be read: {}. {}", prose(cause), kTryAgain);
}

std::string refusedEdits(const std::string& cause) {
  return fmt::format("⚠️ Nothing is suggested, because the job's result cannot be used: {}. {}",
                     prose(cause), kTryFixAgain);
}

std::string madeByForksJob() {
  return "⚠️ The fork's own job produced this, so its author could have written any of it. "
         "Review "
         "it as you would their code.\n\n";
}

std::string fenced(std::string_view language, const std::string& lines) {
  size_t longest = 2;
  size_t run = 0;
  for (const char letter : lines) {
    run = letter == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  const char* end = lines.empty() || lines.ends_with('\n') ? "" : "\n";
  return fmt::format("{0}{1}\n{2}{3}{0}\n", std::string(longest + 1, '`'), language, lines, end);
}

std::string whereEditsAre(size_t suggested, size_t patched, size_t leftOut,
                          const std::string& patchBlock) {
  std::string text;
  if (suggested > 0) {
    text += fmt::format("\nThis review has {} that you can commit from here.\n",
                        report::counted(suggested, "suggestion"));
  }
  if (patched > 0) {
    // Copying from a page loses carriage returns.
    const bool hasCrlf = patchBlock.find('\r') != std::string::npos;
    text += fmt::format(
        "\nThe patch below has {} that cannot be suggested here. To use it, save it to a "
        "file and run `git apply {}FILE`.\n\n{}",
        report::counted(patched, "edit"), hasCrlf ? "--ignore-whitespace " : "", patchBlock);
  }
  if (leftOut > 0) {
    text += fmt::format("\nThere is no room here for {}. `benchwarmer fix` prints them all.\n",
                        report::counted(leftOut, "further edit"));
  }
  return text;
}

std::string plainText(const std::string& markdown) {
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(markdown.data(), markdown.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  const std::unique_ptr<char, decltype(&std::free)> text(
      cmark_render_plaintext(document.get(), CMARK_OPT_DEFAULT, 0), std::free);
  return replaceAll(replaceAll(trim(text.get()), " (log)", ""), "\n\n", " ");
}

std::string sequenceTitle(size_t measured, size_t steps) {
  return fmt::format("Measured {} of {}", measured, report::counted(steps, "commit"));
}

std::string weeklyTitle(UnixTime date) {
  return "Weekly Benchmark Report - " + formatDate(date);
}

}  // namespace benchwarmer::bot::wording
