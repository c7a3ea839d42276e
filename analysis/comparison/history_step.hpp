#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/model/evidence.hpp"

// What the judge of runs says of two neighbours in a history, and the steady seconds that follow.
// A growth is a factor, which is 1 where nothing changed, whatever the two machines' speeds.
namespace benchwarmer {

// A module, or one of its declarations.
struct CostItem {
  std::string module;
  std::string declaration;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison.
  auto operator<=>(const CostItem&) const = default;
};

struct ItemStep {
  CostItem item;
  CostItem former;    // The same, unless it was moved or renamed.
  double growth = 1;  // Of a module's time.
};

struct HistoryStep {
  Figures growth;  // Of the totals in seconds. Empty if the runs give no ground for one.
  std::map<std::string, double> benchmarkGrowth;  // Of those that were run side by side.
  // Of each module that has heartbeats on one side only.
  std::map<std::string, double> oneSidedHeartbeats;
  std::string doubt;            // A few words on what the step may hide.
  std::vector<ItemStep> items;  // Only those that moved or whose time changed.
};

HistoryStep stepBetween(const Run& before, const Artifact& after);

struct TimeReading {
  std::optional<double> measured;
  std::optional<double> growth;  // Since the reading before.
  double takenAt = 0;            // On any scale.
};

// Each stretch of readings that growths connect is put on the machine of the one that was taken
// first, so that neither a later commit nor a backfilled one moves the others.
std::vector<std::optional<double>> steadyLevels(std::span<const TimeReading> readings);

}  // namespace benchwarmer
