#include "analysis/classic/classic_reader.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "analysis/formats/declaration_names.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "runner/system/process.hpp"

namespace benchwarmer {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;
using Files = std::vector<std::pair<std::string, std::string>>;

std::optional<Run> readClassic(const Files& files, size_t chunkBytes = 4096) {
  const auto reader = makeClassicReader();
  for (const auto& file : files) {
    std::string_view rest = file.second;
    reader->readFile("bench_results/" + file.first, [&] {
      const std::string_view chunk = rest.substr(0, chunkBytes);
      rest.remove_prefix(chunk.size());
      return chunk;
    });
  }
  std::optional<Artifact> artifact = reader->finish();
  return artifact ? std::optional(std::move(artifact->run)) : std::nullopt;
}

std::map<std::string, double> rowsOf(const std::string& profile) {
  const Run run = readClassic({{"profiles/A.profile", profile}}).value();
  std::map<std::string, double> rows;
  for (const Declaration& row : run.modules.at(0).declarations) rows[row.name] = *row.seconds;
  return rows;
}

Files sampleFiles() {
  return {{"lakeprof.log", R"([0.1] ⚠ [1/9] Replayed Dependency.X
[0.270] ✔ [2/9] Built A.B' (183ms)
[0.3] warning: A/B.lean:1:0: unused
  Built Decoy (1s)
[1.2] ℹ [3/9] Built A.«b c» (8.5s)
[1.3] ✔ [4/9] Built A.B':c.o (2s)
[1.4] ✖ [5/9] (Optional) Fetching mathlib:optRelease
[1.5] ✔ [6/9] Built A.Untimed
[70.0] ✔ [7/9] Built A (1m 5s)
[70.1] Build completed successfully (9 jobs).
)"},
          {"lakeprof.trace_event", R"({"traceEvents": [
{"name": "A", "cat": null, "ph": "X", "ts": 9e6, "dur": 65e6, "tid": 0},
{"name": "A.B'", "ph": "X", "ts": 0, "dur": 183000.0, "tid": 1},
{"name": "A.«b c»", "ph": "X", "ts": 1, "dur": 85e5, "tid": 0}]})"},
          {"profiles/A__b c.profile", R"([Elab.command] [0.25] ✅️ /-- The theorem decoy,
    theorem decoy : False -/
    private theorem slow : True :=
      trivial
A/b c.lean:1:0: warning: declaration uses `sorry`
[Elab.async] [2.0] ✅️ elaborating proof of _private.A.«b c».0.N.slow
  [Elab.step] [1.9] ❌️ simp
[Elab.async] [0.5] ✅️ _private.Lean.AddDecl.0.Lean.addDeclCore
  [Kernel] [0.5] ✅️ typechecking declarations [_private.A.«b c».0.N.slow._proof_1_1]
[Elab.async] [0.5] ✅️ Lean.compileDecls
)"},
          {"profiles/._A.profile", "\x05\x16\x07"}};
}

TEST(ClassicReader, ReadsModulesTheirTimesAndTheLongestPath) {
  const auto run = readClassic(sampleFiles()).value();
  std::map<std::string, std::optional<double>> seconds;
  for (const Module& module : run.modules) seconds[module.name] = module.wallSeconds;
  EXPECT_THAT(seconds, ElementsAre(Pair("A", 65), Pair("A.B'", 0.183),
                                   Pair("A.Untimed", std::nullopt), Pair("A.«b c»", 8.5)));
  EXPECT_THAT(run.recordedLongestPath, ElementsAre("A.«b c»", "A"));
  EXPECT_EQ(run.failure, "");
  EXPECT_EQ(run.modules.back().path, "A/b c.lean");
  EXPECT_THAT(run.modules.back().declarations,
              ElementsAre(Declaration{.name = "N.slow", .seconds = 2.75}));
}

RC_GTEST_PROP(ClassicReader, OrderChunksLineEndsAndColoursChangeNothing, (bool crlf, bool colour)) {
  Files files = sampleFiles();
  for (auto& file : files) {
    if (crlf) file.second = "\xEF\xBB\xBF" + replaceAll(file.second, "\n", "\r\n");
    if (colour && !file.first.ends_with("trace_event")) {
      file.second = replaceAll(replaceAll(file.second, "[", "\x1b[1;32m["), "]", "]\x1b[0m");
    }
  }
  std::rotate(files.begin(), files.begin() + *rc::gen::inRange(0, 4), files.end());
  RC_ASSERT(readClassic(files, *rc::gen::inRange<size_t>(1, 64)) == readClassic(sampleFiles()));
}

RC_GTEST_PROP(ClassicReader, AnyCommandTextIsSafeToRead, ()) {
  const auto piece =
      rc::gen::element<std::string>("def ", "instance", "mutual ", "«", "»", "/-", "-/", "\"", "\\",
                                    "'", "(", ")", ".", "x", "\xC2");
  std::string text;
  for (const std::string& part : *rc::gen::container<std::vector<std::string>>(piece)) text += part;
  for (const auto& row : rowsOf("[Elab.command] [1.0] " + text)) {
    RC_ASSERT(row.first == toValidUtf8(row.first));
  }
}

TEST(ClassicReader, AFailedBuildIsPartial) {
  const auto run = readClassic({{"lakeprof.log",
                                 "[1.0] ✖ [2/3] Building A (1.0s)\n"
                                 "[1.0] error: A.lean:1:0: unknown tactic\n"}})
                       .value();
  EXPECT_EQ(run.failure, "A failed to build");
  EXPECT_EQ(run.modules.at(0).error, "error: A.lean:1:0: unknown tactic");
}

TEST(ClassicReader, RefusesWhatHoldsNoResults) {
  EXPECT_FALSE(readClassic({{"notes.txt", "hello"}}));
  EXPECT_THROW(readClassic({{"lakeprof.log", "hello"}}), InputError);
  EXPECT_THROW(readClassic({{"lakeprof.trace_event", "{"}}), InputError);
}

TEST(ClassicNames, OlderLeanNestsExpansionsAndHasNoMarks) {
  EXPECT_THAT(rowsOf(R"([Elab.command] [2.5s] open Nat in
    @[simp] lemma foo : True := trivial
  [Elab.command] [2.4s] theorem foo : True := trivial
    [Elab.definition.value] [2.0s] N.foo
    [Kernel] [0.2s] typechecking declaration
A.lean:3:0: info: [Elab.command] [0.5] class inductive Choice
)"),
              ElementsAre(Pair("Choice", 0.5), Pair("N.foo", 2.5)));
}

TEST(ClassicNames, AnExpansionIsNotCountedTwice) {
  EXPECT_THAT(rowsOf(R"([Elab.command] [1.0] ✅️ failed to pretty print term
  [Elab.definition.value] [0.5] ✅️ N.foo
[Elab.command] [1.5] ✅️ set_option maxRecDepth 9 in
    def foo := 1
[Elab.command] [0.5] ✅️ instance instBEqT : BEq✝ T := ⟨beq✝⟩
[Elab.command] [2.0] ✅️ structure T where
    deriving BEq
[Elab.command] [3.0] ✅️ failed to pretty print term
[Elab.command] [0.1] ✅️ def empty := 1
[Elab.command] [0.2] ✅️ def Cache.empty := 1
)"),
              ElementsAre(Pair("Cache.empty", 0.2), Pair("N.foo", 1.5), Pair("T", 2.0)));
}

TEST(ClassicNames, AMutualBlockIsSharedOut) {
  EXPECT_THAT(rowsOf(R"([Elab.command] [4.0] ✅️ mutual
      def even := '(' :: "def decoy" -- def decoy
      def odd := 1
    end
  [Elab.definition.value] [3.0] ✅️ N.even
[Elab.async] [1.0] ✅️ Lean.compileDecls
  [Compiler] [1.0] ✅️ compiling: [N.even._unsafe_rec, N.odd._unsafe_rec]
)"),
              ElementsAre(Pair("N.even", DoubleEq(4)), Pair("N.odd", DoubleEq(1))));
}

TEST(ClassicNames, CommandsThatDeclareNothingHaveNoName) {
  for (const char* text : {"attribute [instance] foo", "/-! def decoy -/", "#check `def",
                           "macro \"m\" : command => `(def x := 1)"}) {
    EXPECT_THAT(declarationsInCommand(text), IsEmpty()) << text;
  }
}

TEST(ClassicNames, RealLeanOutputHasOneRowADeclaration) {
  const std::string profile =
      outputOf({.arguments = {"lean", "-Dtrace.profiler=true", "-Dtrace.profiler.threshold=0",
                              "Awkward.lean"},
                .directory = SOURCE_DIR "/tests/analysis/classic/fixtures"});
  std::vector<std::string> names;
  for (const auto& row : rowsOf(profile)) names.push_back(row.first);
  EXPECT_THAT(names,
              ::testing::UnorderedElementsAre(
                  "Outer.documented", "Outer.hidden", "Outer.chosen", "Outer.«two words.dotted»",
                  "Outer.αβ₁'", "Outer.Point", "Outer.instInhabitedPoint", "Outer.named",
                  "Outer.even", "Outer.odd", "example : 2 + 2 = 4", "Outer.limited", "topLevel",
                  "Outer.counted", "Outer.unfinished", "Other.chosen"));
}

}  // namespace
}  // namespace benchwarmer
