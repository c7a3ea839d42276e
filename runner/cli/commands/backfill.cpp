#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/graph/totals.hpp"
#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "analysis/statistics/relative_change.hpp"
#include "analysis/support/text.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/history_access.hpp"
#include "runner/cli/project_history.hpp"
#include "runner/cli/run_reference.hpp"
#include "runner/cli/server_history.hpp"
#include "runner/experiments/declared_benchmarks.hpp"
#include "runner/measure/measured_tree.hpp"
#include "runner/project/git.hpp"
#include "runner/project/lock.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

constexpr int kMostBackfilledCommits = 10'000;

struct BackfillOptions {
  std::string count;
  ProjectOptions project;
  std::string branch;
  std::string server;
  std::string repository;
};

struct BackfilledCommit {
  std::string commit;
  std::string title;
  int64_t run = 0;
  std::optional<double> heartbeats;  // Only if every module has them.
  bool failed = false;
  bool measured = false;  // Now, and not earlier.
  bool uploaded = false;
};

int countOfCommits(const std::string& typed) {
  const double count = parseNumber(trim(typed)).value_or(0);
  if (count < 1 || count > kMostBackfilledCommits || count != std::floor(count)) {
    throw UsageError(fmt::format("N must be a number of commits from 1 to {}, not '{}'",
                                 kMostBackfilledCommits, typed));
  }
  return static_cast<int>(count);
}

// A server's history must hold only what is on the default branch, so there we never guess.
std::string branchToFill(const Project& project, const BackfillOptions& options) {
  if (!options.branch.empty()) return options.branch;
  for (const char* usual : {"origin/HEAD", "origin/main", "origin/master", "main", "master"}) {
    if (resolveCommit(project.repository, usual)) return usual;
  }
  if (options.server.empty()) return "HEAD";
  throw UsageError("git does not say which is the default branch: name it with --branch");
}

// Oldest first. Commits from before the project was added are left out.
std::vector<std::string> lastCommits(const Project& project, const std::string& branch, int count) {
  const std::optional<std::string> tip = resolveCommit(project.repository, branch);
  if (!tip) throw std::runtime_error(fmt::format("git knows no revision \"{}\"", branch));
  const std::string listed = gitOutput(
      project.repository, {"rev-list", "--first-parent", fmt::format("-{}", count), *tip, "--"});
  std::vector<std::string> commits;
  for (const std::string_view line : splitLines(listed)) {
    const std::string commit(line);
    if (gitOutput(project.directory, {"ls-tree", commit, "lakefile.toml", "lakefile.lean"})
            .empty()) {
      break;
    }
    commits.push_back(commit);
  }
  if (commits.empty()) throw std::runtime_error(branch + " does not hold this Lake project");
  if (std::ssize(commits) < count) {
    const bool shallow =
        tryGit(project.repository, {"rev-parse", "--is-shallow-repository"}) == "true";
    note(fmt::format("{} has only {} of this project{}", branch,
                     report::counted(commits.size(), "commit"),
                     shallow ? ". `git fetch --unshallow` gets the earlier ones." : ""));
  }
  std::ranges::reverse(commits);
  return commits;
}

// By commit, the latest run that need not be made again.
std::map<std::string, int64_t> reusableRuns(History& history) {
  std::map<std::string, int64_t> runs;
  const std::optional<Suite> suite = history.findSuite(kProjectSuite);
  if (!suite) return runs;
  for (const HistoryRun& run : history.latestRuns(suite, kMostBackfilledCommits)) {
    if (!run.environment.dirty && run.method == kMethod && run.measurements.front().error.empty()) {
      runs.emplace(run.environment.commit, run.id);
    }
  }
  return runs;
}

class Backfill {
 public:
  Backfill(const BackfillOptions& options, const Project& project, const GlobalOptions& global)
      : project_(project), global_(global), history_(openOrCreateHistory(global)) {
    if (!options.server.empty()) {
      server_.emplace(options.server, options.repository, project.repository);
      onServer_ = server_->measuredCommits();
    }
    // A stored run does not say which targets it measured, so it can stand only for the usual ones.
    if (options.project.targets.empty()) reusable_ = reusableRuns(*history_);
  }

  BackfilledCommit fill(const std::string& commit) {
    BackfilledCommit filled{commit};
    std::optional<Run> stored;
    if (reusable_.contains(commit)) stored = runStoredWith(*history_, reusable_[commit]);
    filled.measured = !stored;
    const Artifact artifact = filled.measured ? measure(commit) : Artifact{std::move(*stored)};
    filled.run = filled.measured ? addProjectRun(*history_, artifact) : reusable_[commit];
    filled.uploaded = server_ && !onServer_.contains(commit);
    if (filled.uploaded) server_->upload(artifact);

    const Run& run = artifact.run;
    filled.title = run.commitDetails.title;
    filled.failed = !run.failure.empty();
    if (!filled.failed &&
        std::ranges::count(run.modules, ModuleStatus::untraced, &Module::status) == 0) {
      filled.heartbeats = totalsOf(run).heartbeats;
    }
    return filled;
  }

  std::string pageUrl() const { return server_ ? server_->pageUrl() : ""; }

 private:
  // One checkout serves all commits, so each builds only what changed since the last.
  Artifact measure(const std::string& commit) const {
    const auto tree = measureRevision(project_, commit, "backfill", {project_}, global_.offline);
    if (tree->run.failure.empty()) {
      tree->run.benchmarks =
          runDeclaredBenchmarks(project_.config.benchmarks, tree->project().directory).head;
    }
    return {tree->run};
  }

  const Project& project_;
  const GlobalOptions& global_;
  std::unique_ptr<History> history_;
  std::map<std::string, int64_t> reusable_;
  std::optional<ServerHistory> server_;
  std::set<std::string> onServer_;
};

report::Document describeBackfill(const std::vector<BackfilledCommit>& commits,
                                  const std::string& branch) {
  report::Table table{
      {{"Run"}, {"Commit"}, {"Heartbeats", true}, {"Change", true}, {"Note"}, {"Title"}}};
  const BackfilledCommit* counted = nullptr;
  for (const BackfilledCommit& one : commits) {
    std::string change;
    std::string remark = one.failed ? "the build failed" : one.measured ? "" : "measured before";
    if (one.heartbeats && counted != nullptr) {
      change =
          report::formatChange(relativeChange(counted->heartbeats.value_or(0), *one.heartbeats));
      if (&one - counted > 1) remark = fmt::format("spans {} commits", &one - counted);
    }
    if (one.heartbeats) counted = &one;
    table.rows.push_back({{std::to_string(one.run)},
                          {report::shortSha(one.commit)},
                          {report::formatCount(one.heartbeats)},
                          {change},
                          {remark},
                          {shorten(one.title, 60)}});
  }
  return {fmt::format("The last {} of {}", report::counted(commits.size(), "commit"), branch),
          {{.blocks = {table}}}};
}

int backfill(const BackfillOptions& options, const GlobalOptions& global) {
  const int count = countOfCommits(options.count);
  if (options.server.empty() && !options.repository.empty()) {
    throw UsageError("--repository has no use without --server");
  }
  const Project project = findProject(options.project);
  if (!project.inGit) throw std::runtime_error("this project is not in git, so it has no commits");
  const std::string branch = branchToFill(project, options);
  const std::vector<std::string> commits = lastCommits(project, branch, count);
  const ProjectLock lock(project);
  Backfill work(options, project, global);
  std::vector<BackfilledCommit> filled;
  filled.reserve(commits.size());
  for (const std::string& commit : commits) {
    note(fmt::format("Commit {} of {}", filled.size() + 1, commits.size()));
    filled.push_back(work.fill(commit));
  }
  if (global.json) {
    printText(resultJson("backfill", [&](json::Writer& out) {
      out.field("branch", branch).objects("commits", filled, [&](const BackfilledCommit& one) {
        out.field("commit", one.commit).field("title", one.title).field("run", one.run);
        out.field("heartbeats", one.heartbeats).field("failed", one.failed);
        out.field("measured", one.measured).field("uploaded", one.uploaded);
      });
    }));
  } else {
    printDocument(describeBackfill(filled, branch));
  }
  if (!options.server.empty()) note("The server's charts are at " + work.pageUrl());
  suggestNext("trend project --metric build_time", "see how the build time has moved");
  return std::ranges::all_of(filled, &BackfilledCommit::failed) ? kExitFailed : kExitDone;
}

}  // namespace

void addBackfillCommand(CommandLine& program) {
  const auto options = std::make_shared<BackfillOptions>();
  program
      .command("backfill", "Measure past commits, to give the project a history at once",
               {"backfill 30", "backfill 100 --server https://bench.example.org"})
      .argument("N", options->count, "How many of the branch's latest commits")
      .project(options->project)
      .option("--branch REV", options->branch,
              "Where to count back from; by default the default branch")
      .option("--server URL", options->server,
              "Upload the runs too, with the token in BENCH_AUTH_TOKEN")
      .option("--repository OWNER/NAME", options->repository,
              "Its name on the server; by default that of `origin`")
      .action([options](const GlobalOptions& global) { return backfill(*options, global); });
}

}  // namespace benchwarmer
