#include "analysis/lean/costs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace benchwarmer::lean {
namespace {

double toThousandths(double value) {
  return std::max(std::round(value * 1000) / 1000, 0.0);
}

std::string activityOf(const ProfileNode& node, const std::string& outer) {
  if (outer == kSearchActivity) return outer;
  if (node.role == Role::kernel) return std::string(kKernelActivity);
  if (node.role == Role::instanceSearch) return std::string(kSearchActivity);
  if (node.role == Role::compiler) return "compiler";
  if (node.role == Role::linting) return "linters";
  if (node.role == Role::linter) return "linter " + node.names[0];
  if (node.role == Role::definitionProcessing) return "processing the definition";
  const std::string tactic = tacticOf(node);
  return tactic.empty() ? outer : tactic;
}

// By line, column, text, case and activity, which is the order of the source.
using StepsByPlace =
    std::map<std::tuple<int, int, std::string, std::string, std::string>, TracedStep>;

void addStep(StepsByPlace& steps, const TracedStep& step, double cost) {
  const std::tuple key(step.firstLine, step.column, step.text, step.goalCase, step.activity);
  steps.try_emplace(key, step).first->second.cost += cost;
}

// `line` is that of the declaration, which bears `share` of the task.
void addStepsOfTask(const Profile& nodes, size_t root, int line, double share,
                    StepsByPlace& steps) {
  std::vector<TracedStep> enclosing{{"elaboration", line, line}};
  for (size_t i = root; i < nodes[root].end; ++i) {
    const ProfileNode& node = nodes[i];
    enclosing.resize(node.depth + 1);
    TracedStep step = node.place.value_or(enclosing.back());
    step.activity = activityOf(node, step.activity);
    enclosing.push_back(step);
    addStep(steps, step, (node.self - node.search) * share);
    if (node.search == 0) continue;
    step.activity = kSearchActivity;
    addStep(steps, step, node.search * share);
  }
}

struct TaskCost {
  double kernel = 0;
  double compiler = 0;
  double linters = 0;
};

TaskCost splitCost(const Profile& nodes, size_t root, std::map<std::string, double>& linters) {
  TaskCost cost;
  for (size_t i = root; i < nodes[root].end;) {
    const ProfileNode& node = nodes[i];
    double* part = node.role == Role::kernel     ? &cost.kernel
                   : node.role == Role::compiler ? &cost.compiler
                   : node.role == Role::linter   ? &cost.linters
                                                 : nullptr;
    if (part != nullptr) *part += node.total;
    if (node.role == Role::linter) linters[node.names[0]] += node.total;
    i = part != nullptr ? node.end : i + 1;
  }
  return cost;
}

}  // namespace

void addHeartbeats(Module& module, const AttributedProfile& profile) {
  std::vector<Declaration> declarations = profile.declarations;
  std::map<std::string, double> linters;
  double total = 0;
  for (const ProfiledTask& task : profile.tasks) {
    const double whole = std::max(profile.nodes[task.root].total, 0.0);
    total += whole;
    const TaskCost parts = splitCost(profile.nodes, task.root, linters);
    const double cost = whole - parts.linters;
    const auto sharers = static_cast<double>(task.owners.size());
    for (const size_t owner : task.owners) {
      Declaration& declaration = declarations[owner];
      declaration.heartbeats = declaration.heartbeats.value_or(0) + cost / sharers;
      declaration.kernelHeartbeats += parts.kernel / sharers;
      // A proof's task starts with its statement's count; the kernel starts from nothing.
      declaration.largestTaskHeartbeats += cost - parts.kernel - parts.compiler;
    }
  }
  // Even the cheapest stays, or it would pass for a new linter once its module grew.
  for (auto& [name, heartbeats] : linters) heartbeats = toThousandths(heartbeats);
  module.linterHeartbeats = std::move(linters);
  const double working = module.cpuSeconds.value_or(0) * workingShareOf(module);
  std::erase_if(declarations, [](const Declaration& entry) { return !entry.heartbeats; });
  for (Declaration& declaration : declarations) {
    declaration.seconds = toThousandths(total > 0 ? working * *declaration.heartbeats / total : 0);
    declaration.secondsEstimated = true;
    declaration.heartbeats = toThousandths(*declaration.heartbeats);
    declaration.kernelHeartbeats = toThousandths(declaration.kernelHeartbeats);
    declaration.largestTaskHeartbeats = toThousandths(declaration.largestTaskHeartbeats);
  }
  std::ranges::stable_sort(declarations, {}, &Declaration::line);
  module.heartbeats = toThousandths(total);
  module.declarations = std::move(declarations);
}

void markSorries(Module& module, const std::vector<int>& lines) {
  std::vector<Declaration>& declarations = module.declarations.edit();
  for (const int line : lines) {
    const auto after = std::ranges::upper_bound(declarations, line, {}, &Declaration::line);
    if (after != declarations.begin()) std::prev(after)->hasSorry = true;
  }
}

std::vector<Breakdown> breakdownsOf(const AttributedProfile& profile) {
  std::vector<Breakdown> breakdowns;
  breakdowns.reserve(profile.declarations.size() + 1);
  for (const Declaration& declaration : profile.declarations) {
    breakdowns.push_back({declaration.name});
  }
  breakdowns.emplace_back();
  std::vector<StepsByPlace> steps(breakdowns.size());
  for (const ProfiledTask& task : profile.tasks) {
    if (task.owners.empty()) addStepsOfTask(profile.nodes, task.root, 0, 1, steps.back());
    for (const size_t owner : task.owners) {
      addStepsOfTask(profile.nodes, task.root, profile.declarations[owner].line,
                     1 / static_cast<double>(task.owners.size()), steps[owner]);
    }
  }
  for (size_t owner = 0; owner < breakdowns.size(); ++owner) {
    Breakdown& breakdown = breakdowns[owner];
    for (auto& [key, step] : steps[owner]) {
      breakdown.activities[step.activity] += step.cost;
      step.cost = toThousandths(step.cost);
      if (step.cost > 0) breakdown.steps.push_back(std::move(step));
    }
    for (auto& [activity, cost] : breakdown.activities) cost = toThousandths(cost);
  }
  return breakdowns;
}

void addMeasuredSeconds(Module& module, const std::vector<Breakdown>& breakdowns) {
  const std::map<std::string, double> totals = totalsByDeclaration(breakdowns);
  for (Declaration& declaration : module.declarations.edit()) {
    const auto measured = totals.find(declaration.name);
    if (measured == totals.end()) continue;
    declaration.seconds = measured->second;
    declaration.secondsEstimated = false;
  }
}

}  // namespace benchwarmer::lean
