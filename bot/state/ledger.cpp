#include "bot/state/ledger.hpp"

#include <fmt/format.h>

namespace benchwarmer::bot {
namespace {

constexpr std::string_view kLedgerSchema = R"(
  CREATE TABLE repositories (
    id INTEGER PRIMARY KEY, installation INTEGER, owner TEXT COLLATE NOCASE,
    name TEXT COLLATE NOCASE, default_branch TEXT, private INTEGER, archived INTEGER,
    has_issues INTEGER, pushed_at INTEGER);
  CREATE INDEX repositories_by_installation ON repositories (installation);
  CREATE INDEX repositories_by_name ON repositories (owner, name);

  CREATE TABLE branches (
    id INTEGER PRIMARY KEY, checked_push INTEGER, unreported_since INTEGER, last_weekly_at INTEGER,
    weekly_due_at INTEGER);

  CREATE TABLE measurements (
    id INTEGER PRIMARY KEY AUTOINCREMENT, repository INTEGER, ticket TEXT UNIQUE, sha TEXT,
    base TEXT, mode INTEGER, trusted INTEGER, fork INTEGER, pull INTEGER, config TEXT,
    runs_before INTEGER, created_at INTEGER, dispatches INTEGER, dispatched_at INTEGER, target TEXT,
    workflow_repository INTEGER, workflow_run INTEGER, log_url TEXT, ended INTEGER, run INTEGER,
    failure TEXT);
  CREATE INDEX measurements_by_sha ON measurements (sha);
  CREATE INDEX open_measurements ON measurements (id) WHERE NOT ended;

  CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT, repository INTEGER, origin TEXT, kind INTEGER,
    asked_at INTEGER, pull INTEGER, comment INTEGER, requester TEXT, head TEXT, base TEXT,
    chosen_base TEXT, base_on_default_branch INTEGER, fork INTEGER, config TEXT, head_run INTEGER,
    base_run INTEGER, head_measurement INTEGER, base_measurement INTEGER, shown_status TEXT,
    outcome INTEGER, explanation TEXT, posted INTEGER,
    UNIQUE (repository, origin));
  CREATE INDEX requests_by_pull ON requests (repository, pull);
  CREATE INDEX requests_by_requester ON requests (repository, requester, asked_at);
  CREATE INDEX unposted_requests ON requests (id) WHERE NOT posted;

  CREATE TABLE pull_pushes (
    repository INTEGER, pull INTEGER, sha TEXT, at INTEGER, PRIMARY KEY (repository, pull));

  CREATE TABLE delivery_check (until INTEGER);
  INSERT INTO delivery_check VALUES (unixepoch()))";

constexpr std::string_view kLedgerOwnersAndRefusals = R"(
  CREATE TABLE owners (id INTEGER PRIMARY KEY, listed_as TEXT);
  ALTER TABLE measurements ADD COLUMN refusals INTEGER DEFAULT 0)";

template <typename Field>
void readField(Field& field, const SqlRow& row, size_t column) {
  if constexpr (std::is_same_v<Field, std::string>) {
    field = row.text(column);
  } else {
    field = static_cast<Field>(row.integer(column));
  }
}

template <typename Record, typename... Arguments>
std::vector<Record> selectAll(Database& database, std::string_view condition,
                              const Arguments&... arguments) {
  const std::string sql =
      fmt::format("SELECT {} FROM {} WHERE {}", Record::kColumns, Record::kTable, condition);
  std::vector<Record> records;
  for (const SqlRow& row : database.query(sql, arguments...)) {
    size_t column = 0;
    std::apply([&](auto&... fields) { (readField(fields, row, column++), ...); },
               records.emplace_back().columns());
  }
  return records;
}

template <typename Record, typename... Arguments>
std::optional<Record> selectLast(Database& database, const std::string& condition,
                                 const Arguments&... arguments) {
  auto records = selectAll<Record>(database, condition + " ORDER BY id DESC LIMIT 1", arguments...);
  if (records.empty()) return std::nullopt;
  return std::move(records.front());
}

}  // namespace

Ledger::Ledger(const std::filesystem::path& file)
    : database_(file, {kLedgerSchema, kLedgerOwnersAndRefusals}) {}

template <typename Record>
std::optional<Record> Ledger::find(int64_t id) {
  return selectLast<Record>(database_, "id = ?", id);
}

template <typename Record>
void Ledger::save(Record& record) {
  const std::vector<char> others(std::tuple_size_v<decltype(record.columns())> - 1, '?');
  const std::string sql = fmt::format("REPLACE INTO {} ({}) VALUES (NULLIF(?, 0), {})",
                                      Record::kTable, Record::kColumns, fmt::join(others, ", "));
  record.id = std::apply([&](const auto&... fields) { return database_.insert(sql, fields...); },
                         record.columns());
}

template std::optional<InstalledRepository> Ledger::find(int64_t);
template std::optional<Owner> Ledger::find(int64_t);
template std::optional<Branch> Ledger::find(int64_t);
template std::optional<Measurement> Ledger::find(int64_t);
template std::optional<Request> Ledger::find(int64_t);
template void Ledger::save(InstalledRepository&);
template void Ledger::save(Owner&);
template void Ledger::save(Branch&);
template void Ledger::save(Measurement&);
template void Ledger::save(Request&);

std::optional<InstalledRepository> Ledger::repositoryNamed(const std::string& owner,
                                                           const std::string& name) {
  return selectLast<InstalledRepository>(database_, "owner = ? AND name = ?", owner, name);
}

std::vector<InstalledRepository> Ledger::repositoriesOf(int64_t installation) {
  return selectAll<InstalledRepository>(database_, "installation = ?", installation);
}

std::vector<int64_t> Ledger::installations() {
  std::vector<int64_t> ids;
  for (const SqlRow& row : database_.query("SELECT DISTINCT installation FROM repositories")) {
    ids.push_back(row.integer(0));
  }
  return ids;
}

void Ledger::removeRepository(int64_t id, int64_t installation) {
  database_.execute("DELETE FROM repositories WHERE id = ? AND installation = ?", id, installation);
}

std::vector<Branch> Ledger::branchesWithUncheckedPush() {
  return selectAll<Branch>(
      database_, "checked_push < (SELECT pushed_at FROM repositories WHERE id = branches.id)");
}

std::vector<Branch> Ledger::branchesDueWeekly(UnixTime now) {
  return selectAll<Branch>(database_, "weekly_due_at BETWEEN 1 AND ?", now);
}

std::optional<Request> Ledger::requestFrom(int64_t repositoryId, const std::string& origin) {
  return selectLast<Request>(database_, "repository = ? AND origin = ?", repositoryId, origin);
}

std::optional<Request> Ledger::lastRequestToMeasure(int64_t repositoryId, const std::string& head) {
  return selectLast<Request>(database_, "repository = ? AND head = ? AND kind IN (?, ?, ?)",
                             repositoryId, head, Request::Kind::pull, Request::Kind::commit,
                             Request::Kind::mergeQueue);
}

std::optional<Request> Ledger::lastWeeklyReport(int64_t repositoryId) {
  return selectLast<Request>(database_, "repository = ? AND kind = ? AND outcome = ?", repositoryId,
                             Request::Kind::weekly, Request::Outcome::report);
}

std::vector<Request> Ledger::requestsOnPull(int64_t repositoryId, int number) {
  return selectAll<Request>(database_, "repository = ? AND pull = ? ORDER BY id", repositoryId,
                            number);
}

std::vector<Request> Ledger::requestsWaitingFor(int64_t measurementId) {
  return selectAll<Request>(
      database_,
      "NOT posted AND outcome = ? AND ? IN (head_measurement, base_measurement) ORDER BY id",
      Request::Outcome::waiting, measurementId);
}

std::vector<Request> Ledger::unpostedRequests() {
  return selectAll<Request>(database_, "NOT posted ORDER BY id");
}

int64_t Ledger::countCommands(int64_t repositoryId, const std::string& requester, UnixTime since) {
  return database_
      .query(
          "SELECT count(*) FROM requests "
          "WHERE repository = ? AND requester = ? AND asked_at > ? AND comment != 0",
          repositoryId, requester, since)
      .at(0)
      .integer(0);
}

std::optional<Measurement> Ledger::measurementWithTicket(const std::string& ticket) {
  return selectLast<Measurement>(database_, "ticket = ?", ticket);
}

std::vector<Measurement> Ledger::measurementsOf(const std::string& sha) {
  return selectAll<Measurement>(database_, "sha = ? ORDER BY id", sha);
}

std::vector<Measurement> Ledger::openMeasurements() {
  return selectAll<Measurement>(database_, "NOT ended ORDER BY id");
}

void Ledger::recordPush(int64_t repositoryId, int number, const PullPush& push) {
  database_.execute(
      "INSERT INTO pull_pushes VALUES (?, ?, ?, ?) "
      "ON CONFLICT DO UPDATE SET sha = excluded.sha, at = excluded.at WHERE excluded.at >= at",
      repositoryId, number, push.sha, push.at);
}

PullPush Ledger::lastPush(int64_t repositoryId, int number) {
  const std::optional<SqlRow> row = database_.queryOne(
      "SELECT sha, at FROM pull_pushes WHERE repository = ? AND pull = ?", repositoryId, number);
  return row ? PullPush{row->text(0), row->integer(1)} : PullPush{};
}

UnixTime Ledger::deliveriesCheckedUntil() {
  return database_.query("SELECT until FROM delivery_check").at(0).integer(0);
}

void Ledger::setDeliveriesCheckedUntil(UnixTime time) {
  database_.execute("UPDATE delivery_check SET until = ?", time);
}

void Ledger::forgetFinishedBefore(UnixTime time) {
  database_.execute("DELETE FROM requests WHERE posted AND asked_at < ?", time);
  database_.execute("DELETE FROM measurements WHERE ended AND created_at < ?", time);
  database_.execute("DELETE FROM pull_pushes WHERE at < ?", time);
}

}  // namespace benchwarmer::bot
