#pragma once

#include <vector>

#include "storage/runs/records.hpp"
#include "storage/runs/step_table.hpp"

namespace benchwarmer {

// Fills in what each complete point owes to the steps between them: see HistoryPoint. `trusted` has
// the other runs of their commits, the earliest first.
void makeSteady(std::vector<HistoryPoint>& points, const StepTable::ByRun& steps,
                const std::vector<StoredRun>& trusted = {});

// For TimeReading::takenAt.
double uploadMomentOf(const StoredRun& run);

}  // namespace benchwarmer
