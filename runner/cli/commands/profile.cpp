#include "runner/cli/views/profile.hpp"

#include <algorithm>
#include <utility>

#include "runner/cli/commands.hpp"
#include "runner/cli/history_access.hpp"
#include "runner/cli/project_history.hpp"
#include "runner/cli/run_reference.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/experiments/environment.hpp"
#include "runner/experiments/touch.hpp"
#include "runner/project/lake.hpp"
#include "runner/project/lock.hpp"
#include "runner/project/products.hpp"
#include "runner/project/toolchain.hpp"

namespace benchwarmer {
namespace {

constexpr std::string_view kVersus = ":::";

struct ProfileOptions {
  int warmup = 1;
  int repeat = 5;
  std::string output;
  std::string name;
  bool cold = false;
  bool warm = false;
  std::vector<std::string> touched;
  ProjectOptions project;
  std::vector<std::string> command;

  std::string scenario() const {
    const int chosen = (cold ? 1 : 0) + (warm ? 1 : 0) + (touched.empty() ? 0 : 1);
    if (chosen > 1) throw UsageError("choose one of --cold, --warm and --touch");
    return cold ? "cold" : warm ? "warm" : touched.empty() ? "" : "touch";
  }
};

// Other commands are left alone: one that is itself a benchwarmer would wait on us for ever.
std::optional<Project> projectToHold(const ProfileOptions& options) {
  if (!options.project.targets.empty() && !options.command.empty()) {
    throw UsageError("give targets, or a command after `--`, but not both");
  }
  if (options.command.empty() || options.cold || !options.touched.empty() ||
      (options.command.front() == "lake" && hasLakefile("."))) {
    return findProject(options.project);
  }
  return std::nullopt;
}

std::vector<Subject> profileSubjects(const std::vector<std::string>& words,
                                     const std::optional<Project>& project) {
  if (words.empty()) {
    Command build{{"lake", "build"}, project.value().directory};
    const std::vector<std::string>& targets = project->config.targets;
    build.arguments.insert(build.arguments.end(), targets.begin(), targets.end());
    return {{{}, build}};
  }
  const auto versus = std::ranges::find(words, kVersus);
  if (versus == words.end()) return {{{}, {words}}};
  if (versus == words.begin() || words.back() == kVersus ||
      std::ranges::count(words, kVersus) > 1) {
    throw UsageError("write two commands as `-- FIRST ::: SECOND`");
  }
  return {{{{"command", "first"}}, {{words.begin(), versus}}},
          {{{"command", "second"}}, {{versus + 1, words.end()}}}};
}

// Makes Lake build modules again for each sample. Those that no sample builds get their files back.
class Rebuilding {
 public:
  Rebuilding(const ProfileOptions& options, const Workspace& workspace) : workspace_(workspace) {
    for (const std::string& file : options.touched) {
      touched_.push_back(locateSource(workspace.project, file));
    }
  }

  void beforeSample() {
    // What a touch makes stale is worked out late, when a warmup has built it.
    if (std::exchange(first_, false) && !touched_.empty()) return;
    if (touched_.empty()) {
      oleans_ = builtModules(workspace_);
    } else if (oleans_.empty()) {
      oleans_ = productsStaleAfterTouching(workspace_, touched_);
    }
    if (!aside_) aside_.emplace(workspace_, oleans_);
    for (const fs::path& olean : oleans_) removeProducts(olean);
    emptyArtifactCache(workspace_);
  }

 private:
  const Workspace& workspace_;
  std::vector<fs::path> touched_;
  std::vector<fs::path> oleans_;
  bool first_ = true;
  std::optional<ProductsAside> aside_;
};

SamplingPlan profilePlan(const ProfileOptions& options) {
  SamplingPlan plan{.title = "Profile",
                    .warmup = options.warmup,
                    .samples = options.repeat,
                    .readsReports = false,
                    .stopsAllOnFailure = true};
  // Both start from a finished build, which the first warmup makes.
  if (options.warm || !options.touched.empty()) plan.warmup = std::max(plan.warmup, 1);
  return plan;
}

Profile takeProfile(const ProfileOptions& options, const GlobalOptions& global) {
  Profile profile{.name = options.name, .scenario = options.scenario(), .repeats = options.repeat};
  const std::optional<Project> project = projectToHold(options);
  std::vector<Subject> subjects = profileSubjects(options.command, project);
  std::optional<ProjectLock> lock;
  std::optional<Workspace> workspace;
  if (project) {
    lock.emplace(*project);
    workspace = prepareWorkspace(*project, global.offline,
                                 options.command.empty() ? Reach::targets : Reach::anyFile);
    if (options.command.empty() && !project->config.targets.empty()) {
      // Throws for a mistyped one, while nothing has been touched.
      surveyTargets(*workspace, project->config.targets);
    }
  }
  SamplingPlan plan = profilePlan(options);
  std::optional<Rebuilding> rebuilding;
  if (options.cold || !options.touched.empty()) {
    rebuilding.emplace(options, workspace.value());
    plan.setUp = [&rebuilding] { rebuilding->beforeSample(); };
    for (Subject& subject : subjects) {
      isolateArtifactCache(*workspace, subject.command);
      subject.command.ownGroup = true;
    }
  }
  // Asking git costs more than a quick command does, so it is done only for a report that is kept.
  if (global.json || !options.output.empty() || !options.name.empty()) {
    profile.environment = describeEnvironment();
  }
  profile.environment.toolchain =
      workspace ? workspace->toolchain : pinnedToolchain(fs::current_path());
  profile.warmup = plan.warmup;
  stopSamplingOnInterrupt();
  profile.commands = takeSamples(subjects, plan);
  return profile;
}

void suggestAfterProfile(const ProfileOptions& options) {
  if (options.command.empty() && options.scenario().empty()) {
    suggestNext("profile --cold", "time a whole build, since these had nothing to rebuild");
  } else if (options.command.empty() || options.cold || !options.touched.empty()) {
    suggestNext("files", "see which modules take the time");
  } else if (options.name.empty()) {
    suggestNext("profile --name NAME -- " + shellWords(options.command), "keep a history of it");
  } else {
    suggestNext(shellWords({"trend", options.name}), "see it beside earlier runs");
  }
}

int profileCommand(const ProfileOptions& options, const GlobalOptions& global) {
  // What would stop the report from being kept is found out now, not after the builds.
  if (fs::is_directory(options.output)) throw UsageError("--output names a folder");
  if (!options.output.empty()) fs::create_directories(fs::absolute(options.output).parent_path());
  const std::unique_ptr<History> history =
      options.name.empty() ? nullptr : openOrCreateHistory(global);
  if (history) history->checkSuite(options.name, SuiteKind::profile);

  const UnixTime startedAt = currentTime();
  Profile profile = takeProfile(options, global);
  if (history) {
    HistoryRun run{0, options.name, SuiteKind::profile, startedAt, profile.environment};
    for (const Sampled& sampled : profile.commands) {
      MeasuredConfiguration& measurement = run.measurements.emplace_back(sampled.measurement);
      if (!profile.scenario.empty()) measurement.configuration["scenario"] = profile.scenario;
      if (!options.touched.empty()) measurement.configuration["file"] = shellWords(options.touched);
    }
    if (tryToStore([&] { history->add(run); })) profile.storedAs = HistoryId{run.id};
  }
  if (!options.output.empty()) writeFile(options.output, profileToJson(profile) + "\n");
  if (global.json) {
    printText(profileToJson(profile));
  } else {
    printDocument(describeProfile(profile));
  }
  for (const Sampled& sampled : profile.commands) {
    if (sampled.exitCode != 0) return sampled.exitCode;
  }
  suggestAfterProfile(options);
  return kExitDone;
}

}  // namespace

void addProfileCommand(CommandLine& program) {
  const auto options = std::make_shared<ProfileOptions>();
  program
      .command("profile", "Time `lake build`, or any command, with statistics",
               {"profile --cold MyLibrary --repeat 3", "profile --touch MyLibrary/Basic.lean",
                "profile --repeat 20 -- ./old input.txt ::: ./new input.txt"})
      .project(options->project)
      .option("--warmup N", options->warmup, "Untimed runs first")
      .option("--repeat N", options->repeat, "Samples to take", 1)
      .option("--output FILE", options->output, "Also write the JSON report to this file")
      .option("--name NAME", options->name, "Keep the run in the history, under this suite")
      .flag("--cold", options->cold, "Rebuild all of the project's own modules each time")
      .flag("--warm", options->warm, "Build first, then time the build that has nothing to do")
      .option("--touch FILE", options->touched, "Rebuild this module and its importers each time")
      .childCommand(options->command, "what to time; `FIRST ::: SECOND` runs two in turn")
      .action([options](const GlobalOptions& global) { return profileCommand(*options, global); });
}

}  // namespace benchwarmer
