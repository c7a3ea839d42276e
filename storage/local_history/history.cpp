#include "storage/local_history/history.hpp"

#include <SQLiteCpp/Database.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>

#include "analysis/statistics/summary.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

constexpr int64_t kHistoryApplicationId = 0x42574849;  // "BWHI"

constexpr std::string_view kHistorySchema = R"(
PRAGMA application_id = 0x42574849;
CREATE TABLE suites (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, kind INTEGER NOT NULL);
CREATE TABLE configurations (
  id INTEGER PRIMARY KEY, suite INTEGER NOT NULL REFERENCES suites, content TEXT NOT NULL,
  UNIQUE (suite, content));
CREATE TABLE runs (
  id INTEGER PRIMARY KEY, suite INTEGER NOT NULL REFERENCES suites, started_at INTEGER NOT NULL,
  commit_sha TEXT NOT NULL, environment TEXT NOT NULL);
CREATE INDEX runs_by_suite ON runs (suite);
CREATE TABLE measurements (
  run INTEGER NOT NULL REFERENCES runs, position INTEGER NOT NULL,
  configuration INTEGER NOT NULL REFERENCES configurations, failed INTEGER NOT NULL,
  content TEXT NOT NULL, PRIMARY KEY (run, position));
CREATE INDEX measurements_by_configuration ON measurements (configuration, run);
CREATE TABLE medians (
  configuration INTEGER NOT NULL REFERENCES configurations, metric TEXT NOT NULL,
  run INTEGER NOT NULL REFERENCES runs, position INTEGER NOT NULL, median REAL NOT NULL,
  PRIMARY KEY (configuration, metric, run, position)) WITHOUT ROWID;
CREATE TABLE artifacts (run INTEGER PRIMARY KEY REFERENCES runs, archive BLOB NOT NULL);
CREATE TABLE pins (
  id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs, position INTEGER NOT NULL,
  note TEXT NOT NULL, pinned_at INTEGER NOT NULL)
)";

constexpr std::string_view kSharedModulesMigration = R"(
ALTER TABLE runs ADD COLUMN method INTEGER NOT NULL DEFAULT 1;
CREATE TABLE artifact_modules (
  run INTEGER PRIMARY KEY REFERENCES artifacts ON DELETE CASCADE, digest TEXT NOT NULL,
  held_by INTEGER REFERENCES artifacts);
CREATE INDEX artifact_modules_by_digest ON artifact_modules (digest);
CREATE INDEX artifact_modules_by_holder ON artifact_modules (held_by)
)";

std::string configurationKey(const Configuration& configuration) {
  return json::Writer().value(configuration).str();
}

Suite suiteOf(const SqlRow& row) {
  return {row.integer(0), row.text(1), static_cast<SuiteKind>(row.integer(2))};
}

HistoryId historyIdOf(const SqlRow& row) {
  return {row.integer(0), static_cast<int>(row.integer(1))};
}

// From rows of run, position and content.
std::vector<MeasuredConfiguration> measurementsOf(const std::vector<SqlRow>& rows) {
  std::vector<MeasuredConfiguration> measurements;
  measurements.reserve(rows.size());
  for (const SqlRow& row : rows) {
    measurements.push_back(readMeasurement(json::Document(row.text(2)).root()));
    measurements.back().id = historyIdOf(row);
  }
  return measurements;
}

// Asked before any migration, which must not touch another program's tables.
const std::filesystem::path& unlessForeign(const std::filesystem::path& file) {
  try {
    SQLite::Database existing(file.native(), SQLite::OPEN_READWRITE);
    const SQLite::Column id = existing.execAndGet(
        "SELECT (SELECT application_id FROM pragma_application_id, sqlite_schema)");
    if (id.isNull() || id.getInt64() == kHistoryApplicationId) return file;
  } catch (const SQLite::Exception&) {
    return file;  // It is new, busy or damaged, which opening it in earnest will tell.
  }
  throw InputError(file.string() + " is a database, but not a history of benchmarks");
}

}  // namespace

std::string describeDamagedHistory(const DamagedDatabase& error) {
  return fmt::format(
      "the history is damaged: {}\nMove that file away, and a new history is started. "
      "`sqlite3 OLD .recover | sqlite3 NEW` saves what is left of the old one.",
      error.what());
}

History::History(const std::filesystem::path& file)
    : database_(unlessForeign(file), {kHistorySchema, kSharedModulesMigration}) {}

void History::checkSuite(const std::string& name, SuiteKind kind) {
  if (name.empty() || name != trim(name) || parseHistoryId(name)) {
    throw InputError(fmt::format(
        "'{}' cannot name a suite: it is empty, has outer spaces or reads as a run's id", name));
  }
  const std::optional<Suite> known = findSuite(name);
  const SuiteKind owner = known                            ? known->kind
                          : toLower(name) == kProjectSuite ? SuiteKind::project
                          : toLower(name) == kFilesSuite   ? SuiteKind::files
                                                           : kind;
  if (owner != kind) {
    throw InputError(
        fmt::format("the suite '{}' is for {} runs; choose another name", name, nameOf(owner)));
  }
}

void History::add(HistoryRun& run, const StoredArtifact& artifact) {
  json::Writer environment;
  writeEnvironmentFields(environment.beginObject(), run.environment);
  environment.endObject();
  database_.transaction([&] {
    checkSuite(run.suite, run.kind);
    database_.execute("INSERT OR IGNORE INTO suites (name, kind) VALUES (?, ?)", run.suite,
                      run.kind);
    const Suite suite = findSuite(run.suite).value();
    run.id = database_.insert(
        "INSERT INTO runs (suite, started_at, commit_sha, environment, method) "
        "VALUES (?, ?, ?, ?, ?)",
        suite.id, run.startedAt, run.environment.commit, environment.str(), run.method);
    int position = 0;
    for (MeasuredConfiguration& measurement : run.measurements) {
      measurement.id = {run.id, ++position};
      addMeasurement(suite, measurement);
    }
    if (artifact.archive.empty()) return;
    database_.execute("INSERT INTO artifacts VALUES (?, ?)", run.id, SqlBlob{artifact.archive});
    database_.execute("INSERT INTO artifact_modules VALUES (?, ?, nullif(?, 0))", run.id,
                      artifact.modulesDigest, artifact.modulesFrom);
  });
}

void History::addMeasurement(const Suite& suite, const MeasuredConfiguration& measurement) {
  const int64_t configuration = database_
                                    .query(
                                        "INSERT INTO configurations (suite, content) VALUES (?, ?) "
                                        "ON CONFLICT DO UPDATE SET suite = suite RETURNING id",
                                        suite.id, configurationKey(measurement.configuration))
                                    .at(0)
                                    .integer(0);
  json::Writer content;
  writeMeasurementFields(content.beginObject(), measurement);
  const HistoryId id = measurement.id;
  const bool failed = !measurement.error.empty();
  database_.execute("INSERT INTO measurements VALUES (?, ?, ?, ?, ?)", id.run, id.position,
                    configuration, failed, content.endObject().str());
  if (failed) return;
  for (const Series& series : measurement.series) {
    database_.execute("INSERT INTO medians VALUES (?, ?, ?, ?, ?)", configuration, series.metric,
                      id.run, id.position, median(series.samples));
  }
}

std::optional<HistoryRun> History::find(HistoryId id) {
  const std::optional<SqlRow> row = database_.queryOne(
      "SELECT suites.id, name, kind, started_at, environment, method "
      "FROM runs JOIN suites ON suites.id = suite WHERE runs.id = ?",
      id.run);
  if (!row) return std::nullopt;
  const std::vector<SqlRow> rows = database_.query(
      "SELECT run, position, content FROM measurements "
      "WHERE run = ? AND position BETWEEN ? AND ? ORDER BY position",
      id.run, id.position, id.position == 0 ? std::numeric_limits<int>::max() : id.position);
  if (rows.empty()) return std::nullopt;
  const Suite suite = suiteOf(*row);
  return HistoryRun{.id = id.run,
                    .suite = suite.name,
                    .kind = suite.kind,
                    .startedAt = row->integer(3),
                    .environment = readEnvironment(json::Document(row->text(4)).root()),
                    .measurements = measurementsOf(rows),
                    .method = static_cast<int>(row->integer(5))};
}

std::optional<StoredArtifact> History::artifactOf(int64_t run) {
  const auto row = database_.queryOne(
      "SELECT archive, digest, held_by FROM artifacts LEFT JOIN artifact_modules USING (run) "
      "WHERE run = ?",
      run);
  if (!row) return std::nullopt;
  return StoredArtifact{row->text(0), row->text(1), row->integer(2)};
}

int64_t History::findModules(std::string_view digest) {
  return database_
      .query("SELECT max(run) FROM artifact_modules WHERE digest = ? AND held_by IS NULL", digest)
      .at(0)
      .integer(0);
}

int64_t History::dropArtifacts(int keep) {
  const int64_t dropped = database_.execute(
      "WITH kept AS (SELECT run FROM pins UNION SELECT id FROM "
      "(SELECT id, row_number() OVER (PARTITION BY suite ORDER BY id DESC) AS age FROM runs) "
      "WHERE age <= ?) DELETE FROM artifacts WHERE run NOT IN kept AND run NOT IN "
      "(SELECT held_by FROM artifact_modules WHERE run IN kept AND held_by IS NOT NULL)",
      keep);
  database_.execute("VACUUM");
  return dropped;
}

std::optional<Suite> History::findSuite(std::string_view name) {
  const auto row = database_.queryOne("SELECT id, name, kind FROM suites WHERE name = ?", name);
  return row ? std::optional(suiteOf(*row)) : std::nullopt;
}

std::vector<SuiteOverview> History::suites() {
  std::vector<SuiteOverview> overviews;
  for (const SqlRow& row : database_.query(
           "SELECT s.id, name, kind, (SELECT count(*) FROM runs WHERE suite = s.id), "
           "(SELECT count(*) FROM configurations WHERE suite = s.id), latest.id, started_at "
           "FROM suites s JOIN runs latest "
           "ON latest.id = (SELECT max(id) FROM runs WHERE suite = s.id) ORDER BY name")) {
    overviews.push_back(
        {suiteOf(row), row.integer(3), row.integer(4), row.integer(5), row.integer(6)});
  }
  return overviews;
}

std::vector<HistoryRun> History::latestRuns(const std::optional<Suite>& suite, int limit) {
  const std::vector<SqlRow> rows =
      suite ? database_.query("SELECT id FROM runs WHERE suite = ? ORDER BY id DESC LIMIT ?",
                              suite->id, limit)
            : database_.query("SELECT id FROM runs ORDER BY id DESC LIMIT ?", limit);
  std::vector<HistoryRun> runs;
  runs.reserve(rows.size());
  for (const SqlRow& row : rows) runs.push_back(find({row.integer(0)}).value());
  return runs;
}

std::vector<MeasuredConfiguration> History::latestMeasurements(const Suite& suite,
                                                               Failures failures) {
  return measurementsOf(database_.query(
      "SELECT run, position, m.content FROM configurations c JOIN measurements m ON m.rowid = "
      "(SELECT rowid FROM measurements WHERE configuration = c.id AND (? OR NOT failed) "
      "ORDER BY run DESC LIMIT 1) WHERE suite = ? ORDER BY c.id",
      failures == Failures::included, suite.id));
}

std::vector<TrendPoint> History::trend(const Suite& suite, const Configuration& configuration,
                                       std::string_view metric, int limit) {
  std::vector<TrendPoint> points;
  for (const SqlRow& row : database_.query(
           "SELECT run, position, started_at, commit_sha, median, method "
           "FROM medians JOIN runs ON runs.id = run WHERE metric = ? AND configuration = "
           "(SELECT id FROM configurations WHERE suite = ? AND content = ?) "
           "ORDER BY run DESC LIMIT ?",
           metric, suite.id, configurationKey(configuration), limit)) {
    points.push_back({historyIdOf(row), row.integer(2), row.text(3), row.number(4),
                      static_cast<int>(row.integer(5))});
  }
  std::reverse(points.begin(), points.end());
  return points;
}

void History::pin(HistoryId id, std::string_view note) {
  const std::optional<HistoryRun> run = find(id);
  if (!run) throw InputError("there is no run " + toString(id));
  for (const MeasuredConfiguration& measurement : run->measurements) {
    if (!measurement.error.empty()) {
      throw InputError(toString(measurement.id) + " failed, so it cannot be a baseline");
    }
  }
  database_.execute("INSERT INTO pins VALUES (NULL, ?, ?, ?, ?)", id.run, id.position, note,
                    currentTime());
}

std::vector<Pin> History::pins(const std::optional<Suite>& suite) {
  std::vector<Pin> pins;
  for (const SqlRow& row :
       database_.query("SELECT run, position, name, note, pinned_at FROM pins "
                       "CROSS JOIN runs ON runs.id = run JOIN suites ON suites.id = suite "
                       "WHERE ? IN (0, suite) ORDER BY pins.id DESC",
                       suite ? suite->id : 0)) {
    pins.push_back({row.text(2), historyIdOf(row), row.text(3), row.integer(4)});
  }
  return pins;
}

std::vector<MeasuredConfiguration> History::baseline(const Suite& suite) {
  std::vector<MeasuredConfiguration> measurements;
  std::set<Configuration> covered;
  for (const Pin& pin : pins(suite)) {
    HistoryRun run = find(pin.id).value();
    for (MeasuredConfiguration& measurement : run.measurements) {
      if (covered.insert(measurement.configuration).second) {
        measurements.push_back(std::move(measurement));
      }
    }
    if (pin.id.position == 0) break;
  }
  return measurements;
}

}  // namespace benchwarmer
