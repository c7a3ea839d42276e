#include "runner/fix/proofs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <utility>

#include "analysis/fix/proofs/proof_search.hpp"
#include "analysis/fix/proofs/trial_plugin.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "runner/measure/plugins.hpp"
#include "runner/system/interrupts.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer::fix {
namespace {

struct DearFile {
  const EditableFile* subject = nullptr;
  std::vector<const Declaration*> proofs;
  double heartbeats = 0;
};

std::vector<DearFile> dearFilesOf(const std::vector<EditableFile>& subjects) {
  std::vector<DearFile> files;
  for (const EditableFile& subject : subjects) {
    DearFile file{&subject, dearProofsOf(*subject.module)};
    std::erase_if(file.proofs, [&](const Declaration* one) { return !subject.allows(one->name); });
    for (const Declaration* proof : file.proofs) file.heartbeats += proof->heartbeats.value_or(0);
    if (!file.proofs.empty()) files.push_back(std::move(file));
  }
  std::ranges::stable_sort(files, std::greater(), &DearFile::heartbeats);
  return files;
}

bool mustStop(Deadline deadline) {
  return isInterrupted() || std::chrono::steady_clock::now() >= deadline;
}

// Lean's exit code says nothing: the file's other proofs are missing, which a test may notice.
TrialLog runTrials(const LeanCall& call, const TrialPlan& plan, Deadline deadline) {
  const fs::path plugin = buildPlugin(call, kTrialPluginName, kTrialPluginSource);
  const TemporaryDirectory folder;
  const std::string file = folder.path() / "plan";
  writeFile(file, toJson(plan));
  int lastLine = 0;
  for (const auto& [first, last] : plan.watchedLines) lastLine = std::max(lastLine, last);
  const ProcessResult result = call.run({.flags = {"--plugin=" + plugin.native()},
                                         .environment = {{kPlanVariable, file}},
                                         .lastLine = lastLine,
                                         .timeout = deadline - std::chrono::steady_clock::now()});
  detail(
      fmt::format("That pass took {} of CPU time", report::formatSeconds(result.usage.cpuSeconds)));
  if (fs::exists(file + ".log")) return readTrialLog(readFile(file + ".log"));
  if (mustStop(deadline)) return {};
  throw std::runtime_error("Lean did not load the plugin. " + result.err);
}

}  // namespace

ProofFindings searchProofs(MeasuredTree& tree, const std::vector<EditableFile>& subjects,
                           const std::set<std::string>& newDeclarations, Deadline deadline) {
  const std::vector<DearFile> files = dearFilesOf(subjects);
  ProofFindings findings;
  size_t finished = 0;
  try {
    for (const DearFile& file : files) {
      const Module& module = *file.subject->module;
      ProofSearch search(module, file.subject->source, file.proofs, newDeclarations);
      std::optional<TrialPlan> plan;
      for (int pass = 1; (plan = search.nextPlan()) && !mustStop(deadline); ++pass) {
        showProgress(fmt::format("[{}/{}] Trying tactics in {}, pass {}", finished + 1,
                                 files.size(), module.name, pass));
        search.learn(runTrials(tree.callFor(module.name), *plan, deadline));
      }
      std::ranges::move(search.proposals(), std::back_inserter(findings.proposals));
      if (mustStop(deadline)) break;
      ++finished;
    }
  } catch (const std::runtime_error& error) {
    if (!isInterrupted()) {
      findings.notes.push_back("Tactics could not be tried: " + shorten(error.what(), 400));
      return findings;
    }
  }
  if (finished < files.size()) {
    findings.notes.push_back(
        fmt::format("{} after {} of {} with dear proofs.",
                    isInterrupted() ? "The search was interrupted" : "The search's budget ran out",
                    finished, report::counted(files.size(), "file")));
  }
  return findings;
}

}  // namespace benchwarmer::fix
