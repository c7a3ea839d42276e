#include "storage/database/database.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <system_error>
#include <thread>

#include "storage/database/connection.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kMaxIdleConnections = 8;
constexpr std::array kDatabaseSuffixes = {"-wal", "-shm", ""};

std::mutex damageMutex;
std::map<const void*, std::filesystem::path> damagedFiles;

}  // namespace

int64_t SqlRow::integer(size_t column) const {
  const auto* value = std::get_if<int64_t>(&values.at(column));
  return value != nullptr ? *value : static_cast<int64_t>(number(column));
}

double SqlRow::number(size_t column) const {
  if (const auto* value = std::get_if<int64_t>(&values.at(column))) {
    return static_cast<double>(*value);
  }
  return isNull(column) ? 0 : std::get<double>(values[column]);
}

std::optional<double> SqlRow::optionalNumber(size_t column) const {
  return isNull(column) ? std::nullopt : std::optional(number(column));
}

const std::string& SqlRow::text(size_t column) const {
  static const std::string kEmpty;
  return isNull(column) ? kEmpty : std::get<std::string>(values[column]);
}

struct Database::State {
  explicit State(std::filesystem::path path) : file(std::move(path)) {}
  ~State() { noteDamage(false); }

  void noteDamage(bool found) {
    const std::lock_guard lock(damageMutex);
    damaged = found;
    damagedFiles.erase(this);
    if (found) damagedFiles.emplace(this, file);
  }

  template <typename Work>
  auto watchingForDamage(const Work& work) {
    try {
      return work();
    } catch (const DamagedDatabase&) {
      noteDamage(true);
      throw;
    }
  }

  bool inOwnTransaction() const { return transactionOwner == std::this_thread::get_id(); }

  void requireWhole() const {
    if (halfBegun) throw DamagedDatabase(file.string() + ": it could not be begun anew");
  }

  // These three need `writerMutex`.
  SqlConnection& writer() {
    if (connection) return *connection;
    const auto connect = [&](bool isAlone) {
      alone = isAlone;
      auto made = std::make_unique<SqlConnection>(file, isAlone);
      made->runScript("PRAGMA journal_mode = WAL");
      connection = std::move(made);
    };
    try {
      connect(false);
    } catch (const std::system_error&) {
      connect(true);
    }
    return *connection;
  }

  // Also needs `readersGate` to itself.
  void disconnect() {
    readers.clear();
    connection.reset();
  }

  void finishWrite() {
    ++writes;
    if (!alone || inOwnTransaction() || beginningAnew) return;
    const std::lock_guard gate(readersGate);
    disconnect();
    try {
      writer();
    } catch (const std::runtime_error&) {
      // The write has succeeded, and the next one connects.
    }
  }

  SqlResult read(std::string_view sql, std::initializer_list<SqlArgument> arguments) {
    const std::shared_lock gate(readersGate);
    requireWhole();
    std::unique_ptr<SqlConnection> reader;
    std::unique_lock lock(readersMutex);
    if (!readers.empty()) {
      reader = std::move(readers.back());
      readers.pop_back();
    }
    lock.unlock();
    if (!reader) reader = std::make_unique<SqlConnection>(file, alone);
    SqlResult result = reader->run(sql, arguments);
    lock.lock();
    if (readers.size() < kMaxIdleConnections) readers.push_back(std::move(reader));
    return result;
  }

  const std::filesystem::path file;
  std::atomic<bool> alone = false;
  std::atomic<bool> damaged = false;
  std::atomic<bool> halfBegun = false;  // beginAnew() has failed.
  std::atomic<uint64_t> writes = 0;
  std::atomic<std::thread::id> transactionOwner;

  std::recursive_mutex writerMutex;
  std::unique_ptr<SqlConnection> connection;
  bool beginningAnew = false;

  std::shared_mutex readersGate;
  std::mutex readersMutex;
  std::vector<std::unique_ptr<SqlConnection>> readers;
};

Database::Database(const std::filesystem::path& file) : state_(std::make_unique<State>(file)) {
  std::filesystem::create_directories(std::filesystem::absolute(file).parent_path());
  state_->writer();
}

Database::Database(const std::filesystem::path& file,
                   const std::vector<std::string_view>& migrations)
    : Database(file) {
  if (query("PRAGMA user_version").at(0).integer(0) != std::ssize(migrations)) migrate(migrations);
}

Database::~Database() = default;

void Database::migrate(const std::vector<std::string_view>& migrations) {
  transaction([&] {
    const auto version = static_cast<size_t>(query("PRAGMA user_version").at(0).integer(0));
    if (version > migrations.size()) {
      throw std::runtime_error(state_->file.string() +
                               " was written by a later release of Benchwarmer");
    }
    for (size_t next = version; next < migrations.size(); ++next) {
      state_->writer().runScript(
          fmt::format("{}; PRAGMA user_version = {}", migrations[next], next + 1));
    }
  });
}

SqlResult Database::run(std::string_view sql, std::initializer_list<SqlArgument> arguments) {
  return state_->watchingForDamage([&] {
    const bool onlyReads = sql.starts_with("SELECT") || sql.starts_with("PRAGMA");
    if (onlyReads && !state_->inOwnTransaction()) return state_->read(sql, arguments);
    const std::lock_guard lock(state_->writerMutex);
    state_->requireWhole();
    SqlResult result = state_->writer().run(sql, arguments);
    state_->finishWrite();
    return result;
  });
}

void Database::transaction(const std::function<void()>& work) {
  const std::lock_guard lock(state_->writerMutex);
  const std::thread::id outer = state_->transactionOwner;
  const bool nested = state_->inOwnTransaction();
  const auto runScript = [&](const char* sql) {
    state_->watchingForDamage([&] { state_->writer().runScript(sql); });
  };
  state_->requireWhole();
  runScript(nested ? "SAVEPOINT nested" : "BEGIN IMMEDIATE");
  state_->transactionOwner = std::this_thread::get_id();
  try {
    work();
    runScript(nested ? "RELEASE nested" : "COMMIT");
  } catch (...) {
    state_->transactionOwner = outer;
    try {
      runScript(nested ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK");
    } catch (const std::runtime_error&) {
      // SQLite has already rolled back by itself.
    }
    throw;
  }
  state_->transactionOwner = outer;
  state_->finishWrite();
}

uint64_t Database::writeCount() const {
  return state_->writes;
}

void Database::copyTo(const std::filesystem::path& file) {
  state_->watchingForDamage([&] { return state_->read("VACUUM INTO ?", {file.native()}); });
}

void Database::check() {
  const std::string finding = query("PRAGMA quick_check(1)").at(0).text(0);
  if (finding != "ok") throwDamaged(finding.substr(finding.rfind('\n') + 1));
}

void Database::throwDamaged(std::string_view cause) {
  state_->noteDamage(true);
  throw DamagedDatabase(fmt::format("{}: {}", state_->file.string(), cause));
}

bool Database::isDamaged() const {
  return state_->damaged;
}

void Database::beginAnew(const std::vector<std::string_view>& migrations,
                         const std::function<void()>& fill) {
  const std::lock_guard lock(state_->writerMutex);
  const std::lock_guard gate(state_->readersGate);
  state_->disconnect();
  state_->halfBegun = false;
  state_->beginningAnew = true;
  try {
    removeDatabase(state_->file);
    migrate(migrations);
    transaction(fill);
  } catch (...) {
    state_->beginningAnew = false;
    state_->halfBegun = true;
    state_->noteDamage(true);
    throw;
  }
  state_->beginningAnew = false;
  state_->noteDamage(false);
}

std::vector<std::filesystem::path> damagedDatabases() {
  const std::lock_guard lock(damageMutex);
  std::vector<std::filesystem::path> files;
  files.reserve(damagedFiles.size());
  for (const auto& entry : damagedFiles) files.push_back(entry.second);
  return files;
}

void renameDatabase(const std::filesystem::path& from, const std::filesystem::path& to) {
  removeDatabase(to);
  for (const char* suffix : kDatabaseSuffixes) {
    const std::filesystem::path part = from.string() + suffix;
    if (std::filesystem::exists(part)) std::filesystem::rename(part, to.string() + suffix);
  }
}

void removeDatabase(const std::filesystem::path& file) {
  for (const char* suffix : kDatabaseSuffixes) std::filesystem::remove(file.string() + suffix);
}

}  // namespace benchwarmer
