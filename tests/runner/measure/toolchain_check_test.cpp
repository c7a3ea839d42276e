#include <fmt/format.h>

#include "tests/runner/measure/lean_project.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::HasSubstr;

// The real Lean, with each profile that it writes edited into another release's shape.
class OtherRelease : public ::testing::Test {
 protected:
  benchwarmer::Run measureWith(std::string_view edit, int exitCode = 0,
                               std::string_view missing = "") {
    const fs::path real = outputOf({.arguments = {"lean", "--print-prefix"}});
    const fs::path other = project.outside("other");
    writeFile(other / "bin/lean", fmt::format(R"(#!/bin/sh
[ "$1" != --print-prefix ] || exec echo '{}'
'{}/bin/lean' "$@" || exit
for argument; do
  case $argument in -Dtrace.profiler.output=*) sed -E -i '{}' "${{argument#*=}}" ;; esac
done
)",
                                              other.native(), real.native(), edit));
    fs::permissions(other / "bin/lean", fs::perms::owner_all);
    for (const char* folder : {"", "bin"}) {
      for (const fs::directory_entry& entry : fs::directory_iterator(real / folder)) {
        const fs::path link = other / folder / entry.path().filename();
        if (!fs::exists(link) && link.filename() != missing) fs::create_symlink(entry.path(), link);
      }
    }
    fs::create_directories(project.outside("path"));
    fs::create_symlink(other / "bin/lean", project.outside("path/lean"));
    const ProcessResult result = runProcess(
        {.arguments = {builtProgram("benchwarmer"), "run", "--output",
                       project.outside("run.tar.gz")},
         .directory = project.root(),
         .environment = {{"PATH", project.outside("path").native() + ":" + std::getenv("PATH")}}});
    EXPECT_EQ(result.exitCode, exitCode) << result.out << result.err;
    said = result.out + result.err;
    return readArtifact(project.outside("run.tar.gz")).run;
  }

  LeanProject project{LeanProject::Files{
      {"Demo/A.lean",
       "def one := 1\ntheorem sums : ∀ a b : Fin 12, a.val + b = b + a := by decide\n"}}};
  std::string said;
};

TEST_F(OtherRelease, WithAnOutcomeInEveryLabelAndNoPluginIsStillMeasuredByDeclaration) {
  const benchwarmer::Run run = measureWith(
      R"(s/"(Elab\.(async|definition\.header)|Kernel|Elab\.command: [A-Za-z._]+): /&✅️ /g)", 0,
      "leanc");
  EXPECT_EQ(run.detail, Detail::jointCompiling);
  const Declaration& sums = run.modules.at(0).declarations[2];
  EXPECT_EQ(sums.name, "sums");
  EXPECT_GT(sums.heartbeats, *run.modules[0].heartbeats * 0.9);
  EXPECT_GT(sums.kernelHeartbeats, 10);
}

TEST_F(OtherRelease, WithUnknownLabelsKeepsToModuleTotalsAndSaysSo) {
  const benchwarmer::Run run = measureWith("s/elaborating proof of/proving/g");
  EXPECT_EQ(run.detail, Detail::modules);
  EXPECT_TRUE(run.modules.at(0).declarations.empty());
  EXPECT_GT(run.modules[0].heartbeats, 300);
  EXPECT_THAT(said, HasSubstr("keeps only each module's total"));
}

TEST_F(OtherRelease, WhoseTotalsAreWrongIsRefused) {
  const benchwarmer::Run run =
      measureWith("s/Elab.async: elaborating/Elab.block: elaborating/g", 1);
  EXPECT_THAT(run.failure, HasSubstr("cannot measure Lean 4."));
  EXPECT_TRUE(run.modules.empty());
}

TEST_F(OtherRelease, AModuleWhoseProfileCannotBeReadHasNoHeartbeatsAndSaysWhy) {
  const benchwarmer::Run run = measureWith("s/theorem sums.*//");
  EXPECT_EQ(run.modules.at(0).status, ModuleStatus::untraced);
  EXPECT_FALSE(run.modules[0].heartbeats);
  EXPECT_THAT(run.modules[0].error, HasSubstr("profile could not be read"));
}

}  // namespace
}  // namespace benchwarmer::testing
