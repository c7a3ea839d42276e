#pragma once

#include <string>
#include <vector>

#include "tests/workflows/workflow_fixture.hpp"

namespace benchwarmer::testing {

struct WithoutApp : WorkflowTest {
  WithoutApp() { server.start(); }

  static fake::Files setUpFiles(const std::vector<std::string>& workflows,
                                const std::string& runner = "runner") {
    fake::Files files{{fake::kWorkflowPath, fake::shippedWorkflow()},
                      {"Example.lean", "import Example.Sums\n"}};
    for (const std::string& name : workflows) {
      files[".github/workflows/" + name] = fake::shippedWorkflow(name);
    }
    for (const char* script : {"bench.sh", "without-app.sh"}) {
      files[fs::path(runner) / script] = readFile(fs::path(SOURCE_DIR) / "runner" / script);
    }
    return files;
  }

  void configure(const fake::Strings& variables = {}) {
    github.edit([&](fake::State& state) {
      fake::Repository& repository = state.repository(kExample);
      repository.secrets = {{"BENCH_AUTH_TOKEN", kUploadToken},
                            {"BENCH_API_ENDPOINT", server.url("/")}};
      repository.variables = variables;
    });
  }

  std::vector<fake::Comment> answersTo(int number, const std::string& author,
                                       const std::string& text) {
    const auto earlier = std::ssize(github.botComments(kExample, number));
    github.comment(kExample, number, author, text);
    github.awaitRuns();
    const auto all = github.botComments(kExample, number);
    return {all.begin() + earlier, all.end()};
  }

  std::string weeklyPath(const std::string& sha) const {
    return "/acme/example/" + sha + "/report/weekly";
  }
};

}  // namespace benchwarmer::testing
