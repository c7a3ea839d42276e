#include "analysis/sharing/plan.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "analysis/sharing/inputs.hpp"

namespace benchwarmer {
namespace {

// A module's tasks run side by side, so it can keep a machine busy for longer than it takes alone.
double costOf(const Module& module) {
  return module.cpuSeconds.value_or(module.wallSeconds.value_or(0));
}

// Products of another Lean, or built on other dependencies, are of no use to measure against.
bool outdatesAllProducts(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name == "lean-toolchain" || name == "lake-manifest.json";
}

struct Workload {
  double total = 0;
  double chain = 0;
  double dearest = 0;

  double secondsInOrder(int cores) const { return std::max(total / cores, chain); }
  double secondsAtOnce(int cores) const { return std::max(total / cores, dearest); }
};

Workload workloadOf(const Run& run, const ImportGraph& graph,
                    const std::function<bool(size_t)>& isBuilt) {
  Workload work;
  std::vector<double> ends(run.modules.size());
  for (const size_t index : graph.order) {
    for (const ImportGraph::Edge& edge : graph.imports[index]) {
      ends[index] = std::max(ends[index], ends[edge.module]);
    }
    if (!isBuilt(index)) continue;
    const double seconds = run.modules[index].wallSeconds.value_or(0);
    ends[index] += seconds;
    work = {work.total + costOf(run.modules[index]), std::max(work.chain, ends[index]),
            std::max(work.dearest, seconds)};
  }
  return work;
}

}  // namespace

JobPlan planJobs(const Run& base, const JobRequest& request) {
  const std::set<std::string_view> paths(request.editedPaths.begin(), request.editedPaths.end());
  const bool isBump = std::ranges::any_of(paths, outdatesAllProducts);
  std::vector<bool> edited;
  edited.reserve(base.modules.size());
  for (const Module& module : base.modules) edited.push_back(isBump || paths.contains(module.path));
  const ImportGraph graph = importGraphOf(base);
  const std::vector<bool> reached = reachOf(base, graph, edited);
  const auto isBuilt = [&](size_t index) { return request.full || reached[index]; };
  const int cores = std::max(base.machine.cores, 1);

  JobPlan plan{.secondsOnOneRunner = workloadOf(base, graph, isBuilt).secondsInOrder(cores)};
  plan.seconds = plan.secondsOnOneRunner;
  const double first =
      workloadOf(base, graph, [&](size_t index) { return edited[index]; }).secondsInOrder(cores);
  const Workload rest =
      workloadOf(base, graph, [&](size_t index) { return isBuilt(index) && !edited[index]; });
  // Setting a runner up takes a minute or two, so a much smaller share would not pay for one.
  const double leastShare = request.longSeconds / 5;
  const int runners =
      static_cast<int>(std::clamp<double>(std::ceil(rest.total / cores / leastShare), 1,
                                          std::clamp(request.maxRunners, 1, kMostShards)));
  const double shared = first + rest.secondsAtOnce(cores * runners);
  if (plan.seconds > request.longSeconds && runners > 1 && shared < plan.seconds * 0.75) {
    plan.runners = runners;
    plan.seconds = shared;
  }
  const double look = first + sampleBudgetSeconds(base, cores) / cores;
  plan.firstLook =
      !request.full && plan.secondsOnOneRunner > request.longSeconds / 4 && look < plan.seconds / 2;
  return plan;
}

Shares::Shares(const Run& earlier, const std::vector<bool>& edited, bool full, int shards)
    : shards_(shards) {
  const std::vector<bool> reached = reachOf(earlier, importGraphOf(earlier), edited);
  std::vector<const Module*> work;
  for (size_t i = 0; i < reached.size(); ++i) {
    if (!edited[i] && (full || reached[i])) work.push_back(&earlier.modules[i]);
  }
  std::ranges::stable_sort(work, std::greater(), [](const Module* one) { return costOf(*one); });
  std::vector<double> loads(shards);
  for (const Module* module : work) {
    const auto lightest = std::ranges::min_element(loads);
    *lightest += costOf(*module);
    balanced_.emplace(module->name, lightest - loads.begin() + 1);
  }
}

int Shares::shardOf(std::string_view module) const {
  const auto found = balanced_.find(module);
  return found != balanced_.end() ? found->second
                                  : static_cast<int>(fingerprintOf(module) % shards_) + 1;
}

double sampleBudgetSeconds(const Run& earlier, int cores) {
  constexpr double kShareOfBuild = 0.05;
  constexpr double kLongestWait = 90;
  double total = 0;
  for (const Module& module : earlier.modules) total += costOf(module);
  return std::min(total * kShareOfBuild, kLongestWait * cores);
}

}  // namespace benchwarmer
