#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <thread>
#include <utility>

#include "analysis/support/json.hpp"
#include "tests/runner/measure/lean_project.hpp"

namespace benchwarmer::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

struct QuickProject : LeanProject {
  explicit QuickProject(const Files& files, std::string name = "repository")
      : LeanProject(files, std::move(name)) {
    skipToolchainCheck();
  }
};

// The test's own time limit ends a wait that is in vain.
inline void waitUntil(const std::function<bool()>& condition) {
  while (!condition()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

// Of the head of the last comparison, as `compare` leaves it.
inline Run latestRunOf(const LeanProject& project) {
  return readArtifact(project.root() / ".lake/benchwarmer/latest.tar.gz").run;
}

// Where the command keeps its own checkout of the project.
inline fs::path checkoutOf(const LeanProject& project, const std::string& slot) {
  return project.root() / ".lake/benchwarmer" / slot /
         fs::canonical(project.root()).relative_path();
}

inline void newRepository(const fs::path& folder, const LeanProject::Files& files) {
  for (const auto& [path, content] : files) writeFile(folder / path, content);
  git(folder, {"init", "--quiet", "--initial-branch=main"});
  commitAll(folder, "Start");
}

}  // namespace benchwarmer::testing

#define EXPECT_SUCCESS(call)                                      \
  do {                                                            \
    const ::benchwarmer::ProcessResult outcome = call;            \
    EXPECT_EQ(outcome.exitCode, 0) << outcome.out << outcome.err; \
  } while (false)
