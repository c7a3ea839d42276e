// A push and a `!bench` on any Lake project: the real server, workflow and Lean, and the fake
// GitHub. Without arguments, the project is the example, and its pull request slows one proof.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <optional>

#include "analysis/support/text.hpp"
#include "tests/fake_github/example_project.hpp"
#include "tests/support/programs.hpp"
#include "tests/support/server_process.hpp"

namespace benchwarmer::testing {
namespace {

constexpr const char* kUsage = R"(Usage: bench-conversation [PROJECT BASE HEAD] [OPTION...]

Pushes the commit BASE of the git repository PROJECT to the default branch, opens a pull request
of HEAD, and comments !bench. Each job starts from an empty folder below TMPDIR. To see a first
look and shards on a small project, give it a low share-after-seconds with --config.

  --config FILE      Settings to lay under the project's own benchwarmer.toml
  --env NAME=VALUE   A variable for every step; may be repeated
  --lose-shard K     Let the first job for shard K die
  --keep DIR         Where to leave the server's data and the jobs' logs; it must not exist
)";
constexpr const char* kRepository = "acme/project";
constexpr std::chrono::hours kLongestJob{24};

struct Arguments {
  std::vector<std::string> operands;
  std::string config;
  fake::Strings environment;
  int lostShard = 0;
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
    } else if (option == "--lose-shard" && parseNumber(*word) >= 1) {
      arguments.lostShard = std::stoi(*word);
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
      if (arguments.lostShard != 0) {
        state.modeThatDies = fmt::format("changes {}/", arguments.lostShard);
      }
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
    awaitRuns("push", github.pushTreeFromGit(kRepository, project, base, "main"));
    const std::string sha = github.pushTreeFromGit(kRepository, project, head, "change");
    const int pull = github.openPull(kRepository, {.branch = "change"});
    github.comment(kRepository, pull, "maintainer", "!bench");
    awaitRuns("pull", sha);
    const fake::Comment comment = github.botComments(kRepository, pull).at(0);
    const auto look = std::ranges::find_if(comment.earlierBodies, [](const std::string& body) {
      return body.find("provisional") != std::string::npos;
    });
    if (look != comment.earlierBodies.end()) fmt::print("\n{}\n", *look);
    fmt::print("\n{}\n", comment.body);
    server_.stop();
    keep("server.log", server_.log());
  }

  fake::FakeGitHub github;

 private:
  // The fake takes runs in turn, where GitHub would run a first look and shards side by side.
  void awaitRuns(const std::string& name, const std::string& sha) {
    github.awaitCheckOf(sha, kLongestJob);
    github.awaitRuns(kLongestJob);
    std::string log;
    bool lastFailed = false;
    for (const auto& [id, run] : github.state().runs) {
      if (run.inputs.at("sha") != sha) continue;
      const std::string& mode = run.inputs.at("mode");
      const std::string label = mode.empty() ? name : name + ", " + shorten(mode, 40);
      if (run.jobs.empty()) fmt::print("| {} | none | {} | |\n", label, run.conclusion);
      for (const fake::JobRecord& job : run.jobs) {
        fmt::print("| {} | {} | {} | {:.1f} |\n", label, job.name, job.result, job.seconds);
      }
      log += run.log;
      lastFailed = run.conclusion != "success";
    }
    std::fflush(stdout);
    keep(name + ".log", log);
    if (lastFailed) throw std::runtime_error("the workflow failed:\n" + log);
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
