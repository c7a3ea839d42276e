#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "analysis/formats/native_artifact.hpp"
#include "analysis/report/graph_report.hpp"
#include "analysis/report/reports.hpp"
#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "tests/analysis/comparison/sides.hpp"
#include "tests/support/run_text.hpp"

namespace benchwarmer::report {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::runFromText;

// As GitHub renders it, with raw HTML let through.
std::string renderGfm(const std::string& markdown) {
  cmark_gfm_core_extensions_ensure_registered();
  cmark_parser* parser = cmark_parser_new(CMARK_OPT_UNSAFE);
  for (const char* name : {"table", "strikethrough", "autolink"}) {
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension(name));
  }
  cmark_parser_feed(parser, markdown.data(), markdown.size());
  cmark_node* root = cmark_parser_finish(parser);
  const std::unique_ptr<char, decltype(&free)> html(
      cmark_render_html(root, CMARK_OPT_UNSAFE, nullptr), free);
  cmark_node_free(root);
  cmark_parser_free(parser);
  return html.get();
}

std::string asHtml(std::string_view text) {
  return replaceAll(replaceAll(replaceAll(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

RC_GTEST_PROP(Markdown, AnyTextStaysTextInATableCell, ()) {
  std::string text = "x";
  for (int i = *rc::gen::inRange(0, 8); i > 0; --i) {
    text += *rc::gen::element<std::string>("|", "`", "``", "$", "<img>", "@name", "#1", "*", "_",
                                           "\\", "[a](b)", "~~", "&amp;", " ", "https://a.example",
                                           "www.a.example", "!", "«é»");
  }
  text += *rc::gen::element<std::string>("x", "`", "\\", "|");
  const Table table{{{"a"}, {"b"}, {"c"}}, {{{code(text)}, {text}, {"end"}}}};
  const std::string html =
      replaceAll(renderGfm(toMarkdown(Document{"", {{.blocks = {table}}}})), "\u200B", "");
  const std::string expected =
      fmt::format("<td><code>{0}</code></td>\n<td>{0}</td>\n<td>end</td>", asHtml(text));
  RC_LOG() << html;
  RC_ASSERT(html.find(expected) != std::string::npos);
}

TEST(Markdown, MentionsReferencesAndMathsAreDisarmed) {
  EXPECT_EQ(toMarkdown(Text{"@name #1 $x$"}), "@\u200Bname \\#\u200B1 \\$x\\$");
}

TEST(Markdown, QuotedOutputCannotLeaveItsFence) {
  const Document document{"", {{.blocks = {Verbatim{"```\n<img>\n@name"}}}}};
  EXPECT_THAT(renderGfm(toMarkdown(document)), HasSubstr("```\n&lt;img&gt;\n@name\n</code>"));
}

TEST(Markdown, TenThousandChangedModulesFitAndTheRestAreCounted) {
  std::string before;
  std::string after;
  for (int i = 0; i < 10'000; ++i) {
    before += fmt::format("{0}{1} p{1}=1000\n", std::string(60, 'M'), i);
    after += fmt::format("{0}{1} p{1}=9000 edited\n", std::string(60, 'M'), i);
  }
  const benchwarmer::Run base = runFromText(before);
  const benchwarmer::Run head = runFromText(after);
  const Comparison comparison = compareRuns(base, head);
  EXPECT_THAT(toMarkdown(describeComparison(comparison)), HasSubstr("9,980 more rows not shown"));
  const std::string full = toMarkdown(describeComparison(comparison, {.maxRows = 500}));
  EXPECT_LE(full.size(), kMaxMarkdownBytes);
  EXPECT_THAT(full, AllOf(HasSubstr("more rows not shown"), HasSubstr("Slowest Declarations")));
}

TEST(Terminal, NamesCannotSendEscapeCodes) {
  EXPECT_EQ(toTerminal({"", {{.blocks = {Paragraph{{code("a\033[2Jb\xFF")}}}}}}, false),
            "a [2Jb\uFFFD\n");
}

std::string commentOn(const testing::Sides& sides) {
  return toMarkdown(
      describeComparison(sides.compare(), {.links = {.source = "https://h.example/"}}));
}

TEST(ComparisonReport, LeadsWithTheVerdictTheLineAndTheCause) {
  testing::Sides sides("Field quick=10 mul_spec=41200", "Field quick=10 mul_spec=163900 edited");
  sides.evidence.traces = {{"Field",
                            Clock::heartbeats,
                            {{"mul_spec", {{"simp", 10}}}},
                            {{"mul_spec", {{"simp", 98}, {"kernel", 12}}}}}};
  EXPECT_THAT(
      commentOn(sides),
      AllOf(::testing::StartsWith("### 🔴 1 proof got slower: `mul_spec` · "),
            HasSubstr("| What | Heartbeats before | After | Change | Why |"),
            HasSubstr("| [`mul_spec`](https://h.example/Field.lean#L2) | 41,200 | 163,900 | "
                      "**+298%** | `simp`: 88%, `kernel`: 12%. Now at 82% of `maxHeartbeats` |"),
            HasSubstr("Build Times"), HasSubstr("Longest Build Path"),
            HasSubstr("Slowest Declarations")));
  const json::Document json(comparisonToJson(sides.compare()));
  const json::View finding = json["regressions"].items().at(0);
  EXPECT_EQ(finding["cause"].string(), "simp");
  EXPECT_EQ(finding["causes"].items().at(1)["activity"].string(), "kernel");
  EXPECT_EQ(json["notices"].items().at(0)["kind"].string(), "near_limit");
}

TEST(ComparisonReport, BasePlusChangeIsThePullRequestsFigureOnAnyMachine) {
  EXPECT_THAT(
      commentOn({"A 400s x=1000\nB 66s <A y=1000", "A 570s x=1000\nB 68s <A y=500,edited edited"}),
      AllOf(HasSubstr("| Build time | 7m 46s | 7m 13s | -33.0s |"),
            HasSubstr("| Longest build path | 7m 46s | 7m 13s | -33.0s, through `B` |")));
}

TEST(ComparisonReport, SaysProofOnlyOfProofsAndNamesImports) {
  EXPECT_THAT(
      commentOn({"A <Old f=100,def", "A <New f=900,def edited"}),
      AllOf(HasSubstr("1 declaration got slower"), Not(HasSubstr("proof")),
            HasSubstr("Imports added: `New` to [`A`]"), HasSubstr("Imports removed: `Old`")));
}

TEST(ComparisonReport, GivesEachFigureItsUnitInAMixedTable) {
  testing::Sides sides("A x=100\nB", "A x=900 edited\nB edited");
  sides.rerun("B", {1, 1, 5e8}, {3, 3, 5e8});
  EXPECT_THAT(commentOn(sides), AllOf(HasSubstr("| 100 heartbeats | 900 heartbeats |"),
                                      HasSubstr("| 1.00s | 3.00s |")));
}

TEST(ComparisonReport, ANameStaysTextInTheTitle) {
  const std::string comment = commentOn({"A x`<img>@name=100", "A x`<img>@name=900"});
  EXPECT_THAT(renderGfm(comment.substr(0, comment.find('\n'))),
              HasSubstr("<code>x'&lt;img&gt;@name</code>"));
}

TEST(RunReport, RanksLintersAcrossTheProject) {
  const Artifact artifact{testing::Sides::runOf("", "A x=400 @tidy=100 @style=200\nB @tidy=300")};
  EXPECT_THAT(toMarkdown(describeRun(artifact)),
              HasSubstr("| `tidy` | 400 | 40% | 2 |\n| `style` | 200 | 20% | 1 |"));
}

TEST(ComparisonReport, SaysWhyTheBaseDidNotBuild) {
  benchwarmer::Run base = runFromText("Field quick=10");
  base.failure = "Field failed to build.";
  base.modules[0].status = ModuleStatus::failed;
  base.modules[0].error = "Field.lean:3:0: error: unknown constant";
  const benchwarmer::Run head = runFromText("Field quick=10 edited");
  EXPECT_THAT(toMarkdown(describeComparison(compareRuns(base, head), {})),
              AllOf(HasSubstr("the base did not build"), HasSubstr("error: unknown constant")));
}

TEST(GraphReport, ListsThePathOnceIfAnEditRebuildsAllOfIt) {
  EXPECT_THAT(toTerminal(describeGraph(runFromText("A 5s\nB <A"), {}), false),
              HasSubstr("Longest path that one edit rebuilds\nThe same"));
}

RC_GTEST_PROP(RunReport, ListsTheDearestDeclarationsAndCountsTheRest, ()) {
  auto costs = *rc::gen::container<std::vector<int>>(40, rc::gen::inRange(0, 999));
  std::string text;
  for (size_t i = 0; i < costs.size(); ++i) text += fmt::format("M{} p={}\n", i, costs[i]);
  const Section section = slowestDeclarationsSection(runFromText(text), {.maxRows = 3});
  const auto& table = std::get<Table>(section.blocks.at(0));
  std::ranges::sort(costs, std::greater());
  RC_ASSERT(table.omittedRows == 37U);
  for (size_t i = 0; i < 3; ++i) RC_ASSERT(table.rows.at(i)[3][0].text == std::to_string(costs[i]));
}

TEST(RunReport, DoesNotLinkOutOfTheRepository) {
  benchwarmer::Run run = runFromText("A x=1");
  run.modules[0].path = "../../other/repo";
  EXPECT_THAT(toMarkdown(describeRun({run}, {.links = {.source = "https://h.example/"}})),
              Not(HasSubstr("h.example")));
}

TEST(Graphviz, DrawsTheLongestPathInBold) {
  EXPECT_THAT(toGraphviz(runFromText("A 5s\nB\nC <A <B")),
              AllOf(HasSubstr("m0 -> m2 [style=solid, penwidth=3]"),
                    HasSubstr("m1 -> m2 [style=solid, penwidth=1]")));
}

TEST(Units, RoundBeforeTheyChooseAUnit) {
  EXPECT_EQ(formatSeconds(59.97), "1m 00s");
  EXPECT_EQ(formatSeconds(3351), "55m 51s");
  EXPECT_EQ(formatCount(5'210'000), "5.21 M");
  EXPECT_EQ(formatBytes(999.9e6), "1.0 GB");
  EXPECT_EQ(formatChange(-0.0001), "0.0%");
}

TEST(NativeArtifact, KeepsAllOfARun) {
  benchwarmer::Run run = runFromText("A 2.5s x=1.125 rest=3\nB <A «y|z»=7");
  run.dependencies["mathlib"] = "abc";
  run.modules[0].categorySeconds["simp"] = 0.5;
  run.modules[0].declarations.edit()[0].maxHeartbeats = 0;
  Evidence evidence{.baseBenchmarkSeconds = {{"sort", {3}}}};
  evidence.reruns = {{"A", {{1, 2, 3}}, {{4, 5, 6}}}};
  evidence.traces = {{"A", Clock::heartbeats, {{"x", {{"simp", 1}}}}, {}}};
  run.benchmarks = {{"sort", {1, 2}, {{"swaps", 4}}, "oops"}};
  const auto reader = makeNativeReader();
  for (const ArtifactFile& file : toArtifactFiles(run, evidence)) {
    std::string_view rest = file.content;
    reader->readFile(file.path, [&] { return std::exchange(rest, {}); });
  }
  EXPECT_TRUE(reader->finish() == (Artifact{run, evidence}));
}

}  // namespace
}  // namespace benchwarmer::report
