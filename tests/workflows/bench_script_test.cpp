#include <unistd.h>

#include <cstring>
#include <mutex>

#include "storage/system/digest.hpp"
#include "tests/fake_github/wire.hpp"
#include "tests/support/programs.hpp"
#include "tests/support/server_samples.hpp"
#include "tests/workflows/workflow_fixture.hpp"

namespace benchwarmer::testing {
namespace {

using fake::lookUp;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

struct BenchScript : WorkflowTest {
  BenchScript() {
    git(project.path(), {"remote", "add", "origin", "git@example.invalid:acme/example.git"});
  }

  // The script sees nothing of a workflow that these tests may themselves run in.
  ProcessResult bench(const std::vector<std::string>& arguments,
                      const fake::Strings& settings = {}) const {
    Command command{.arguments = {"bash", fs::path(SOURCE_DIR) / "runner/bench.sh"},
                    .directory = project.path(),
                    .err = Output::merge};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    for (char** entry = environ; *entry; ++entry) {
      const std::string name(*entry, std::strcspn(*entry, "="));
      for (const char* prefix : {"GITHUB_", "RUNNER_", "ACTIONS_", "BENCH"}) {
        if (name.starts_with(prefix)) command.environment[name] = std::nullopt;
      }
    }
    for (const auto& [name, value] : settings) command.environment[name] = value;
    return runProcess(command);
  }

  // Uploads to a server that gives these statuses in turn, and returns what it was sent.
  std::vector<fake::Request> uploadTo(const std::vector<int>& statuses,
                                      fake::Strings settings = {}) {
    writeFile(project.path() / ".git/benchwarmer/result/run.tar.gz", "the run");
    std::vector<fake::Request> received;
    {
      std::mutex mutex;
      const fake::Listener listener([&](const fake::Request& request) {
        const std::lock_guard lock(mutex);
        received.push_back(request);
        return fake::Response{statuses.at(received.size() - 1), "the server's words"};
      });
      settings.merge(fake::Strings{{"BENCH_API_ENDPOINT", listener.url()},
                                   {"BENCH_AUTH_TOKEN", " secret\r\n"}});
      result = bench({"upload"}, settings);
    }
    return received;
  }

  fake::ExampleProject project{github, kExample, {{"Example.lean", "import Example.Sums\n"}}};
  ProcessResult result;
};

TEST_F(BenchScript, ClassicCallMeasuresAndUploadsWithTheTokenHiddenFromTheProject) {
  server.start();
  writeFile(project.path() / "benchwarmer.toml", "prepare = ['test -z \"$BENCH_AUTH_TOKEN\"']\n");
  const std::string sha = project.push();
  result = bench({"Example", server.url("/")}, {{"BENCH_AUTH_TOKEN", kUploadToken}});
  ASSERT_EQ(result.exitCode, 0) << result.out;
  EXPECT_THAT(server.get("/acme/example/" + sha + "/report/weekly").body, HasSubstr("le_sumTo"));
  EXPECT_EQ(git(project.path(), {"status", "--porcelain"}), "");
}

TEST_F(BenchScript, ARerunMayHideARepositoryButNeverOpensIt) {
  project.push();
  const TemporaryDirectory folder;
  const auto statedOn = [&](const std::string& attempt, bool isPrivate) {
    writeFile(folder.path() / "event.json",
              std::string(R"({"repository": {"private": )") + (isPrivate ? "true}}" : "false}}"));
    const fake::Strings headers =
        uploadTo({200}, {{"GITHUB_EVENT_PATH", folder.path() / "event.json"},
                         {"GITHUB_REPOSITORY", kExample},
                         {"GITHUB_RUN_ATTEMPT", attempt}})
            .at(0)
            .headers;
    const auto stated = headers.find("x-benchwarmer-visibility");
    return stated == headers.end() ? "" : stated->second;
  };
  EXPECT_EQ(statedOn("1", false), "public");
  EXPECT_EQ(statedOn("2", false), "");
  EXPECT_EQ(statedOn("2", true), "private");
}

TEST_F(BenchScript, AJobGetsSubmodulesLfsFilesAndAPrivatePackageWithNoCredential) {
  const TemporaryDirectory outside;
  const auto publish = [&](const std::string& name, const fake::Files& files) {
    for (const auto& [path, content] : files) writeFile(outside.path() / name / path, content);
    git(outside.path() / name, {"init", "--quiet", "--initial-branch=main"});
    commitAll(outside.path() / name, "Start");
    return (outside.path() / name).string();
  };
  const std::string secret =
      publish("secret", {{"lakefile.toml", "name = 'secret-lemmas'\n[[lean_lib]]\nname = 'Secret'"},
                         {"Secret.lean", "def two := 2"}});
  const std::string origin =
      publish("origin", {{".gitignore", ".lake"},
                         {"lakefile.toml",
                          "name = 'p'\ndefaultTargets = ['P']\n[[lean_lib]]\nname = 'P'\n"
                          "[[require]]\nname = 'secret-lemmas'\nrev = 'main'\ngit = '" +
                              secret + "'"},
                         {"lean-toolchain", readFile(project.path() / "lean-toolchain")},
                         {"P.lean",
                          "import Secret\n#guard ((include_str \"data/x\") ++ (include_str "
                          "\"y.bin\")).length == two"}});
  outputOf({{"lake", "update", "--keep-toolchain"}, origin});
  git(origin,
      {"-c", "protocol.file.allow=always", "submodule", "add", publish("data", {{"x", "1"}})});
  git(origin, {"lfs", "install", "--local"});
  git(origin, {"lfs", "track", "*.bin"});
  writeFile(origin + "/y.bin", "1");
  commitAll(origin, "Add data");

  const fs::path temp = outside.path() / "temp";
  fs::create_directories(temp / "dependencies");
  git(secret, {"bundle", "create", temp / "dependencies/secret-lemmas.bundle", "--all"});
  fs::remove_all(secret);
  fs::remove_all(project.path());
  outputOf(
      {{"git", "clone", "file://" + origin, project.path()}, "/", {{"GIT_LFS_SKIP_SMUDGE", "1"}}});
  result = bench({"measure"}, {{"BENCHWARMER_BIN", builtProgram("benchwarmer")},
                               {"GITHUB_ACTIONS", "true"},
                               {"GIT_ALLOW_PROTOCOL", "file"},
                               {"RUNNER_TEMP", temp}});
  ASSERT_EQ(result.exitCode, 0) << result.out;
  EXPECT_FALSE(readArtifact(temp / "result/run.tar.gz").run.dirty);
}

TEST_F(BenchScript, AMissingTokenIsFoundBeforeMeasuring) {
  result = bench({"Example", server.url()});
  EXPECT_EQ(result.exitCode, 1);
  EXPECT_THAT(result.out, HasSubstr("BENCH_AUTH_TOKEN"));
  EXPECT_FALSE(fs::exists(project.path() / ".lake"));
}

TEST_F(BenchScript, UploadOutlastsADroppedConnectionAndAnOutage) {
  const auto received = uploadTo({0, 503, 200});
  EXPECT_EQ(result.exitCode, 0) << result.out;
  ASSERT_EQ(received.size(), 3);
  EXPECT_EQ(received[2].body, "the run");
  EXPECT_EQ(received[2].headers.at("authorization"), "Bearer secret");
}

TEST_F(BenchScript, ARefusedUploadIsNotRepeatedAndQuotesTheServer) {
  EXPECT_EQ(uploadTo({403}).size(), 1);
  EXPECT_EQ(result.exitCode, 1);
  EXPECT_THAT(result.out, HasSubstr("HTTP 403: the server's words"));
}

TEST_F(BenchScript, InAClassicWorkflowOnlyTheDefaultBranchsTipIsTrusted) {
  const TemporaryDirectory folder;
  writeFile(folder.path() / "event",
            R"({"repository": {"default_branch": "main", "private": true}})");
  const auto headersIn = [&](const std::string& ref, const std::string& sha) {
    return uploadTo({200}, {{"GITHUB_EVENT_PATH", folder.path() / "event"},
                            {"GITHUB_REPOSITORY", kExample},
                            {"GITHUB_REF", ref},
                            {"GITHUB_SHA", sha}})
        .at(0)
        .headers;
  };
  const std::string sha = project.push();
  EXPECT_EQ(headersIn("refs/heads/main", sha).at("x-benchwarmer-trusted"), "true");
  EXPECT_EQ(headersIn("refs/heads/main", sha).at("x-benchwarmer-visibility"), "private");
  EXPECT_EQ(headersIn("refs/heads/other", sha).at("x-benchwarmer-trusted"), "false");
  EXPECT_EQ(headersIn("refs/heads/main", std::string(40, 'a')).at("x-benchwarmer-trusted"),
            "false");
}

TEST_F(BenchScript, OutsideActionsOnlyAnUneditedCommitOfTheDefaultBranchEntersTheHistory) {
  const auto isTrusted = [&](const fake::Strings& settings = {}) {
    return lookUp(uploadTo({200}, settings).at(0).headers, "x-benchwarmer-trusted") != "false";
  };
  EXPECT_TRUE(isTrusted());
  project.startBranch("feature");
  EXPECT_TRUE(isTrusted()) << "it is still main's commit";
  project.makeProofSlow();
  EXPECT_FALSE(isTrusted());
  EXPECT_THAT(result.out, HasSubstr("files have been edited"));
  commitAll(project.path(), "Try something");
  EXPECT_FALSE(isTrusted());
  EXPECT_THAT(result.out, HasSubstr("not on the default branch"));
  EXPECT_TRUE(isTrusted({{"BENCH_TRUSTED", "true"}}));

  git(project.path(), {"branch", "--move", "main", "trunk"});
  EXPECT_FALSE(isTrusted());
  git(project.path(), {"update-ref", "refs/remotes/origin/trunk", "HEAD"});
  git(project.path(), {"remote", "set-head", "origin", "trunk"});
  EXPECT_TRUE(isTrusted());
}

TEST_F(BenchScript, TheAnswerSaysWhereTheRunIsAndHowToPublishIt) {
  server.start();
  writeFile(project.path() / ".git/benchwarmer/result/run.tar.gz", archiveOf(sampleRun()));
  const std::string page = "/acme/example/" + project.push();
  fake::Strings settings{{"BENCH_API_ENDPOINT", server.url()}, {"BENCH_AUTH_TOKEN", kUploadToken}};
  EXPECT_THAT(bench({"upload"}, settings).out,
              AllOf(HasSubstr(server.url(page)), HasSubstr("BENCH_VISIBILITY=public")));
  EXPECT_EQ(server.get(page).status, 404);
  settings["BENCH_VISIBILITY"] = "public";
  EXPECT_THAT(bench({"upload"}, settings).out,
              AllOf(HasSubstr(server.url(page)), Not(HasSubstr("private"))));
  EXPECT_EQ(server.get(page).status, 200);
}

TEST_F(BenchScript, ACommandThatDoesNotMatchItsChecksumIsNotRun) {
  const fake::Listener listener([](const fake::Request& request) {
    return fake::Response{
        200, request.target.ends_with(".sha256") ? sha256("another") : "#!/bin/sh\ntouch ran\n"};
  });
  result = bench({"measure"}, {{"BENCH_API_ENDPOINT", listener.url()}});
  EXPECT_EQ(result.exitCode, 1);
  EXPECT_THAT(result.out, HasSubstr("does not match its checksum"));
  EXPECT_FALSE(fs::exists(project.path() / "ran"));
}

TEST_F(BenchScript, OnAnotherArchitectureItSaysWhatToDo) {
  server.start();
  const TemporaryDirectory tools;
  for (const char* tool : {"curl", "git", "mkdir", "rm", "tr"}) {
    fs::create_symlink(outputOf({{"sh", "-c", std::string("command -v ") + tool}}),
                       tools.path() / tool);
  }
  writeFileDurably(tools.path() / "uname", "#!/bin/sh\n[ $1 = -m ] && echo sparc64 || echo Linux\n",
                   0755);
  result = bench({"measure"}, {{"BENCH_API_ENDPOINT", server.url()}, {"PATH", tools.path()}});
  EXPECT_EQ(result.exitCode, 1);
  EXPECT_THAT(result.out, HasSubstr("found no benchwarmer-linux-sparc64"));
  EXPECT_THAT(result.out, HasSubstr("BENCHWARMER_BIN"));
}

TEST_F(BenchScript, TheActionGatesAndWritesTheJobSummary) {
  server.start();
  const TemporaryDirectory folder;
  const fake::Strings settings{{"BENCH_BASE", "HEAD^1"},
                               {"BENCH_GATE", "5%"},
                               {"BENCH_RUNNER_URL", server.url("/-/runner")},
                               {"GITHUB_STEP_SUMMARY", folder.path() / "summary"}};
  EXPECT_THAT(bench({"gate"}, settings).out, HasSubstr("fetch-depth"));

  project.makeProofSlow();
  project.push();
  result = bench({"gate"}, settings);
  ASSERT_EQ(result.exitCode, 3) << result.out;
  EXPECT_THAT(readFile(folder.path() / "summary"), HasSubstr(fake::ExampleProject::kSlowProof));
}

}  // namespace
}  // namespace benchwarmer::testing
