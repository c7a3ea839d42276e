#include "tests/support/history_samples.hpp"

#include <fmt/format.h>

#include <string>
#include <utility>

#include "tests/support/server_samples.hpp"

namespace benchwarmer::testing {
namespace {

Module moduleProving(const std::string& name, const std::string& theorem, Fingerprint statement,
                     double heartbeats, double slowness) {
  Module module{.name = "Lib." + name,
                .path = "Lib/" + name + ".lean",
                .sourceHash = fmt::format("{} {}", name, heartbeats)};
  module.declarations = {{.name = theorem,
                          .line = 3,
                          .heartbeats = heartbeats,
                          .kind = DeclarationKind::proof,
                          .text = statement + static_cast<Fingerprint>(heartbeats),
                          .statement = statement}};
  const double working = slowness * heartbeats / 2000;
  module.heartbeats = heartbeats;
  module.wallSeconds = module.cpuSeconds = slowness + working;
  module.categorySeconds = {{"import", slowness}, {"simp", working}};
  module.peakMemoryBytes = 4e8;
  return module;
}

}  // namespace

Run runOfCommit(int number, double slowHeartbeats, double slowness) {
  constexpr UnixTime kFirstDay = 1'767'571'200;
  Run run{.commit = shaOf(number), .toolchain = "leanprover/lean4:v4.33.0"};
  run.commitDetails = {shaOf(number - 1), kFirstDay + number * 86'400,
                       fmt::format("Change {} (#{})", number, 100 + number), "maintainer"};
  for (const std::string name : {"A", "B", "C", "D"}) {
    run.modules.push_back(moduleProving(name, "of" + name, name[0], 2000, slowness));
  }
  run.modules.push_back(moduleProving("Slow", "slow", 1'000'000, slowHeartbeats, slowness));
  run.modules.back().imports = {{"Lib.A"}};
  return run;
}

Run withModuleMoved(Run run, std::string_view module) {
  run.modules.back().name = module;
  return run;
}

Run withTheoremRenamed(Run run, std::string_view name) {
  run.modules.back().declarations.edit().front().name = name;
  run.modules.back().sourceHash += name;
  return run;
}

Run withoutHeartbeats(Run run) {
  Module& module = run.modules.back();
  module.status = ModuleStatus::untraced;
  module.heartbeats.reset();
  module.declarations = {};
  return run;
}

Run withFailedBuild(Run run) {
  run.failure = "Lib.Slow did not build";
  run.modules.pop_back();
  return run;
}

}  // namespace benchwarmer::testing
