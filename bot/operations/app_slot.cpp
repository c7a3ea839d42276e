#include "bot/operations/app_slot.hpp"

#include <fmt/format.h>

#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "storage/runs/data_directory.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

AppCredentials readStoredCredentials(const fs::path& file) {
  try {
    const json::Document stored(readFile(file));
    return {stored["appId"].string(), stored["privateKey"].string(),
            stored["webhookSecret"].string(), stored["clientId"].stringOr(),
            stored["clientSecret"].stringOr()};
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "{} is damaged ({}): restore it from a backup, or delete it and create a new App",
        file.string(), error.what()));
  }
}

}  // namespace

AppSlot::AppSlot(const ServerSettings& settings)
    : file_(stateDirectory(settings.dataDirectory) / "app.json") {
  if (settings.app) {
    credentials_ = std::make_shared<AppCredentials>(*settings.app);
  } else if (fs::exists(file_)) {
    credentials_ = std::make_shared<AppCredentials>(readStoredCredentials(file_));
  }
}

std::shared_ptr<const AppCredentials> AppSlot::get() const {
  const std::lock_guard lock(mutex_);
  return credentials_;
}

void AppSlot::install(const AppCredentials& credentials) {
  json::Writer out;
  out.beginObject().field("schema", "benchwarmer.app/v1").field("appId", credentials.appId);
  out.field("privateKey", credentials.privateKey).field("webhookSecret", credentials.webhookSecret);
  out.field("clientId", credentials.clientId).field("clientSecret", credentials.clientSecret);

  std::unique_lock lock(mutex_);
  if (credentials_) throw std::logic_error("the server has an App already");
  writeFileDurably(file_, out.endObject().str(), 0600);
  credentials_ = std::make_shared<AppCredentials>(credentials);
  const auto listeners = std::move(listeners_);
  lock.unlock();
  for (const auto& listener : listeners) listener(credentials);
}

void AppSlot::whenReady(std::function<void(const AppCredentials&)> listener) {
  std::unique_lock lock(mutex_);
  if (!credentials_) return listeners_.push_back(std::move(listener));
  lock.unlock();
  listener(*get());
}

}  // namespace benchwarmer
