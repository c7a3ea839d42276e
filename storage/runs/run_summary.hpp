#pragma once

#include <string>

#include "analysis/support/json.hpp"
#include "storage/runs/records.hpp"

// What lists and history need to know of an artifact, as a JSON object. The index has one for each
// run, and a thinned run's note has it in place of the archive.
namespace benchwarmer {

std::string summarise(const Artifact& artifact, uintmax_t archiveBytes);

// Fills in the fields of `run` that come from its archive.
void readSummary(json::View summary, StoredRun& run);

}  // namespace benchwarmer
