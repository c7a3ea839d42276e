#pragma once

#include <span>
#include <vector>

#include "analysis/model/evidence.hpp"
#include "analysis/statistics/sample_judge.hpp"

// What rounds of base and head in turn have shown, and whether to go on. The job that takes the
// samples and the verdict on them both ask here.
namespace benchwarmer {

// The best sample of each side.
struct ConfirmedChange {
  Metric metric = Metric::wallSeconds;
  double base = 0;
  double head = 0;

  bool operator==(const ConfirmedChange&) const = default;
};

// At most one change in time, then at most one in memory. A loss in wall time or in CPU time is
// given rather than a gain in the other, and no gain in time is given while a loss is still open.
std::vector<ConfirmedChange> confirmedChanges(const Rerun& rerun);

// Whether the samples leave it open that something got dearer, or show nothing at all yet.
bool isUnsettled(const Rerun& rerun);

// A base that was kept waiting, as on a busy machine, may look as slow as a head that waits itself.
// True while too few rounds have been tried to rule that out.
bool baseMayHideALoss(const Rerun& rerun);

// False once the verdict is in, or so many rounds were tried that the rest is put down to noise.
bool wantsAnotherRound(const Rerun& rerun);

// The same for a declared benchmark's seconds.
Shift judgeBenchmark(std::span<const double> base, std::span<const double> head);
bool wantsAnotherRound(std::span<const double> base, std::span<const double> head);

}  // namespace benchwarmer
