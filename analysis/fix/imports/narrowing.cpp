#include "analysis/fix/imports/narrowing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/graph/rebuild.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::fix {
namespace {

constexpr size_t kMostAddedImports = 12;

double meanRebuildSeconds(const Run& run) {
  double seconds = 0;
  int edits = 0;
  for (const EditCost& cost : analyseRebuilds(run).costs) {
    seconds += cost.rebuildSeconds;
    if (cost.rebuiltModules > 0) ++edits;
  }
  return seconds / std::max(edits, 1);
}

bool isSameImport(const Import& one, const Import& other) {
  return one.module == other.module && one.isPublic == other.isPublic && one.isMeta == other.isMeta;
}

Run narrowedRun(Run run, const std::string& name, const Narrowing& narrowing) {
  std::vector<Import>& imports = run.modules[findModule(run, name) - run.modules.data()].imports;
  std::erase(imports, narrowing.dropped);
  imports.insert(imports.end(), narrowing.added.begin(), narrowing.added.end());
  return run;
}

std::string importLine(const Import& import, const Module& module) {
  return fmt::format("{}{}import {}", import.isPublic && module.usesModuleSystem ? "public " : "",
                     import.isMeta ? "meta " : "", import.module);
}

// A file that declares nothing, or that imports its own folder, is there to gather imports.
bool gathersImports(const Module& module, const Import& import) {
  const auto isCommand = [](const Declaration& declaration) {
    return declaration.kind == DeclarationKind::command;
  };
  return import.module.starts_with(module.name + ".") ||
         std::ranges::all_of(module.declarations, isCommand);
}

// An import with a comment, such as `-- shake: keep`, is there for a reason.
bool standsAlone(const Import& import, const Module& module, const SourceText& source) {
  std::vector<std::string_view> words = split(trim(source.lineText(import.line)), ' ');
  std::erase(words, "");
  return fmt::to_string(fmt::join(words, " ")) == importLine(import, module);
}

std::string explainNarrowing(const Narrowing& narrowing) {
  const std::string& name = narrowing.dropped.module;
  if (narrowing.added.empty()) return fmt::format("Nothing here or downstream needs `{}`.", name);
  if (std::ranges::count(narrowing.added, name, &Import::module) > 0) {
    return fmt::format("The import of `{}` need not be public.", name);
  }
  return fmt::format("Only part of what `{}` imports is needed.", name);
}

}  // namespace

ImportNarrower::ImportNarrower(Run run, const ImportFacts& facts)
    : run_(std::move(run)),
      facts_(facts),
      visibility_(run_, facts.survey, facts.unbuiltFiles),
      pathSeconds_(longestPath(run_).seconds),
      rebuildSeconds_(meanRebuildSeconds(run_)) {}

std::optional<Narrowing> ImportNarrower::narrow(const Module& module, const Import& import) const {
  if (import.importsAll || gathersImports(module, import) ||
      facts_.survey.find(import.module) == nullptr) {
    return std::nullopt;
  }
  Narrowing narrowing{import};
  if (facts_.shaken) {
    const auto shaken = facts_.shaken->find(module.name);
    const auto isIt = [&](const Import& other) { return isSameImport(import, other); };
    if (shaken == facts_.shaken->end() || std::ranges::none_of(shaken->second.removed, isIt)) {
      return std::nullopt;
    }
    narrowing.added = shaken->second.added;
  } else if (visibility_.usesDirectly(module.name, import.module)) {
    return std::nullopt;
  }
  return visibility_.complete(module.name, std::move(narrowing));
}

Saving ImportNarrower::savingOf(const Run& narrowed, const Loss& loss) const {
  return {.pathSeconds = pathSeconds_ - longestPath(narrowed).seconds,
          .rebuildSeconds = rebuildSeconds_ - meanRebuildSeconds(narrowed),
          .loadedModules = loss.loadedModules};
}

bool ImportNarrower::isWorthMaking(const Saving& saving, const Loss& loss) const {
  constexpr double kLeastSeconds = rowOf(Metric::wallSeconds).leastChange;
  constexpr double kLeastShareOfRebuild = 0.01;
  double loadingSeconds = 0;
  for (const auto& [name, share] : loss.shareOfImports) {
    loadingSeconds += share * startupSeconds(*findModule(run_, name));
  }
  return std::max(saving.pathSeconds, loadingSeconds) >= kLeastSeconds ||
         saving.rebuildSeconds > kLeastShareOfRebuild * rebuildSeconds_;
}

std::vector<Proposal> ImportNarrower::propose(const Module& module, const SourceText& source) {
  std::vector<Proposal> proposals;
  if (source.text().find("shake: keep-all") != std::string::npos) return proposals;
  for (const Import& import : module.imports) {
    if (!standsAlone(import, module, source)) continue;
    const std::optional<Narrowing> narrowing = narrow(module, import);
    if (!narrowing || narrowing->added.size() > kMostAddedImports) continue;
    const Loss loss = visibility_.lossFrom(module.name, *narrowing);
    if (!isWorthMaking(savingOf(narrowedRun(run_, module.name, *narrowing), loss), loss)) continue;
    if (loss.reachesUnbuiltFile) {
      ++heldBack_;
      continue;
    }
    std::string lines;
    for (const Import& added : narrowing->added) lines += importLine(added, module) + "\n";
    Edit edit = source.replace(source.startOf(import.line), source.startOf(import.line + 1), lines);
    edit.kind = EditKind::imports;
    edit.reason = explainNarrowing(*narrowing);
    edit.saving = make(module.name, *narrowing);
    Proposal proposal{.edit = std::move(edit),
                      .module = module.name,
                      .firstLine = import.line,
                      .lastLine = import.line,
                      .narrowing = *narrowing};
    for (const auto& [name, share] : loss.shareOfImports) proposal.affected.insert(name);
    proposals.push_back(std::move(proposal));
  }
  return proposals;
}

Saving ImportNarrower::make(const std::string& module, const Narrowing& narrowing) {
  run_ = narrowedRun(std::move(run_), module, narrowing);
  const Saving saving = savingOf(run_, visibility_.lossFrom(module, narrowing));
  visibility_.apply(module, narrowing);
  pathSeconds_ -= saving.pathSeconds;
  rebuildSeconds_ -= saving.rebuildSeconds;
  return saving;
}

double secondsSavedBy(const Saving& saving) {
  // Loading one module takes about this long.
  constexpr double kSecondsPerLoad = 0.0003;
  return saving.pathSeconds + saving.rebuildSeconds + kSecondsPerLoad * saving.loadedModules;
}

}  // namespace benchwarmer::fix
