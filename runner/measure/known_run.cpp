#include "runner/measure/known_run.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/model/normalise.hpp"
#include "analysis/model/run_json.hpp"
#include "analysis/support/error.hpp"
#include "runner/measure/helpers.hpp"
#include "runner/measure/records.hpp"
#include "runner/project/manifest.hpp"
#include "runner/project/products.hpp"
#include "runner/project/toolchain.hpp"

namespace benchwarmer {
namespace {

// Beside the build folder, so that it travels in the build cache.
fs::path noteOfRunIn(const Project& project) {
  return project.directory / ".lake/benchwarmer.run";
}

// What a run depends on that its commit does not fix.
std::string circumstancesOf(const Project& project) {
  std::set<std::string> files;
  for (const fs::path& place : readManifest(project).localFolders) {
    const fs::path folder = fs::weakly_canonical(project.directory / place);
    if (isWithin(folder, project.repository) || !fs::is_directory(folder)) continue;
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      if (entry->path().filename().native().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file()) {
        files.insert(fmt::format("{} {}", entry->path().native(),
                                 entry->last_write_time().time_since_epoch().count()));
      }
    }
  }
  return hashSource(fmt::format("{} {} {}", pinnedToolchain(project.directory),
                                fmt::join(project.config.targets, " "), fmt::join(files, "\n")));
}

}  // namespace

void rememberRun(const Workspace& workspace, const Run& run) {
  if (run.commit.empty() || run.dirty || !run.failure.empty()) return;
  const Project& project = workspace.project;
  std::map<std::string, std::string> inputs;
  std::vector<const Module*> steps;
  for (const Module& module : run.modules) {
    if (module.kind != StepKind::lean) {
      steps.push_back(&module);
    } else {
      inputs[module.name] = inputHashOf(oleanOf(workspace, module.name));
    }
  }
  json::Writer out;
  writeRunFields(out.beginObject(), run, kNoEvidence);
  out.field("circumstances", circumstancesOf(project)).field("inputs", inputs);
  out.field("library", workspace.library.lexically_relative(project.directory).native());
  out.objects("steps", steps, [&](const Module* step) { writeModuleFields(out, *step); });
  writeFile(noteOfRunIn(project), out.endObject().str());
}

std::optional<Run> recallRun(const Project& built, const std::string& commit,
                             const Project& head) try {
  // The project's own commands can change anything, and need the checkout prepared.
  if (!head.config.prepare.empty() || !head.config.benchmarks.empty()) return std::nullopt;
  if (!fs::exists(noteOfRunIn(built))) return std::nullopt;
  const json::Document note(readFile(noteOfRunIn(built)));
  Run run = readRunFields(note.root()).run;
  if (run.method != kMethod || run.commit != commit ||
      run.dependencies != readManifest(head).revisions ||
      note["circumstances"].view() != circumstancesOf(head) ||
      run.toolchain != findToolchain(head).name) {
    return std::nullopt;
  }
  const Workspace workspace{.project = built, .library = built.directory / note["library"].view()};
  for (const auto& [name, inputs] : note["inputs"].members()) {
    std::optional<Record> record = carriedRecord(workspace, std::string(name));
    if (!record || inputHashOf(oleanOf(workspace, record->module.name)) != inputs.view()) {
      return std::nullopt;
    }
    run.modules.push_back(std::move(record->module));
  }
  for (const json::View object : note["steps"].items()) {
    Module& step = run.modules.emplace_back(readModule(object));
    if (step.status == ModuleStatus::measured) step.status = ModuleStatus::carried;
  }
  normalise(run);
  findHelpers(run, workspace.library);
  return run;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace benchwarmer
