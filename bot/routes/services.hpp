#pragma once

#include <functional>
#include <optional>
#include <string>

#include "bot/http/router.hpp"
#include "bot/operations/app_slot.hpp"
#include "bot/routes/access.hpp"
#include "config/server_settings.hpp"
#include "storage/runs/run_store.hpp"

namespace benchwarmer {

// The bot's leave for one upload.
struct UploadGrant {
  RepositoryFacts repository;
  bool trusted = false;  // The job's own header can lower this, but not raise it.
};

struct StoredUpload {
  Repository repository;
  StoredRun run;
};

// What the parts of the server share. Hooks and routes are set before serving starts.
struct Services {
  // Opens the data directory, and adds the routes of routes.hpp.
  explicit Services(ServerSettings serverSettings);

  const ServerSettings settings;
  AppSlot app;
  RunStore store;
  Access access;
  http::Router router;

  // Judges a bearer token that is no upload token, before the body is read. It may block.
  // Nothing gives 401; throw http::Error to name a cause.
  std::function<std::optional<UploadGrant>(const std::string& bearer, const std::string& owner,
                                           const std::string& name, const std::string& commit)>
      authoriseUpload;

  // Called when a run is durable, before the upload is answered. If it throws, the answer is 500.
  std::function<void(const StoredUpload&)> onUpload;
};

// Where the server keeps the upload token that it makes when it is given none.
std::filesystem::path madeTokenFile(const ServerSettings& settings);

void logSkippedArchive(const std::filesystem::path& file, std::string_view cause);

}  // namespace benchwarmer
