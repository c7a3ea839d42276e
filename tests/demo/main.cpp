// The whole loop on this machine: the real server, workflow and Lean, and the fake GitHub.
#include <fmt/format.h>

#include <cstdio>

#include "tests/fake_github/example_project.hpp"
#include "tests/support/programs.hpp"
#include "tests/support/server_process.hpp"

namespace benchwarmer {
namespace {

constexpr const char* kRepository = "acme/example";
// Only a folder that holds this file is ours to replace.
constexpr const char* kMarker = ".made-by-the-demo";

void announce(const std::string& step) {
  fmt::print(stderr, "==> {}\n", step);
}

void show(const std::string& markdown) {
  fmt::print("{}\n\n", markdown);
  std::fflush(stdout);
}

void awaitSuccess(fake::FakeGitHub& github, const std::string& sha) {
  const int64_t id = github.awaitDispatch(sha).id;
  github.awaitRuns();
  const fake::WorkflowRun run = github.state().runs.at(id);
  if (run.conclusion != "success") throw std::runtime_error("the workflow failed:\n" + run.log);
}

void pushHistory(fake::FakeGitHub& github, fake::ExampleProject& project) {
  const auto push = [&](const std::string& message) {
    announce("Push to main, and measure: " + message);
    awaitSuccess(github, project.push(message));
  };
  push("Start the example");
  project.append("Example/Tree.lean",
                 "\ndef Tree.toList : Tree α → List α\n  | leaf => []\n"
                 "  | node l v r => l.toList ++ v :: r.toList\n");
  push("List a tree's values");
  project.append("Example/Tree.lean",
                 "\ntheorem Tree.length_toList (t : Tree α) : t.toList.length = t.size := by\n"
                 "  induction t <;> simp [toList, size, *] <;> omega\n");
  push("Prove the list's length");
  project.replace("Example/Expr.lean", "exact Nat.add_le_add iha ihb", "grind [eval]");
  push("Leave a case of eval_mono to grind");
  project.replace("Example/Compiler.lean", "A stack machine", "A small stack machine");
  push("Reword a comment");
}

int benchSlowPull(fake::FakeGitHub& github, fake::ExampleProject& project) {
  announce(
      fmt::format("Open a pull request that makes {} slower", fake::ExampleProject::kSlowProof));
  project.startBranch("shorter-proof");
  project.makeProofSlow();
  const std::string head = project.push("Shorten a proof");
  const int number =
      github.openPull(kRepository, {.branch = "shorter-proof", .title = "Shorten a proof"});
  announce("Comment !bench");
  github.comment(kRepository, number, "maintainer", "!bench");
  awaitSuccess(github, head);
  announce("The bot's comment:\n");
  show(github.awaitComment(kRepository, number, fake::ExampleProject::kSlowProof).body);
  return number;
}

void fixSlowPull(fake::FakeGitHub& github, int number) {
  announce("Comment !bench fix");
  github.comment(kRepository, number, "maintainer", "!bench fix");
  awaitSuccess(github, github.head(kRepository, number));
  github.waitUntil("the review", [](const fake::State& state) { return !state.reviews.empty(); });
  const fake::Review review = github.state().reviews.front();
  announce("The bot's review:\n");
  show(review.body);
  if (review.comments.empty()) throw std::runtime_error("the review has no suggestion");
  for (const fake::ReviewComment& suggestion : review.comments) {
    announce(
        fmt::format("Its suggestion for {}, line {}:\n", suggestion.path, suggestion.startLine));
    show(suggestion.body);
  }
}

void keepData(const fs::path& from, const fs::path& to) {
  fs::remove_all(to);
  fs::create_directories(to);
  writeFile(to / kMarker, "");
  fs::copy(from, to, fs::copy_options::recursive);
  announce(fmt::format(
      "To click through this history, run the line below and open http://localhost:3000/{}\n"
      "    BENCHWARMER_ADDR=127.0.0.1:3000 BENCHWARMER_DATA_DIR={} {}",
      kRepository, fs::proximate(to).string(),
      fs::proximate(testing::builtProgram("benchwarmer-server")).string()));
}

void runDemo(const fs::path& data) {
  if (fs::exists(data) && !fs::is_empty(data) && !fs::exists(data / kMarker)) {
    throw std::runtime_error(data.string() + " holds files that the demo did not make");
  }
  fake::FakeGitHub github;
  github.edit([](fake::State& state) { state.runsWorkflows = true; });
  testing::ServerProcess server;
  for (const auto& [name, value] : github.serverEnvironment()) server.environment[name] = value;
  server.start();
  github.connect(server.url());
  github.install("acme");
  fake::ExampleProject project(github, kRepository,
                               {{fake::kWorkflowPath, fake::shippedWorkflow()}});
  pushHistory(github, project);
  fixSlowPull(github, benchSlowPull(github, project));
  server.stop();
  keepData(server.dataDirectory(), data);
}

}  // namespace
}  // namespace benchwarmer

int main(int argc, char** argv) try {
  if (argc != 2 || argv[1][0] == '-') {
    std::fputs("Usage: benchwarmer-demo DATA_DIR\n", stderr);
    return 2;
  }
  benchwarmer::runDemo(argv[1]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "benchwarmer-demo: %s\n", error.what());
  return 1;
}
