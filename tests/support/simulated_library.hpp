#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <string_view>

#include "analysis/sharing/first_look.hpp"
#include "analysis/sharing/plan.hpp"

// Made-up libraries and changes to them, for the tests and benchmarks of sharing work.
namespace benchwarmer::testing {

// Its costs have a long tail, and each module imports some of those just before it.
inline Run simulatedLibrary(size_t modules, double meanSeconds, std::mt19937& random) {
  Run run{.machine = {.cores = 4}};
  std::lognormal_distribution<double> cost(-0.5, 1);
  for (size_t i = 0; i < modules; ++i) {
    Module module{.name = fmt::format("M{:05}", i), .usesModuleSystem = true};
    module.path = module.name + ".lean";
    module.wallSeconds = module.cpuSeconds = meanSeconds * (0.2 + 0.8 * cost(random));
    module.heartbeats = std::round(*module.wallSeconds * 5000);
    for (size_t k = 0; k < std::min<size_t>(i, 3); ++k) {
      module.imports.push_back(
          {run.modules[i - 1 - random() % std::min(i, modules / 25 + 1)].name});
    }
    run.modules.push_back(std::move(module));
  }
  return run;
}

inline constexpr std::array<std::string_view, 6> kSimulatedChanges{
    "nothing",     "all alike",           "each by its own amount",
    "users alone", "one module in fifty", "a few, and some of them tenfold"};

// By what share a change of that kind raises a module's heartbeats.
inline double simulatedRise(size_t kind, bool usesChange, std::mt19937& random) {
  std::uniform_real_distribution<double> uniform;
  const double draw = uniform(random);
  const double size = std::lognormal_distribution<double>(0, 1)(random);
  return std::array{0.0,
                    -0.04,
                    0.02 * size,
                    usesChange && draw < 0.5 ? 0.2 * size : 0,
                    draw < 0.02 ? 0.3 * size : 0,
                    draw < 0.03 ? std::min(0.1 * size * size, 9.0) : 0}[kind];
}

struct SimulatedLook {
  Estimate estimate;
  double truth = 0;
  double sampledSeconds = 0;

  bool holdsTheTruth() const {
    return estimate.interval && estimate.interval->low <= truth + 1e-6 &&
           truth - 1e-6 <= estimate.interval->high;
  }
};

// After an edit to the first module. `rise(module, usesChange)` gives each other one's share.
template <typename Rise>
SimulatedLook simulateFirstLook(const Run& base, std::mt19937& random, Rise rise) {
  FirstLook look{base};
  for (size_t i = 1; i < base.modules.size(); ++i) {
    look.downstream.push_back({base.modules[i].name, random() % 10 == 0});
  }
  chooseSample(look.downstream, base, sampleBudgetSeconds(base, base.machine.cores),
               static_cast<Fingerprint>(random()));
  SimulatedLook result{.truth = base.modules[0].heartbeats.value_or(0)};
  for (size_t i = 1; i < base.modules.size(); ++i) {
    const Downstream& entry = look.downstream[i - 1];
    Module& module = look.run.modules[i];
    const double after = module.heartbeats.value_or(0) * (1 + rise(module, entry.usesChange));
    result.truth += after;
    if (!entry.sampled) continue;
    module.heartbeats = after;
    result.sampledSeconds += module.cpuSeconds.value_or(0);
  }
  result.estimate = estimateTotal(base, look);
  return result;
}

}  // namespace benchwarmer::testing
