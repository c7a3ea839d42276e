#pragma once

#include <gmock/gmock.h>

#include "storage/archive/artifact.hpp"
#include "tests/fake_github/example_project.hpp"
#include "tests/support/server_process.hpp"

namespace benchwarmer::testing {

inline constexpr const char* kExample = "acme/example";

// The real server, and a fake GitHub that runs workflows for real.
struct WorkflowTest : ::testing::Test {
  WorkflowTest() {
    github.edit([](fake::State& state) { state.runsWorkflows = true; });
  }

  // The newest run of that workflow, once all have ended.
  fake::WorkflowRun lastRun(const std::string& file) const {
    github.awaitRuns();
    fake::WorkflowRun last;
    for (const auto& [id, run] : github.state().runs) {
      if (run.file == file && run.conclusion != "skipped") last = run;
    }
    return last;
  }

  static fake::JobRecord jobOf(const fake::WorkflowRun& run, const std::string& name) {
    for (const fake::JobRecord& job : run.jobs) {
      if (job.name == name) return job;
    }
    throw std::runtime_error("the job " + name + " did not run:\n" + run.log);
  }

  static void expectPowerless(const fake::JobRecord& job) {
    EXPECT_THAT(job.secrets, ::testing::IsEmpty());
    EXPECT_EQ(job.permissions, (fake::Strings{{"contents", "read"}}));
    EXPECT_EQ(job.cacheMode, "read");
  }

  benchwarmer::Run storedRun(const std::string& repository, const std::string& sha) const {
    return readArtifact(server.dataDirectory() / repository / sha / "1.tar.gz").run;
  }

  static std::vector<std::string> rebuiltIn(const benchwarmer::Run& run) {
    std::vector<std::string> names;
    for (const Module& module : run.modules) {
      if (module.status != ModuleStatus::carried) names.push_back(module.name);
    }
    return names;
  }

  fake::FakeGitHub github;
  ServerProcess server;
};

}  // namespace benchwarmer::testing
