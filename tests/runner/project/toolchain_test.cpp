#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cstdlib>

#include "storage/system/open_file.hpp"
#include "tests/runner/project/helpers.hpp"

namespace benchwarmer::testing {
namespace {

constexpr const char* kNextPin = "leanprover/lean4:v4.99.0";

// Debian's elan, with two linked toolchains: the real Lean, and the same under another version.
class WithElan : public ::testing::Test {
 protected:
  void SetUp() override {
    const char* given = std::getenv("ELAN_BIN");
    elan = given != nullptr ? given : BINARY_DIR "/../tools/debian-elan/usr/bin";
    ASSERT_TRUE(fs::exists(elan / "elan")) << "`make test` unpacks elan into " << elan;
    const fs::path real = outputOf({{"lean", "--print-prefix"}, project.root()});
    project.environment = {{"PATH", fmt::format("{}:{}", elan.string(), std::getenv("PATH"))},
                           {"ELAN_HOME", project.outside("elan")},
                           {"https_proxy", deadEnd()},
                           {"no_proxy", std::nullopt},
                           {"NO_PROXY", std::nullopt}};
    link(firstPin, real);
    link(kNextPin, disguise(real));
  }

  // A port that is ours and takes no connection, so that elan could not download if it tried.
  std::string deadEnd() const {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    EXPECT_EQ(bind(port.descriptor, reinterpret_cast<sockaddr*>(&address), size), 0);
    getsockname(port.descriptor, reinterpret_cast<sockaddr*>(&address), &size);
    return fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
  }

  void link(const std::string& name, const fs::path& toolchain) const {
    outputOf({{elan / "elan", "toolchain", "link", name, toolchain}, "/", project.environment});
  }

  fs::path disguise(const fs::path& real) const {
    fs::path next = project.outside("next");
    writeFileDurably(next / "bin/lean",
                     fmt::format("#!/bin/sh\ncase $1 in\n--print-prefix) echo '{}' ;;\n"
                                 "--short-version) echo 4.99.0 ;;\n--githash) echo 9999999 ;;\n"
                                 "*) exec '{}/bin/lean' \"$@\" ;;\nesac\n",
                                 next.string(), real.string()),
                     0755);
    for (const char* folder : {"", "bin"}) {
      for (const fs::directory_entry& entry : fs::directory_iterator(real / folder)) {
        const fs::path place = next / folder / entry.path().filename();
        if (!fs::exists(place)) fs::create_symlink(entry.path(), place);
      }
    }
    return next;
  }

  QuickProject project{LeanProject::Files{{"Demo/A.lean", "def a := 1"}}};
  const std::string firstPin = git(project.root(), {"show", "HEAD:lean-toolchain"});
  const OpenFile port{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  fs::path elan;
};

TEST_F(WithElan, EachSideOfABumpGetsItsOwnLeanWhateverTheCallerHad) {
  project.write("lean-toolchain", kNextPin);
  project.commit();
  // `lake env` sets ELAN_TOOLCHAIN and LEAN_GITHASH, and puts its own `lean` first on PATH.
  const ProcessResult result =
      runProcess({{elan / "lake", "+" + firstPin, "env", builtProgram("benchwarmer"), "compare",
                   "HEAD^", "HEAD"},
                  project.root(),
                  project.environment});
  ASSERT_EQ(result.exitCode, 0) << result.out << result.err;
  const benchwarmer::Run head = latestRunOf(project);
  EXPECT_EQ(head.toolchain, "Lean 4.99.0 (9999999)");
  EXPECT_EQ(head.unmetToolchain, "");
  EXPECT_THAT(rebuiltIn(head), ElementsAre("Demo.A"));
  EXPECT_THAT(result.out, HasSubstr("Lean " + firstPin.substr(firstPin.rfind('v') + 1)));
}

TEST_F(WithElan, AnInheritedToolchainIsIgnoredAndALinkedOneIsBelieved) {
  link("leanprover/lean4:v4.1.0-rc1", project.outside("next"));
  project.write("lean-toolchain", "leanprover/lean4:v4.1.0-rc1\n");
  project.environment["ELAN_TOOLCHAIN"] = firstPin;
  const benchwarmer::Run run = project.measure();
  EXPECT_EQ(run.toolchain, "Lean 4.99.0 (9999999)");
  EXPECT_EQ(run.unmetToolchain, "");
}

class WithoutElan : public ::testing::Test {
 protected:
  WithoutElan() {
    const std::string real = outputOf({{"lean", "--print-prefix"}, project.root()});
    fs::create_directory(project.outside("bin"));
    fs::create_symlink(real + "/bin/lean", project.outside("bin/lean"));
    project.environment["PATH"] = project.outside("bin").string() + ":" + std::getenv("PATH");
  }

  QuickProject project{LeanProject::Files{{"Demo/A.lean", "def a := 1"}}};
};

TEST_F(WithoutElan, ABumpGetsNoVerdictButOnePinOnBothSidesDoes) {
  project.write("lean-toolchain", kNextPin);
  project.commit();
  const ProcessResult bump = project.command({"compare", "HEAD^", "HEAD"});
  EXPECT_EQ(bump.exitCode, 1);
  EXPECT_THAT(bump.out, HasSubstr("elan"));
  EXPECT_EQ(latestRunOf(project).unmetToolchain, kNextPin);

  project.commit();
  const ProcessResult same = project.command({"compare", "HEAD^", "HEAD"});
  EXPECT_EQ(same.exitCode, 0) << same.out;
  EXPECT_THAT(same.err, HasSubstr(std::string("asks for ") + kNextPin));
}

TEST_F(WithoutElan, ThePinIsReadAsPeopleSaveIt) {
  const std::string version = outputOf({{"lean", "--short-version"}, project.root()});
  project.write("lean-toolchain", "\xEF\xBB\xBF leanprover/lean4:" + version + " \r\n\r\n");
  EXPECT_EQ(project.measure().unmetToolchain, "");
}

}  // namespace
}  // namespace benchwarmer::testing
