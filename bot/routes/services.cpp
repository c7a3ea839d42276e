#include "bot/routes/services.hpp"

#include "bot/operations/damage.hpp"
#include "bot/operations/log.hpp"
#include "bot/operations/stored_secret.hpp"
#include "bot/routes/routes.hpp"

namespace benchwarmer {
namespace {

ServerSettings withSomeToken(ServerSettings settings) {
  if (settings.tokens.empty()) settings.tokens.push_back({storedSecret(madeTokenFile(settings))});
  return settings;
}

}  // namespace

Services::Services(ServerSettings serverSettings)
    : settings(withSomeToken(std::move(serverSettings))),
      app(settings),
      store(settings.dataDirectory, logSkippedArchive),
      access(settings, app) {
  addStatusRoutes(*this);
  addUploadRoutes(*this);
  addReportRoutes(*this);
  addRunFileRoutes(*this);
  addRunnerRoutes(*this);
}

std::filesystem::path madeTokenFile(const ServerSettings& settings) {
  return stateDirectory(settings.dataDirectory) / "upload-token";
}

void logSkippedArchive(const std::filesystem::path& file, std::string_view cause) {
  logWarning("skipped a broken archive",
             {{"file", file.native()}, {"cause", cause}, {"remedy", kBrokenArchiveRemedy}});
}

}  // namespace benchwarmer
