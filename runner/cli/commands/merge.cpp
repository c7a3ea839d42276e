#include "analysis/sharing/merge.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/report/units.hpp"
#include "analysis/support/error.hpp"
#include "runner/ahead/measure_part.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/run_reference.hpp"
#include "runner/cli/views/project_runs.hpp"
#include "runner/project/git.hpp"
#include "runner/project/lock.hpp"
#include "runner/system/progress.hpp"
#include "storage/archive/parts.hpp"

namespace benchwarmer {
namespace {

struct MergeOptions {
  std::vector<std::string> parts;
  std::string output;
  std::string configFile;
};

// The parts so far, and the files that they came from.
struct Gathered {
  std::vector<fs::path> files;
  std::vector<Part> parts;

  void add(const fs::path& file) try {
    parts.push_back(readPart(file));
    files.push_back(file);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.native(), error.what()));
  }
};

std::string whatIsMissing(const Merge& merge) {
  std::vector<std::string> shards;
  shards.reserve(merge.missing.size());
  for (const Shard& shard : merge.missing) {
    shards.push_back(fmt::format("{}/{}", shard.number, shard.count));
  }
  return fmt::format("no run is whole while a part is missing. Run `--shard {}` again.{}",
                     fmt::join(shards, "` and `--shard "),
                     merge.failure.empty() ? "" : "\nIt could not start: " + merge.failure);
}

// Nothing unless we are in a checkout of the commit that the parts measured.
std::optional<Project> projectOf(const Part& part, const MergeOptions& options) try {
  Project project = findProject(ProjectOptions{part.targets, options.configFile});
  if (resolveCommit(project.repository, "HEAD").value_or("") != part.run.commit) {
    return std::nullopt;
  }
  return project;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

std::vector<std::string> allModulesIn(const std::vector<Part>& parts) {
  std::set<std::string> names;
  for (const Part& part : parts) names.insert(part.wholeRun.begin(), part.wholeRun.end());
  return {names.begin(), names.end()};
}

// The last round builds everything in order, as an ordinary run would.
Merge finishHere(Merge merge, Gathered& gathered, const fs::path& folder,
                 const MergeOptions& options, const GlobalOptions& global) {
  const std::string base = gathered.parts.front().evidence.base;
  const std::optional<Project> project = projectOf(gathered.parts.front(), options);
  const auto unfinished = [&] {
    return std::runtime_error(fmt::format(
        "some modules were measured against products that have since changed. Merge in a checkout "
        "of the same commit, which measures them again; or run each shard once more with "
        "`--again {}`, and merge all parts, old and new",
        shellWords({fmt::to_string(fmt::join(merge.again, ","))})));
  };
  if (!project) throw unfinished();
  const ProjectLock lock(*project);
  const std::unique_ptr<MeasuredTree> baseTree =
      base.empty() ? nullptr : measureBaseOf(*project, base, false, global.offline);
  for (int round = 0; !merge.again.empty(); ++round) {
    if (round > kMostFurtherRounds) {
      throw std::runtime_error(
          "some module's products differ from one build to the next, so the parts cannot be made "
          "to agree. Measure this commit without --shard");
    }
    note(fmt::format("The products of {} changed, so what read them is measured again",
                     report::counted(merge.again.size(), "module")));
    if (round == kMostFurtherRounds) merge.again = allModulesIn(gathered.parts);
    const fs::path file = folder / fmt::format("{}.tar.gz", gathered.files.size());
    measurePart(*project, baseTree.get(), {.again = merge.again, .offline = global.offline}, file);
    gathered.add(file);
    merge = mergeParts(gathered.parts);
  }
  return merge;
}

int mergeAndReport(const MergeOptions& options, const GlobalOptions& global) {
  if (options.parts.empty()) throw UsageError("name the parts that `run --shard` wrote");
  if (options.output.empty()) throw UsageError("say where the run goes: add --output FILE");
  if (fs::is_directory(options.output)) {
    throw UsageError("--output names a folder: " + options.output);
  }
  Gathered gathered;
  for (const std::string& file : options.parts) {
    gathered.add(file);
    if (fs::exists(options.output) && fs::equivalent(file, options.output)) {
      throw UsageError("--output names one of the parts: " + options.output);
    }
  }
  const TemporaryDirectory folder;
  Merge merge = mergeParts(gathered.parts);
  if (!merge.again.empty()) merge = finishHere(merge, gathered, folder.path(), options, global);
  if (!merge.whole) throw std::runtime_error(whatIsMissing(merge));
  writeMerged(options.output, merge, gathered.files);
  printRun(*merge.whole, global);
  note("Its artifact is at " + options.output);
  const std::string& base = merge.whole->evidence.base;
  if (!base.empty()) {
    suggestNext("compare " + shellWords({report::shortSha(base), options.output}), "judge it");
  }
  return merge.whole->run.failure.empty() ? kExitDone : kExitFailed;
}

}  // namespace

void addMergeCommand(CommandLine& program) {
  auto options = std::make_shared<MergeOptions>();
  program
      .command("merge", "Join the parts that `run --shard` wrote into one run",
               {"merge 1.tar.gz 2.tar.gz --output run.tar.gz"})
      .arguments("PART", options->parts, "The part of every shard")
      .option("--output FILE", options->output, "Where to write the artifact, a .tar.gz")
      .option("--config FILE", options->configFile,
              "The settings that the shards had, if not benchwarmer.toml")
      .action([options](const GlobalOptions& global) { return mergeAndReport(*options, global); });
}

}  // namespace benchwarmer
