#include <csignal>

#include "runner/system/machine.hpp"
#include "tests/runner/project/helpers.hpp"

namespace benchwarmer::testing {
namespace {

// A shell whose own child would outlast the test's time limit.
struct AGrandchild : ::testing::Test {
  void awaitStart() const {
    waitUntil([&] { return !readSystemFile(pidFile).empty(); });
  }

  void awaitEnd() const {
    const fs::path status = "/proc/" + readSystemFile(pidFile) + "/status";
    waitUntil([&] {
      const std::string state = readSystemField(status, "State", ':');
      return state.empty() || state[0] == 'Z';
    });
  }

  const TemporaryDirectory folder;
  const fs::path pidFile = folder.path() / "pid";
  const std::string script = "sleep 900 & echo $! >pid; wait";
};

TEST_F(AGrandchild, IsKilledByATimeout) {
  Process shell({.arguments = {"sh", "-c", script},
                 .directory = folder.path(),
                 .timeout = std::chrono::milliseconds(1)});
  awaitStart();
  EXPECT_TRUE(shell.wait().timedOut);
  awaitEnd();
}

TEST_F(AGrandchild, HearsAnInterruptThoughItsGroupIsNotOurs) {
  Process command({{builtProgram("benchwarmer"), "sweep", "--suite", "slow", "--timeout", "900",
                    "--", "sh", "-c", script},
                   folder.path()});
  awaitStart();
  kill(command.pid(), SIGTERM);
  EXPECT_EQ(command.wait().exitCode, 128 + SIGTERM);
  awaitEnd();
}

}  // namespace
}  // namespace benchwarmer::testing
