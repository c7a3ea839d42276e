#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <iterator>
#include <random>

#include "analysis/fix/imports/advice.hpp"
#include "analysis/fix/imports/narrowing.hpp"
#include "analysis/report/graph_report.hpp"
#include "analysis/support/json.hpp"
#include "tests/support/run_text.hpp"

namespace benchwarmer::fix {
namespace {

using ::testing::HasSubstr;
using Needs = std::map<std::string, std::vector<std::string>>;

// A project whose modules are in build order by name, and declare something each.
struct SmallProject {
  SmallProject(const std::string& text, Needs needs, const std::map<std::string, Needs>& uses = {})
      : run(testing::runFromText(text)) {
    for (Module& module : run.modules) {
      int number = 0;
      for (Import& import : module.imports) import.line = ++number;
      json::Writer line;
      line.beginObject().field("module", module.name).field("needs", needs[module.name]);
      line.objects("imports", module.imports,
                   [&](const Import& import) { line.field("module", import.module); });
      line.objects("constants", uses.contains(module.name) ? uses.at(module.name) : Needs(),
                   [&](const auto& constant) {
                     line.field("name", constant.first).field("uses", constant.second);
                     line.field("written", true).field("shape", "");
                   });
      facts.survey.readLine(line.endObject().str());
    }
  }

  std::vector<Proposal> narrow(const std::string& comment = "") const {
    ImportNarrower narrower(run, facts);
    std::vector<Proposal> all;
    for (const Module& module : run.modules) {
      std::string text;
      for (const Import& import : module.imports) {
        text += "import " + import.module + comment + "\n";
      }
      const std::vector<Proposal> more = narrower.propose(module, {"A.lean", text + "def d\n"});
      all.insert(all.end(), more.begin(), more.end());
    }
    return all;
  }

  Run run;
  ImportFacts facts;
};

constexpr const char* kChain = "A 1s a=1\nB 5s <A b=1\nC 2s <B c=1\nD 1s <C d=1";

TEST(Narrowing, KeepsInSightWhatDownstreamModulesUse) {
  const auto proposals = SmallProject(kChain, {{"B", {"A"}}, {"D", {"A", "C"}}}).narrow();
  ASSERT_EQ(proposals.size(), 1);
  EXPECT_EQ(proposals[0].module, "C");
  EXPECT_EQ(proposals[0].edit.replacement, Lines{"import A\n"});
  EXPECT_EQ(proposals[0].edit.saving.pathSeconds, 3);
  EXPECT_EQ(proposals[0].edit.saving.loadedModules, 2);
  EXPECT_TRUE(SmallProject(kChain, {{"B", {"A"}}, {"D", {"B", "C"}}}).narrow().empty());
}

TEST(Narrowing, LeavesWhatACommentOrAnUnbuiltFileMayNeed) {
  SmallProject project(kChain, {{"B", {"A"}}, {"D", {"C"}}});
  EXPECT_EQ(project.narrow().size(), 1);
  EXPECT_TRUE(project.narrow(" -- for its linter").empty());
  project.facts.unbuiltFiles.push_back(lean::readHeader("import D"));
  EXPECT_TRUE(project.narrow().empty());
}

TEST(Narrowing, AnyPartOfTheEditsLeavesEveryNeedImported) {
  std::mt19937 random(18);
  size_t edits = 0;
  for (int round = 0; round < 100; ++round) {
    std::string text;
    Needs needs;
    std::map<std::string, std::set<std::string>> reach;
    for (std::string name = "A"; name <= "J"; ++name[0]) {
      text += name + " 1s d=1";
      for (std::string other = "A"; other < name; ++other[0]) {
        if (random() % 3 != 0) continue;
        text += " <" + other;
        reach[name].insert(other);
        reach[name].insert(reach[other].begin(), reach[other].end());
      }
      text += "\n";
      std::ranges::copy_if(reach[name], std::back_inserter(needs[name]),
                           [&](const std::string&) { return random() % 4 == 0; });
    }
    SmallProject project(text, needs);
    for (const Proposal& proposal : project.narrow()) {
      if (random() % 3 == 0) continue;
      ++edits;
      auto& imports = project.run.modules[proposal.module[0] - 'A'].imports;
      std::erase(imports, proposal.narrowing.dropped);
      std::ranges::copy(proposal.narrowing.added, std::back_inserter(imports));
    }
    reach.clear();
    for (const Module& module : project.run.modules) {
      for (const Import& import : module.imports) {
        reach[module.name].insert(import.module);
        reach[module.name].insert(reach[import.module].begin(), reach[import.module].end());
      }
      EXPECT_TRUE(std::ranges::includes(reach[module.name], needs[module.name])) << text;
    }
  }
  EXPECT_GT(edits, 100);
}

TEST(Shake, IsReadByFile) {
  const auto files = readShake(
      "/p/A.lean:\n  remove #[public meta import B, import all C]\n  add #[import D.«e f»]\n");
  EXPECT_THAT(files.at("/p/A.lean").removed,
              ::testing::ElementsAre(Import{"B", true, true, false, 1},
                                     Import{"C", false, false, true, 1}));
  EXPECT_EQ(files.at("/p/A.lean").added.at(0).module, "D.«e f»");
}

TEST(Advice, SplitsAModuleOfWhichTheNextUsesLittle) {
  const std::string text = "A 10s base=100 used=100 dear=1799\nB 20s <A b=1\nC 1s <B c=1";
  const std::map<std::string, Needs> uses{
      {"A", {{"base", {}}, {"used", {"base"}}, {"dear", {"base"}}}}, {"B", {{"b", {"used"}}}}};
  SmallProject project(text, {{"B", {"A"}}, {"C", {"A", "B"}}}, uses);
  project.run.advice = adviseOnPath(project.run, project.facts.survey, {});
  ASSERT_EQ(project.run.advice.size(), 1);
  EXPECT_NEAR(project.run.advice[0].pathSeconds, 9, 0.01);
  EXPECT_THAT(report::toMarkdown(report::describeGraph(project.run)),
              HasSubstr("| 9.00s | Split `A`. Of its declarations, `B` uses only `used`."));

  // Where a later module needs the rest at once, there is less to gain.
  const SmallProject waiting("A 10s base=100 used=100 dear=1799\nB 2s <A b=1\nC 1s <B c=1",
                             {{"B", {"A"}}, {"C", {"A", "B"}}}, uses);
  EXPECT_NEAR(adviseOnPath(waiting.run, waiting.facts.survey, {}).at(0).pathSeconds, 2, 0.01);
}

}  // namespace
}  // namespace benchwarmer::fix
