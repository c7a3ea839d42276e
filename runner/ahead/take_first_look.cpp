#include "runner/ahead/take_first_look.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/sharing/first_look.hpp"
#include "analysis/sharing/inputs.hpp"
#include "analysis/sharing/plan.hpp"
#include "runner/ahead/speculation.hpp"
#include "runner/measure/helpers.hpp"

namespace benchwarmer {
namespace {

// By module: the declarations that are gone, or whose text differs in what a user of it can see.
std::map<std::string, std::set<std::string>> changedDeclarations(const Run& earlier,
                                                                 const Run& now) {
  const auto outsideOf = [](const Declaration& declaration) {
    return declaration.kind == DeclarationKind::proof ? declaration.statement : declaration.text;
  };
  std::map<std::string, std::set<std::string>> changed;
  for (const Module& before : earlier.modules) {
    const Module* after = findModule(now, before.name);
    if (after == nullptr || after->sourceHash == before.sourceHash) continue;
    std::set<std::pair<std::string_view, Fingerprint>> kept;
    for (const Declaration& one : after->declarations) kept.emplace(one.name, outsideOf(one));
    for (const Declaration& one : before.declarations) {
      if (!kept.contains({one.name, outsideOf(one)})) changed[before.name].insert(one.name);
    }
  }
  return changed;
}

// A field or a constructor is a use of its type.
bool mentionsAny(const lean::Uses& uses,
                 const std::map<std::string, std::set<std::string>>& declarations) {
  for (const auto& [module, names] : declarations) {
    const auto used = uses.find(module);
    if (used == uses.end()) continue;
    for (const auto& [constant, users] : used->second) {
      if (names.contains(constant) || names.contains(constant.substr(0, constant.rfind('.')))) {
        return true;
      }
    }
  }
  return false;
}

// A sample that failed, or that read what another turned out to change, is no true figure.
void dropDoubtfulSamples(FirstLook& look, const Speculation& speculation) {
  const auto [run, provenance] = speculation.outcome();
  std::vector<Products> known;
  for (size_t i = 0; i < provenance.size(); ++i) {
    const bool failed = run.modules[i].status == ModuleStatus::failed;
    known.push_back(failed ? provenance[i].offered : provenance[i].wrote);
  }
  const std::vector<Fingerprint> read = inputDigests(run, importGraphOf(run), known);
  look.run = run;
  look.run.failure.clear();
  for (Downstream& entry : look.downstream) {
    const size_t index = findModule(run, entry.module) - run.modules.data();
    if (!speculation.waiting().contains(entry.module) && read[index] == provenance[index].read &&
        run.modules[index].status != ModuleStatus::failed) {
      continue;
    }
    entry.sampled = false;
    if (const Module* former = findModule(speculation.earlier(), entry.module)) {
      look.run.modules[index] = *former;
    }
  }
}

}  // namespace

FirstLook takeFirstLook(const Project& project, bool offline) {
  const Workspace workspace = prepareWorkspace(project, offline);
  Speculation speculation(workspace, {});
  speculation.buildEdited();
  FirstLook look{speculation.outcome().run};
  if (!look.run.failure.empty()) return look;

  const Run& earlier = speculation.earlier();
  const auto changed = changedDeclarations(earlier, look.run);
  for (const std::string& name : speculation.waiting()) {
    look.downstream.push_back({name, mentionsAny(savedUsesOf(workspace.library, name), changed)});
  }
  chooseSample(look.downstream, earlier, sampleBudgetSeconds(earlier, look.run.machine.cores),
               fingerprintOf(speculation.shadow().sourcesDigest()));
  std::vector<std::string> sample;
  for (const Downstream& entry : look.downstream) {
    if (entry.sampled) sample.push_back(entry.module);
  }
  speculation.measure(sample);
  dropDoubtfulSamples(look, speculation);
  return look;
}

bool firstLookPays(const Project& project, const Run& base) {
  JobRequest request;
  for (const Module& module : base.modules) {
    if (!module.path.empty() && !fitsSource(module, project)) {
      request.editedPaths.push_back(module.path);
    }
  }
  return base.failure.empty() && planJobs(base, request).firstLook;
}

}  // namespace benchwarmer
