#include "runner/fix/patched_copy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <stdexcept>
#include <utility>

#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "runner/measure/measure_project.hpp"
#include "runner/project/lake.hpp"
#include "runner/project/products.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer::fix {
namespace {

// A module that fails hides those downstream of it, so each build may show only one bad import.
constexpr int kMostBuildsWithImports = 8;

void addFaults(std::vector<Fault>& faults, std::vector<Fault> more) {
  std::ranges::move(more, std::back_inserter(faults));
}

std::vector<std::string> editedModules(const std::vector<Proposal>& proposals) {
  std::set<std::string> modules;
  for (const Proposal& proposal : proposals) modules.insert(proposal.module);
  return {modules.begin(), modules.end()};
}

}  // namespace

PatchedCopy::PatchedCopy(const MeasuredTree& original, const std::vector<EditableFile>& subjects)
    : original_(original),
      subjects_(subjects),
      surveyor_(original.workspace()),
      shadow_(original.workspace()),
      workspace_(shadow_.workspace()) {}

void PatchedCopy::write(const std::vector<Proposal>& proposals) {
  std::map<std::string, std::vector<Edit>> edits = editsByFile(proposals);
  for (const EditableFile& subject : subjects_) {
    const fs::path file = workspace_.project.repository / subject.module->path;
    const std::string text = applyEdits(subject.saved, edits[subject.module->path]);
    if (fs::exists(file) && readFile(file) == text) continue;
    // The shadow only links to a submodule, and the link leads to the user's own files.
    if (!isWithin(fs::weakly_canonical(file.parent_path()), workspace_.project.repository)) {
      throw std::runtime_error(subject.module->path + " lies in another git repository");
    }
    writeFile(file, text);
  }
}

Run PatchedCopy::build(std::vector<std::string> targets) {
  workspace_.project.config.targets = std::move(targets);
  return ProjectBuild(workspace_, false).wholeRun();
}

std::vector<Fault> PatchedCopy::inspect(const Run& after) {
  std::vector<Fault> faults = faultsOfBuild(original_.run, after);
  SurveyRequest request{.axioms = true};
  std::map<std::string, std::string> hashes;
  rebuiltModules_ = 0;
  for (const Module& module : after.modules) {
    if (module.kind != StepKind::lean || module.status == ModuleStatus::failed) continue;
    fs::path theirs = oleanOf(original_.workspace(), module.name);
    fs::path ours = oleanOf(workspace_, module.name);
    const std::string hash = inputHashOf(ours);
    if (hash == inputHashOf(theirs)) continue;
    ++rebuiltModules_;
    if (hash == faultless_[module.name]) continue;
    hashes[module.name] = hash;
    request.modules.push_back(module.name);
    addFaults(faults, newWarnings(module.name, readFile(theirs.replace_extension(".trace")),
                                  readFile(ours.replace_extension(".trace"))));
  }
  showProgress("Comparing statements, definitions and axioms");
  request.detailed = request.modules;
  const Survey before = surveyor_.survey(original_.workspace(), request);
  const Survey patched = surveyor_.survey(workspace_, request);
  for (const std::string& name : request.modules) {
    if (before.find(name) == nullptr || patched.find(name) == nullptr) {
      throw std::runtime_error("Lean did not say what is declared in " + name);
    }
    addFaults(faults, changedDeclarations(*before.find(name), *patched.find(name)));
  }
  for (const Fault& fault : faults) hashes.erase(fault.module);
  for (const auto& [name, hash] : hashes) faultless_[name] = hash;
  return faults;
}

Run PatchedCopy::settle(EditSelection& selection) {
  for (int builds = 1;; ++builds) {
    if (builds > kMostBuildsWithImports) selection.dropImports();
    const std::vector<Proposal> proposals = selection.active();
    if (proposals.empty()) return {};
    note(fmt::format("Building {}", report::counted(proposals.size(), "edit")));
    write(proposals);
    // Most faults show in the edited modules, so those are settled before anything downstream.
    Run after = build(moduleTargets(editedModules(proposals)));
    std::vector<Fault> faults = inspect(after);
    if (after.failure.empty()) addFaults(faults, selection.idleEdits(after));
    if (faults.empty()) {
      after = build(original_.project().config.targets);
      faults = inspect(after);
      if (faults.empty()) faults = lostModules(original_.run, after);
    }
    if (faults.empty()) return after;
    for (const std::string& reason : selection.dropFor(faults)) detail(shorten(reason, 300));
  }
}

}  // namespace benchwarmer::fix
