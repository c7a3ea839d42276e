#pragma once

#include <string>

#include "analysis/support/json.hpp"

namespace benchwarmer {

// config/app-manifest.json: the one statement of the permissions and events that the App needs.
json::Document shippedManifest();

// The same, with this server's addresses. `organisation` is empty for a personal account.
std::string manifestFor(const std::string& baseUrl, const std::string& organisation, bool isPublic);

// Where an account's Apps are managed.
std::string appSettingsUrl(const std::string& githubWebUrl, const std::string& organisation);

// False for an address that only this machine can reach.
bool couldBePublicUrl(std::string_view url);

}  // namespace benchwarmer
