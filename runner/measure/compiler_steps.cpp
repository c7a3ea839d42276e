#include "runner/measure/compiler_steps.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/lean/source.hpp"
#include "analysis/model/run_json.hpp"
#include "analysis/support/error.hpp"
#include "runner/measure/records.hpp"
#include "runner/project/manifest.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer {
namespace {

constexpr const char* kStepExtension = ".bench-step";

fs::path withSuffix(fs::path file, const char* suffix) {
  return file += suffix;
}

// Empty if the file lies elsewhere.
std::string placeIn(const fs::path& folder, const std::string& file) {
  std::error_code failure;
  const fs::path relative = fs::weakly_canonical(file, failure).lexically_relative(folder);
  return relative.empty() || *relative.begin() == ".." ? "" : relative.native();
}

std::vector<std::string> withResponseFiles(const std::vector<std::string>& arguments) {
  std::vector<std::string> all;
  for (const std::string& argument : arguments) {
    if (argument.starts_with('@') && fs::is_regular_file(argument.substr(1))) {
      std::ranges::move(readResponseFile(readFile(argument.substr(1))), std::back_inserter(all));
    } else {
      all.push_back(argument);
    }
  }
  return all;
}

// Lean writes the C of `A.B` to ir/A/B.c.
std::string moduleThatWrote(const fs::path& file) {
  if (file.extension() != ".c" || *file.begin() != "ir") return "";
  return lean::moduleNameOf(file.lexically_relative("ir").replace_extension().native());
}

}  // namespace

int measureCompiler(const std::vector<std::string>& arguments, const fs::path& buildFolder) {
  const ProcessResult result =
      runProcess({.arguments = arguments, .out = Output::inherit, .err = Output::inherit});
  const auto flag = std::ranges::find(arguments, "-o");
  if (result.exitCode != 0 || arguments.end() - flag < 2) return result.exitCode;
  const std::string& output = *std::next(flag);
  if (placeIn(buildFolder, output).empty() || !fs::is_regular_file(output)) return 0;

  // Its name, and those of the steps that it waits for, are known only from Lake's log.
  Module step{result.usage.figures(), placeIn(buildFolder, output)};
  for (const std::string& argument : withResponseFiles(arguments)) {
    if (argument.starts_with('-') || argument == output) continue;
    if (argument.ends_with(".c") || argument.ends_with(".cpp")) {
      step.sourceHash = hashSource(step.sourceHash + readFile(argument));
    }
    if (std::string input = placeIn(buildFolder, argument); !input.empty()) {
      step.imports.push_back({std::move(input)});
    }
  }
  json::Writer out;
  writeModuleFields(out.beginObject().field("key", sha256OfFile(output)), step);
  writeFile(withSuffix(output, kStepExtension), out.endObject().str());
  return 0;
}

CompilerSteps::CompilerSteps(const Workspace& workspace)
    : buildFolder_(buildFolderOf(workspace)),
      reader_(buildFolder_ == fs::weakly_canonical(workspace.project.directory / ".lake/build")
                  ? ".lake/build"
                  : buildFolder_.filename().native(),
              readManifest(workspace.project).packagesFolder.native()) {}

// A damaged record is as good as none.
std::optional<Module> CompilerSteps::recordOf(const CompilerJob& job) const try {
  const fs::path output = buildFolder_ / job.output;
  const fs::path file = withSuffix(output, kStepExtension);
  if (!fs::exists(file)) return std::nullopt;
  const json::Document record(readFile(file));
  const bool isFresh = fs::last_write_time(file) >= started_;
  if (!isFresh && record["key"].string() != sha256OfFile(output)) return std::nullopt;
  Module step = readModule(record.root());
  step.status = isFresh ? ModuleStatus::measured : ModuleStatus::carried;
  return step;
} catch (const InputError&) {
  return std::nullopt;
}

std::vector<fs::path> CompilerSteps::unmeasuredOutputs(bool full) const {
  std::vector<fs::path> outputs;
  for (const CompilerJob& job : reader_.jobs()) {
    const fs::path trace = withSuffix(buildFolder_ / job.output, ".trace");
    if (!fs::exists(trace) || !fs::exists(buildFolder_ / job.output)) continue;
    const std::optional<Module> step = recordOf(job);
    if (step && (!full || step->status == ModuleStatus::measured)) continue;
    outputs.push_back(buildFolder_ / job.output);
  }
  return outputs;
}

std::vector<Module> CompilerSteps::collect() const {
  std::map<std::string, Module> byOutput;
  std::set<std::string> names;
  for (const CompilerJob& job : reader_.jobs()) {
    // A dependency's job has no output here.
    if (byOutput.contains(job.output) || !fs::exists(buildFolder_ / job.output)) continue;
    std::optional<Module> step = recordOf(job);
    if (!step) {
      step = {.status = ModuleStatus::untraced, .error = "Its compiler could not be timed."};
    }
    step->kind = job.kind;
    step->name = job.name;
    if (!names.insert(job.name).second) step->name += " (" + job.output + ")";
    byOutput.emplace(job.output, std::move(*step));
  }
  std::vector<Module> steps;
  for (const auto& [output, recorded] : byOutput) {
    Module& step = steps.emplace_back(recorded);
    step.imports.clear();
    for (const Import& input : recorded.imports) {
      if (const auto maker = byOutput.find(input.module); maker != byOutput.end()) {
        step.imports.push_back({maker->second.name});
        step.sourceHash = hashSource(step.sourceHash + maker->second.sourceHash);
      } else if (std::string module = moduleThatWrote(input.module); !module.empty()) {
        step.imports.push_back({std::move(module)});
      }
    }
  }
  return steps;
}

}  // namespace benchwarmer
