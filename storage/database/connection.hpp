#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <map>

#include "storage/database/database.hpp"

namespace benchwarmer {

// One connection and its prepared statements, for one thread at a time. It throws as Database does.
class SqlConnection {
 public:
  // Processes share a database through a small file beside it. If `alone`, memory stands in for
  // that file, and other processes are locked out.
  SqlConnection(const std::filesystem::path& file, bool alone);

  void runScript(const std::string& sql);
  SqlResult run(std::string_view sql, std::initializer_list<SqlArgument> arguments);

 private:
  SQLite::Database database_;
  std::map<std::string, SQLite::Statement, std::less<>> statements_;
};

}  // namespace benchwarmer
