#include "bot/setup/manifest.hpp"

#include "analysis/support/text.hpp"
#include "bot/embedded/files.hpp"

namespace benchwarmer {
namespace {

constexpr std::string_view kManifestFile = "config/app-manifest.json";
constexpr size_t kMaxAppNameLength = 34;

}  // namespace

json::Document shippedManifest() {
  return json::Document(embeddedFile(kManifestFile));
}

std::string manifestFor(const std::string& baseUrl, const std::string& organisation,
                        bool isPublic) {
  const json::Document manifest(replaceAll(
      embeddedFile(kManifestFile), "https://benchwarmer.example", percentEncode(baseUrl, ":/[]%")));
  // An App's name is unique in all of GitHub, where the admin can still change it.
  std::string name = manifest["name"].string();
  if (!organisation.empty()) name += " " + organisation;
  json::Writer out;
  out.beginObject().field("name", name.substr(0, kMaxAppNameLength)).field("public", isPublic);
  for (const auto& [key, value] : manifest.root().members()) {
    if (key != "name" && key != "public") out.field(key, value);
  }
  return out.endObject().str();
}

std::string appSettingsUrl(const std::string& githubWebUrl, const std::string& organisation) {
  return githubWebUrl + (organisation.empty() ? "" : "/organizations/" + organisation) +
         "/settings/apps";
}

bool couldBePublicUrl(std::string_view url) {
  if (!consumePrefix(url, "https://")) consumePrefix(url, "http://");
  const std::string_view host = url.substr(0, url.find_first_of(":/"));
  return host != "localhost" && host != "0.0.0.0" && !host.starts_with("127.") &&
         !url.starts_with("[::1]");
}

}  // namespace benchwarmer
