#include "storage/queue/job_log.hpp"

#include <utility>

#include "analysis/support/time.hpp"

namespace benchwarmer {
namespace {

constexpr UnixTime kKeyMemorySeconds = 7 * 24 * 3600;

constexpr std::string_view kJobsSchema = R"(
  CREATE TABLE jobs (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    job_group INTEGER NOT NULL,
    lane INTEGER NOT NULL,
    finished_at INTEGER,
    payload BLOB);
  CREATE INDEX jobs_by_finish ON jobs (finished_at))";

}  // namespace

JobLog::JobLog(const std::filesystem::path& file) : database_(file, {kJobsSchema}) {}

bool JobLog::add(const QueuedDelivery& delivery, Lane lane) {
  bool added = false;
  write([&] {
    added =
        database_.execute(
            "INSERT INTO jobs (key, kind, job_group, lane, payload) VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT DO NOTHING",
            delivery.id, delivery.event, lane.group, lane.number, SqlBlob{delivery.payload}) > 0;
  });
  return added;
}

void JobLog::finish(const std::string& id) {
  write([&] {
    const UnixTime now = currentTime();
    database_.execute("UPDATE jobs SET finished_at = ?, payload = NULL WHERE key = ?", now, id);
    database_.execute("DELETE FROM jobs WHERE finished_at < ?", now - kKeyMemorySeconds);
  });
}

bool JobLog::contains(const std::string& id) {
  return database_.queryOne("SELECT 1 FROM jobs WHERE key = ?", id).has_value();
}

std::string JobLog::payloadOf(const std::string& id) {
  return database_.query("SELECT payload FROM jobs WHERE key = ?", id).at(0).text(0);
}

std::vector<QueuedJob> JobLog::unfinished() {
  std::vector<QueuedJob> jobs;
  for (const SqlRow& row : database_.query(
           "SELECT key, kind, job_group, lane FROM jobs WHERE finished_at IS NULL ORDER BY id")) {
    jobs.push_back({QueuedDelivery{row.text(0), row.text(1)}, {row.integer(2), row.integer(3)}});
  }
  return jobs;
}

// Whoever finds no flush under way commits for all who are waiting.
void JobLog::write(std::function<void()> statements) {
  std::unique_lock lock(waitingMutex_);
  waiting_.push_back({std::move(statements)});
  std::future<void> done = waiting_.back().done.get_future();
  const auto isDone = [&] {
    return done.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  };
  flushed_.wait(lock, [&] { return !flushing_ || isDone(); });
  if (!isDone()) {
    flushing_ = true;
    std::vector<Write> batch = std::exchange(waiting_, {});
    lock.unlock();
    try {
      database_.transaction([&] {
        for (const Write& each : batch) each.statements();
      });
      for (Write& each : batch) each.done.set_value();
    } catch (...) {
      for (Write& each : batch) each.done.set_exception(std::current_exception());
    }
    lock.lock();
    flushing_ = false;
    flushed_.notify_all();
  }
  done.get();
}

}  // namespace benchwarmer
