#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bot/http/router.hpp"
#include "bot/operations/app_slot.hpp"
#include "bot/routes/access.hpp"
#include "bot/routes/app_overview.hpp"
#include "config/server_settings.hpp"
#include "storage/runs/run_store.hpp"

namespace benchwarmer {

namespace bot {
struct RepositoryScope;
}

// The bot's leave for one upload.
struct UploadGrant {
  RepositoryFacts repository;
  bool trusted = false;            // The job's own header can lower this, but not raise it.
  std::filesystem::path partFile;  // Where to keep the upload as it is, if it is no run.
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
  // The same for an upload that was kept in its grant's `partFile`.
  std::function<void(int64_t repositoryId, const std::string& commit)> onPart;

  // These are empty without an App, and never call GitHub. Repositories go by GitHub's id.
  // A repository's requests, the newest first.
  std::function<std::vector<RequestSummary>(int64_t repositoryId, size_t limit)> listRequests =
      [](int64_t, size_t) { return std::vector<RequestSummary>(); };
  // All that are queued or running, the oldest first.
  std::function<std::vector<RequestSummary>()> listOpenRequests = [] {
    return std::vector<RequestSummary>();
  };
  std::function<std::vector<Readiness>()> listReadiness = [] { return std::vector<Readiness>(); };
  // Where an owner installs the App. Also empty until GitHub has told.
  std::function<std::string()> installUrl = [] { return std::string(); };

  // Lets `work` act as the App, and is false unless the App serves that repository.
  using RepositoryWork = std::function<void(const bot::RepositoryScope&)>;
  std::function<bool(int64_t repositoryId, const RepositoryWork& work)> withRepository =
      [](int64_t, const RepositoryWork&) { return false; };
};

// Where the server keeps the upload token that it makes when it is given none.
std::filesystem::path madeTokenFile(const ServerSettings& settings);

void logSkippedArchive(const std::filesystem::path& file, std::string_view cause);

}  // namespace benchwarmer
