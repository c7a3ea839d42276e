#include "bot/routes/links.hpp"

#include <fmt/format.h>

#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

std::string runPath(const Repository& repository, std::string_view commit) {
  return fmt::format("/{}/{}/{}", repository.owner, repository.name, commit);
}

std::string perfettoLink(const std::string& runUrl) {
  return fmt::format("{}/#!/?url={}/trace", kPerfettoOrigin, percentEncode(runUrl, ":/"));
}

}  // namespace

UnixTime postedPassExpiry() {
  constexpr UnixTime kSecondsInDay = 86'400;
  constexpr UnixTime kValidDays = 30;
  return (currentTime() / kSecondsInDay + 1 + kValidDays) * kSecondsInDay;
}

report::Links viewerLinks(const Services& services, const Repository& repository,
                          std::string_view commit, UnixTime expiry) {
  std::string runUrl = services.settings.baseUrl;
  if (!services.access.anyoneMayRead(repository, Access::Purpose::browse)) {
    runUrl += "/-/pass/" + services.access.issuePass(repository, commit, expiry);
  }
  runUrl += runPath(repository, commit);
  return {.perfetto = perfettoLink(runUrl),
          .profiles = fmt::format("{}/from-url/{}", kFirefoxProfilerOrigin,
                                  percentEncode(runUrl + "/profile/"))};
}

report::Links reportLinks(const Services& services, const Repository& repository,
                          std::string_view commit, std::string_view base) {
  const ServerSettings& settings = services.settings;
  report::Links links;
  if (!settings.baseUrl.empty()) {
    const std::string runUrl = settings.baseUrl + runPath(repository, commit);
    const bool isPublic = services.access.anyoneMayRead(repository, Access::Purpose::browse);
    const bool hasSignIn = services.app.get() != nullptr;
    if (!isPublic && hasSignIn) {
      links = {.perfetto = runUrl + "/perfetto", .profiles = runUrl + "/profiler/"};
    } else if (repository.visibility == Visibility::unknown) {
      links.perfetto = perfettoLink(runUrl);  // Anyone may read this report, so it gets no pass.
    } else {
      links = viewerLinks(services, repository, commit, postedPassExpiry());
    }
    if (isPublic || hasSignIn)
      links.details = base.empty() ? runUrl : fmt::format("{}?base={}", runUrl, base);
  }
  links.source =
      fmt::format("{}/{}/blob/{}/", settings.githubWebUrl, repository.fullName(), commit);
  return links;
}

}  // namespace benchwarmer
