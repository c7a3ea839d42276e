#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "tests/runner/project/helpers.hpp"

namespace benchwarmer::testing {
namespace {

// A project that requires by git a small stand-in for Mathlib, and one other package.
// The stand-in's `cache` program runs the script ../cache.sh.
class DependingOnMathlib : public ::testing::Test {
 protected:
  void SetUp() override {
    const std::string manifest = R"({"version": "1.1.0", "packages": []})";
    newRepository(
        project.outside("mathlib"),
        {{"lakefile.toml",
          "name = 'mathlib'\n[[lean_lib]]\nname = 'Mathlib'\n"
          "[[lean_exe]]\nname = 'cache'\nroot = 'Cache'\n"},
         {"lake-manifest.json", manifest},
         {"Cache.lean",
          "def main (args : List String) : IO UInt32 := do\n"
          "  (← IO.Process.spawn {cmd := \"sh\", args := #[\"../cache.sh\"] ++ args}).wait"},
         {"Mathlib.lean", "import Mathlib.Used\nimport Mathlib.Unused"},
         {"Mathlib/Used.lean", "def used := 1"},
         {"Mathlib/Unused.lean", "def unused := 1"}});
    newRepository(project.outside("other"),
                  {{"lakefile.toml", "name = 'other'\n[[lean_lib]]\nname = 'Other'\n"},
                   {"lake-manifest.json", manifest},
                   {"Other.lean", "def other := 1"}});
    std::string lakefile(kLakefile);
    for (const char* name : {"mathlib", "other"}) {
      lakefile += fmt::format("[[require]]\nname = '{}'\ngit = '{}'\nrev = 'main'\n", name,
                              project.outside(name).string());
    }
    project.write("lakefile.toml", lakefile);
    update();
  }

  void update() const {
    outputOf({{"lake", "update", "--keep-toolchain"}, project.root()});
    project.commit();
  }

  void bump(const std::string& package) const {
    commitAll(project.outside(package), "Next");
    update();
  }

  // The calls that a run makes of a cache tool that behaves so.
  std::string callsOfCache(const std::string& behaviour, int exitCode = 0) const {
    writeFile(project.outside("calls"), "");
    writeFile(project.outside("cache.sh"), "echo \"$*\" >>../calls\n" + behaviour);
    project.measure({}, exitCode);
    return readFile(project.outside("calls"));
  }

  // Leaves a file in Mathlib's build that is larger than the free space, though it takes up none.
  void makeMathlibHuge() const {
    project.write("benchwarmer.toml",
                  fmt::format("prepare = ['cd .lake/packages/mathlib && mkdir -p .lake && "
                              "truncate --size={} .lake/huge']",
                              2 * fs::space(project.root()).available));
  }

  size_t clonesOfMathlib() const {
    return std::ranges::count_if(filesBelow(project.root(), ".lean"), [](const fs::path& file) {
      return file.filename() == "Mathlib.lean";
    });
  }

  const QuickProject project{{{".gitignore", ".lake"},
                              {"Demo/A.lean", "import Mathlib.Used"},
                              {"Scratch.lean", "import Mathlib\nimport Other"}}};
  const fs::path packages = project.root() / ".lake/packages";
};

TEST_F(DependingOnMathlib, OnlyWhatTheTargetsImportIsFetchedUntilLakeAcceptsIt) {
  const std::string works = "shift; lake build \"$@\"";
  const std::string both = "get Mathlib.Used\nget! Mathlib.Used\n";
  EXPECT_EQ(callsOfCache("exit 1", 1), both);
  EXPECT_EQ(callsOfCache("[ $1 = get ] && exit 0\n" + works), both);
  EXPECT_EQ(callsOfCache(works), "");
  EXPECT_THAT(filesBelow(packages / "other", ".olean"), IsEmpty());
  EXPECT_FALSE(fs::exists(packages / "mathlib/.lake/build/lib/lean/Mathlib/Unused.olean"));

  // As after a toolchain bump: the files are there, but are of other inputs.
  const fs::path trace = packages / "mathlib/.lake/build/lib/lean/Mathlib/Used.trace";
  const std::string stale = replaceAll(
      readFile(trace), json::Document(readFile(trace))["depHash"].string(), "0123456789abcdef");
  writeFile(trace, stale);
  EXPECT_EQ(callsOfCache(works), "get Mathlib.Used\n");

  // What the cache lacks for good is built.
  writeFile(trace, stale);
  EXPECT_EQ(callsOfCache("exit 0"), both);
  EXPECT_TRUE(project.isUpToDate());
}

TEST_F(DependingOnMathlib, ASecondCloneExistsOnlyWhileItIsNeeded) {
  bump("mathlib");
  EXPECT_SUCCESS(project.command({"compare", "--offline", "HEAD^", "HEAD"}));
  EXPECT_EQ(clonesOfMathlib(), 2);
  bump("other");
  EXPECT_SUCCESS(project.command({"compare", "--offline", "HEAD^", "HEAD"}));
  EXPECT_EQ(clonesOfMathlib(), 1);
}

TEST_F(DependingOnMathlib, WithNoRoomABumpUsesOneCloneInTurnAndNeverTakesTheUsers) {
  makeMathlibHuge();
  bump("mathlib");
  fs::remove_all(packages);
  const ProcessResult fresh = project.command({"run", "--offline", "--base", "HEAD^"});
  EXPECT_EQ(fresh.exitCode, 0) << fresh.out << fresh.err;
  EXPECT_THAT(fresh.err, HasSubstr("no room for two copies of mathlib"));
  EXPECT_EQ(clonesOfMathlib(), 1);
  EXPECT_EQ(git(packages / "mathlib", {"rev-parse", "HEAD"}),
            git(project.outside("mathlib"), {"rev-parse", "HEAD"}));

  const ProcessResult again = project.command({"compare", "--offline", "HEAD^", "HEAD"});
  EXPECT_EQ(again.exitCode, 1);
  EXPECT_THAT(again.err, HasSubstr("needs its own copy of the dependencies"));
  EXPECT_TRUE(fs::exists(packages / "mathlib/.lake/huge"));
}

}  // namespace
}  // namespace benchwarmer::testing
