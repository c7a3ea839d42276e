#include "storage/database/database.hpp"

#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "storage/database/connection.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kMaxIdleConnections = 8;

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
  explicit State(const std::filesystem::path& path) : file(path), writer(path) {}

  std::unique_ptr<SqlConnection> takeReader() {
    std::unique_lock lock(readersMutex);
    if (readers.empty()) {
      lock.unlock();
      return std::make_unique<SqlConnection>(file);
    }
    auto reader = std::move(readers.back());
    readers.pop_back();
    return reader;
  }

  void returnReader(std::unique_ptr<SqlConnection> reader) {
    const std::lock_guard lock(readersMutex);
    if (readers.size() < kMaxIdleConnections) readers.push_back(std::move(reader));
  }

  std::filesystem::path file;
  std::recursive_mutex writerMutex;
  SqlConnection writer;
  std::atomic<std::thread::id> transactionOwner;
  std::atomic<uint64_t> writes = 0;
  std::mutex readersMutex;
  std::vector<std::unique_ptr<SqlConnection>> readers;
};

Database::Database(const std::filesystem::path& file,
                   const std::vector<std::string_view>& migrations) {
  std::filesystem::create_directories(std::filesystem::absolute(file).parent_path());
  state_ = std::make_unique<State>(file);
  state_->writer.runScript("PRAGMA journal_mode = WAL");
  const auto version = [&] { return size_t(query("PRAGMA user_version").at(0).integer(0)); };
  if (version() == migrations.size()) return;
  transaction([&] {
    if (version() > migrations.size()) {
      throw std::runtime_error(file.string() + " was written by a later release of Benchwarmer");
    }
    for (size_t next = version(); next < migrations.size(); ++next) {
      state_->writer.runScript(
          fmt::format("{}; PRAGMA user_version = {}", migrations[next], next + 1));
    }
  });
}

Database::~Database() = default;

SqlResult Database::run(std::string_view sql, std::initializer_list<SqlArgument> arguments) {
  const bool onlyReads = sql.starts_with("SELECT") || sql.starts_with("PRAGMA");
  if (onlyReads && state_->transactionOwner != std::this_thread::get_id()) {
    auto reader = state_->takeReader();
    SqlResult result = reader->run(sql, arguments);
    state_->returnReader(std::move(reader));
    return result;
  }
  const std::lock_guard lock(state_->writerMutex);
  SqlResult result = state_->writer.run(sql, arguments);
  ++state_->writes;
  return result;
}

void Database::transaction(const std::function<void()>& work) {
  const std::lock_guard lock(state_->writerMutex);
  const std::thread::id outer = state_->transactionOwner;
  const bool nested = outer == std::this_thread::get_id();
  state_->writer.runScript(nested ? "SAVEPOINT nested" : "BEGIN IMMEDIATE");
  state_->transactionOwner = std::this_thread::get_id();
  try {
    work();
    state_->writer.runScript(nested ? "RELEASE nested" : "COMMIT");
    ++state_->writes;
    state_->transactionOwner = outer;
  } catch (...) {
    state_->transactionOwner = outer;
    try {
      state_->writer.runScript(nested ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK");
    } catch (const std::runtime_error&) {
      // SQLite has already rolled back by itself.
    }
    throw;
  }
}

uint64_t Database::writeCount() const {
  return state_->writes;
}

void copyDatabase(const std::filesystem::path& from, const std::filesystem::path& to) {
  SqlConnection(from).run("VACUUM INTO ?", {to.native()});
}

void removeDatabase(const std::filesystem::path& file) {
  for (const char* suffix : {"-wal", "-shm", ""}) std::filesystem::remove(file.string() + suffix);
}

}  // namespace benchwarmer
