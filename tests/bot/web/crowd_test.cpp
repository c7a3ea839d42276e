#include <atomic>
#include <future>

#include "analysis/model/bounds.hpp"
#include "analysis/support/text.hpp"
#include "bot/routes/workroom.hpp"
#include "tests/bot/routes/served_fixture.hpp"

// What many visitors, or one strange upload, can cost the server.
namespace benchwarmer::testing {
namespace {

using Crowd = Served;
using ::testing::HasSubstr;

TEST_F(Crowd, SimultaneousRequestsForALargeComparisonShareIt) {
  server.start();
  const benchwarmer::Run base = sampleRun(210, 100);
  store(at(1), archiveOf(base), isPublic);
  store(at(2), archiveOf(withOnePercentChanged(base)), isPublic);
  const std::string query = "?threshold=0.001&floor=0&base=" + shaOf(1);
  const std::vector<std::string> paths = {
      at(2, query), at(2, "/report/pr" + query),
      "/-/api/repositories/org/repo/compare/" + shaOf(2) + query};
  std::vector<std::future<int>> visitors;
  visitors.reserve(12);
  for (size_t i = 0; i < 12; ++i) {
    visitors.push_back(
        std::async(std::launch::async, [&, i] { return server.get(paths[i % 3]).status; }));
  }
  for (std::future<int>& visitor : visitors) EXPECT_EQ(visitor.get(), 200);
  EXPECT_THAT(server.get("/-/metrics").body, HasSubstr("comparisons_total 1\n"));
}

TEST(Workroom, ASmallRunDoesNotWaitForALargeOne) {
  StoredRun large;
  large.totals.declarations = 400'000;
  auto held = std::make_unique<WorkTurn>(large);
  std::atomic<bool> entered = false;
  auto waiting = std::async(std::launch::async, [&] {
    const WorkTurn turn(StoredRun(), large);
    entered = true;
  });
  std::async(std::launch::async, [] { const WorkTurn turn{StoredRun()}; }).get();
  EXPECT_FALSE(entered);
  held.reset();
  waiting.get();
  EXPECT_TRUE(entered);
}

TEST_F(Crowd, TheLongestNamesThatAnUploadMayHaveGiveNoHugePage) {
  server.start();
  std::string prefix;
  while (prefix.size() + 20 < bounds::kLabelBytes) prefix += "«&».";
  benchwarmer::Run run = sampleRun(400, 1);
  for (Module& module : run.modules) {
    module.name.insert(0, prefix);
    for (Import& import : module.imports) import.module.insert(0, prefix);
    module.declarations.edit()[0].name = fmt::format("{0}{0}{0}{0}", prefix);
  }
  store(at(1), archiveOf(run), isPublic);
  store(at(2), archiveOf(withOnePercentChanged(run)), isPublic);
  const std::string base = "?base=" + shaOf(1);
  for (const std::string& query : std::vector<std::string>{
           "", "?view=modules", "?view=declarations", base, base + "&view=findings",
           "?folder=" + percentEncode(prefix + "Sample"), "?run=" + std::string(9000, '0') + "1"}) {
    const HttpReply reply = server.get(at(2, query));
    EXPECT_EQ(reply.status, 200) << query.substr(0, 30);
    EXPECT_LT(reply.body.size(), 1'000'000U) << query.substr(0, 30);
  }
}

}  // namespace
}  // namespace benchwarmer::testing
