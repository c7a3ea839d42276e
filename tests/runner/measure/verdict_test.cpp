#include <fmt/format.h>

#include "analysis/support/json.hpp"
#include "tests/runner/measure/lean_project.hpp"

// Changes whose right verdict is known. Those that cannot disturb each other share a project.
namespace benchwarmer::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

constexpr const char* kByLemma = "fun a b => Nat.mul_comm a b";
constexpr const char* kByCases = "by decide";

// Each size gives another statement.
std::string products(std::string_view name, int size, std::string_view proof) {
  return fmt::format("theorem {} : ∀ a b : Fin {}, a.val * b.val = b.val * a.val := {}\n", name,
                     size, proof);
}

struct JudgedChange {
  JudgedChange(const LeanProject::Files& base, const LeanProject::Files& change)
      : project(base), result(compareAfter(change)), report(result.out) {}

  ProcessResult compareAfter(const LeanProject::Files& change) const {
    for (const auto& [path, content] : change) project.write(path, content);
    project.commit();
    ProcessResult compared =
        project.command({"compare", "HEAD~", "HEAD", "--json", "--fail-if-regression", "5%"});
    EXPECT_THAT(compared.out, StartsWith("{")) << compared.err;
    return compared;
  }

  // Such as "declaration sums" or "new_sorry sums".
  std::vector<std::string> listed(const char* list) const {
    std::vector<std::string> entries;
    for (const json::View entry : report[list].items()) {
      const std::string name = entry["declaration"].string();
      entries.push_back(entry["scope"].stringOr(entry["kind"].stringOr()) + " " +
                        (name.empty() ? entry["path"].string() : name));
    }
    return entries;
  }

  json::View regressionIn(std::string_view module) const {
    for (const json::View finding : report["regressions"].items()) {
      if (finding["module"].view() == module) return finding;
    }
    return {};
  }

  LeanProject project;
  ProcessResult result;
  json::Document report;
};

constexpr const char* kQuiet = "confirm-seconds = 0\n";

TEST(Verdicts, ASlowerProofCannotHideBehindANewNameOrHelpers) {
  const JudgedChange change(
      {{"benchwarmer.toml", kQuiet},
       {"Demo/A.lean", products("table", 16, kByLemma) + products("helped", 17, kByLemma) +
                           products("doubled", 18, kByCases)}},
      {{"Demo/A.lean", products("table_comm", 16, kByCases) + "private " +
                           products("step", 17, kByCases) + products("helped", 17, "step") +
                           products("left", 18, kByCases) + products("right", 18, kByCases) +
                           products("doubled", 18, "(And.intro left right).1")}});
  EXPECT_EQ(change.result.exitCode, 3);
  EXPECT_THAT(
      change.listed("regressions"),
      UnorderedElementsAre("declaration table_comm", "declaration helped", "declaration doubled"));
  EXPECT_THAT(change.listed("improvements"), IsEmpty());
  EXPECT_THAT(change.report["headline"].string(), StartsWith("🔴 3 proofs got slower"));
}

TEST(Verdicts, MovedWorkNamesakesAndNewCodePassWithTheirNotices) {
  const JudgedChange change(
      {{"benchwarmer.toml", kQuiet},
       {"Demo/A.lean", products("moved", 16, kByCases) + products("given_up", 17, kByCases) +
                           "private theorem aux : 1 < 2 := by decide\n"},
       {"Demo/B.lean", "def b := 1\n"},
       {"Notes.lean", "def note := 1\n"}},
      {{"Demo/A.lean", "private " + products("step", 16, kByCases) + products("moved", 16, "step") +
                           products("given_up", 17, "sorry")},
       {"Demo/B.lean", "def b := 1\nprivate " + products("aux", 18, kByCases) +
                           "set_option maxHeartbeats 400000 in\n"
                           "theorem roomy : True := trivial\n#eval IO.addHeartbeats 11000000\n"},
       {"Notes.lean", "def note := 2\n"}});
  EXPECT_EQ(change.result.exitCode, 0) << change.result.out;
  EXPECT_EQ(change.report["verdict"].string(), "unchanged");
  EXPECT_THAT(change.listed("notices"),
              UnorderedElementsAre("new_sorry given_up", HasSubstr("dear_declaration #eval"),
                                   "raised_limit roomy", "unbuilt_file Notes.lean"));
  EXPECT_THAT(change.report["headline"].string(),
              AllOf(StartsWith("🟠"), HasSubstr("(new code +")));
}

TEST(Verdicts, ALemmaOrAnInstanceThatSlowsItsUsersIsOneFindingOnItsEdit) {
  const std::string lemmas = R"(def twice (n : Nat) := n + n
@[simp] def never : Nat → Bool | 0 => false | n + 1 => never n
)";
  const std::string classes = R"(class Big (n : Nat) : Prop
class Ready : Prop
instance : Ready := ⟨⟩
instance [Big n] : Big (n + 1) := ⟨⟩
)";
  std::string users = "import Demo.Lemmas\n";
  for (int i = 0; i < 6; ++i) {
    users += fmt::format(
        "theorem user{0} (n : Nat) : twice (n + {0}) + 0 = twice (n + {0}) := by simp\n", i);
  }
  const JudgedChange change(
      {{"benchwarmer.toml", kQuiet},
       {"Demo/Lemmas.lean", lemmas},
       {"Demo/Users.lean", users},
       {"Demo/Classes.lean", classes},
       {"Demo/Search.lean", "import Demo.Classes\ntheorem ready : Ready := inferInstance\n"}},
      {{"Demo/Lemmas.lean", lemmas + "@[simp] theorem twice_eq (n : Nat) (_ : never 100 = true) "
                                     "(h : n = 0) : twice n = 0 := by subst h; rfl\n"},
       {"Demo/Classes.lean",
        classes + "instance (priority := high) slow [Big 900] : Ready := ⟨⟩\n"}});
  ASSERT_THAT(change.listed("regressions"),
              UnorderedElementsAre("spread Demo/Lemmas.lean", "declaration ready"));
  EXPECT_EQ(change.regressionIn("Demo.Lemmas")["affected_declarations"].integer(), 6);
  EXPECT_EQ(change.regressionIn("Demo.Lemmas")["cause"].string(), "simp");
  EXPECT_EQ(change.regressionIn("Demo.Search")["after_edit_to"].string(), "Demo.Classes");
  const json::View cause = change.regressionIn("Demo.Search")["causes"].items().at(0);
  EXPECT_EQ(cause["activity"].string(), "instance search");
  EXPECT_EQ(cause["constant"].string(), "slow");
  EXPECT_EQ(cause["first_line"].integer(), 5);
}

TEST(Verdicts, ALinterAndAProofBesideATestOfTracesAreNamed) {
  const auto linter = [](int allocations) {
    return fmt::format(R"(import Lean.Elab.Command
def counting : Lean.Elab.Command.Linter where
  run _ := IO.addHeartbeats {}
initialize Lean.Elab.Command.addLinter counting
)",
                       allocations);
  };
  const auto linted = [](const std::string& proofs) {
    return "import Demo.Lint\n" + proofs + R"(/-- trace: [debug] here -/
#guard_msgs in
set_option trace.debug true in
run_cmd trace[debug] "here"
)";
  };
  const JudgedChange change(
      {{"benchwarmer.toml", kQuiet},
       {"Demo/Lint.lean", linter(2)},
       {"Demo/A.lean", linted(products("table", 16, kByLemma))}},
      {{"Demo/Lint.lean", linter(400'000)},
       {"Demo/A.lean", linted(products("table", 16, kByCases) + products("more", 3, kByLemma))}});
  EXPECT_THAT(change.listed("regressions"),
              UnorderedElementsAre("linter counting", "declaration table"));
  EXPECT_EQ(change.regressionIn("Demo.Lint")["cause"].string(), "counting");
}

TEST(Verdicts, AHeavyImportIsOneFinding) {
  const JudgedChange change({{"Demo/Low.lean", "def low := 1\n"},
                             {"Demo/A.lean", "import Demo.Low\ndef a := low\n"},
                             {"Demo/B.lean", "import Demo.Low\ndef b := low\n"}},
                            {{"Demo/Low.lean", "import Lean\ndef low := 1\n"}});
  ASSERT_THAT(change.listed("regressions"), UnorderedElementsAre("imports Demo/Low.lean"));
  EXPECT_EQ(change.regressionIn("Demo.Low")["cause"].string(), "import Lean");
  EXPECT_EQ(change.regressionIn("Demo.Low")["line"].integer(), 1);
  EXPECT_EQ(change.regressionIn("Demo.Low")["affected_modules"].integer(), 3);
}

TEST(Verdicts, ChainedImportsLengthenThePath) {
  const auto waits = [](const char* name) {
    return fmt::format("theorem {} : True := by sleep 700; trivial\n", name);
  };
  const JudgedChange change({{"benchwarmer.toml", kQuiet},
                             {"Demo/A.lean", waits("a")},
                             {"Demo/B.lean", waits("b")},
                             {"Demo/C.lean", waits("c")}},
                            {{"Demo/B.lean", "import Demo.A\n" + waits("b")},
                             {"Demo/C.lean", "import Demo.B\n" + waits("c")}});
  EXPECT_EQ(change.result.exitCode, 3);
  EXPECT_THAT(change.report["headline"].string(),
              StartsWith("🔴 2 new imports make the longest build path"));
  EXPECT_EQ(change.regressionIn("Demo.B")["cause"].string(), "import Demo.A");
}

TEST(Verdicts, ABenchmarkThatStopsRunningFailsTheGate) {
  const JudgedChange change(
      {{"benchwarmer.toml", "[[benchmark]]\nname = 'check'\ncommand = 'test -s data'\n"},
       {"data", "1"},
       {"Demo/A.lean", "def a := 1\n"}},
      {{"data", ""}});
  EXPECT_EQ(change.result.exitCode, 3);
  EXPECT_THAT(change.report["headline"].string(),
              StartsWith("🟡 No verdict: the benchmark check failed"));
}

}  // namespace
}  // namespace benchwarmer::testing
