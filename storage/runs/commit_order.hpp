#pragma once

#include <vector>

#include "storage/runs/records.hpp"

namespace benchwarmer {

// One point a commit, without its steady figures. `runs` are as RunTable::trusted() gives them. A
// commit comes after its ancestors, whatever their clocks said; where ancestry is unknown, time
// decides, and then the order of upload. A point has the commit's latest complete run by the next
// point's method, or else the last that is given.
std::vector<HistoryPoint> inCommitOrder(std::vector<StoredRun> runs,
                                        const std::vector<CommitFacts>& commits);

}  // namespace benchwarmer
