#include "bot/routes/links.hpp"

#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "bot/routes/run_address.hpp"

namespace benchwarmer {
namespace {

std::string runPath(const Repository& repository, const StoredRun& run) {
  return fmt::format("/{}/{}", repository.fullName(), lastingName(repository, run));
}

std::string comparisonQuery(const std::optional<StoredRun>& base, const Thresholds& thresholds) {
  if (!base) return "";
  std::string query = fmt::format("?base={}&base_run={}", base->commit, base->number);
  if (thresholds.relative != Thresholds().relative) {
    query += fmt::format("&threshold={:.15g}", thresholds.relative * 100);
  }
  if (thresholds.floor) query += fmt::format("&floor={:.15g}", *thresholds.floor);
  return query;
}

}  // namespace

std::string serverUrl(const Services& services, const http::IncomingRequest& request) {
  if (!services.settings.baseUrl.empty()) return services.settings.baseUrl;
  return "http://" + percentEncode(request.header("host"), ":[]");
}

std::string uploadCommand(std::string_view url) {
  return fmt::format("bash <(curl -fsS {0}/-/runner/bench.sh) {0}", url);
}

UnixTime postedPassExpiry() {
  constexpr UnixTime kSecondsInDay = 86'400;
  constexpr UnixTime kValidDays = 30;
  return (currentTime() / kSecondsInDay + 1 + kValidDays) * kSecondsInDay;
}

std::string runUrlForViewers(const Services& services, const Repository& repository,
                             const StoredRun& run, UnixTime expiry) {
  const bool isPublic = services.access.anyoneMayRead(repository, Access::Purpose::browse);
  const std::string pass =
      isPublic ? "" : "/-/pass/" + services.access.issuePass(repository, run.commit, expiry);
  return services.settings.baseUrl + pass + runPath(repository, run);
}

std::string perfettoLink(const std::string& runUrl) {
  return fmt::format("{}/#!/?url={}/trace", kPerfettoOrigin, percentEncode(runUrl, ":/"));
}

std::string firefoxProfilerLink(const std::string& runUrl, std::string_view module) {
  return fmt::format("{}/from-url/{}", kFirefoxProfilerOrigin,
                     percentEncode(runUrl + "/profile/" + percentEncode(module)));
}

report::Links reportLinks(const Services& services, const Repository& repository,
                          const StoredRun& run, const std::optional<StoredRun>& base,
                          const Thresholds& thresholds) {
  const ServerSettings& settings = services.settings;
  report::Links links;
  if (!settings.baseUrl.empty()) {
    const std::string runUrl = settings.baseUrl + runPath(repository, run);
    const bool isPublic = services.access.anyoneMayRead(repository, Access::Purpose::browse);
    const bool hasSignIn = services.app.get() != nullptr;
    if (!isPublic && hasSignIn) {
      links = {.perfetto = runUrl + "/perfetto", .profiles = runUrl + "/profiler/"};
    } else if (repository.visibility == Visibility::unknown) {
      links.perfetto = perfettoLink(runUrl);  // Anyone may read this report, so it gets no pass.
    } else {
      const std::string open = runUrlForViewers(services, repository, run, postedPassExpiry());
      links = {.perfetto = perfettoLink(open), .profiles = open + "/profiler/"};
    }
    if (isPublic || hasSignIn) links.details = runUrl + comparisonQuery(base, thresholds);
  }
  links.source =
      fmt::format("{}/{}/blob/{}/", settings.githubWebUrl, repository.fullName(), run.commit);
  return links;
}

}  // namespace benchwarmer
