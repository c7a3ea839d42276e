#include "bot/state/ledger.hpp"

#include <fmt/format.h>

#include "bot/state/ledger_schema.hpp"

namespace benchwarmer::bot {
namespace {

// Spelled as in the schema's partial indexes, which SQLite would not use otherwise.
constexpr const char* kUnposted = "state < 2";
constexpr const char* kUnderWay = "state BETWEEN 1 AND 3";
static_assert(static_cast<int>(Request::State::posted) == 2);
static_assert(static_cast<int>(Measurement::State::running) == 3);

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
    : database_(file, {kLedgerSchema, kLedgerOwnersAndRefusals, kLedgerStatesAndNeeds}) {}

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
template std::optional<RepositorySurvey> Ledger::find(int64_t);
template std::optional<Branch> Ledger::find(int64_t);
template std::optional<Measurement> Ledger::find(int64_t);
template std::optional<Request> Ledger::find(int64_t);
template void Ledger::save(InstalledRepository&);
template void Ledger::save(Owner&);
template void Ledger::save(RepositorySurvey&);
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

std::vector<InstalledRepository> Ledger::repositories() {
  return selectAll<InstalledRepository>(database_, "true ORDER BY owner, name");
}

std::vector<InstalledRepository> Ledger::repositoriesToSurvey(size_t limit) {
  constexpr UnixTime kDay = 24 * 3600;
  return selectAll<InstalledRepository>(
      database_,
      "NOT archived AND NOT EXISTS "
      "(SELECT 1 FROM surveys WHERE id = repositories.id AND at + ? > pushed_at) "
      "ORDER BY pushed_at DESC LIMIT ?",
      kDay, limit);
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
                             Request::Kind::weekly, Request::Outcome::Kind::report);
}

std::vector<Request> Ledger::requestsOnPull(int64_t repositoryId, int number) {
  return selectAll<Request>(database_, "repository = ? AND pull = ? ORDER BY id", repositoryId,
                            number);
}

std::vector<Request> Ledger::unpostedRequests() {
  return selectAll<Request>(database_, fmt::format("{} ORDER BY id", kUnposted));
}

std::vector<Request> Ledger::latestRequestsToMeasure(int64_t repositoryId, size_t limit) {
  return selectAll<Request>(database_, "repository = ? AND head != '' ORDER BY id DESC LIMIT ?",
                            repositoryId, limit);
}

void Ledger::addNeed(int64_t requestId, const Need& need) {
  database_.execute("INSERT INTO needs (request, measurement, role, round) VALUES (?, ?, ?, ?)",
                    requestId, need.measurement.id, need.role, need.round);
}

void Ledger::dropNeeds(int64_t requestId, Need::Role role) {
  database_.execute("DELETE FROM needs WHERE request = ? AND role = ?", requestId, role);
}

std::vector<Need> Ledger::needsOf(int64_t requestId) {
  std::vector<Need> needs;
  for (const SqlRow& row : database_.query(
           "SELECT role, round, measurement FROM needs WHERE request = ? ORDER BY id", requestId)) {
    if (std::optional<Measurement> measurement = find<Measurement>(row.integer(2))) {
      needs.push_back({static_cast<Need::Role>(row.integer(0)), static_cast<int>(row.integer(1)),
                       std::move(*measurement)});
    }
  }
  return needs;
}

std::vector<Request> Ledger::unpostedRequestsNeeding(int64_t measurementId) {
  return selectAll<Request>(
      database_,
      fmt::format("id IN (SELECT request FROM needs WHERE measurement = ?) AND {} ORDER BY id",
                  kUnposted),
      measurementId);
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

std::vector<Measurement> Ledger::measurementsUnderWay() {
  return selectAll<Measurement>(database_, fmt::format("{} ORDER BY id", kUnderWay));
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
  database_.execute("DELETE FROM requests WHERE state = ? AND asked_at < ?", Request::State::posted,
                    time);
  database_.execute("DELETE FROM needs WHERE request NOT IN (SELECT id FROM requests)");
  database_.execute(
      "DELETE FROM measurements WHERE created_at < ? AND id NOT IN (SELECT measurement FROM needs)",
      time);
  database_.execute("DELETE FROM pull_pushes WHERE at < ?", time);
}

}  // namespace benchwarmer::bot
