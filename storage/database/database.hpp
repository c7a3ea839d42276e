#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace benchwarmer {

struct SqlBlob {
  std::string_view bytes;
};

// A value for a `?`. It borrows text. An empty optional is NULL, and an enum is its number.
struct SqlArgument {
  SqlArgument(std::nullopt_t) {}
  SqlArgument(double number) : value(number) {}
  SqlArgument(std::string_view text) : value(text) {}
  SqlArgument(const std::string& text) : value(std::string_view(text)) {}
  SqlArgument(const char* text) : value(std::string_view(text)) {}
  SqlArgument(SqlBlob blob) : value(blob) {}
  template <typename T>
  SqlArgument(T number) requires(std::integral<T> || std::is_enum_v<T>)
      : value(static_cast<int64_t>(number)) {}
  template <typename T>
  SqlArgument(const std::optional<T>& maybe) {
    if (maybe) value = SqlArgument(*maybe).value;
  }

  std::variant<std::monostate, int64_t, double, std::string_view, SqlBlob> value;
};

// Columns count from 0. NULL reads as zero or as empty text.
struct SqlRow {
  bool isNull(size_t column) const { return values.at(column).index() == 0; }
  int64_t integer(size_t column) const;
  double number(size_t column) const;
  std::optional<double> optionalNumber(size_t column) const;
  const std::string& text(size_t column) const;  // Or a blob.

  std::vector<std::variant<std::monostate, int64_t, double, std::string>> values;
};

struct SqlResult {
  std::vector<SqlRow> rows;
  int64_t changes = 0;
  int64_t lastRowId = 0;
};

// One SQLite file, for any number of threads. Readers never wait for the writer, and what has been
// committed survives a power cut. A full disk throws std::system_error, and any other failure
// std::runtime_error. It opens even on a full disk, but other processes are then locked out until
// its next write succeeds.
class Database {
 public:
  // Makes the file and its folder, then runs the scripts that it has not yet seen. Append to
  // `migrations`; never edit a released one. A file from a later release is refused.
  Database(const std::filesystem::path& file, const std::vector<std::string_view>& migrations);
  // Opens a file as it is, of whatever release.
  explicit Database(const std::filesystem::path& file);
  ~Database();

  // Returns the number of rows changed.
  template <typename... Arguments>
  int64_t execute(std::string_view sql, const Arguments&... arguments) {
    return run(sql, {arguments...}).changes;
  }

  // Returns the new row's id.
  template <typename... Arguments>
  int64_t insert(std::string_view sql, const Arguments&... arguments) {
    return run(sql, {arguments...}).lastRowId;
  }

  // A SELECT, or a write with RETURNING.
  template <typename... Arguments>
  std::vector<SqlRow> query(std::string_view sql, const Arguments&... arguments) {
    return run(sql, {arguments...}).rows;
  }

  template <typename... Arguments>
  std::optional<SqlRow> queryOne(std::string_view sql, const Arguments&... arguments) {
    std::vector<SqlRow> rows = query(sql, arguments...);
    if (rows.empty()) return std::nullopt;
    return std::move(rows.front());
  }

  // This thread's statements in `work` all take effect or, if it throws, none do. Other writers
  // wait. Transactions may nest.
  void transaction(const std::function<void()>& work);

  // Grows after each write that this object commits.
  uint64_t writeCount() const;

  // Writes a consistent copy. Other processes may be using the database.
  void copyTo(const std::filesystem::path& file);

  // Reads every page. Throws DamagedDatabase.
  void check();
  // For damage that SQLite does not notice, inside a value.
  [[noreturn]] void throwDamaged(std::string_view cause);
  // Whether any call has thrown DamagedDatabase.
  bool isDamaged() const;

  // Replaces the file by a new one, which `fill` writes as a transaction. Other threads wait.
  void beginAnew(const std::vector<std::string_view>& migrations,
                 const std::function<void()>& fill);

 private:
  void migrate(const std::vector<std::string_view>& migrations);
  SqlResult run(std::string_view sql, std::initializer_list<SqlArgument> arguments);

  struct State;
  std::unique_ptr<State> state_;
};

// The file is not a database, or is a damaged one.
class DamagedDatabase : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The files of this process's open databases that have shown damage.
std::vector<std::filesystem::path> damagedDatabases();

// Renames a database that is not open, with its journal, in place of any that has the new name.
void renameDatabase(const std::filesystem::path& from, const std::filesystem::path& to);

// Removes a database that is not open, with its journal.
void removeDatabase(const std::filesystem::path& file);

}  // namespace benchwarmer
