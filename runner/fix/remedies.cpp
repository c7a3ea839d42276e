#include "runner/fix/remedies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "analysis/fix/limits.hpp"
#include "analysis/fix/patch.hpp"
#include "analysis/fix/regressions.hpp"
#include "analysis/graph/totals.hpp"
#include "analysis/report/units.hpp"
#include "runner/fix/imports.hpp"
#include "runner/fix/patched_copy.hpp"
#include "runner/fix/proofs.hpp"
#include "runner/system/interrupts.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer::fix {
namespace {

class RemedyFinder {
 public:
  RemedyFinder(MeasuredTree& head, const MeasuredTree* base,
               const std::vector<EditableFile>& subjects)
      : head_(head), base_(base), subjects_(subjects) {}

  void proposeImports() {
    const auto hasImports = [](const EditableFile& subject) {
      return subject.allows("") && !subject.module->imports.empty();
    };
    if (std::ranges::none_of(subjects_, hasImports)) return;
    ImportNarrower narrower(
        head_.run, facts_.emplace(gatherImportFacts(head_.workspace(), head_.run, subjects_)));
    for (const EditableFile& subject : subjects_) {
      if (hasImports(subject)) add(subject, narrower.propose(*subject.module, subject.source));
    }
    if (narrower.heldBack() == 0) return;
    remedies_.notes.push_back(
        fmt::format("{} might be narrowed, but files that no target builds depend on that. Add "
                    "targets that build them, so that they can be checked.",
                    report::counted(narrower.heldBack(), "import")));
  }

  void proposeLimitsAndBaseProofs() {
    for (const EditableFile& subject : subjects_) {
      const Module& module = *subject.module;
      if (subject.saved.find("maxHeartbeats") != std::string::npos) {
        add(subject,
            proposeLimits(module, subject.source, head_.callFor(module.name).maxHeartbeats()));
      }
      if (const Module* former = formerOf(module.name)) {
        const SourceText source(former->path, readFile(base_->project().repository / former->path));
        add(subject, proposeBaseProofs(module, subject.source, *former, source));
      }
    }
  }

  void proposeTactics(Deadline deadline) {
    const DelayedInterrupts interrupts;
    const auto added =
        base_ != nullptr ? newDeclarations(base_->run, head_.run) : std::set<std::string>();
    ProofFindings findings = searchProofs(head_, subjects_, added, deadline);
    for (Proposal& proposal : findings.proposals) {
      const Module* former = formerOf(proposal.module);
      const Declaration* proof =
          declarationNamed(*findModule(head_.run, proposal.module), proposal.edit.declaration);
      if (former != nullptr && cheaperInBase(*proof, *former) != nullptr) {
        proposal.edit.kind = EditKind::regression;
      }
      proposals_.push_back(std::move(proposal));
    }
    std::ranges::move(findings.notes, std::back_inserter(remedies_.notes));
    saveUnbuilt();
    forgetCtrlC();
  }

  Remedies check() {
    remedies_.commit = head_.run.commit;
    EditSelection selection(head_.run, proposals_);
    const size_t found = selection.active().size();
    if (found == 0) return remedies_;
    PatchedCopy copy(head_, subjects_);
    const Run after = copy.settle(selection);
    addEdits(selection.priced(after));
    fs::remove(unbuiltPatch());
    if (remedies_.edits.size() < found) {
      remedies_.notes.push_back(fmt::format(
          "Building the patch ruled out {}, for an error, a warning, a changed declaration or too "
          "small a saving.",
          report::counted(found - remedies_.edits.size(), "other edit")));
    }
    if (remedies_.edits.empty()) return remedies_;
    remedies_.total.heartbeatsBefore = totalsOf(head_.run).heartbeats;
    remedies_.total.heartbeatsAfter = totalsOf(after).heartbeats;
    remedies_.rebuiltModules = copy.rebuiltModules();
    return remedies_;
  }

 private:
  const Module* formerOf(const std::string& module) const {
    return base_ == nullptr ? nullptr : findModule(base_->run, module);
  }

  void add(const EditableFile& subject, std::vector<Proposal> more) {
    for (Proposal& proposal : more) {
      if (subject.allows(proposal.edit.declaration)) proposals_.push_back(std::move(proposal));
    }
  }

  fs::path unbuiltPatch() const { return head_.project().scratch() / "unbuilt.patch"; }

  // So that even an interrupt of the build loses nothing.
  void saveUnbuilt() const {
    std::vector<Edit> edits;
    for (const Proposal& one : EditSelection(head_.run, proposals_).active()) {
      edits.push_back(one.edit);
    }
    fs::remove(unbuiltPatch());
    if (edits.empty()) return;
    writeFile(unbuiltPatch(), toPatch(edits));
    if (!isInterrupted()) return;
    note(fmt::format("Interrupted. What was found is in {}. Press Ctrl-C again not to build it.",
                     fs::proximate(unbuiltPatch()).native()));
  }

  void addEdits(std::vector<Proposal> kept) {
    // What one narrowing saves depends on the others, and some of those may have been dropped.
    std::optional<ImportNarrower> narrower;
    if (facts_) narrower.emplace(head_.run, *facts_);
    for (Proposal& proposal : kept) {
      Saving& saving = proposal.edit.saving;
      if (narrower && proposal.edit.kind == EditKind::imports) {
        saving = narrower->make(proposal.module, proposal.narrowing);
        remedies_.total.pathSeconds += saving.pathSeconds;
        remedies_.total.rebuildSeconds += saving.rebuildSeconds;
        remedies_.total.loadedModules += saving.loadedModules;
      }
      remedies_.edits.push_back(std::move(proposal.edit));
    }
    std::ranges::stable_sort(remedies_.edits, std::greater(), [](const Edit& edit) {
      return std::tuple(edit.kind == EditKind::regression, secondsSavedBy(edit.saving),
                        edit.saving.heartbeats());
    });
  }

  MeasuredTree& head_;
  const MeasuredTree* base_;
  const std::vector<EditableFile>& subjects_;
  std::optional<ImportFacts> facts_;
  std::vector<Proposal> proposals_;
  Remedies remedies_;
};

}  // namespace

Remedies findRemedies(MeasuredTree& head, const MeasuredTree* base,
                      const std::vector<EditableFile>& subjects, double budgetSeconds) {
  RemedyFinder finder(head, base, subjects);
  finder.proposeImports();
  finder.proposeLimitsAndBaseProofs();
  finder.proposeTactics(std::chrono::steady_clock::now() +
                        std::chrono::duration<double>(budgetSeconds));
  return finder.check();
}

void applyRemedies(const Project& project, const std::vector<EditableFile>& subjects,
                   const Remedies& remedies) {
  std::map<fs::path, std::string> texts;
  for (const EditableFile& subject : subjects) {
    std::vector<Edit> edits = remedies.edits;
    std::erase_if(edits, [&](const Edit& edit) { return edit.path != subject.module->path; });
    if (edits.empty()) continue;
    const fs::path file = project.repository / subject.module->path;
    if (!fs::exists(file) || readFile(file) != subject.saved) {
      throw std::runtime_error(fmt::format(
          "{} has changed since it was measured, so no file was edited", subject.module->path));
    }
    texts[file] = applyEdits(subject.saved, std::move(edits));
  }
  const DelayedInterrupts interrupts;
  for (const auto& [file, text] : texts) {
    writeFileDurably(file, text, static_cast<unsigned>(fs::status(file).permissions()));
  }
}

}  // namespace benchwarmer::fix
