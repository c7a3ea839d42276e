#include <algorithm>
#include <cmath>

#include "analysis/comparison/changes.hpp"
#include "analysis/comparison/judges.hpp"
#include "analysis/statistics/summary.hpp"

namespace benchwarmer {
namespace {

// The side that has the imports in question, and the side that lacks them.
struct ImportSides {
  const Module& with;
  const Module& without;
};

ImportSides sidesOf(const ModulePair& pair, bool added) {
  return added ? ImportSides{*pair.head, *pair.base} : ImportSides{*pair.base, *pair.head};
}

// Memory repeats well, so it is what shows that more is loaded.
bool loadsMore(const ModulePair& pair, bool added) {
  const auto [with, without] = sidesOf(pair, added);
  const double before = without.peakMemoryBytes.value_or(0);
  return before > 0 &&
         with.peakMemoryBytes.value_or(0) - before >=
             std::max(rowOf(Metric::peakMemoryBytes).leastChange, before * kLeastUsageShare);
}

// Lean's own clock must agree, or it may be the module's code that needs the memory.
std::optional<double> loadingChange(const std::vector<const ModulePair*>& modules,
                                    const Machines& machines, bool added) {
  constexpr double kLeastFactor = 1.25;
  std::vector<double> changes;
  std::vector<double> factors;
  for (const ModulePair* pair : modules) {
    const double before = startupSeconds(*pair->base);
    const double after = startupSeconds(*pair->head) / machines.slowness;
    if (before == 0 || after == 0) continue;
    changes.push_back(after - before);
    factors.push_back(added ? after / before : before / after);
  }
  if (changes.empty() || median(factors) < kLeastFactor) return std::nullopt;
  return median(changes);
}

std::vector<Cause> causesAmongImports(const PairedRuns& runs, const ModulePair& importer,
                                      bool added) {
  const auto [with, without] = sidesOf(importer, added);
  std::vector<const Import*> imports = importsBeyond(with, without);
  // One of the project's own that is no heavier than the importer was cannot be to blame.
  std::stable_partition(
      imports.begin(), imports.end(), [&, light = without.peakMemoryBytes](const Import* import) {
        const Module* own = findModule(added ? runs.head : runs.base, import->module);
        return own == nullptr || own->peakMemoryBytes > light;
      });
  std::vector<Cause> causes;
  causes.reserve(imports.size());
  for (const Import* import : imports) causes.push_back(importCause(with, *import, added));
  if (causes.size() == 1) causes.front().share = 1;
  return causes;
}

Finding findingOnImports(const std::vector<const ModulePair*>& modules, double secondsEach) {
  const ModulePair& importer = *modules.front();
  Finding finding{.scope = Finding::Scope::imports,
                  .where = locate(*importer.head),
                  .metric = Metric::wallSeconds,
                  .affectedModules = static_cast<int>(modules.size())};
  for (const ModulePair* pair : modules) {
    finding.base += startupSeconds(*pair->base);
    finding.head += std::max(startupSeconds(*pair->base) + secondsEach, 0.0);
  }
  if (std::abs(finding.head - finding.base) < rowOf(Metric::wallSeconds).leastChange) {
    finding.metric = Metric::peakMemoryBytes;
    finding.base = importer.base->peakMemoryBytes.value_or(0);
    finding.head = importer.head->peakMemoryBytes.value_or(0);
  }
  return finding;
}

bool changedOnlyItsImports(const ModulePair& pair) {
  return pair.listsDeclarations && !pair.gainedDeclarations && !pair.lostDeclarations &&
         std::ranges::all_of(pair.kept, &Work::hasSameText);
}

// What else changed after an edit that only changed imports has the same cause.
void absorbFindingsAfter(const ModulePair& importer, Finding& finding, Findings& findings) {
  if (!changedOnlyItsImports(importer)) return;
  std::erase_if(findings.matter, [&](const Finding& other) {
    const bool follows = other.afterEditsTo.empty()
                             ? other.where.module == importer.name()
                             : other.afterEditsTo == std::vector{importer.name()};
    if (!follows || other.isWorse() != finding.isWorse()) return false;
    finding.largestPartChange = std::max(finding.largestPartChange, other.size());
    finding.parts.insert(finding.parts.end(), other.parts.begin(), other.parts.end());
    if (other.parts.empty()) finding.parts.push_back({other.where, other.base, other.head});
    return true;
  });
  keepHardestHit(finding.parts);
}

// Each module that loads more belongs to the first importer upstream that does.
std::map<size_t, std::vector<const ModulePair*>> modulesByImporter(const PairedRuns& runs,
                                                                   bool added) {
  std::map<size_t, std::vector<const ModulePair*>> modules;
  std::vector<std::optional<size_t>> importerOf(runs.head.modules.size());
  for (const size_t index : runs.graph.order) {
    std::optional<size_t>& importer = importerOf[index];
    for (const ImportGraph::Edge& edge : runs.graph.imports[index]) {
      if (!importer) importer = importerOf[edge.module];
    }
    const ModulePair* pair = runs.pairOfHead[index];
    if (pair == nullptr || !pair->onBothSides() || pair->head->kind != StepKind::lean) continue;
    if (!loadsMore(*pair, added)) continue;
    const auto [with, without] = sidesOf(*pair, added);
    // A module that only gathers the others grows with the project.
    const bool gathers =
        pair->listsDeclarations && with.declarations.empty() && runs.graph.importers[index].empty();
    if (!importer && pair->edited && !gathers && !importsBeyond(with, without).empty()) {
      importer = index;
    }
    if (importer) modules[*importer].push_back(pair);
  }
  return modules;
}

}  // namespace

void judgeImports(const PairedRuns& runs, const Machines& machines, Findings& findings) {
  constexpr size_t kMostThatAbsorb = 256;
  for (const bool added : {true, false}) {
    const auto importers = modulesByImporter(runs, added);
    for (const auto& [index, modules] : importers) {
      const std::optional<double> secondsEach = loadingChange(modules, machines, added);
      if (!secondsEach) continue;
      for (const ModulePair* pair : modules) findings.secondsOfImports[pair->name()] = *secondsEach;
      Finding finding = findingOnImports(modules, *secondsEach);
      finding.causes = causesAmongImports(runs, *modules.front(), added);
      finding.where.line = finding.causes.front().range.firstLine;
      if (importers.size() <= kMostThatAbsorb) {
        absorbFindingsAfter(*modules.front(), finding, findings);
      }
      findings.matter.push_back(std::move(finding));
    }
  }
}

}  // namespace benchwarmer
