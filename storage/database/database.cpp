#include "storage/database/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <atomic>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>

namespace benchwarmer {
namespace {

constexpr int kBusyMilliseconds = 30'000;
constexpr size_t kMaxIdleConnections = 8;

// Used by one thread at a time.
class SqlConnection {
 public:
  explicit SqlConnection(const std::filesystem::path& file) : file_(file) {
    sqlite3* handle = nullptr;
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    const int code = sqlite3_open_v2(file.c_str(), &handle, flags, nullptr);
    handle_.reset(handle);
    check(code);
    sqlite3_busy_timeout(handle, kBusyMilliseconds);
    runScript(
        "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
        "PRAGMA journal_size_limit = 8000000");
  }

  sqlite3* handle() const { return handle_.get(); }

  void runScript(const std::string& sql) {
    check(sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr));
  }

  sqlite3_stmt* prepare(std::string_view sql) {
    auto found = statements_.find(sql);
    if (found == statements_.end()) {
      sqlite3_stmt* statement = nullptr;
      const int size = static_cast<int>(sql.size());
      check(sqlite3_prepare_v2(handle(), sql.data(), size, &statement, nullptr));
      found = statements_.emplace(sql, Statement(statement, sqlite3_finalize)).first;
    }
    return found->second.get();
  }

  std::vector<SqlRow> run(std::string_view sql, std::initializer_list<SqlArgument> arguments) {
    const Statement statement(prepare(sql), sqlite3_reset);
    if (sqlite3_bind_parameter_count(statement.get()) != static_cast<int>(arguments.size())) {
      throw std::logic_error(fmt::format("wrong number of arguments for: {}", sql));
    }
    int position = 0;
    for (const SqlArgument& argument : arguments)
      check(bind(statement.get(), ++position, argument));
    std::vector<SqlRow> rows;
    int code = 0;
    while ((code = sqlite3_step(statement.get())) == SQLITE_ROW) {
      rows.push_back(readRow(statement.get()));
    }
    if (code != SQLITE_DONE) check(code);
    return rows;
  }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  void check(int code) const {
    if (code == SQLITE_OK) return;
    if (code == SQLITE_FULL) throw std::system_error(ENOSPC, std::generic_category(), file_);
    const std::string message = fmt::format("{}: {}", file_.string(), sqlite3_errmsg(handle()));
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) throw DamagedDatabase(message);
    throw std::runtime_error(message);
  }

  static int bind(sqlite3_stmt* statement, int position, const SqlArgument& argument) {
    // SQLite takes a null pointer for NULL.
    const auto data = [](std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); };
    if (const auto* integer = std::get_if<int64_t>(&argument.value)) {
      return sqlite3_bind_int64(statement, position, *integer);
    }
    if (const auto* number = std::get_if<double>(&argument.value)) {
      return sqlite3_bind_double(statement, position, *number);
    }
    if (const auto* text = std::get_if<std::string_view>(&argument.value)) {
      return sqlite3_bind_text64(statement, position, data(*text), text->size(), nullptr,
                                 SQLITE_UTF8);
    }
    if (const auto* blob = std::get_if<SqlBlob>(&argument.value)) {
      return sqlite3_bind_blob64(statement, position, data(blob->bytes), blob->bytes.size(),
                                 nullptr);
    }
    return sqlite3_bind_null(statement, position);
  }

  static SqlRow readRow(sqlite3_stmt* statement) {
    SqlRow row;
    const int columns = sqlite3_column_count(statement);
    row.values.resize(columns);
    for (int column = 0; column < columns; ++column) {
      const int type = sqlite3_column_type(statement, column);
      if (type == SQLITE_INTEGER) {
        row.values[column] = int64_t{sqlite3_column_int64(statement, column)};
      } else if (type == SQLITE_FLOAT) {
        row.values[column] = sqlite3_column_double(statement, column);
      } else if (type != SQLITE_NULL) {
        const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
        row.values[column] = std::string(bytes, bytes + sqlite3_column_bytes(statement, column));
      }
    }
    return row;
  }

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close};
  std::map<std::string, Statement, std::less<>> statements_;
};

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

Database::Result Database::run(std::string_view sql, std::initializer_list<SqlArgument> arguments) {
  if (state_->transactionOwner != std::this_thread::get_id()) {
    auto reader = state_->takeReader();
    const bool onlyReads = sqlite3_stmt_readonly(reader->prepare(sql)) != 0;
    Result result;
    if (onlyReads) result.rows = reader->run(sql, arguments);
    state_->returnReader(std::move(reader));
    if (onlyReads) return result;
  }
  const std::lock_guard lock(state_->writerMutex);
  SqlConnection& writer = state_->writer;
  Result result{writer.run(sql, arguments), sqlite3_changes64(writer.handle()),
                sqlite3_last_insert_rowid(writer.handle())};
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
    // This fails, harmlessly, where SQLite has already rolled back by itself.
    sqlite3_exec(state_->writer.handle(),
                 nested ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK", nullptr, nullptr,
                 nullptr);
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
