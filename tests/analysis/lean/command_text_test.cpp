#include "analysis/lean/command_text.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "analysis/lean/command_lines.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::lean {
namespace {

Declaration described(std::string_view text) {
  return describeCommand(text, 1);
}

TEST(CommandText, FingerprintsOutlastNamesSpacingCommentsAndLineEnds) {
  const Declaration plain = described("theorem a (n : Nat) : n ≤ n := by simp");
  const Declaration dressed =
      described("theorem b (n:Nat) : -- why\r\n  n≤n := /- so -/ by\r\n  simp\r\n");
  EXPECT_EQ(plain.text, dressed.text);
  EXPECT_EQ(plain.statement, dressed.statement);
  EXPECT_EQ(dressed.endLine, 3);

  const Declaration reproved =
      described("@[simp]\nprivate lemma a (n : Nat) : n ≤ n := Nat.le_refl n");
  EXPECT_NE(reproved.text, plain.text);
  EXPECT_EQ(reproved.statement, plain.statement);
  EXPECT_EQ(reproved.line, 2);
  EXPECT_TRUE(reproved.isPrivate);
}

TEST(CommandText, AStatementEndsWhereItsProofBegins) {
  const auto statement = [](std::string_view text) { return described(text).statement; };
  EXPECT_NE(statement("theorem a : let x := 1; x = 1 := rfl"),
            statement("theorem a : let x := 2; x = 2 := rfl"));
  EXPECT_NE(statement("theorem a :\n  |x| = 1 := p"), statement("theorem a :\n  |x| = 2 := p"));
  EXPECT_EQ(statement("theorem a : ∀ n, P n\n  | 0 => p\n  | _ => q"),
            statement("theorem a : ∀ n, P n := r"));
}

TEST(CommandText, LiteralsHideWhatLooksLikeCode) {
  for (const char* literal :
       {"'«'", "'\"'", R"('\'')", R"('\u00ab')", R"(r#"a "-- b"#)", R"(s!"{f "/-"}")", R"("«")"}) {
    EXPECT_EQ(countTokens(fmt::format("f {} x", literal)), 3) << literal;
  }
}

TEST(CommandText, HeadingsLeaveOutThePreambleAndTheBody) {
  EXPECT_EQ(headingOf("open A in\n/-- Doc. -/ elab (name := b) \"b\" : tactic => do\n  skip"),
            "elab (name := b) \"b\" : tactic");
  EXPECT_EQ(headingOf("#guard f (x := 1)  ==\n  2"), "#guard f (x := 1) == 2");
}

TEST(CommandLines, AreFoundPastACommandThatBeginsAlikeAndDespiteAddedQuotes) {
  std::string source = "open Some Namespace in\nelab \"a\" : term => do\n";
  for (int line = 0; line < 20; ++line) source += "  skip\n";
  source += "open Some Namespace in\nelab (name := b) \"b\" : term => do skip\n";
  EXPECT_THAT(
      locateCommands(source,
                     {"", "open Some Namespace in elab (name := «b») \"b\" : term => do skip"}),
      ::testing::ElementsAre(1, 23));
}

RC_GTEST_PROP(CommandLines, AreFoundWhateverTheLayoutAndWhicheverLeanCouldPrint, ()) {
  const std::string indent(*rc::gen::inRange(0, 3), ' ');
  const std::string lineEnd = *rc::gen::element<std::string>("\n", "\r\n");
  std::string source;
  std::vector<std::string> printed;
  std::vector<int> expected;
  for (int left = *rc::gen::inRange(1, 20); left > 0; --left) {
    const int number = *rc::gen::inRange(0, 3);
    const std::string command = fmt::format(
        fmt::runtime(*rc::gen::element<std::string>(
            "theorem t{0} : {0} = {0} := by\n  skip\n  rfl", "@[simp]\ndef d{0} :=\n  '«'",
            "open A in\nexample : True := by\n  open A in\n  trivial",
            "macro_rules\n| `(m) => `({0})", "#check {0}")),
        number);
    source += *rc::gen::element<std::string>("", "\n", "-- theorem t0\n", "/-- #check 1\n-/\n");
    expected.push_back(static_cast<int>(std::ranges::count(source, '\n')) + 1);
    source += fmt::format("{}{}\n", indent, replaceAll(command, "\n", "\n" + indent));
    const bool printable = !command.starts_with("macro_rules");
    printed.push_back(printable ? replaceAll(command, "\n", " ") : "");
  }
  RC_ASSERT(locateCommands(replaceAll(source, "\n", lineEnd), {printed.begin(), printed.end()}) ==
            expected);
}

}  // namespace
}  // namespace benchwarmer::lean
