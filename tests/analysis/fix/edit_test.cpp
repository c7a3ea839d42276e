#include <gmock/gmock.h>

#include <functional>

#include "analysis/fix/patch.hpp"
#include "analysis/fix/remedies_json.hpp"
#include "analysis/fix/remedies_report.hpp"
#include "analysis/support/error.hpp"

namespace benchwarmer::fix {
namespace {

using ::testing::HasSubstr;

Edit editOf(std::string_view source, std::string_view edited) {
  Edit edit = editBetween(source, edited);
  edit.path = "A/B.lean";
  return edit;
}

TEST(Edit, CoversOnlyTheLinesThatDiffer) {
  const Edit edit = editOf("a\nb\nc\n", "a\nx\ny\nc\n");
  EXPECT_EQ(edit.line, 2);
  EXPECT_EQ(edit.original, Lines{"b\n"});
  EXPECT_EQ(applyEdits("a\nb\nc\n", {edit}), "a\nx\ny\nc\n");
  EXPECT_THROW(applyEdits("a\nB\nc\n", {edit}), InputError);
}

TEST(Edit, AnInsertionTakesANeighbouringLine) {
  EXPECT_EQ(editOf("a\nb\n", "a\nx\nb\n").original, Lines{"a\n"});
  EXPECT_EQ(editOf("a\nb\n", "x\na\nb\n").replacement, (Lines{"x\n", "a\n"}));
}

TEST(Patch, JoinsNeighboursAndMarksAMissingLineEnd) {
  EXPECT_EQ(toPatch({editOf("a\nb\nc", "a\nb\nz"), editOf("a\nb\nc", "b\nc")}),
            "diff --git a/A/B.lean b/A/B.lean\n--- a/A/B.lean\n+++ b/A/B.lean\n@@ -1,3 +1,2 @@\n"
            "-a\n b\n-c\n\\ No newline at end of file\n+z\n\\ No newline at end of file\n");
}

Remedies oneRemedy() {
  Edit edit = editOf("a\r\n\tb\r\nc\r\n", "a\r\nx\r\nc\r\n");
  edit.declaration = "slow";
  edit.reason = "`omega` is cheaper than `grind`.";
  edit.saving = {.heartbeatsBefore = 2000, .heartbeatsAfter = 500};
  return {.commit = "abc",
          .edits = {edit},
          .total = {.heartbeatsBefore = 15000, .heartbeatsAfter = 13500},
          .rebuiltModules = 2,
          .notes = {"The budget ran out."}};
}

TEST(RemediesJson, ReadsBackWhatItWrote) {
  EXPECT_EQ(readRemedies(toJson(oneRemedy())), oneRemedy());
}

std::string refusalOf(const std::function<void(std::vector<Edit>&)>& spoil) try {
  Remedies remedies = oneRemedy();
  spoil(remedies.edits);
  readRemedies(toJson(remedies));
  return "";
} catch (const InputError& error) {
  return error.what();
}

TEST(RemediesJson, RefusesAnythingButALeanSourceOfTheRepository) {
  for (const char* path : {"../A.lean", "/A.lean", "A//B.lean", ".github/A.lean", "lakefile.lean",
                           "A.yml", "A\n.lean", ""}) {
    EXPECT_THAT(refusalOf([&](auto& edits) { edits[0].path = path; }), HasSubstr("Lean source"));
  }
}

TEST(RemediesJson, RefusesLinesThatAreNotWhatTheySeem) {
  for (const char* line : {"a\rb\n", "a\033[2Jb\n", "a\xE2\x80\xA8z\n"}) {
    EXPECT_THAT(refusalOf([&](auto& edits) { edits[0].replacement = {line}; }), HasSubstr("shown"));
  }
  EXPECT_THAT(refusalOf([](auto& edits) { edits[0].replacement = {"x"}; }), HasSubstr("join"));
  EXPECT_THAT(refusalOf([](auto& edits) { edits[0].line = 0; }), HasSubstr("no lines"));
  EXPECT_THAT(refusalOf([](auto& edits) { edits[0].original.clear(); }), HasSubstr("no lines"));
  EXPECT_THAT(refusalOf([](auto& edits) { edits.push_back(edits[0]); }), HasSubstr("share line"));
  EXPECT_THAT(refusalOf([](auto& edits) { edits[0].replacement.assign(201, "x\n"); }),
              HasSubstr("over 200 lines"));
}

TEST(RemediesReport, GivesTheTotalAndEachSaving) {
  EXPECT_EQ(describeRemedies(oneRemedy()).title, "1 edit saves 1,500 heartbeats (10%)");
  EXPECT_EQ(report::toMarkdown(describeEdit(oneRemedy().edits[0])),
            "`omega` is cheaper than `grind`. This saves 1,500 heartbeats (75%) in `slow`.");
}

}  // namespace
}  // namespace benchwarmer::fix
