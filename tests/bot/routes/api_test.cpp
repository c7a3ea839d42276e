#include <sys/utsname.h>

#include "analysis/support/text.hpp"
#include "storage/system/digest.hpp"
#include "tests/bot/routes/served_fixture.hpp"
#include "tests/support/http_socket.hpp"
#include "tests/support/programs.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST_F(Served, AClassicUploadIsKeptByteForByteAndReported) {
  server.start();
  EXPECT_EQ(server.get("/health").body, "ok");
  store(at(1), classic);
  store(at(2, "/", "ORG/Repo"), archiveOf(classicFiles(60)));
  EXPECT_EQ(readFile(server.dataDirectory() / "org/repo" / shaOf(1) / "1.tar.gz"), classic);
  EXPECT_THAT(markdown(at(1, "/report/weekly")), HasSubstr("slow_lemma"));
  EXPECT_THAT(markdown(at(2, "/report/pr?base=" + shaOf(1), "Org/REPO")), HasSubstr("🔴"));

  const HttpReply trace = server.get(at(1, "/trace"));
  EXPECT_EQ(trace.body, classicFiles()[1].content);
  EXPECT_EQ(trace.headers.at("access-control-allow-origin"), "https://ui.perfetto.dev");
  const HttpReply preflight = httpRequest("OPTIONS", server.url(at(1, "/trace")));
  EXPECT_EQ(preflight.status, 204);
  EXPECT_EQ(preflight.headers.at("access-control-allow-origin"), "https://ui.perfetto.dev");
  EXPECT_EQ(httpRequest("HEAD", server.url(at(1, "/trace"))).headers.at("content-length"),
            std::to_string(trace.body.size()));
}

TEST_F(Served, AMissingRunIsNamed) {
  server.start();
  store(at(1), native);
  for (const std::string& path :
       {at(1, "/report/pr?base=" + shaOf(2)), at(2, "/report/pr?base=" + shaOf(1))}) {
    const HttpReply reply = server.get(path);
    EXPECT_EQ(reply.status, 404);
    EXPECT_THAT(reply.body, ::testing::AllOf(HasSubstr(shaOf(2)), Not(HasSubstr(shaOf(1)))));
  }
  EXPECT_EQ(server.get(at(1, "/report/pr")).status, 400);
}

TEST_F(Served, ARepeatedReportFollowsTheLatestTrustedRunAndTheThresholds) {
  server.start();
  auto slower = sampleRun();
  *slower.modules[0].declarations.edit()[0].heartbeats += 9000;
  *slower.modules[0].heartbeats += 9000;
  const std::string report = at(2, "/report/pr?base=" + shaOf(1));
  store(at(1), native);
  store(at(2), native);
  const std::string unchanged = markdown(report);
  EXPECT_THAT(unchanged, HasSubstr("🟢"));
  store(at(2), archiveOf(slower), {{"X-Benchwarmer-Trusted", "False"}});
  EXPECT_EQ(markdown(report), unchanged);
  store(at(2), archiveOf(slower));
  EXPECT_THAT(markdown(report), HasSubstr("🔴"));
  EXPECT_THAT(markdown(report + "&floor=10000&threshold=5%25"), HasSubstr("🟢"));
  EXPECT_THAT(server.get(at(2, "/trace")).body, HasSubstr("Sample.M00000"));
}

TEST_F(Served, CurlUploadsInEveryWay) {
  server.start();
  const TemporaryDirectory folder;
  const std::string large = archiveOf(sampleRun(40, 100));
  writeFile(folder.path() / "run.tar.gz", large);
  int run = 0;
  for (const std::string how :
       {"--data-binary @run.tar.gz", "-T run.tar.gz", "-X POST -T - <run.tar.gz",
        "--http1.0 --data-binary @run.tar.gz"}) {
    outputOf({.arguments = {"sh", "-c",
                            R"(curl -fsS --noproxy '*' -H "authorization: bearer $0" "$1" )" + how,
                            kUploadToken, server.url(at(1))},
              .directory = folder.path()});
    EXPECT_EQ(server.get(at(1, fmt::format("/artifact?run={}", ++run)), bearer(kUploadToken)).body,
              large);
  }
}

TEST_F(Served, AnUploadIsJudgedBeforeItsBodyIsAskedFor) {
  server.environment["BENCHWARMER_MAX_UPLOAD_MB"] = "1";
  server.start();
  const auto offer = [&](std::string_view token, int bytes) {
    const std::string headers = fmt::format(
        "Authorization: Bearer {}\r\nExpect: 100-continue\r\nContent-Length: {}\r\n", token, bytes);
    return HttpSocket(server.port()).ask(requestHead("POST", at(1), headers)).status;
  };
  EXPECT_EQ(offer("", 100), 401);
  EXPECT_EQ(offer("wrong", 100), 401);
  EXPECT_EQ(offer(kUploadToken, 2 << 20), 413);
  EXPECT_EQ(offer(kUploadToken, 100), 100);
  EXPECT_EQ(server
                .upload(at(1), std::string(8 << 20, 'x'),
                        {{"Authorization", "Bearer wrong"}, {"Expect", ""}})
                .status,
            401);
  EXPECT_TRUE(eventually([&] { return tree().empty(); }));
}

TEST_F(Served, BadUploadsNameTheCauseAndLeaveNothing) {
  server.start();
  const auto expectRefusal = [&](const std::string& path, const std::string& archive,
                                 const char* cause, const Headers& headers = {}) {
    const HttpReply reply = server.upload(path, archive, headers);
    EXPECT_EQ(reply.status / 100, 4) << cause;
    EXPECT_THAT(reply.body, HasSubstr(cause));
  };
  std::string wrongChecksum = classic;
  wrongChecksum[classic.size() - 6] ^= 1;
  // The writer refuses what the server would, so these are edited afterwards.
  const auto edited = [](std::string_view from, std::string_view to) {
    auto run = sampleRun();
    run.modules[0].imports = {{"Outside"}};
    run.modules[0].wallSeconds = 77777;
    std::vector<ArtifactFile> files = toArtifactFiles(run);
    files.at(0).content = replaceAll(files.at(0).content, from, to);
    return archiveOf(files);
  };
  std::string bomb = gzipOf(tarHeader("bench_results/padding", uint64_t{4} << 30));
  const std::string zeros = gzipOf(std::string(4 << 20, '\0'));
  for (int i = 0; i < 1024; ++i) bomb += zeros;

  expectRefusal(at(1), "", "empty");
  expectRefusal(at(1), "plain text", "not a gzip");
  for (size_t size = 2; size < classic.size(); size += 23) {
    expectRefusal(at(1), classic.substr(0, size), "truncated");
  }
  expectRefusal(at(1), wrongChecksum, "CRC");
  expectRefusal(at(1), archiveOf({{"../../outside", "text"}}), "no results");
  expectRefusal(at(1), edited("Outside", "Sample.M00002"), "cycle");
  expectRefusal(at(1), edited("77777", "-1"), "Sample.M00000");
  expectRefusal(at(1), bomb, "times its size");
  expectRefusal(at(1), archiveOf({{"benchwarmer/run.jsonl", std::string(100'000, '[')}}), "nested");
  expectRefusal(at(1), archiveOf({{"benchwarmer/run.jsonl", "{\"schema\": \"\xff\"}"}}),
                "run.jsonl");
  expectRefusal("/org/repo/main", native, "SHA");
  for (const char* repository :
       {"../repo", "org/..", "org/a%2Fb", "org/a%00", "_server/spool", "%2D/repo"}) {
    expectRefusal(at(1, "", repository), native, "repository name");
  }
  expectRefusal(at(1), native, "X-Benchwarmer-Trusted", {{"X-Benchwarmer-Trusted", "flase"}});
  expectRefusal(at(1), native, "X-Benchwarmer-Visibility",
                {{"X-Benchwarmer-Visibility", "secret"}});
  EXPECT_THAT(tree(), ::testing::IsEmpty());
}

TEST_F(Served, TheRunnerComesFromTheServer) {
  server.start();
  utsname system{};
  uname(&system);
  const std::string binary = fmt::format("/-/runner/benchwarmer-linux-{}", system.machine);
  const std::string digest = sha256OfFile(builtProgram("benchwarmer"));
  EXPECT_EQ(server.get("/-/runner/bench.sh").body, readFile(SOURCE_DIR "/runner/bench.sh"));
  EXPECT_EQ(sha256(server.get(binary).body), digest);
  EXPECT_THAT(server.get(binary + ".sha256").body, ::testing::StartsWith(digest));
  EXPECT_THAT(server.get("/-/runner/benchwarmer-linux-vax").body, HasSubstr(system.machine));

  for (const int commit : {1, 2, 3}) {
    auto run = sampleRun();
    run.cacheDigest = sha256(shaOf(commit));
    store(at(commit), archiveOf(run), isPublic);
  }
  EXPECT_EQ(server.get("/-/runner/org/repo/cache-digests?base=" + shaOf(1)).body,
            fmt::format("{},{},{}", sha256(shaOf(1)), sha256(shaOf(3)), sha256(shaOf(2))));
}

}  // namespace
}  // namespace benchwarmer::testing
