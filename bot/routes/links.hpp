#pragma once

#include <optional>
#include <string>

#include "analysis/report/reports.hpp"
#include "bot/routes/services.hpp"

namespace benchwarmer {

inline constexpr const char* kPerfettoOrigin = "https://ui.perfetto.dev";
inline constexpr const char* kFirefoxProfilerOrigin = "https://profiler.firefox.com";

// The base URL, or else the address by which the request reached the server.
std::string serverUrl(const Services& services, const http::IncomingRequest& request);

// Measures the Lean project in the current folder, and uploads the run to the server at `url`. It
// needs BENCH_AUTH_TOKEN.
std::string uploadCommand(std::string_view url);

// The links of a report on `run`, compared with `base` if that is given. They open these very runs
// for ever. All are for a browser, and are safe to post wherever the repository itself can be seen.
report::Links reportLinks(const Services& services, const Repository& repository,
                          const StoredRun& run, const std::optional<StoredRun>& base = std::nullopt,
                          const Thresholds& thresholds = {});

// When the passes in today's reports expire. It changes once a day, so that reports can be cached.
UnixTime postedPassExpiry();

// The run's address for a viewer, which sends no credentials: unless the repository is public, it
// holds a pass, and whoever has it can use it until `expiry`.
std::string runUrlForViewers(const Services& services, const Repository& repository,
                             const StoredRun& run, UnixTime expiry);

std::string perfettoLink(const std::string& runUrl);
std::string firefoxProfilerLink(const std::string& runUrl, std::string_view module);

}  // namespace benchwarmer
