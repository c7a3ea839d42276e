#include "analysis/comparison/regrouping.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>

namespace benchwarmer {
namespace {

bool countsConstant(const std::vector<const Breakdown*>& breakdowns, const std::string& name) {
  return std::ranges::any_of(breakdowns, [&](const Breakdown* breakdown) {
    return std::ranges::count(breakdown->constants, name, &ConstantCount::name) > 0;
  });
}

// By its trace if it has one, and else by whether it imports the culprit's edit.
bool escapes(const PairedRuns& runs, const Traces& traces, const WorkChange& change,
             const Cause& culprit, const EditSet& culpritsEdit) {
  const TracedWork traced =
      traces.of(change.pair->name(), Clock::heartbeats, std::array{change.work});
  if (culprit.counts && !traced.head.empty() && traced.trace->depth == TraceDepth::steps) {
    return !countsConstant(traced.head, culprit.counts->name) &&
           !countsConstant(traced.base, culprit.counts->name);
  }
  return culpritsEdit.any() && (culpritsEdit & runs.editsReaching(*change.pair)).none();
}

void setSize(Finding& finding, double size) {
  finding.sizeAsJudged = finding.largestPartChange = size;
}

// Adds the group to `groups`, or its parts if it has several culprits.
void splitByCulprit(const PairedRuns& runs, const Traces& traces, GroupedChanges group,
                    std::vector<GroupedChanges>& groups) {
  constexpr int kMostSplits = 8;
  const double size = group.finding.size();
  for (int splits = 0; splits < kMostSplits; ++splits) {
    const Cause* culprit = group.finding.culprit();
    if (culprit == nullptr || culprit->blame == Blame::onlyChange) break;
    const ModulePair* home = runs.find(group.finding.where.module);
    const EditSet edit = culprit->edit == ConstantEdit::none ? EditSet() : runs.ownEditOf(*home);
    std::vector<WorkChange> hit;
    std::vector<WorkChange> others;
    for (const WorkChange& change : group.changes) {
      (change.matters && escapes(runs, traces, change, *culprit, edit) ? others : hit)
          .push_back(change);
    }
    if (hit.empty() || others.empty()) break;
    Finding finding = findingOf(runs, traces, Metric::heartbeats, hit);
    setSize(finding, splits == 0 ? size : std::min(finding.size(), size));
    groups.push_back({std::move(finding), std::move(hit)});
    group = {findingOf(runs, traces, Metric::heartbeats, others), others};
    setSize(group.finding, std::min(group.finding.size(), size));
  }
  groups.push_back(std::move(group));
}

// The cause stays that of the largest, since the joined changes may lie in an untraced module.
Finding joined(const PairedRuns& runs, const Traces& traces, std::vector<GroupedChanges>& groups) {
  if (groups.size() == 1) return std::move(groups.front().finding);
  std::vector<WorkChange> changes;
  double size = 0;
  for (const GroupedChanges& group : groups) {
    changes.insert(changes.end(), group.changes.begin(), group.changes.end());
    size = std::max(size, group.finding.size());
  }
  const Finding& largest = std::ranges::max_element(groups, {}, [](const GroupedChanges& group) {
                             return group.finding.head - group.finding.base;
                           })->finding;
  Finding finding = findingOf(runs, traces, Metric::heartbeats, std::move(changes));
  finding.causes = largest.causes;
  finding.candidates.clear();
  finding.isUnexplained = false;
  finding.inquiry.toTry.clear();
  setSize(finding, size);
  return finding;
}

}  // namespace

std::vector<Finding> regroupByCulprit(const PairedRuns& runs, const Traces& traces,
                                      std::vector<GroupedChanges> groups) {
  std::vector<GroupedChanges> parts;
  for (GroupedChanges& group : groups) splitByCulprit(runs, traces, std::move(group), parts);
  std::vector<Finding> findings;
  std::map<std::pair<std::string, std::string>, std::vector<GroupedChanges>> byCulprit;
  for (GroupedChanges& part : parts) {
    const Cause* culprit = part.finding.culprit();
    if (culprit == nullptr || !part.finding.isWorse()) {
      findings.push_back(std::move(part.finding));
      continue;
    }
    auto& alike = byCulprit[{culprit->range.path, culprit->constant}];
    alike.push_back(std::move(part));
  }
  for (auto& [culprit, alike] : byCulprit) findings.push_back(joined(runs, traces, alike));
  return findings;
}

}  // namespace benchwarmer
