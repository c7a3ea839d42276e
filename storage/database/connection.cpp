#include "storage/database/connection.hpp"

#include <SQLiteCpp/Column.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include <system_error>

namespace benchwarmer {
namespace {

constexpr int kBusyMilliseconds = 30'000;

[[noreturn]] void throwSqlError(const SQLite::Exception& error, const std::string& file) {
  const int code = error.getErrorCode();
  const int detail = error.getExtendedErrorCode();
  if (code == SQLITE_FULL || detail == SQLITE_IOERR_SHMSIZE || detail == SQLITE_IOERR_SHMOPEN) {
    throw std::system_error(ENOSPC, std::generic_category(), file);
  }
  const std::string message = fmt::format("{}: {}", file, error.what());
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) throw DamagedDatabase(message);
  if (code == SQLITE_BUSY) {
    throw std::runtime_error(
        message +
        " by another process; one that started on a full disk keeps it so until it next writes");
  }
  throw std::runtime_error(message);
}

struct ArgumentBinder {
  SQLite::Statement& statement;
  int position;

  void operator()(std::monostate) const { statement.bind(position); }
  void operator()(int64_t number) const { statement.bind(position, number); }
  void operator()(double number) const { statement.bind(position, number); }
  void operator()(std::string_view text) const { statement.bind(position, std::string(text)); }
  void operator()(SqlBlob blob) const {
    // SQLite takes a null pointer for NULL.
    const void* bytes = blob.bytes.empty() ? "" : blob.bytes.data();
    statement.bindNoCopy(position, bytes, static_cast<int>(blob.bytes.size()));
  }
};

SqlRow readRow(const SQLite::Statement& statement) {
  SqlRow row;
  row.values.resize(statement.getColumnCount());
  for (int index = 0; index < statement.getColumnCount(); ++index) {
    const SQLite::Column column = statement.getColumn(index);
    const int type = column.getType();
    if (type == SQLITE_INTEGER) row.values[index] = column.getInt64();
    if (type == SQLITE_FLOAT) row.values[index] = column.getDouble();
    if (type == SQLITE_TEXT || type == SQLITE_BLOB) row.values[index] = column.getString();
  }
  return row;
}

}  // namespace

SqlConnection::SqlConnection(const std::filesystem::path& file, bool alone) try
    : database_(file.native(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_NOMUTEX,
                kBusyMilliseconds, alone ? "unix-excl" : "") {
  runScript(
      "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 8000000");
} catch (const SQLite::Exception& error) {
  throwSqlError(error, file);
}

void SqlConnection::runScript(const std::string& sql) try {
  database_.exec(sql);
} catch (const SQLite::Exception& error) {
  throwSqlError(error, database_.getFilename());
}

SqlResult SqlConnection::run(std::string_view sql,
                             std::initializer_list<SqlArgument> arguments) try {
  auto prepared = statements_.find(sql);
  if (prepared == statements_.end()) {
    prepared = statements_.try_emplace(std::string(sql), database_, std::string(sql)).first;
  }
  SQLite::Statement& statement = prepared->second;
  if (statement.getBindParameterCount() != std::ssize(arguments)) {
    throw std::logic_error(fmt::format("wrong number of arguments for: {}", sql));
  }
  // Until it is reset, a statement holds its lock.
  const std::shared_ptr<void> reset(nullptr, [&](void*) { statement.tryReset(); });
  int position = 0;
  for (const SqlArgument& argument : arguments) {
    std::visit(ArgumentBinder{statement, ++position}, argument.value);
  }
  SqlResult result;
  while (statement.executeStep()) result.rows.push_back(readRow(statement));
  result.changes = database_.getChanges();
  result.lastRowId = database_.getLastInsertRowid();
  return result;
} catch (const SQLite::Exception& error) {
  throwSqlError(error, database_.getFilename());
}

}  // namespace benchwarmer
