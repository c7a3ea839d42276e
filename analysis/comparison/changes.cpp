#include "analysis/comparison/changes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/comparison/culprits.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kMostParts = 20;

template <typename Item, typename Size>
void keepLargest(std::vector<Item>& items, Size size) {
  const auto end = items.begin() + static_cast<ptrdiff_t>(std::min(items.size(), kMostParts));
  std::ranges::partial_sort(items, end, std::greater(), size);
  items.erase(end, items.end());
}

Location placeOfChange(const WorkChange& change) {
  return locate(*change.pair->head, change.work != nullptr ? change.work->head : nullptr);
}

void describeWork(const Work& work, Finding& finding) {
  finding.scope = Finding::Scope::declaration;
  if (work.base->name != work.head->name) finding.formerName = work.base->name;
  finding.helpers = static_cast<int>(std::max(work.baseHelpers.size(), work.headHelpers.size()));
  finding.limitShare = limitShareOf(*work.head);
}

void blameEdits(const PairedRuns& runs, const EditSet& edits, Finding& finding) {
  finding.afterEditsTo = runs.namesOf(edits);
  const std::optional<Cause> sole = runs.soleChangeAmong(edits);
  if (!sole) return;
  if (finding.causes.empty()) finding.causes.push_back(*sole);
  Cause& first = finding.causes.front();
  first.constant = sole->constant;
  first.range = sole->range;
  first.edit = sole->edit;
  first.blame = sole->blame;
}

// 0, for the whole file, unless each of the works is known to end on some line.
int lastLineOf(const std::vector<const Work*>& works, const Declaration* Work::*side,
               std::vector<const Declaration*> Work::*helpers) {
  int last = 0;
  for (const Work* work : works) {
    if (work == nullptr || (work->*side)->endLine == 0) return 0;
    last = std::max(last, (work->*side)->endLine);
    for (const Declaration* helper : work->*helpers) last = std::max(last, helper->endLine);
  }
  return last;
}

// The edited module to blame, or else the one that was hit hardest.
const Module& homeOf(const PairedRuns& runs, const Finding& finding, const Module& hardestHit) {
  if (finding.afterEditsTo.size() == 1) return *findModule(runs.head, finding.afterEditsTo.front());
  const Cause* culprit = finding.culprit();
  if (culprit == nullptr || culprit->edit == ConstantEdit::none) return hardestHit;
  return *std::ranges::find(runs.head.modules, culprit->range.path, &Module::path);
}

double sizeOfChange(const WorkChange& change) {
  return std::abs(change.ofSameWork());
}

}  // namespace

void keepHardestHit(std::vector<FindingPart>& parts) {
  keepLargest(parts, [](const FindingPart& part) { return std::abs(part.head - part.base); });
}

Finding findingOf(const PairedRuns& runs, const Traces& traces, Metric metric,
                  std::vector<WorkChange> changes) {
  const WorkChange hardest = std::ranges::max(changes, {}, sizeOfChange);
  Finding finding{.scope = Finding::Scope::module,
                  .where = placeOfChange(hardest),
                  .metric = metric,
                  .ofProofs = true};
  std::set<const ModulePair*> modules;
  Victim victim{.pair = *hardest.pair,
                .hardest = hardest.work,
                .riseShare = hardest.ofSameWork() / std::max(hardest.head, 1.0),
                .isUntouched = hardest.isUntouched()};
  for (const WorkChange& change : changes) {
    finding.base += change.base;
    finding.head += change.head;
    finding.codeChange += change.ofCode;
    modules.insert(change.pair);
    if (change.pair == hardest.pair) victim.works.push_back(change.work);
    if (change.matters) {
      finding.largestPartChange = std::max(
          finding.largestPartChange, relativeChange(change.base, change.head - change.ofCode));
    }
    if (change.work == nullptr) continue;
    ++finding.affectedDeclarations;
    finding.ofProofs = finding.ofProofs && change.work->head->kind == DeclarationKind::proof;
  }
  finding.affectedModules = static_cast<int>(modules.size());
  finding.inquiry = {lastLineOf(victim.works, &Work::base, &Work::baseHelpers),
                     lastLineOf(victim.works, &Work::head, &Work::headHelpers)};
  TracedWork traced;
  if (finding.isWorse() && metric != Metric::peakMemoryBytes) {
    const Clock clock = metric == Metric::heartbeats ? Clock::heartbeats : Clock::seconds;
    traced = traces.of(hardest.pair->name(), clock, victim.works);
    finding.causes = activitiesThatGrew(traced, hardest.pair->head->path);
  }
  if (hardest.isUntouched()) blameEdits(runs, runs.editsReaching(*hardest.pair), finding);
  findCulprit(runs, traces.edits(), traced, victim, finding);
  if (changes.size() == 1) {
    if (hardest.work != nullptr) describeWork(*hardest.work, finding);
    finding.affectedDeclarations = 0;
    if (finding.afterEditsTo == std::vector{hardest.pair->name()}) finding.afterEditsTo.clear();
    return finding;
  }
  finding.scope = Finding::Scope::spread;
  finding.where = locate(homeOf(runs, finding, *hardest.pair->head));
  // The first part says which module to trace, so it must be the one that the causes came from.
  keepLargest(changes, [&](const WorkChange& change) {
    return std::pair(sizeOfChange(change), change.pair == hardest.pair);
  });
  for (const WorkChange& change : changes) {
    finding.parts.push_back({placeOfChange(change), change.base, change.head});
  }
  return finding;
}

std::vector<std::vector<WorkChange>> groupByEdits(const PairedRuns& runs,
                                                  std::span<const WorkChange> changes,
                                                  double direction) {
  std::vector<double> hit(runs.head.modules.size());
  std::vector<const ModulePair*> modules;
  for (const WorkChange& change : changes) {
    hit[runs.headIndexOf(*change.pair)] += std::max(change.ofSameWork() * direction, 0.0);
    if (modules.empty() || modules.back() != change.pair) modules.push_back(change.pair);
  }
  std::ranges::stable_sort(modules, std::greater(),
                           [&](const ModulePair* pair) { return hit[runs.headIndexOf(*pair)]; });

  // No two groups share an edit, so there are no more of them than an EditSet has bits.
  std::vector<EditSet> editsOfGroup;
  std::vector<size_t> groupOf(hit.size());
  for (const ModulePair* pair : modules) {
    const EditSet& edits = runs.editsReaching(*pair);
    const auto group = std::ranges::find_if(editsOfGroup, [&](const EditSet& others) {
      return others == edits || (others & edits).any();
    });
    groupOf[runs.headIndexOf(*pair)] = group - editsOfGroup.begin();
    if (group == editsOfGroup.end()) editsOfGroup.push_back(edits);
  }
  std::vector<std::vector<WorkChange>> groups(editsOfGroup.size());
  for (const WorkChange& change : changes) {
    groups[groupOf[runs.headIndexOf(*change.pair)]].push_back(change);
  }
  return groups;
}

}  // namespace benchwarmer
