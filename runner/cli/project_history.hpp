#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "analysis/model/evidence.hpp"
#include "runner/cli/context.hpp"
#include "storage/local_history/history.hpp"

// Project runs in the local history.
namespace benchwarmer {

// For storing a result that is finished, and must be shown whatever has become of the history.
// If `store` throws, this says why on stderr and returns false.
bool tryToStore(const std::function<void()>& store);

// Adds the run and its declared benchmarks, and returns its id.
int64_t addProjectRun(History& history, const Artifact& artifact);

// The same, and says under which id, or why it could not.
void storeProjectRun(const GlobalOptions& global, const Artifact& artifact,
                     const std::filesystem::path& artifactFile);

// Adds the entry, and the run with it. One that built nothing shares the modules of an earlier one.
void addWithRun(History& history, HistoryRun& entry, const Run& run,
                const Evidence& evidence = kNoEvidence);

// Nothing if the entry has none, or no longer has.
std::optional<Run> runStoredWith(History& history, int64_t id);

// Nothing unless `reference` is the id of a stored run. Throws if that is not a project run.
std::optional<Artifact> findProjectRun(const GlobalOptions& global, std::string_view reference);

}  // namespace benchwarmer
