#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/run.hpp"
#include "analysis/support/json.hpp"

// What the local history holds. A suite has runs; a run measures configurations, once each.
namespace benchwarmer {

enum class SuiteKind { sweep, profile, files, project };

inline constexpr std::string_view kProjectSuite = "project";
inline constexpr std::string_view kFilesSuite = "files";

inline constexpr const char* kModuleKey = "module";  // The one parameter of a `files` run.

inline constexpr const char* kWallTime = "wall_time";
inline constexpr const char* kCpuTime = "cpu_time";
inline constexpr const char* kPeakMemory = "peak_memory";
inline constexpr const char* kHeartbeats = "heartbeats";

// "12" is a run, and "12.3" its third measurement.
struct HistoryId {
  int64_t run = 0;
  int position = 0;  // 0 for the whole run.

  bool operator==(const HistoryId&) const = default;
};

using Configuration = std::map<std::string, std::string>;

struct Series {
  std::string metric;
  std::string unit;             // "s" and "B" are understood.
  std::vector<double> samples;  // Never empty.

  bool operator==(const Series&) const = default;
};

struct MeasuredConfiguration {
  HistoryId id;
  Configuration configuration;
  std::vector<std::string> command;
  std::vector<Series> series;  // The first is the main one. Only a failed measurement has none.
  std::string result;          // As JSON; empty if the program gave none.
  bool resultVaries = false;   // From sample to sample.
  std::string error;           // If it failed: then it is in no trend, and is no baseline.

  bool operator==(const MeasuredConfiguration&) const = default;
};

struct RunEnvironment {
  Machine machine;
  std::string gpu;
  std::string toolchain;
  std::string branch;
  std::string commit;
  bool dirty = false;
  int priority = 0;  // The nice value.
  std::vector<int> affinity;

  bool operator==(const RunEnvironment&) const = default;
};

struct HistoryRun {
  int64_t id = 0;
  std::string suite;
  SuiteKind kind = SuiteKind::sweep;
  UnixTime startedAt = 0;
  RunEnvironment environment;
  std::vector<MeasuredConfiguration> measurements;
  int method = kMethod;  // As in a Run. It matters only where the project's modules were measured.

  bool operator==(const HistoryRun&) const = default;
};

std::string_view nameOf(SuiteKind kind);
std::string toString(HistoryId id);
std::optional<HistoryId> parseHistoryId(std::string_view text);

// An empty name means the main one. Null if there is none.
const Series* findSeries(const MeasuredConfiguration& measurement, std::string_view metric);
// A value that was not measured is left out.
void addSample(MeasuredConfiguration& measurement, const std::string& metric,
               const std::string& unit, std::optional<double> value);

// The stored JSON, which the commands print too. Writers add fields to an object that is open.
void writeEnvironmentFields(json::Writer& out, const RunEnvironment& environment);
RunEnvironment readEnvironment(json::View object);
void writeMeasurementFields(json::Writer& out, const MeasuredConfiguration& measurement);
MeasuredConfiguration readMeasurement(json::View object);
Configuration readConfiguration(json::View object);

}  // namespace benchwarmer
