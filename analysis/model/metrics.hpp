#pragma once

#include <array>
#include <optional>
#include <string_view>

// What is measured. JSON, totals, the index, listings and charts all follow from `kMetrics`.
namespace benchwarmer {

enum class Metric {
  heartbeats,
  wallSeconds,
  cpuSeconds,
  longestPathSeconds,
  peakMemoryBytes,
  oleanBytes,
};

// One value for each metric. An empty one was not measured, which is never the same as zero.
struct Figures {
  std::optional<double> heartbeats;  // In the unit of `maxHeartbeats`.
  std::optional<double> wallSeconds;
  std::optional<double> cpuSeconds;
  std::optional<double> longestPathSeconds;
  std::optional<double> peakMemoryBytes;
  std::optional<double> oleanBytes;

  std::optional<double>& operator[](Metric metric);
  const std::optional<double>& operator[](Metric metric) const;
  bool operator==(const Figures&) const = default;
};

enum class MetricUnit { count, seconds, bytes };

// How a run's figure follows from those of its modules.
enum class Total { sum, largest, longestPath };

struct MetricRow {
  Metric metric;
  std::optional<double> Figures::*field;
  std::string_view key;  // Of a module's figure. Empty if only a whole run has one.
  std::string_view label;
  std::string_view totalKey;  // Of a run's figure: wall times add up to the build time.
  std::string_view totalLabel;
  MetricUnit unit;
  Total total;
  double leastChange;  // A smaller change is never reported.

  constexpr bool isOfModules() const { return !key.empty(); }
};

// In the order of the enum, which is also the order in which they are shown.
inline constexpr std::array<MetricRow, 6> kMetrics{{
    {Metric::heartbeats, &Figures::heartbeats, "heartbeats", "Heartbeats", "heartbeats",
     "Heartbeats", MetricUnit::count, Total::sum, 100},
    {Metric::wallSeconds, &Figures::wallSeconds, "wall_seconds", "Time", "build_seconds",
     "Build time", MetricUnit::seconds, Total::sum, 0.25},
    {Metric::cpuSeconds, &Figures::cpuSeconds, "cpu_seconds", "CPU time", "cpu_seconds", "CPU time",
     MetricUnit::seconds, Total::sum, 0.25},
    {Metric::longestPathSeconds, &Figures::longestPathSeconds, "", "", "longest_path_seconds",
     "Longest build path", MetricUnit::seconds, Total::longestPath, 1},
    {Metric::peakMemoryBytes, &Figures::peakMemoryBytes, "peak_memory_bytes", "Peak memory",
     "peak_memory_bytes", "Peak memory", MetricUnit::bytes, Total::largest, 50e6},
    {Metric::oleanBytes, &Figures::oleanBytes, "olean_bytes", ".olean size", "olean_bytes",
     "Size of .olean files", MetricUnit::bytes, Total::sum, 1e6},
}};

constexpr const MetricRow& rowOf(Metric metric) {
  return kMetrics.at(static_cast<size_t>(metric));
}

inline std::optional<double>& Figures::operator[](Metric metric) {
  return this->*rowOf(metric).field;
}

inline const std::optional<double>& Figures::operator[](Metric metric) const {
  return this->*rowOf(metric).field;
}

// The cost of one process, as the operating system reports it.
struct Usage {
  double wallSeconds = 0;
  double cpuSeconds = 0;
  double peakMemoryBytes = 0;

  Figures figures() const {
    return {
        .wallSeconds = wallSeconds, .cpuSeconds = cpuSeconds, .peakMemoryBytes = peakMemoryBytes};
  }
  bool operator==(const Usage&) const = default;
};

}  // namespace benchwarmer
