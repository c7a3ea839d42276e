#include "analysis/lean/costs.hpp"

#include <algorithm>
#include <cmath>

namespace benchwarmer::lean {
namespace {

constexpr std::string_view kKernel = "kernel";
constexpr std::string_view kInstanceSearch = "instance search";

double toThousandths(double value) {
  return std::max(std::round(value * 1000) / 1000, 0.0);
}

std::string activityOf(const ProfileNode& node, const std::string& outer) {
  if (outer == kInstanceSearch) return outer;
  if (node.role == Role::kernel) return std::string(kKernel);
  if (node.role == Role::instanceSearch) return std::string(kInstanceSearch);
  if (node.role == Role::compiler) return "compiler";
  if (node.role == Role::linting) return "linters";
  if (node.role == Role::linter) return "linter " + node.names[0];
  if (node.role == Role::definitionProcessing) return "processing the definition";
  const std::string tactic = tacticOf(node);
  return tactic.empty() ? outer : tactic;
}

std::map<std::string, double> activitiesIn(const Profile& nodes, size_t root) {
  std::map<std::string, double> costs;
  std::vector<std::string> enclosing{"elaboration"};
  for (size_t i = root; i < nodes[root].end; ++i) {
    enclosing.resize(nodes[i].depth + 1);
    enclosing.push_back(activityOf(nodes[i], enclosing.back()));
    costs[enclosing.back()] += nodes[i].self;
  }
  return costs;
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
  for (const Task& task : profile.tasks) {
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
  for (const Task& task : profile.tasks) {
    std::vector<size_t> owners = task.owners;
    if (owners.empty()) owners.push_back(breakdowns.size() - 1);
    for (const auto& [activity, cost] : activitiesIn(profile.nodes, task.root)) {
      for (const size_t owner : owners) {
        breakdowns[owner].activities[activity] += cost / static_cast<double>(owners.size());
      }
    }
  }
  for (Breakdown& breakdown : breakdowns) {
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
