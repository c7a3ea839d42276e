#include "analysis/sharing/merge.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <set>

#include "analysis/formats/part_files.hpp"
#include "analysis/sharing/inputs.hpp"
#include "analysis/sharing/plan.hpp"
#include "analysis/support/error.hpp"

namespace benchwarmer {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

struct Compiled {
  Products products;
  double heartbeats = 0;
  bool failed = false;
};

// A project whose Lean is a hash function. A module's cost depends on all that it reads, its
// products on a little of that, and it fails on some inputs. Imports lead to lower indices.
class ToyProject {
 public:
  explicit ToyProject(unsigned seed) : random_(seed) {
    const size_t count = 2 + random_() % 30;
    for (size_t i = 0; i < count; ++i) {
      Module module{.name = fmt::format("M{:02}", i), .usesModuleSystem = seed % 3 != 0};
      module.wallSeconds = static_cast<double>(1 + random_() % 9);
      for (size_t j = 0; j < i; ++j) {
        if (random_() % i >= 2) continue;
        module.imports.push_back(
            {run_.modules[j].name, random_() % 4 != 0, random_() % 6 == 0, random_() % 8 == 0});
      }
      run_.modules.push_back(module);
      edited_.push_back(random_() % 8 == 0);
    }
    graph_ = importGraphOf(run_);
    for (size_t i = 0; i < count; ++i) before_.push_back(compile(i, false, before_).products);
  }

  // By name, the heartbeats of what builds, and -1 for what fails.
  std::map<std::string, double> trueBuild() const {
    std::map<std::string, double> figures;
    std::vector<Products> products;
    for (size_t i = 0; i < before_.size(); ++i) {
      const Compiled compiled = compile(i, edited_[i], products);
      products.push_back(compiled.products);
      const bool canStart = std::ranges::all_of(run_.modules[i].imports, [&](const Import& one) {
        return figures.contains(one.module) && figures[one.module] >= 0;
      });
      if (canStart) figures[run_.modules[i].name] = compiled.failed ? -1 : compiled.heartbeats;
    }
    return figures;
  }

  Part shard(Shard shard, const std::vector<std::string>& again) const {
    const Shares shares(run_, edited_, false, shard.count);
    Part part{.shard = shard, .again = again};
    std::vector<Products> offered = before_;
    std::vector<bool> blocks(before_.size());
    std::vector<bool> inRound(before_.size());
    for (size_t i = 0; i < before_.size(); ++i) {
      Module module = run_.modules[i];
      const auto anyImport = [&](const std::vector<bool>& set) {
        return std::ranges::any_of(graph_.imports[i], [&](auto edge) { return set[edge.module]; });
      };
      const bool isAgain = std::ranges::count(again, module.name) > 0;
      inRound[i] = again.empty() || isAgain || anyImport(inRound);
      blocks[i] = anyImport(blocks);
      if (blocks[i]) continue;
      part.wholeRun.push_back(module.name);
      const Compiled compiled = compile(i, edited_[i], offered);
      if (edited_[i] || isAgain) {
        offered[i] = compiled.products;
        blocks[i] = compiled.failed;
      } else if (!inRound[i] || shares.shardOf(module.name) != shard.number) {
        continue;
      }
      module.heartbeats = compiled.heartbeats;
      module.status = compiled.failed ? ModuleStatus::failed : ModuleStatus::measured;
      part.run.modules.push_back(module);
      part.provenance[module.name] = {inputDigests(run_, graph_, offered)[i], compiled.products,
                                      offered[i]};
    }
    return part;
  }

 private:
  // Lake's rules once more, as a search from the reader: 0 is public, 1 meta and 2 all.
  void see(size_t module, int depth, std::map<size_t, int>& seen) const {
    for (const auto& [imported, import] : graph_.imports[module]) {
      int there = import->isMeta || depth == 1 ? 1 : 0;
      if (depth == 2 && (import->importsAll || !run_.modules[0].usesModuleSystem)) there = 2;
      if (depth == 0 && !import->isPublic) continue;
      if ((seen[imported] & 1 << there) != 0) continue;
      seen[imported] |= 1 << there;
      see(imported, there, seen);
    }
  }

  Compiled compile(size_t module, bool edited, const std::vector<Products>& products) const {
    std::map<size_t, int> seen;
    see(module, 2, seen);
    std::string read;
    bool meetsAChange = false;
    for (const auto& [index, depths] : seen) {
      const auto visible = [depths = depths](const Products& one) {
        return fmt::format("{} {} {};", one.interface, depths >= 2 ? one.code : 0,
                           depths >= 4 ? one.hidden : 0);
      };
      read += visible(products[index]);
      meetsAChange = meetsAChange || visible(products[index]) != visible(before_[index]);
    }
    const auto product = [&](const char* kind, int rarity) {
      const std::string own = fmt::format("{} {} {}", module, kind, edited);
      return fingerprintOf(fingerprintOf(own) / 2 % rarity == 0 ? own + read : own);
    };
    return {{product("interface", 5), product("code", 4), product("hidden", 2)},
            static_cast<double>(fingerprintOf(read + (edited ? "!" : "")) % 100'000),
            meetsAChange && fingerprintOf(fmt::format("{}{}", module, read)) / 2 % 30 == 0};
  }

  std::mt19937 random_;
  Run run_;
  ImportGraph graph_;
  std::vector<bool> edited_;
  std::vector<Products> before_;
};

TEST(MergingParts, GivesOnlyWhatATrueBuildGives) {
  std::map<std::string, int> seen;
  for (unsigned seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    const ToyProject project(seed);
    const int count = 1 + static_cast<int>(seed % 4);
    std::vector<Part> parts;
    Merge merge;
    int rounds = 0;
    for (; !merge.whole; ++rounds) {
      ASSERT_LT(rounds, 10);
      for (int number = 1; number <= count; ++number) {
        parts.push_back(project.shard({number, count}, merge.again));
      }
      merge = mergeParts(parts);
      ASSERT_TRUE(merge.missing.empty());
    }
    const std::map<std::string, double> truth = project.trueBuild();
    const bool fails = std::ranges::any_of(truth, [](auto entry) { return entry.second < 0; });
    const auto& run = merge.whole->run;
    EXPECT_EQ(!run.failure.empty(), fails);
    EXPECT_TRUE(fails || run.modules.size() == truth.size());
    for (const Module& module : run.modules) {
      ASSERT_TRUE(truth.contains(module.name)) << module.name;
      EXPECT_EQ(module.status == ModuleStatus::failed ? -1 : module.heartbeats,
                truth.at(module.name));
    }
    ++seen[fails ? "fails" : rounds > 1 ? "needs more rounds" : "is exact at once"];
    seen["is spared a false failure"] += !fails && std::ranges::any_of(parts, [](const Part& part) {
      return std::ranges::count(part.run.modules, ModuleStatus::failed, &Module::status) > 0;
    });
  }
  EXPECT_EQ(seen.size(), 4);
  for (const auto& [kind, count] : seen) EXPECT_GE(count, 5) << kind;
}

TEST(MergingParts, IsNeverWholeWithOneMissing) {
  const ToyProject project(7);
  std::vector<Part> parts{
      project.shard({1, 3}, {}), project.shard({1, 3}, {}), {{{.failure = "No network."}}, {3, 3}}};
  const Merge merge = mergeParts(parts);
  EXPECT_FALSE(merge.whole);
  EXPECT_THAT(merge.missing, ElementsAre(Shard{2, 3}, Shard{3, 3}));
  EXPECT_EQ(merge.failure, "No network.");
}

TEST(MergingParts, AsksAgainForAModuleThatNoShardTook) {
  Part part{.wholeRun = {"Lost"}};
  EXPECT_THAT(mergeParts({part}).again, ElementsAre("Lost"));
}

TEST(MergingParts, RefusesPartsOfDifferentWork) {
  const ToyProject project(7);
  const auto mergeWith = [&](auto alter) {
    std::vector<Part> parts{project.shard({1, 2}, {}), project.shard({2, 2}, {})};
    alter(parts[1]);
    return [parts] { mergeParts(parts); };
  };
  EXPECT_THAT(mergeWith([](Part& part) { part.run.commit = "abc"; }),
              ThrowsMessage<InputError>(HasSubstr("commit")));
  EXPECT_THAT(mergeWith([](Part& part) { part.sources = "abc"; }),
              ThrowsMessage<InputError>(HasSubstr("edited between")));
  EXPECT_THAT(mergeWith([](Part& part) { part.shard.count = 3; }),
              ThrowsMessage<InputError>(HasSubstr("2 shards and another of 3")));
}

TEST(APartsNote, ReadsBackAndCannotSmuggleAnOption) {
  Part part = ToyProject(7).shard({2, 2}, {"M01"});
  EXPECT_EQ(partFrom(part, toPartFiles(part).back().content), part);
  part.targets = {"--file=x"};
  EXPECT_THROW(partFrom(part, toPartFiles(part).back().content), InputError);
  part.targets.clear();
  part.provenance.clear();
  EXPECT_THROW(partFrom(part, toPartFiles(part).back().content), InputError);
}

TEST(AShard, IsCountedFromOne) {
  EXPECT_EQ(parseShard(" 2 / 8 "), (Shard{2, 8}));
  for (const char* text : {"0/8", "9/8", "2", "2/8/1", "1.5/2", "a/b", "", "1/1000", "-1/2"}) {
    EXPECT_THROW(parseShard(text), InputError) << text;
  }
}

}  // namespace
}  // namespace benchwarmer
