#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>
#include <set>

#include "analysis/formats/chrome_trace.hpp"
#include "analysis/graph/rebuild.hpp"
#include "analysis/graph/schedule.hpp"
#include "analysis/model/normalise.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "tests/support/run_text.hpp"

namespace benchwarmer {
namespace {

using testing::runFromText;

// Imports follow a shuffled order, so that the order of names says nothing of the graph.
Run arbitraryGraph() {
  const int count = *rc::gen::inRange(1, 10);
  Run run;
  for (int i = 0; i < count; ++i) {
    Module module{.name = *rc::gen::element<std::string>("A", "B", "C") + std::to_string(i),
                  .usesModuleSystem = true};
    module.wallSeconds = *rc::gen::inRange(1, 50);
    for (const Module& earlier : run.modules) {
      if (!*rc::gen::arbitrary<bool>()) continue;
      module.imports.push_back({earlier.name, *rc::gen::arbitrary<bool>()});
    }
    run.modules.push_back(module);
  }
  normalise(run);
  return run;
}

double longestChainByBruteForce(const Run& run, const Module& last,
                                const std::function<bool(const Module&)>& counts) {
  double before = 0;
  for (const Import& import : last.imports) {
    before =
        std::max(before, longestChainByBruteForce(run, *findModule(run, import.module), counts));
  }
  return before + (counts(last) ? *last.wallSeconds : 0);
}

bool sees(const Run& run, const Module& module, const Module& edited, bool publicOnly) {
  return &module == &edited || std::ranges::any_of(module.imports, [&](const Import& import) {
    return (import.isPublic || !publicOnly) &&
           sees(run, *findModule(run, import.module), edited, true);
  });
}

RC_GTEST_PROP(LongestPath, AgreesWithBruteForceAndIsAChain, ()) {
  const benchwarmer::Run run = arbitraryGraph();
  double longest = 0;
  for (const Module& module : run.modules) {
    longest = std::max(longest, longestChainByBruteForce(run, module, [](auto&) { return true; }));
  }
  const BuildPath path = longestPath(run);
  RC_ASSERT(path.seconds == longest);
  for (size_t i = 1; i < path.steps.size(); ++i) {
    const auto& imports = findModule(run, path.steps[i].module)->imports;
    RC_ASSERT(std::ranges::count(imports, path.steps[i - 1].module, &Import::module) == 1);
  }
}

RC_GTEST_PROP(Rebuilds, AgreeWithBruteForce, ()) {
  const benchwarmer::Run run = arbitraryGraph();
  const RebuildAnalysis analysis = analyseRebuilds(run);
  double longest = 0;
  double shares = 0;
  for (const EditCost& cost : analysis.costs) {
    const auto rebuilt = [&](const Module& module) {
      return sees(run, module, *cost.module, false);
    };
    RC_ASSERT(cost.rebuiltModules == std::ranges::count_if(run.modules, rebuilt));
    for (const Module& module : run.modules) {
      longest = std::max(longest, longestChainByBruteForce(run, module, rebuilt));
    }
    shares += cost.meanShare;
  }
  RC_ASSERT(analysis.path.seconds == longest);
  RC_ASSERT(std::abs(shares - 1) < 1e-9);
}

TEST(Rebuilds, MetaAndAllImportsSeeThroughAPrivateOne) {
  const auto rebuiltByEditingA = [](const Import& import) {
    benchwarmer::Run run = runFromText("A\nB <A\nC");
    for (Module& module : run.modules) module.usesModuleSystem = true;
    run.modules[1].imports[0].isPublic = false;
    run.modules[2].imports = {import};
    return analyseRebuilds(run).costs[0].rebuiltModules;
  };
  EXPECT_EQ(rebuiltByEditingA({.module = "B"}), 2);
  EXPECT_EQ(rebuiltByEditingA({.module = "B", .isMeta = true}), 3);
  EXPECT_EQ(rebuiltByEditingA({.module = "B", .importsAll = true}), 3);
}

RC_GTEST_PROP(Schedule, RunsFromTheSumOnOneCoreToTheLongestPathOnMany, ()) {
  const benchwarmer::Run run = arbitraryGraph();
  const std::vector<double> seconds = wallSecondsOf(run);
  RC_ASSERT(simulateBuildSeconds(run, 1) == std::accumulate(seconds.begin(), seconds.end(), 0.0));
  RC_ASSERT(simulateBuildSeconds(run, 64) == longestPath(run).seconds);
  std::map<int, double> laneFreeAt;
  for (const ScheduledModule& slot : buildTimeline(run)) {
    RC_ASSERT(std::exchange(laneFreeAt[slot.lane], slot.end) <= slot.start);
  }
}

TEST(ChromeTrace, HasTheLongestPathOnThreadZero) {
  const json::Document trace(toChromeTrace(runFromText("A 5s\nB 1s\nC 2s <A <B")));
  std::vector<std::string> onPath;
  for (const json::View event : trace["traceEvents"].items()) {
    if (event["tid"].integer() == 0) onPath.push_back(event["name"].string());
  }
  EXPECT_THAT(onPath, ::testing::ElementsAre("A", "C"));
}

TEST(Normalise, RefusesCyclesRepeatsAndImpossibleFigures) {
  const auto refuses = [](const char* text, const char* cause) {
    EXPECT_THAT([&] { runFromText(text); },
                ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(cause)));
  };
  refuses("A <B\nB <B", "cycle through B");
  refuses("A\nA", "twice");
  refuses("A x=1 x=2", "lists x twice");
  refuses("A -1s", "impossible figure");
}

}  // namespace
}  // namespace benchwarmer
