#include <fmt/format.h>

#include "analysis/report/units.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/history_access.hpp"
#include "runner/project/lock.hpp"

namespace benchwarmer {
namespace {

struct CleanOptions {
  bool history = false;
  int keep = 10;
};

// Returns their size. Files that the user's own build shares through hard links count too.
double removeScratchFiles(const Project& project) {
  const ProjectLock lock(project);
  const double before = bytesBelow(fs::canonical(project.scratch()));
  for (const fs::directory_entry& entry : fs::directory_iterator(project.scratch())) {
    // Another command may be waiting on this very file.
    if (entry.path() != lockFileOf(project)) fs::remove_all(entry.path());
  }
  return before;
}

int cleanProject(const CleanOptions& options, const GlobalOptions& global) {
  const Project project = findProject();
  const double bytes = fs::exists(project.scratch()) ? removeScratchFiles(project) : 0;
  const std::unique_ptr<History> history = options.history ? openHistoryIfAny(global) : nullptr;
  const int64_t artifacts = history ? history->dropArtifacts(options.keep) : 0;
  if (global.json) {
    printText(resultJson("clean", [&](json::Writer& out) {
      out.field("removed_bytes", bytes).field("removed_artifacts", artifacts);
    }));
    return kExitDone;
  }
  printText(fmt::format("Removed {} of checkouts and working files.", report::formatBytes(bytes)));
  if (options.history) {
    printText(fmt::format("Removed the artifacts of {}. Their totals stay in the history.",
                          report::counted(artifacts, "run")));
  }
  return kExitDone;
}

}  // namespace

void addCleanCommand(CommandLine& program) {
  const auto options = std::make_shared<CleanOptions>();
  program
      .command("clean", "Free the disk space that this command uses, and leave your build alone",
               {"clean", "clean --history --keep 3"})
      .flag("--history", options->history,
            "Also reduce old runs that are not pinned to their totals")
      .option("--keep N", options->keep, "How many of each suite's latest runs stay whole")
      .action([options](const GlobalOptions& global) { return cleanProject(*options, global); });
}

}  // namespace benchwarmer
