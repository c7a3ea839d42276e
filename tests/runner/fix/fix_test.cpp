#include <algorithm>
#include <csignal>
#include <map>
#include <random>

#include "analysis/fix/patch.hpp"
#include "analysis/fix/remedies_json.hpp"
#include "analysis/support/text.hpp"
#include "runner/fix/remedies.hpp"
#include "tests/runner/measure/lean_project.hpp"

namespace benchwarmer::fix {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using testing::LeanProject;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

// It shares the plugins that the command builds with every other test of this build.
class FixedProject : public LeanProject {
 public:
  explicit FixedProject(const Files& files) : LeanProject(files) {
    skipToolchainCheck();
    const fs::path shared = fs::path(BINARY_DIR) / "../fix-plugins";
    fs::create_directories(shared);
    fs::remove_all(root() / ".lake/build/benchwarmer/plugins");
    fs::create_directory_symlink(shared, root() / ".lake/build/benchwarmer/plugins");
  }

  Remedies fix(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"fix", "--json"});
    const ProcessResult result = command(arguments);
    EXPECT_EQ(result.exitCode, 0) << result.out << result.err;
    return readRemedies(result.out);
  }

  std::string read(const std::string& path) const { return readFile(root() / path); }
};

auto isEdit(EditKind kind, const std::string& declaration, const Lines& replacement) {
  return AllOf(Field(&Edit::kind, kind), Field(&Edit::declaration, declaration),
               Field(&Edit::replacement, replacement));
}

constexpr std::string_view kSums = "∀ a b : Fin 16, a.val + b.val = b.val + a.val";

std::string theoremOnSums(const std::string& name, const std::string& proof) {
  return "theorem " + name + " : " + std::string(kSums) + " :=" + proof + "\n";
}

TEST(Fix, OffersTheBasesProofWhereItStillWorksAndAddsNoAxiomOrWarning) {
  const std::string quick = "\n  fun _ _ => Nat.add_comm ..";
  const std::string slow = " by\n  decide";
  const FixedProject project(LeanProject::Files{
      {"Demo/A.lean", theoremOnSums("helper", quick) + theoremOnSums("good", quick) +
                          theoremOnSums("broken", " helper") + theoremOnSums("unproved", " sorry") +
                          theoremOnSums("classical", " Classical.byContradiction (· good)") +
                          theoremOnSums("untidy", " fun _ _ => let b := 0; Nat.add_comm ..")},
      {"Demo/B.lean", "set_option maxHeartbeats 900000 in\nexample : True := trivial\n"}});
  std::string head = "set_option maxHeartbeats 400000 in\n";
  for (const char* name : {"good", "broken", "unproved", "classical", "untidy"}) {
    head += theoremOnSums(name, slow);
  }
  head = replaceAll(head, "\n", "\r\n");
  project.write("Demo/A.lean", head);

  const fs::path artifact = project.outside("fix.tar.gz");
  const ProcessResult result =
      project.command({"fix", "--base", "main", "--budget", "0", "--output", artifact});
  ASSERT_EQ(result.exitCode, 0) << result.err;
  EXPECT_EQ(readArtifact(artifact).run.modules.size(), 2);
  const Remedies remedies = readRemedies(readArtifactFile(artifact, kRemediesFile).value_or(""));
  ASSERT_THAT(remedies.edits,
              ElementsAre(isEdit(EditKind::regression, "good",
                                 linesOf(replaceAll(theoremOnSums("good", quick), "\n", "\r\n"))),
                          isEdit(EditKind::limit, "good", {})));
  EXPECT_GT(remedies.edits[0].saving.heartbeats(), 100);
  EXPECT_NEAR(remedies.total.heartbeats(), remedies.edits[0].saving.heartbeats(), 100);
  EXPECT_THAT(result.out, AllOf(StartsWith("2 edits save "), HasSubstr("ruled out 4 other edits")));

  EXPECT_EQ(project.read("Demo/A.lean"), head);
  writeFile(project.outside("printed"), result.out);
  testing::git(project.root(), {"apply", project.outside("printed")});
  EXPECT_EQ(project.read("Demo/A.lean"), applyEdits(head, remedies.edits));
}

TEST(Fix, NarrowsImportsButKeepsOneThatDecidesWhatADefinitionMeans) {
  const FixedProject project(LeanProject::Files{
      {"Demo/Low.lean",
       "class Size where size : Nat\ninstance one : Size := ⟨1⟩\ninstance two : Size := ⟨2⟩\n"},
      {"Demo/Wide.lean", "import Demo.Low\ndef wide := one.size\n"},
      {"Demo/Prefer.lean", "import Demo.Low\nattribute [instance high] one\n"},
      {"Demo/Top.lean", "import Demo.Wide\ndef top := two.size\n"},
      {"Demo/Chosen.lean", "import Demo.Prefer\ndef chosen := Size.size\n"}});
  const Remedies remedies = project.fix({"--apply"});
  ASSERT_THAT(remedies.edits, ElementsAre(isEdit(EditKind::imports, "", {"import Demo.Low\n"})));
  EXPECT_EQ(remedies.total.loadedModules, 1);
  EXPECT_GT(remedies.total.rebuildSeconds, 0);
  EXPECT_EQ(project.read("Demo/Top.lean"), "import Demo.Low\ndef top := two.size\n");
  EXPECT_EQ(project.status(), "M Demo/Top.lean");
}

TEST(Fix, TakesTheAdviceOfShakeUnderTheModuleSystem) {
  const FixedProject project(LeanProject::Files{
      {"Demo/A.lean", "module\npublic def a := 1\n"},
      {"Demo/B.lean", "module\npublic import Demo.A\npublic def b := a\n"},
      {"Demo/C.lean", "module\npublic import Demo.B\npublic theorem c : b = b := rfl\n"}});
  const Remedies remedies = project.fix({"Demo/B.lean"});
  EXPECT_THAT(remedies.edits, ElementsAre(isEdit(EditKind::imports, "", {"import Demo.A\n"})));
  EXPECT_EQ(remedies.rebuiltModules, 2);
}

// `omega` is cheaper still, but rests on axioms. The second file waits for as long as tactics are
// tried in it.
TEST(Fix, FindsACheaperTacticInAProofOnlyAndKeepsItAfterCtrlC) {
  const std::string dear = "(by decide : " + std::string(kSums) + ")";
  const FixedProject project(LeanProject::Files{
      {"Demo/A.lean", "def kept := " + dear + "\ntheorem statement : " + dear + " = kept := rfl\n" +
                          theoremOnSums("first", " by decide") +
                          theoremOnSums("second", " by decide")},
      {"Demo/B.lean",
       "#eval do if (← IO.getEnv \"BENCHWARMER_PLAN\").isSome then IO.sleep 600000\n" +
           theoremOnSums("later", " by decide")}});
  pid_t pid = 0;
  Command command{{testing::builtProgram("benchwarmer"), "fix", "--json", "--verbose"},
                  project.root()};
  command.onErrorLine = [&](std::string_view line) {
    if (line.starts_with("[2/2] Trying tactics in Demo.B")) kill(pid, SIGINT);
  };
  Process process(command);
  pid = process.pid();
  const ProcessResult result = process.wait();
  ASSERT_EQ(result.exitCode, 0) << result.err;
  const Remedies remedies = readRemedies(result.out);
  const auto isCheaper = [](const std::string& name) {
    return isEdit(EditKind::proof, name, {theoremOnSums(name, " by decide +kernel")});
  };
  EXPECT_THAT(remedies.edits, UnorderedElementsAre(isCheaper("first"), isCheaper("second")));
  EXPECT_THAT(remedies.notes, ElementsAre(HasSubstr("interrupted after 1 of 2 files")));
  EXPECT_EQ(project.status(), "");
}

TEST(Fix, KeepsANewSimpLemmaAwayFromTheProofThatItSlows) {
  const std::string definition = "def weight (n : Nat) := n % 7\n";
  const std::string user =
      "theorem user (l : List Nat) : weight a :: weight b :: l ++ [] = weight a :: weight b :: l "
      ":= by\n  simp\n";
  const FixedProject project(LeanProject::Files{{"Demo/A.lean", definition + user}});
  std::string condition = "n < 7";
  for (int i = 1; i <= 4; ++i) condition += " ∧ n * n + " + std::to_string(i) + " ≠ n + 2 * n";
  project.write("Demo/A.lean", definition + "@[simp] theorem weight_small (h : " + condition +
                                   ") : weight n = n := Nat.mod_eq_of_lt h.1\n" + user);
  const Remedies remedies = project.fix({"user", "--base", "main"});
  ASSERT_THAT(remedies.edits, ElementsAre(Field(&Edit::kind, EditKind::regression)));
  EXPECT_THAT(textOf(remedies.edits[0].replacement),
              ::testing::AnyOf("  simp [-weight_small]\n", StartsWith("  simp only [")));
}

TEST(Fix, SaysWhatItCannotWorkOn) {
  const FixedProject project(LeanProject::Files{{"Demo/A.lean", "def a := 1\n"}});
  EXPECT_THAT(project.command({"fix", "nothing"}).err,
              HasSubstr("no file, module or declaration called \"nothing\""));
  project.write("Demo/A.lean", "def a := missing\n");
  const ProcessResult result = project.command({"fix", "--json"});
  EXPECT_EQ(result.exitCode, 1);
  EXPECT_THAT(readRemedies(result.out).failure, HasSubstr("Demo/A.lean:1:9: error"));
}

TEST(Fix, AppliesNothingIfAFileHasChanged) {
  const TemporaryDirectory folder;
  const std::vector<Module> modules{{.path = "A.lean"}, {.path = "B.lean"}};
  std::vector<EditableFile> subjects;
  Remedies remedies;
  for (const Module& module : modules) {
    writeFile(folder.path() / module.path, "a\n");
    subjects.push_back({&module, "a\n", SourceText(module.path, "a\n")});
    remedies.edits.push_back(subjects.back().source.replace(0, 1, "b"));
  }
  writeFile(folder.path() / "B.lean", "a\nmore\n");
  EXPECT_THAT([&] { applyRemedies({.repository = folder.path()}, subjects, remedies); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("B.lean has changed")));
  EXPECT_EQ(readFile(folder.path() / "A.lean"), "a\n");
}

TEST(Fix, GitTakesThePatchOfAnyEdits) {
  const TemporaryDirectory folder;
  std::mt19937 random(18);
  std::map<std::string, std::string> expected;
  std::vector<Edit> all;
  for (int file = 0; file < 200; ++file) {
    const std::string path = "A b/«é\" " + std::to_string(file) + "».lean";
    const std::string end = file % 2 == 0 ? "\n" : "\r\n";
    std::string text = "first";
    for (auto lines = random() % 20; lines > 0; --lines) text += end + "ab"[random() % 2];
    if (random() % 2 == 0) text += end;
    const SourceText source(path, text);
    std::vector<Edit> edits;
    for (int tries = 0; tries < 4; ++tries) {
      const size_t start = 1 + random() % (source.text().size() - 1);
      const size_t stop = std::min(start + random() % 5, source.text().size());
      const Edit edit = source.replace(start, stop, random() % 2 == 0 ? "x" : "y\nz\n");
      const auto clashes = [&](const Edit& other) { return overlap(edit, other); };
      if (std::ranges::none_of(edits, clashes)) edits.push_back(edit);
    }
    writeFile(folder.path() / path, text);
    expected[path] = applyEdits(text, edits);
    all.insert(all.end(), edits.begin(), edits.end());
  }
  writeFile(folder.path() / "patch", toPatch(all));
  testing::git(folder.path(), {"init", "--quiet"});
  testing::git(folder.path(), {"apply", "patch"});
  for (const auto& [path, text] : expected) EXPECT_EQ(readFile(folder.path() / path), text) << path;
}

}  // namespace
}  // namespace benchwarmer::fix
