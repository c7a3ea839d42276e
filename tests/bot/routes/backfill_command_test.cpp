#include "analysis/support/json.hpp"
#include "tests/runner/measure/lean_project.hpp"
#include "tests/support/server_process.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> eachOf(json::View list, std::string_view field) {
  std::vector<std::string> values;
  for (const json::View item : list.items()) {
    values.push_back(item[field].isString() ? item[field].string() : item[field].dump());
  }
  return values;
}

TEST(Backfill, FillsBothHistoriesInCommitOrderAndMeasuresNothingTwice) {
  LeanProject project(
      LeanProject::Files{{"Demo/A.lean", "def a := 1\n"}, {"Demo/B.lean", "def b := 1\n"}});
  project.skipToolchainCheck();
  const std::string first = git(project.root(), {"rev-parse", "HEAD"});
  project.write("Demo/B.lean", "def b := nothing\n");
  commitAll(project.root(), "Break it");
  project.write("Demo/B.lean", "def b := 2\n");
  const std::string last = commitAll(project.root(), "Mend it (#12)");
  git(project.root(), {"checkout", "--quiet", "-b", "feature"});
  project.write("Demo/C.lean", "");
  project.commit();

  const ProcessResult local = project.command({"backfill", "2", "--json"});
  ASSERT_EQ(local.exitCode, 0) << local.err;
  EXPECT_THAT(eachOf(json::Document(local.out)["commits"], "failed"), ElementsAre("true", "false"));

  ServerProcess server;
  server.start();
  const std::vector<std::string> upload{"backfill",     "5",         "--server", server.url("/"),
                                        "--repository", "acme/demo", "--json"};
  EXPECT_THAT(project.command(upload).err, HasSubstr("BENCH_AUTH_TOKEN"));
  project.environment["BENCH_AUTH_TOKEN"] = kUploadToken;
  const ProcessResult uploaded = project.command(upload);
  ASSERT_EQ(uploaded.exitCode, 0) << uploaded.err;
  EXPECT_THAT(uploaded.err, HasSubstr("only 3 commits"));
  EXPECT_THAT(eachOf(json::Document(uploaded.out)["commits"], "measured"),
              ElementsAre("true", "true", "false"));
  EXPECT_THAT(eachOf(json::Document(project.command(upload).out)["commits"], "uploaded"),
              ElementsAre("false", "true", "false"));  // A failed commit is tried again.

  const json::Document commits(
      server.get("/-/api/repositories/acme/demo/commits", bearer(kUploadToken)).body);
  EXPECT_THAT(eachOf(commits["items"], "commit"), ElementsAre(last, first));
  EXPECT_THAT(eachOf(commits["items"], "pull_request"), ElementsAre("12", "null"));
  EXPECT_THAT(eachOf(commits["items"], "note"), ElementsAre("spans 2 commits", "null"));

  const json::Document trend(project.command({"trend", "--metric", "build_time", "--json"}).out);
  const json::View points = trend["trends"].items().at(0)["points"];
  EXPECT_THAT(eachOf(points, "commit"), ElementsAre(first, last));
  const double seconds = points.items().at(1)["steady_seconds"].number();
  EXPECT_NEAR(points.items().at(0)["steady_seconds"].number(), seconds, seconds * 0.03);

  const json::Document run(project.command({"report", "2", "--json"}).out);
  EXPECT_THAT(eachOf(run["modules"], "status"),
              ::testing::UnorderedElementsAre("carried", "measured"));
  EXPECT_EQ(project.status(), "");
}

TEST(Backfill, NamesWhatIsWrongWithItsArguments) {
  const LeanProject project(LeanProject::Files{{"Demo/A.lean", ""}});
  for (const char* count : {"0", "2.5", "main"}) {
    EXPECT_THAT(project.command({"backfill", count}).err,
                HasSubstr("N must be a number of commits"));
  }
  EXPECT_THAT(project.command({"backfill", "1", "--branch", "nowhere"}).err, HasSubstr("nowhere"));
  EXPECT_THAT(project.command({"backfill", "1", "--server", "http://127.0.0.1"}).err,
              HasSubstr("--repository"));
}

}  // namespace
}  // namespace benchwarmer::testing
