// A push and a `!bench` on any Lake project: the real server, workflow and Lean, and the fake
// GitHub. Without arguments, the project is the example, and its pull request slows one proof.
#include <fmt/format.h>

#include <cstdio>
#include <optional>

#include "tests/fake_github/example_project.hpp"
#include "tests/support/programs.hpp"
#include "tests/support/server_process.hpp"

namespace benchwarmer::testing {
namespace {

constexpr const char* kUsage = R"(Usage: bench-conversation [PROJECT BASE HEAD] [OPTION...]

Pushes the commit BASE of the git repository PROJECT to the default branch, opens a pull request
of HEAD, and comments !bench. Each job starts from an empty folder below TMPDIR.

  --config FILE      Settings to lay under the project's own benchwarmer.toml
  --env NAME=VALUE   A variable for every step; may be repeated
  --keep DIR         Where to leave the server's data and the jobs' logs; it must not exist
)";
constexpr const char* kRepository = "acme/project";
constexpr std::chrono::hours kLongestJob{24};

struct Arguments {
  std::vector<std::string> operands;
  std::string config;
  fake::Strings environment;
  fs::path keep;
};

std::optional<Arguments> parseArguments(const std::vector<std::string>& words) {
  Arguments arguments;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!word->starts_with('-')) {
      arguments.operands.push_back(*word);
      continue;
    }
    const std::string& option = *word;
    if (++word == words.end()) return std::nullopt;
    if (option == "--config") {
      arguments.config = readFile(*word);
    } else if (const size_t equals = word->find('='); option == "--env" && equals != word->npos) {
      arguments.environment[word->substr(0, equals)] = word->substr(equals + 1);
    } else if (option == "--keep" && !fs::exists(*word)) {
      arguments.keep = fs::absolute(*word);
    } else {
      return std::nullopt;
    }
  }
  if (!arguments.operands.empty() && arguments.operands.size() != 3) return std::nullopt;
  return arguments;
}

class Conversation {
 public:
  explicit Conversation(const Arguments& arguments) : keep_(arguments.keep) {
    github.edit([&](fake::State& state) {
      state.runsWorkflows = true;
      state.runnerEnvironment = arguments.environment;
    });
    for (const auto& [name, value] : github.serverEnvironment()) server_.environment[name] = value;
    if (!keep_.empty()) server_.environment["BENCHWARMER_DATA_DIR"] = keep_ / "data";
    // The organisation holds the workflow and the settings, so the commits stay as they are.
    github.createRepository("acme/.github", {{fake::kWorkflowPath, fake::shippedWorkflow()},
                                             {"benchwarmer.toml", arguments.config}});
    github.createRepository(kRepository, {});
    server_.start();
    github.connect(server_.url());
    github.install("acme");
  }

  void hold(const fs::path& project, const std::string& base, const std::string& head) {
    fmt::print("| Run | Job | Result | Seconds |\n|---|---|---|--:|\n");
    awaitRun("push", github.pushTreeFromGit(kRepository, project, base, "main"));
    const std::string sha = github.pushTreeFromGit(kRepository, project, head, "change");
    const int pull = github.openPull(kRepository, {.branch = "change"});
    github.comment(kRepository, pull, "maintainer", "!bench");
    awaitRun("pull", sha);
    github.waitUntil(
        "the check of the pull request",
        [&](const fake::State& state) {
          return std::ranges::any_of(state.checks, [&](const fake::CheckRun& check) {
            return check.sha == sha && check.status == "completed";
          });
        },
        std::chrono::minutes(10));
    fmt::print("\n{}\n", github.botComments(kRepository, pull).at(0).body);
    server_.stop();
    keep("server.log", server_.log());
  }

  fake::FakeGitHub github;

 private:
  void awaitRun(const std::string& name, const std::string& sha) {
    const int64_t id = github.awaitDispatch(sha).id;
    github.awaitRuns(kLongestJob);
    const fake::WorkflowRun run = github.state().runs.at(id);
    for (const fake::JobRecord& job : run.jobs) {
      fmt::print("| {} | {} | {} | {:.1f} |\n", name, job.name, job.result, job.seconds);
    }
    std::fflush(stdout);
    keep(name + ".log", run.log);
    if (run.conclusion != "success") throw std::runtime_error("the workflow failed:\n" + run.log);
  }

  void keep(const std::string& file, const std::string& text) const {
    if (!keep_.empty()) writeFile(keep_ / file, text);
  }

  fs::path keep_;
  ServerProcess server_;
};

void converse(const Arguments& arguments) {
  Conversation conversation(arguments);
  if (const auto& given = arguments.operands; !given.empty()) {
    return conversation.hold(fs::absolute(given[0]), given[1], given[2]);
  }
  fake::ExampleProject example(conversation.github, "acme/example", {});
  example.makeProofSlow();
  commitAll(example.path(), "Shorten a proof");
  conversation.hold(example.path(), "HEAD~", "HEAD");
}

}  // namespace
}  // namespace benchwarmer::testing

int main(int argc, char** argv) try {
  const auto arguments = benchwarmer::testing::parseArguments({argv + 1, argv + argc});
  if (!arguments) {
    std::fputs(benchwarmer::testing::kUsage, stderr);
    return 2;
  }
  benchwarmer::testing::converse(*arguments);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench-conversation: %s\n", error.what());
  return 1;
}
