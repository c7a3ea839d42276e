#include "analysis/lean/trace_tree.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::lean {
namespace {

constexpr int kDeepestStep = 8;

std::string onOneLine(std::string_view text) {
  constexpr size_t kMaxStepBytes = 90;
  std::vector<std::string_view> lines = splitLines(text);
  for (std::string_view& line : lines) line = trim(line);
  return shorten(fmt::to_string(fmt::join(lines, " ")), kMaxStepBytes);
}

// Empty for a node that only passes work on.
std::string describeStep(const ProfileNode& node) {
  if (node.place) {
    const TracedStep& place = *node.place;
    const bool speaksForItself =
        place.text.starts_with(place.activity) || place.activity == kTermActivity;
    return (speaksForItself ? "" : place.activity + ": ") + place.text +
           (place.goalCase.empty() ? "" : " (case " + place.goalCase + ")");
  }
  const std::string tactic = tacticOf(node);
  if (!tactic.empty()) return node.text.empty() ? tactic : onOneLine(node.text);
  switch (node.role) {
    case Role::statement:
      return "statement";
    case Role::kernel:
      return onOneLine("kernel: " + node.text);
    case Role::compiler:
      return node.names.empty() ? "" : "compiler";
    case Role::linter:
      return onOneLine("linter " + node.names[0]);
    case Role::instanceSearch:
      return onOneLine("instance search: " + node.text);
    case Role::definitionProcessing:
    case Role::other:
      return onOneLine(node.traceClass + ": " + node.text);
    default:
      return "";
  }
}

// The nearest nodes at or below `index` that are worth a line.
void collectSteps(const Profile& nodes, size_t index, size_t end, std::string_view parentText,
                  double threshold, std::vector<size_t>& found) {
  while (index < end) {
    const bool dear = nodes[index].total >= threshold;
    const std::string text = dear ? describeStep(nodes[index]) : "";
    const bool shown = !text.empty() && text != parentText;
    if (shown) found.push_back(index);
    index = dear && !shown ? index + 1 : nodes[index].end;
  }
}

void appendSteps(const Profile& nodes, std::vector<size_t> siblings, int depth, double share,
                 double threshold, std::vector<TraceStep>& steps) {
  std::ranges::stable_sort(siblings, std::greater(),
                           [&](size_t node) { return nodes[node].total; });
  for (const size_t node : siblings) {
    const std::optional<TracedStep>& place = nodes[node].place;
    steps.push_back({depth, describeStep(nodes[node]), place ? place->firstLine : 0,
                     nodes[node].total * share});
    if (depth == kDeepestStep) continue;
    std::vector<size_t> children;
    collectSteps(nodes, node + 1, nodes[node].end, steps.back().text, threshold, children);
    appendSteps(nodes, children, depth + 1, share, threshold, steps);
  }
}

size_t findDeclaration(const std::vector<Declaration>& declarations, const std::string& name) {
  std::vector<std::string_view> candidates;
  size_t found = 0;
  for (size_t i = 0; i < declarations.size(); ++i) {
    if (declarations[i].name == name) return i;
    if (!declarations[i].name.ends_with("." + name)) continue;
    candidates.push_back(declarations[i].name);
    found = i;
  }
  if (candidates.size() == 1) return found;
  throw InputError(candidates.empty()
                       ? fmt::format("the file has no declaration called {}", name)
                       : fmt::format("{} could be {}", name, fmt::join(candidates, " or ")));
}

}  // namespace

TraceTree buildTraceTree(const AttributedProfile& profile, const std::vector<Breakdown>& breakdowns,
                         const std::string& declaration, std::optional<double> threshold) {
  const size_t remainder = profile.declarations.size();
  const std::optional<size_t> only =
      declaration.empty() ? std::nullopt
                          : std::optional(findDeclaration(profile.declarations, declaration));
  TraceTree tree;
  std::vector<std::pair<double, size_t>> ranked;
  std::vector<const Breakdown*> counted;
  for (size_t owner = 0; owner < breakdowns.size(); ++owner) {
    const bool chosen = only.value_or(owner) == owner;
    double cost = 0;
    for (const auto& [activity, part] : breakdowns[owner].activities) {
      cost += part;
      if (chosen) tree.activities[activity] += part;
    }
    tree.fileTotal += cost;
    if (!chosen) continue;
    tree.total += cost;
    ranked.emplace_back(cost, owner);
    counted.push_back(&breakdowns[owner]);
  }
  tree.constants = sumOfCounts(counted);
  std::ranges::sort(ranked, std::greater());
  const double least = threshold.value_or(tree.total / 50);
  for (const auto& [cost, owner] : ranked) {
    if (cost < least) break;
    tree.steps.push_back(owner == remainder ? TraceStep{0, "(no declaration)", 0, cost}
                                            : TraceStep{0, profile.declarations[owner].name,
                                                        profile.declarations[owner].line, cost});
    // The members of a `mutual` block share its steps, as they share its cost.
    std::map<size_t, std::vector<size_t>> stepsBySharers;
    for (const ProfiledTask& task : profile.tasks) {
      if (task.owners.empty() ? owner != remainder : std::ranges::count(task.owners, owner) == 0) {
        continue;
      }
      collectSteps(profile.nodes, task.root, profile.nodes[task.root].end, "", least,
                   stepsBySharers[std::max<size_t>(task.owners.size(), 1)]);
    }
    for (const auto& [sharers, steps] : stepsBySharers) {
      appendSteps(profile.nodes, steps, 1, 1 / static_cast<double>(sharers), least, tree.steps);
    }
  }
  return tree;
}

}  // namespace benchwarmer::lean
