#include "bot/operations/damage.hpp"

#include <fmt/format.h>

#include "bot/operations/log.hpp"
#include "storage/database/database.hpp"
#include "storage/runs/data_directory.hpp"

namespace benchwarmer {

std::string_view remedyFor(const std::filesystem::path& database) {
  if (database.filename() == indexFile("").filename()) {
    return "The server rebuilds it from the archives when it meets the damage. To do so now, stop "
           "the server and run `benchwarmer-server reindex`.";
  }
  return "Restart the server, which sets it aside and begins a new one. No run is lost, but "
         "requests in progress must be made again.";
}

std::string describeDamage() {
  std::string text;
  for (const std::filesystem::path& file : damagedDatabases()) {
    text += fmt::format("{} is damaged. {}\n", file.filename().native(), remedyFor(file));
  }
  return text;
}

void setAsideIfDamaged(const std::filesystem::path& database) {
  if (!std::filesystem::exists(database)) return;
  try {
    Database(database).check();
  } catch (const DamagedDatabase& error) {
    const std::string aside = database.native() + ".damaged";
    renameDatabase(database, aside);
    logError("a damaged database was set aside, and a new one begun",
             {{"file", aside},
              {"cause", error.what()},
              {"remedy",
               "No run is lost. Ask again with !bench wherever a request was in progress, or stop "
               "the server and restore the file from a backup."}});
  }
}

}  // namespace benchwarmer
