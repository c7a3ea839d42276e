#include "analysis/graph/totals.hpp"
#include "analysis/support/json.hpp"
#include "runner/measure/records.hpp"
#include "tests/runner/measure/lean_project.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

constexpr const char* kAwkward = R"(namespace N
/-- Not a theorem fake. -/
@[simp] theorem sum (a b : Nat) : a + b + 0 = b + a := by omega
private theorem «two words» : ∀ a b : Fin 9, a.val + b = b + a := by decide +kernel
structure P where
  x : Nat
  deriving Repr
instance : Add P := ⟨fun a _ => a⟩
mutual
def even : Nat → Bool | 0 => true | n + 1 => odd n
def odd : Nat → Bool | 0 => false | n + 1 => even n
end
example : even 2 = true := by simp [even, odd]
set_option maxHeartbeats 400 in
theorem limited : even 4 = true := rfl
def outer (n : Nat) : Nat := inner n where
  inner (k : Nat) := k + 1
deriving instance BEq for P
#guard even 2
end N
)";

TEST(Measuring, GivesOneRowToEachDeclarationAsItsAuthorWroteIt) {
  const LeanProject project(
      {{"Demo/A.lean", kAwkward},
       {"Demo/b c.lean", "import Demo.A\ndef b := 1"},
       {"lakefile.toml", std::string(kLakefile) + "leanOptions = {maxHeartbeats = 9000}\n"}});
  const benchwarmer::Run run = project.measure();
  EXPECT_EQ(project.status(), "");
  EXPECT_EQ(run.commit, git(project.root(), {"rev-parse", "HEAD"}));
  EXPECT_FALSE(run.dirty);
  EXPECT_THAT(run.toolchain, HasSubstr("Lean 4."));
  ASSERT_THAT(rebuiltIn(run), ElementsAre("Demo.A", "Demo.«b c»"));
  EXPECT_THAT(run.modules[1].imports, ElementsAre(Import{.module = "Demo.A", .line = 1}));

  const Module& module = run.modules[0];
  std::vector<std::pair<std::string, int>> rows;
  for (const Declaration& declaration : module.declarations) {
    rows.emplace_back(declaration.name, declaration.line);
    EXPECT_GT(declaration.heartbeats, 0);
    EXPECT_TRUE(declaration.secondsEstimated);
    EXPECT_EQ(declaration.maxHeartbeats, declaration.name == "N.limited" ? 400 : 9000);
  }
  ASSERT_THAT(rows, ElementsAre(Pair("N.sum", 3), Pair("N.«two words»", 4), Pair("N.P", 5),
                                Pair("N.instAddP", 8), Pair("N.even", 10), Pair("N.odd", 11),
                                Pair("example : even 2 = true", 13), Pair("N.limited", 15),
                                Pair("N.outer", 16), Pair("deriving instance BEq for P", 18),
                                Pair("#guard even 2", 19)));
  EXPECT_GT(module.declarations[1].kernelHeartbeats, 10);
  EXPECT_LT(remainderHeartbeats(module), *module.heartbeats / 20);
  EXPECT_EQ(run.detail, Detail::declarations);
  EXPECT_GT(module.cpuSeconds, 0);
  EXPECT_GT(module.peakMemoryBytes, 1e7);
  EXPECT_GT(module.oleanBytes, 1e3);
  EXPECT_GT(module.categorySeconds.at("import"), 0);
}

// Lean's export gives such tasks one stack, and which thread gets which is chance.
TEST(Measuring, BillsEachKernelTaskToItsOwnTheorem) {
  std::string source;
  for (int i = 10; i < 22; ++i) {
    source += "theorem t" + std::to_string(i) + " (a b : Nat) : a + 2 * b < 3 * a + 2 * b + " +
              std::to_string(i) + " := by omega\n";
  }
  const benchwarmer::Run run = LeanProject(LeanProject::Files{{"Demo/A.lean", source}}).measure();
  const auto& declarations = run.modules.at(0).declarations;
  ASSERT_EQ(declarations.size(), 12);
  for (const Declaration& declaration : declarations) {
    EXPECT_NEAR(declaration.kernelHeartbeats, declarations[0].kernelHeartbeats,
                declarations[0].kernelHeartbeats / 4);
  }
}

TEST(Measuring, AModuleThatTestsForMessagesHasAllItsHeartbeats) {
  const std::string sums = " : ∀ a b : Fin 12, a.val + b = b + a := by decide\n";
  const benchwarmer::Run run =
      LeanProject(
          {{"Demo/A.lean", "theorem a" + sums +
                               "/-- trace: [Elab.definition.header] ✅️ n -/\n#guard_msgs in\n"
                               "set_option trace.Elab.definition.header true in\ndef n := 1\n"},
           {"Demo/B.lean", "#guard_msgs in\ntheorem b" + sums},
           {"Demo/C.lean", "theorem c" + sums}})
          .measure();
  const double unguarded = *run.modules.at(2).declarations[0].heartbeats;
  for (const Module& module : run.modules) {
    EXPECT_EQ(module.status, ModuleStatus::measured) << module.error;
    EXPECT_NEAR(*module.declarations[0].heartbeats, unguarded, unguarded / 20) << module.name;
  }
}

TEST(Measuring, BillsCompilingAndLintersAndKnowsHelpersSorriesAndLimits) {
  const benchwarmer::Run run =
      LeanProject(LeanProject::Files{{"Demo/A.lean", R"(import Lean.Elab.Command
def wasteful : Lean.Linter where run _ := IO.addHeartbeats 500000
initialize Lean.addLinter wasteful
theorem shared : 1 = 1 := rfl
theorem step : 1 = 1 := shared
)"},
                                     {"Demo/B.lean", R"(import Demo.A
def compiled (n : Nat) : IO Unit := do for i in [0:n] do IO.println i
noncomputable def uncompiled (n : Nat) : IO Unit := do for i in [0:n] do IO.println i
unlock_limits in
theorem goal : 1 = 1 ∧ 1 = 1 := ⟨step, shared⟩
theorem unfinished : 1 = 2 := by admit
)"}}).measure();
  const Module& user = run.modules.at(1);
  EXPECT_NEAR(user.linterHeartbeats.at("wasteful"), 5 * 500, 50);
  ASSERT_EQ(user.declarations.size(), 4);
  EXPECT_GT(*user.declarations[0].heartbeats, *user.declarations[1].heartbeats * 1.5);
  EXPECT_EQ(user.declarations[2].maxHeartbeats, 0);
  EXPECT_FALSE(user.declarations[2].hasSorry);
  EXPECT_TRUE(user.declarations[3].hasSorry);
  for (const size_t helper : {2, 3}) {
    EXPECT_EQ(run.modules[0].declarations[helper].helperOf, "goal");
    EXPECT_EQ(run.modules[0].declarations[helper].helperOfModule, "Demo.B");
  }
}

TEST(Measuring, CompilingCAndLinkingAreOnThePathAlsoAfterAPlainBuild) {
  const LeanProject project(
      LeanProject::Files{{"lakefile.toml",
                          "name = \"demo\"\ndefaultTargets = [\"tool\"]\n[[lean_exe]]\nname = "
                          "\"tool\"\nroot = \"Main\"\n"},
                         {"Main.lean", "def main : IO Unit := IO.println 1"}});
  project.buildPlainly();
  const benchwarmer::Run first = project.measure();
  std::vector<std::string> path;
  for (const PathStep& step : longestPath(first).steps) path.push_back(step.module);
  EXPECT_THAT(path, ElementsAre("Main", "Main:c.o", "tool:exe"));
  EXPECT_THAT(rebuiltIn(first), ElementsAre("Main", "Main:c.o", "tool:exe"));
  EXPECT_EQ(totalsOf(first).modules, 1);
  EXPECT_GT(totalsOf(first).wallSeconds, first.modules[0].wallSeconds);

  const benchwarmer::Run second = project.measure();
  EXPECT_THAT(rebuiltIn(second), ElementsAre());
  EXPECT_EQ(totalsOf(second).wallSeconds, totalsOf(first).wallSeconds);
  EXPECT_EQ(outputOf({.arguments = {project.root() / ".lake/build/bin/tool"}}), "1");
}

// Each takes about 530 heartbeats plainly, and 630 under the profiler.
TEST(Measuring, AProofThatOnlyTheProfilerPushesOverItsLimitIsStillMeasuredAndTraced) {
  const std::string proof = " : ∀ a b : Fin 16, a.val + b = b + a := by decide\n";
  const LeanProject project(
      {{"lakefile.toml", std::string(kLakefile) + "leanOptions = {maxHeartbeats = 580}\n"},
       {"Demo/A.lean",
        "theorem a" + proof + "set_option maxHeartbeats 581 in\ntheorem b" + proof}});
  const benchwarmer::Run run = project.measure({"--trace-slowest", "1"});
  const auto& declarations = run.modules.at(0).declarations;
  ASSERT_EQ(declarations.size(), 2);
  EXPECT_THAT(limitShareOf(declarations[0]),
              ::testing::AllOf(::testing::Gt(0.5), ::testing::Lt(1)));
  EXPECT_EQ(declarations[0].maxHeartbeats, 580);
  EXPECT_EQ(declarations[1].maxHeartbeats, 581);
  EXPECT_EQ(readArtifact(project.outside("run.tar.gz")).evidence.traces.size(), 1);
}

TEST(Measuring, AModuleThatFailsGivesAPartialRunThatQuotesIt) {
  const LeanProject project(
      {{"Demo/A.lean", "def a := 1"}, {"Demo/B.lean", "import Demo.A"}, {"Demo/C.lean", ""}});
  project.measure();
  project.write("Demo/A.lean", "\ndef a : Nat := missing");
  const benchwarmer::Run run = project.measure({}, 1);
  EXPECT_TRUE(run.dirty);
  EXPECT_EQ(run.failure, "Demo.A failed to build.");
  EXPECT_THAT(findModule(run, "Demo.A")->error,
              AllOf(HasSubstr("Demo/A.lean:2:15"), HasSubstr("missing")));
  EXPECT_EQ(findModule(run, "Demo.B"), nullptr) << "its old record must not be carried";
  EXPECT_NE(findModule(run, "Demo.C"), nullptr);
}

TEST(Measuring, DependenciesAndPreparationAreNotBilledOrCleaned) {
  const LeanProject project(
      {{"lean/lakefile.toml",
        std::string(kLakefile) + "[[require]]\nname = \"dep\"\npath = \"dep\"\n"},
       {"lean/dep/lakefile.toml", "name = \"dep\"\n[[lean_lib]]\nname = \"Dep\"\n"},
       {"lean/dep/Dep.lean", "def dep := 1"},
       {"lean/Demo/A.lean", "import Dep\nimport Demo.Made"},
       {"benchwarmer.toml", "prepare = ['echo \"def made := 1\" > Demo/Made.lean']"},
       {".gitignore", "Made.lean"}});
  const benchwarmer::Run run = project.measure();
  EXPECT_THAT(rebuiltIn(run), ElementsAre("Demo.A", "Demo.Made"));
  EXPECT_EQ(run.modules.at(0).path, "lean/Demo/A.lean");
  EXPECT_THAT(run.dependencies, ElementsAre(Pair("dep", "path")));
  EXPECT_EQ(project.status(), "");
  const fs::path dependency = project.root() / "lean/dep/.lake/build/lib/lean/Dep.olean";
  const auto built = fs::last_write_time(dependency);
  project.measure({"--full"});
  EXPECT_TRUE(fs::last_write_time(dependency) == built);
}

TEST(Tracing, LeadsFromAFileToItsTacticWithTheLakefilesOptions) {
  const LeanProject project(
      {{"lakefile.toml", std::string(kLakefile) + "leanOptions = {pp.unicode.fun = true}\n"},
       {"Demo/A.lean",
        "/-- info: fun x ↦ x : Nat → Nat -/\n#guard_msgs in\n#check fun x : Nat => x\n"
        "theorem N.slow : ∀ a b : Fin 16, a.val + b = b + a := by decide"}});
  const ProcessResult result =
      project.command({"trace", "Demo/A.lean", "--heartbeats", "--declaration", "slow", "--json",
                       "--perfetto", project.outside("p.json")});
  ASSERT_EQ(result.exitCode, 0) << result.err;
  const json::Document trace(result.out);
  EXPECT_EQ(trace["steps"].items().at(0)["text"].string(), "N.slow");
  EXPECT_GT(trace["activities"]["decide"].number(), 100);
  EXPECT_EQ(json::Document(readFile(project.outside("p.json")))["traceEvents"].items().size(),
            trace["steps"].items().size());
}

// As on a host in FIPS mode, whose provider a static program cannot load.
TEST(Measuring, TheHostsOpensslSettingsChangeNoHash) {
  const LeanProject project(LeanProject::Files{{"Demo/A.lean", "def a := 1"}});
  writeFile(
      project.outside("openssl.cnf"),
      "openssl_conf = init\n[init]\nalg_section = only\n[only]\ndefault_properties = fips=yes\n");
  outputOf(
      {.arguments = {builtProgram("benchwarmer"), "run", "--output", project.outside("run.tar.gz")},
       .directory = project.root(),
       .environment = {{"OPENSSL_CONF", project.outside("openssl.cnf")}}});
  EXPECT_EQ(readArtifact(project.outside("run.tar.gz")).run.modules.at(0).sourceHash,
            hashSource("def a := 1"));
}

}  // namespace
}  // namespace benchwarmer::testing
