#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/database/database.hpp"
#include "storage/local_history/records.hpp"

namespace benchwarmer {

struct Suite {
  int64_t id = 0;
  std::string name;
  SuiteKind kind = SuiteKind::sweep;
};

struct SuiteOverview {
  Suite suite;
  int64_t runs = 0;
  int64_t configurations = 0;
  int64_t latestRun = 0;
  UnixTime latestAt = 0;
};

struct Pin {
  std::string suite;
  HistoryId id;
  std::string note;
  UnixTime pinnedAt = 0;
};

struct TrendPoint {
  HistoryId id;
  UnixTime startedAt = 0;
  std::string commit;
  double median = 0;
  int method = kMethod;
};

struct StoredArtifact {
  std::string archive;
  std::string modulesDigest;  // By which a later run can find that it has the same modules.
  int64_t modulesFrom = 0;    // The run whose archive holds them, if this one does not.
};

// The error's words, and what to do about it.
std::string describeDamagedHistory(const DamagedDatabase& error);

// The command's own SQLite file. Any number of processes may share it.
class History {
 public:
  explicit History(const std::filesystem::path& file);

  // Throws InputError if a run of that kind could not be added under that name.
  void checkSuite(const std::string& name, SuiteKind kind);

  // Gives the run and its measurements their ids.
  void add(HistoryRun& run, const StoredArtifact& artifact = {});

  // With just the one measurement, if the id names one.
  std::optional<HistoryRun> find(HistoryId id);
  std::optional<StoredArtifact> artifactOf(int64_t run);

  // The latest run whose own archive holds such modules, or 0.
  int64_t findModules(std::string_view digest);

  // Leaves only their measurements to all runs but the pinned ones and each suite's latest `keep`,
  // and shrinks the file. Returns how many artifacts went.
  int64_t dropArtifacts(int keep);

  // Names match in any letter case.
  std::optional<Suite> findSuite(std::string_view name);
  std::vector<SuiteOverview> suites();

  // Newest first, of one suite or of all.
  std::vector<HistoryRun> latestRuns(const std::optional<Suite>& suite, int limit);

  // For each configuration that the suite has ever had, its last measurement.
  enum class Failures { skipped, included };
  std::vector<MeasuredConfiguration> latestMeasurements(const Suite& suite, Failures failures);

  // The last `limit` medians, oldest first.
  std::vector<TrendPoint> trend(const Suite& suite, const Configuration& configuration,
                                std::string_view metric, int limit);

  // A run replaces its suite's whole baseline; a measurement, only that of its configuration.
  // Throws InputError if there is no such id, or if any of it failed.
  void pin(HistoryId id, std::string_view note);
  // Newest first, of one suite or of all.
  std::vector<Pin> pins(const std::optional<Suite>& suite);
  std::vector<MeasuredConfiguration> baseline(const Suite& suite);

 private:
  void addMeasurement(const Suite& suite, const MeasuredConfiguration& measurement);

  Database database_;
};

}  // namespace benchwarmer
