#include "runner/project/manifest.hpp"

#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"

namespace benchwarmer {

Manifest readManifest(const Project& project) try {
  Manifest manifest;
  const std::string text = readProjectFile(project, kManifestFile);
  if (text.empty()) return manifest;
  const json::Document document(text);
  manifest.packagesFolder = document["packagesDir"].stringOr(manifest.packagesFolder.native());
  for (const json::View package : document["packages"].items()) {
    manifest.revisions[package["name"].stringOr()] = package["rev"].stringOr("path");
    if (package["dir"]) manifest.localFolders.emplace_back(package["dir"].string());
  }
  return manifest;
} catch (const InputError& error) {
  throw InputError(std::string(kManifestFile) + ": " + error.what());
}

}  // namespace benchwarmer
