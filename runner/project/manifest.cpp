#include "runner/project/manifest.hpp"

#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {

Manifest readManifest(const Project& project) {
  return readManifestIn(project.directory);
}

Manifest readManifestIn(const fs::path& package) try {
  Manifest manifest;
  const std::string text =
      fs::exists(package / kManifestFile) ? readFile(package / kManifestFile) : "";
  if (text.empty()) return manifest;
  const json::Document document(text);
  manifest.name = document["name"].stringOr();
  manifest.packagesFolder = document["packagesDir"].stringOr(manifest.packagesFolder.native());
  for (const json::View entry : document["packages"].items()) {
    const std::string name = entry["name"].stringOr();
    manifest.revisions[name] = entry["rev"].stringOr("path");
    const std::string folder = replaceAll(replaceAll(name, "«", ""), "»", "");
    if (entry["dir"]) {
      manifest.localFolders.emplace_back(entry["dir"].string());
    } else if (!folder.empty() && folder[0] != '.' && folder.find('/') == std::string::npos) {
      manifest.clones[name] = folder;
    }
  }
  return manifest;
} catch (const InputError& error) {
  throw InputError(std::string(kManifestFile) + ": " + error.what());
}

}  // namespace benchwarmer
