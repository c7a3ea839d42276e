#include <cmark-gfm.h>
#include <fmt/format.h>
#include <rapidcheck/gtest.h>

#include "analysis/fix/remedies_json.hpp"
#include "analysis/support/text.hpp"
#include "bot/posting/wording.hpp"
#include "tests/bot/conversations/conversation.hpp"
#include "tests/support/programs.hpp"
#include "tests/support/server_samples.hpp"

namespace benchwarmer::testing {
namespace {

using CodeBlock = std::pair<std::string, std::string>;  // Its language and its lines.

// As GitHub's own parser reads them.
std::vector<CodeBlock> codeBlocksIn(const std::string& markdown) {
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(markdown.data(), markdown.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  std::vector<CodeBlock> blocks;
  for (cmark_node* node = cmark_node_first_child(document.get()); node != nullptr;
       node = cmark_node_next(node)) {
    if (cmark_node_get_type(node) != CMARK_NODE_CODE_BLOCK) continue;
    blocks.emplace_back(cmark_node_get_fence_info(node), cmark_node_get_literal(node));
  }
  return blocks;
}

class Fixing : public Conversation {
 protected:
  void SetUp() override {
    Conversation::SetUp();
    for (int line = 1; line <= 40; ++line) original += fmt::format("line {};\n", line);
    pushMeasured({{"Example.lean", original}, {"Other.lean", original}});
    source = replaceAll(original, "line 20;", "slow 20;");
    pull = github.openPull(kRepo, {.changes = {{"Example.lean", source}}});
  }

  fix::Edit editOf(const std::string& from, const std::string& to) const {
    fix::Edit edit = fix::editBetween(source, replaceAll(source, from, to));
    edit.path = "Example.lean";
    edit.reason = "It is cheaper, @everyone.";
    return edit;
  }

  fake::WorkflowRun ask() {
    say(pull, "!bench fix");
    return github.awaitDispatch(github.head(kRepo, pull));
  }

  void propose(const fake::WorkflowRun& job, const std::vector<fix::Edit>& edits) {
    std::vector<ArtifactFile> files = toArtifactFiles(runCosting(kUsualCost));
    files.push_back({std::string(fix::kRemediesFile), fix::toJson({job.inputs.at("sha"), edits})});
    ASSERT_EQ(github.finish(job, archiveOf(files)).status, 200);
  }

  fake::Review awaitOnlyReview() {
    github.waitUntil("a review", [](const fake::State& state) { return !state.reviews.empty(); });
    EXPECT_TRUE(eventually([&] { return replies(pull).empty(); }));
    settle();
    EXPECT_THAT(github.state().reviews, SizeIs(1));
    return github.state().reviews.at(0);
  }

  std::string withPatchOf(const fake::Review& review) const {
    const TemporaryDirectory folder;
    writeFile(folder.path() / "Example.lean", source);
    writeFile(folder.path() / "patch", codeBlocksIn(review.body).at(0).second);
    git(folder.path(), {"init", "--quiet"});
    git(folder.path(), {"apply", "patch"});
    return readFile(folder.path() / "Example.lean");
  }

  std::string original;
  std::string source;
  int pull = 0;
};

TEST_F(Fixing, OneReviewSuggestsWhatTheDiffShowsAndHasAPatchForTheRest) {
  const fake::WorkflowRun job = ask();
  EXPECT_EQ(job.inputs.at("mode"), "fix");
  EXPECT_EQ(job.inputs.at("trusted"), "false");
  awaitReply(pull, "⏳");
  github.fail({.method = "POST", .path = "/reviews", .status = 502, .afterWrite = true});
  const std::string fence = "/-\n```\n@everyone\n```suggestion\n-/";
  propose(job, {editOf("slow 20;\nline 21;", fence), editOf("line 18;\n", ""),
                editOf("line 2;", "```"), editOf("line 23;\nline 24;", "both")});

  const fake::Review review = awaitOnlyReview();
  EXPECT_EQ(review.sha, job.inputs.at("sha"));
  ASSERT_THAT(review.comments, SizeIs(2));
  EXPECT_EQ(std::pair(review.comments[0].startLine, review.comments[0].line), std::pair(20, 21));
  EXPECT_THAT(codeBlocksIn(review.comments[0].body),
              ElementsAre(CodeBlock("suggestion", fence + "\n")));
  EXPECT_THAT(codeBlocksIn(review.comments[1].body), ElementsAre(CodeBlock("suggestion", "")));
  EXPECT_THAT(review.body + review.comments[1].body,
              AllOf(Not(HasSubstr("@everyone")), Not(HasSubstr("fork"))));
  EXPECT_EQ(withPatchOf(review),
            replaceAll(replaceAll(source, "line 2;", "```"), "line 23;\nline 24;", "both"));
  EXPECT_THAT(github.state().checks, SizeIs(1));
  EXPECT_FALSE(fs::exists(server.dataDirectory() / kRepo / review.sha));
}

TEST_F(Fixing, AForksEditsSayWhereTheyCameFrom) {
  pull = github.openPull(kRepo, {{{"Example.lean", source}}, "stranger", true});
  say(pull, "!bench fix", "stranger");
  awaitReply(pull, "needs write permission");
  propose(ask(), {editOf("slow", "quick")});
  github.waitUntil("a review", [](const fake::State& state) { return !state.reviews.empty(); });
  const fake::Review review = github.state().reviews.at(0);
  EXPECT_THAT(review.body, HasSubstr("The fork's own job produced this"));
  EXPECT_THAT(review.comments.at(0).body, HasSubstr("The fork's own job produced this"));
}

TEST_F(Fixing, NothingIsShownIfAnEditStraysFromThePullRequest) {
  const auto strayBy = [&](const std::function<void(fix::Edit&)>& change, const std::string& why) {
    fix::Edit edit = editOf("line 5;", "stray");
    change(edit);
    propose(ask(), {editOf("slow", "quick"), edit});
    EXPECT_THAT(awaitReply(pull, why), HasSubstr("Nothing is suggested"));
  };
  strayBy([](fix::Edit& edit) { edit.path = "Other.lean"; }, "it edits Other.lean");
  strayBy([](fix::Edit& edit) { edit.path = fake::kWorkflowPath; }, "benchwarmer.yml");
  strayBy([](fix::Edit& edit) { edit.line = 9; }, "misquotes Example.lean at line 9");
  strayBy([](fix::Edit& edit) { edit.below[0] = "other\n"; }, "misquotes Example.lean at line 5");
  github.finish(ask(), artifactCosting());
  awaitReply(pull, "has no benchwarmer/fix.json");
  EXPECT_THAT(github.state().reviews, IsEmpty());
}

TEST_F(Fixing, AfterAPushEveryEditIsInThePatch) {
  const fake::WorkflowRun job = ask();
  github.pushToPull(kRepo, pull, {{"b", "1"}});
  propose(job, {editOf("slow", "quick")});
  const fake::Review review = awaitOnlyReview();
  EXPECT_THAT(review.comments, IsEmpty());
  EXPECT_EQ(withPatchOf(review), replaceAll(source, "slow", "quick"));
}

TEST_F(Fixing, SuggestionsThatGitHubRefusesBecomeAPatchAndARefusedReviewAComment) {
  github.fail({.method = "POST", .path = "/reviews", .status = 422});
  propose(ask(), {editOf("slow", "quick")});
  EXPECT_EQ(withPatchOf(awaitOnlyReview()), replaceAll(source, "slow", "quick"));
  github.fail({.method = "POST", .path = "/reviews", .status = 403});
  propose(ask(), {editOf("slow", "quick")});
  awaitReply(pull, "+quick 20;");
}

TEST_F(Fixing, ItGoesOnBesideAMeasurementWhoseRedReportMentionsIt) {
  const fake::WorkflowRun measuring = bench(pull);
  const fake::WorkflowRun fixing = ask();
  finish(measuring, 2 * kUsualCost);
  EXPECT_THAT(awaitReply(pull, kSlower), HasSubstr("`!bench fix`"));
  propose(fixing, {});
  awaitReply(pull, "Found no edit");
  EXPECT_THAT(replies(pull), ElementsAre(Not(HasSubstr("Earlier report")), HasSubstr("Found no")));

  github.pushToPull(kRepo, pull, {{"b", "1"}});
  finish(bench(pull));
  EXPECT_THAT(awaitReply(pull, kUnchanged), Not(HasSubstr("!bench fix")));
  ask();
  say(pull, "!bench cancel");
  awaitReply(pull, "was cancelled");
  github.awaitRuns();
}

RC_GTEST_PROP(Fence, NoLinesBreakOutOfIt, ()) {
  const auto piece = rc::gen::element<std::string>("`", "```", "~~~", "\n", " ", "a", "suggestion");
  std::string lines;
  for (const std::string& part : *rc::gen::container<std::vector<std::string>>(piece)) {
    lines += part;
  }
  lines += '\n';
  RC_ASSERT((codeBlocksIn(bot::wording::fenced("suggestion", lines) + "after") ==
             std::vector{CodeBlock("suggestion", lines)}));
}

}  // namespace
}  // namespace benchwarmer::testing
