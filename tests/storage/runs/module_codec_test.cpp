#include "storage/runs/module_codec.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace benchwarmer::testing {
namespace {

using ModuleSeeds = std::vector<std::tuple<std::string, double, uint32_t, int64_t, bool>>;

Module moduleFrom(const ModuleSeeds& seeds) {
  Module module;
  for (const auto& [text, number, whole, large, flag] : seeds) {
    const std::optional<double> maybe = flag ? std::optional(whole / 1000.0) : std::nullopt;
    const int small = static_cast<int>(whole);
    module.declarations.edit().push_back(
        {module.name + text, small, maybe, number, flag, number, maybe.value_or(1), -number,
         static_cast<DeclarationKind>(whole % 4), large, ~large, ~small, !flag, whole % 3 == 0,
         text, module.path, small / 2});
    module.imports.push_back({text, flag, !flag, flag, small});
    module.categorySeconds[text.substr(0, 1)] = flag ? number : whole % 1000 * 0.01 * 0.001;
    module.linterHeartbeats[text] = maybe.value_or(0);
    module[kMetrics.at(whole % kMetrics.size()).metric] = flag ? maybe : number;
    module.error = std::exchange(module.sourceHash, std::exchange(module.path, module.name));
    module.name = text;
    module.usesModuleSystem = flag;
    module.kind = static_cast<StepKind>(whole % 3);
    module.tokens = small;
  }
  return module;
}

TEST(ModuleCodec, EveryModuleComesBackExactlyAgainstAnyReference) {
  EXPECT_TRUE(rc::check([](const ModuleSeeds& seeds, ModuleSeeds others) {
    const Module module = moduleFrom(seeds);
    const Module unrelated = moduleFrom(others);
    others.resize(std::min<size_t>(others.size(), 2));
    others.insert(others.begin(), seeds.begin(), seeds.begin() + std::ssize(seeds) / 2);
    for (const Module& reference : {Module{}, module, unrelated, moduleFrom(others)}) {
      const std::string encoded = encodeModule(module, reference);
      RC_ASSERT(decodeModule(encoded, reference) == module);
      const size_t cut = *rc::gen::inRange<size_t>(0, encoded.size());
      RC_ASSERT_THROWS(decodeModule(encoded.substr(0, cut), reference));
    }
  }));
}

}  // namespace
}  // namespace benchwarmer::testing
