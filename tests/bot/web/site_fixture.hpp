#pragma once

#include "tests/bot/routes/served_fixture.hpp"

namespace benchwarmer::testing {

// Eight commits of the public org/repo. `Sample.slow` triples in the fifth, and the seventh changes
// the toolchain. org/secret is private.
struct ServedSite : Served {
  static constexpr int kCommits = 8;
  static constexpr const char* kAwkwardName = "=«<img src=x onerror=alert(1)>, \"{{body}}\"»";

  static benchwarmer::Run runAt(int commit) {
    benchwarmer::Run run = sampleRun(4, 20);
    Module& module = run.modules[1];
    const double cost = commit < 5 ? 50'000 : 150'000;
    module.declarations.edit().push_back({.name = "Sample.slow", .line = 7, .heartbeats = cost});
    module.declarations.edit().push_back({.name = kAwkwardName, .heartbeats = 6000});
    *module.heartbeats += cost + 6000;
    module.sourceHash = std::to_string(cost);
    if (commit >= 7) run.toolchain = "leanprover/lean4:v4.34.0";
    run.benchmarks = {{.name = "parser", .seconds = {1.5}}};
    return run;
  }

  static benchwarmer::Run withLintersAndLinking(benchwarmer::Run run) {
    for (Module& module : run.modules) {
      module.linterHeartbeats = {{"cheapLinter", 10}, {"dearLinter", 500}};
      *module.heartbeats += 510;
    }
    const auto addStep = [&](const char* name, StepKind kind, double seconds) {
      Module step;
      step.name = name;
      step.kind = kind;
      step.wallSeconds = seconds;
      step.imports = {{run.modules.back().name}};
      run.modules.push_back(step);
    };
    addStep("Sample.M00003:c.o", StepKind::compileC, 70);
    addStep("tool:exe", StepKind::link, 30);
    return run;
  }

  void SetUp() override {
    server.start();
    for (int commit = 1; commit <= kCommits; ++commit) {
      Headers headers = isPublic;
      headers["X-Benchwarmer-Commit-Time"] = fmt::format("2026-03-0{}T12:00:00Z", commit);
      store(at(commit), archiveOf(runAt(commit), {.traces = {{.module = "Sample.M00001"}}}),
            headers);
    }
    store(at(1, "", "org/secret"), native, isPrivate);
  }

  static std::vector<std::string> pagesOf(const std::string& repository) {
    const std::string home = "/" + repository;
    const std::string run = at(5, "", repository);
    const std::string comparison = run + "?base=" + shaOf(4);
    return {home,
            home + "?view=runs",
            home + "/history?module=Sample.M00001",
            home + "/history?module=Sample.M00001&declaration=Sample.slow",
            run,
            run + "?view=modules",
            run + "?view=declarations",
            run + "?view=declarations&module=Sample.M00001",
            run + "?view=path",
            home + "/compare",
            comparison,
            comparison + "&view=findings",
            comparison + "&view=modules",
            comparison + "&view=code"};
  }
};

}  // namespace benchwarmer::testing
