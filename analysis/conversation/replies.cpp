#include "analysis/conversation/replies.hpp"

#include <fmt/format.h>

#include <vector>

#include "analysis/report/document.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::replies {
namespace {

constexpr size_t kMaxQuotedBytes = 600;

}  // namespace

std::string prose(const std::string& text) {
  return report::toMarkdown(report::Text{shorten(text, kMaxQuotedBytes)});
}

std::string code(const std::string& text, const std::string& url) {
  return report::toMarkdown(report::Text{report::code(shorten(text, kMaxQuotedBytes), url)});
}

std::string commit(const std::string& sha) {
  return code(report::shortSha(sha));
}

std::string logLink(const std::string& url) {
  return url.empty() ? "" : " (" + report::toMarkdown(report::Text{report::link("log", url)}) + ")";
}

std::string help() {
  return R"(| Comment | What it does |
|---|---|
| `!bench` | Measures this pull request's head against its merge base. |
| `!bench SHA` | Measures one of its commits. |
| `!bench full` | Builds every module afresh, even if the commit was measured before. |
| `!bench base=REF` | Compares with a branch, tag or commit. |
| `!bench fix` | Suggests cheaper proofs and imports for its Lean files. |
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

std::string disabled() {
  return "Nothing was measured: `benchwarmer.toml` has `enabled = false`.";
}

std::string fixNeedsApp() {
  return "`!bench fix` needs the Benchwarmer App. In a checkout of this pull request, "
         "`benchwarmer fix` finds the same edits.";
}

std::string configMistake(const std::string& repository, const std::string& url,
                          const std::string& mistake) {
  return fmt::format(
      "⚠️ Nothing was measured: the settings on the default branch of {} have a mistake."
      "\n\n> {}",
      code(repository, url), prose(mistake));
}

std::string pushedSince(const std::string& head, const std::string& command) {
  return fmt::format(
      "Nothing was measured: there was a push after that comment, and the head is now {}. If you "
      "are content to run its code, comment `{} {}`.",
      commit(head), command, head);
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

std::string superseded(const std::string& sha) {
  return fmt::format("The request for {} was superseded by a newer one.", commit(sha));
}

std::string cancelled(const std::string& sha) {
  return fmt::format("The request for {} was cancelled.", commit(sha));
}

std::string nothingToCancel() {
  return "Nothing is being measured here, so there is nothing to cancel.";
}

std::string gateResult(const Gate& gate, const std::string& whyItFails) {
  if (!gate.isSet()) return "";
  std::vector<std::string> parts;
  if (gate.regression) parts.push_back(fmt::format("gate of {:g}%", *gate.regression * 100));
  if (gate.budget) parts.push_back(fmt::format("budget of {:g}%", *gate.budget * 100));
  return fmt::format("\nThe {} {}\n", fmt::join(parts, " with a "),
                     whyItFails.empty() ? "**passed**." : "**failed**. " + prose(whyItFails));
}

}  // namespace benchwarmer::replies
