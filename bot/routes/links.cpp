#include "bot/routes/links.hpp"

#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "config/repository_config.hpp"

namespace benchwarmer {
namespace {

std::string runPath(const Repository& repository, std::string_view commit) {
  return fmt::format("/{}/{}/{}", repository.owner, repository.name, commit);
}

std::string comparisonQuery(std::string_view base, const Thresholds& thresholds) {
  if (base.empty()) return "";
  if (thresholds == Thresholds()) return fmt::format("?base={}", base);
  return fmt::format("?base={}&threshold={:.15g}&floor={:.15g}", base, thresholds.relative * 100,
                     thresholds.heartbeats);
}

}  // namespace

Thresholds requestedThresholds(const http::Request& request) {
  Thresholds thresholds;
  const auto read = [&](const char* name, auto parse, double& target) {
    if (request.query(name).empty()) return;
    const std::optional<double> value = parse(request.query(name));
    if (!value || *value < 0) {
      throw http::Error(400, fmt::format("{} must be a number from 0 up", name));
    }
    target = *value;
  };
  read("threshold", parsePercentage, thresholds.relative);
  read("floor", parseNumber, thresholds.heartbeats);
  return thresholds;
}

UnixTime postedPassExpiry() {
  constexpr UnixTime kSecondsInDay = 86'400;
  constexpr UnixTime kValidDays = 30;
  return (currentTime() / kSecondsInDay + 1 + kValidDays) * kSecondsInDay;
}

std::string runUrlForViewers(const Services& services, const Repository& repository,
                             std::string_view commit, UnixTime expiry) {
  const bool isPublic = services.access.anyoneMayRead(repository, Access::Purpose::browse);
  const std::string pass =
      isPublic ? "" : "/-/pass/" + services.access.issuePass(repository, commit, expiry);
  return services.settings.baseUrl + pass + runPath(repository, commit);
}

std::string perfettoLink(const std::string& runUrl) {
  return fmt::format("{}/#!/?url={}/trace", kPerfettoOrigin, percentEncode(runUrl, ":/"));
}

std::string firefoxProfilerLink(const std::string& runUrl, std::string_view module) {
  return fmt::format("{}/from-url/{}", kFirefoxProfilerOrigin,
                     percentEncode(runUrl + "/profile/" + percentEncode(module)));
}

report::Links reportLinks(const Services& services, const Repository& repository,
                          std::string_view commit, std::string_view base,
                          const Thresholds& thresholds) {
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
      const std::string open = runUrlForViewers(services, repository, commit, postedPassExpiry());
      links = {.perfetto = perfettoLink(open), .profiles = open + "/profiler/"};
    }
    if (isPublic || hasSignIn) links.details = runUrl + comparisonQuery(base, thresholds);
  }
  links.source =
      fmt::format("{}/{}/blob/{}/", settings.githubWebUrl, repository.fullName(), commit);
  return links;
}

}  // namespace benchwarmer
