#include "runner/fix/imports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "analysis/fix/imports/advice.hpp"
#include "analysis/graph/longest_path.hpp"
#include "analysis/support/text.hpp"
#include "runner/fix/surveyor.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer::fix {
namespace {

std::optional<std::map<std::string, Shaken>> runShake(const Workspace& workspace,
                                                      const std::vector<EditableFile>& subjects) {
  std::vector<std::string> arguments{"shake", "--force", "--keep-implied", "--keep-prefix"};
  std::map<fs::path, std::string> modules;
  for (const EditableFile& subject : subjects) {
    if (!subject.module->usesModuleSystem) continue;
    arguments.push_back(subject.module->name);
    modules[workspace.project.repository / subject.module->path] = subject.module->name;
  }
  if (modules.empty()) return std::nullopt;
  const ProcessResult result = runProcess(lakeCommand(workspace, std::move(arguments)));
  const std::map<std::string, Shaken> files = readShake(result.out);
  // It also exits with 1 when it has something to suggest.
  if (result.exitCode != 0 && files.empty()) {
    detail(fmt::format("`lake shake` does not apply: {}", trim(result.err)));
    return std::nullopt;
  }
  std::map<std::string, Shaken> shaken;
  for (const auto& [file, changes] : files) {
    const auto module = modules.find(fs::weakly_canonical(workspace.project.directory / file));
    if (module != modules.end()) shaken[module->second] = changes;
  }
  return shaken;
}

}  // namespace

ImportFacts gatherImportFacts(const Workspace& workspace, const Run& run,
                              const std::vector<EditableFile>& subjects,
                              std::vector<std::string> detailed) {
  showProgress("Reading what each module uses");
  SurveyRequest request{.detailed = std::move(detailed)};
  for (const Module& module : run.modules) {
    if (module.kind == StepKind::lean) request.modules.push_back(module.name);
  }
  ImportFacts facts{.survey = Surveyor(workspace).survey(workspace, request),
                    .shaken = runShake(workspace, subjects)};
  for (const auto& [path, hash] : run.unbuiltSources) {
    facts.unbuiltFiles.push_back(lean::readHeader(readFile(workspace.project.repository / path)));
  }
  return facts;
}

std::vector<PathAdvice> adviseOnImports(const Workspace& workspace, const Run& run) try {
  std::vector<std::string> path;
  for (const PathStep& step : longestPath(run).steps) {
    if (findModule(run, step.module)->kind == StepKind::lean) path.push_back(step.module);
  }
  if (path.size() < 2) return {};
  const std::vector<EditableFile> subjects = chooseSubjects(workspace.project, run, path);
  const ImportFacts facts = gatherImportFacts(workspace, run, subjects, path);
  const ImportNarrower untouched(run, facts);
  std::vector<Proposal> narrowings;
  for (const EditableFile& subject : subjects) {
    // No module's gain should assume that the advice on another was taken.
    std::ranges::move(ImportNarrower(untouched).propose(*subject.module, subject.source),
                      std::back_inserter(narrowings));
  }
  return adviseOnPath(run, facts.survey, narrowings);
} catch (const std::runtime_error& error) {
  note(fmt::format("There is no advice on imports: {}", shorten(error.what(), 400)));
  return {};
}

}  // namespace benchwarmer::fix
